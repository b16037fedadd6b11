cimport cython
from libc.stdint cimport int64_t, uint8_t

from fastpuzzle.boards.model._codes cimport MAX_RACK_SIZE
from fastpuzzle.runtime._limits cimport MAX_LETTERS


@cython.final
cdef class Multisets:
    cdef readonly int kinds
    # [i][tile]: what that tile adds to a rank, if i of the tiles come before it
    cdef int64_t terms[MAX_RACK_SIZE][MAX_LETTERS + 1]

    cdef int check_racks(self, const uint8_t[:, ::1] racks, int most) except -1

    cdef inline int64_t rank(self, const uint8_t* tiles, int size) noexcept nogil:
        """The tiles must be in order."""
        cdef int64_t rank = 0
        cdef int i
        for i in range(size):
            rank += self.terms[i][tiles[i]]
        return rank
