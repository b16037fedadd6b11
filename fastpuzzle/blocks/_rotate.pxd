cimport cython
from libc.stdint cimport int32_t, uint16_t, uint64_t, uint8_t

from fastpuzzle.blocks._bands cimport Bands, Cell
from fastpuzzle.runtime._watch cimport Watch

cdef struct Change:
    int32_t block
    uint8_t before

# What a search of one group has done to the turns, so that it can be undone.
cdef struct Trail:
    Change* changes
    int32_t size
    int32_t must_turn  # blocks that can no longer stay as they are
    int32_t may_turn  # blocks that still have a turn other than 0


@cython.final
cdef class Propagator:
    cdef Bands bands
    cdef uint8_t[::1] turns  # for each block, a bitset of its open turns

    # A ring buffer of the rules to apply
    cdef int32_t[::1] queue
    cdef uint8_t[::1] queued  # for each rule, whether it is in the queue
    cdef Py_ssize_t head, queue_size

    # Scratch space for `apply`
    cdef uint64_t[::1] taken  # a bitset of lines
    cdef uint16_t[::1] must, may  # for each mirror pair, the cells that must or may end there

    cdef void push(self, Py_ssize_t rule) noexcept nogil
    cdef void restrict(self, int32_t block, uint8_t turns, Trail* trail) noexcept nogil
    cdef void undo(self, Trail* trail, int32_t size) noexcept nogil
    cdef int propagate(self, Trail* trail, Watch watch) except -1 nogil
    cdef bint apply(self, const Cell* cells, Trail* trail) noexcept nogil


cdef inline int line_after(Cell cell, int turn, int size) noexcept nogil:
    cdef int line = cell.next_line if (turn & 1) else cell.line
    return (size - 1 - line) if (turn & 2) else line


cdef inline int settled_line(Cell cell, uint8_t turns, int size) noexcept nogil:
    """The line in which a cell ends under all of a set of turns, or -1."""
    cdef int line = -1
    cdef int turn
    for turn in range(4):
        if (turns >> turn) & 1:
            if line >= 0 and line != line_after(cell, turn, size):
                return -1
            line = line_after(cell, turn, size)
    return line
