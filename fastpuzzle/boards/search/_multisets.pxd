cimport cython
from libc.stdint cimport int64_t, uint8_t

from fastpuzzle.boards.search._packed cimport MAX_RACK_SIZE, NO_TILE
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


@cython.final
cdef class LeaveTable:
    cdef readonly int kinds, rack_size
    cdef Multisets multisets
    cdef const float[::1] usual, endgame

    cdef inline const float* values(self, int64_t in_bag) noexcept nogil:
        return &self.usual[0] if in_bag > 0 else &self.endgame[0]


cdef inline int sort_rack(const uint8_t* rack, int width, uint8_t* tiles) noexcept nogil:
    """Copy a rack in order, and count its tiles. No branch depends on them."""
    cdef int i, j, size = 0
    cdef uint8_t moving, other
    for i in range(width):
        moving = rack[i]
        size += moving != NO_TILE
        for j in range(i):
            other = tiles[j]
            tiles[j] = min(other, moving)
            moving = max(other, moving)
        tiles[i] = moving
    return size
