cimport cython
from libc.stdint cimport int32_t, uint16_t, uint8_t

# A cell, by its block and its line within a band before and after a quarter turn.
cdef struct Cell:
    int32_t block
    uint16_t line, next_line


@cython.final
cdef class Bands:
    cdef const uint16_t[:, ::1] grid
    cdef Cell* cells
    cdef uint8_t[::1] distinct_turns  # of each block: 1, 2 or 4
    cdef object storage  # owns the memory of `cells`
    cdef int side  # of the grid, in cells
    cdef int size  # of a block's side
    cdef int across  # the blocks along a side
    cdef Py_ssize_t blocks, rules
    cdef readonly bint balanced

    cdef inline const Cell* rule(self, Py_ssize_t rule) noexcept nogil:
        return self.cells + rule * self.size


cdef inline int32_t find_root(int32_t* parents, int32_t node) noexcept nogil:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node
