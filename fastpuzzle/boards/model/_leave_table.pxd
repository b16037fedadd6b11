cimport cython
from libc.stdint cimport int64_t, uint8_t

from fastpuzzle.boards.model._move cimport MoveData
from fastpuzzle.boards.model._rules cimport GOING_OUT_FACTOR, CodedRules, OffBoard


# What each leave of one rack on one board is worth
cdef struct RackLeaves:
    const float* by_rank  # NULL when moves are ranked by score
    float of_no_tiles  # which stands in for by_rank[0]


@cython.final
cdef class LeaveTable:
    cdef readonly int kinds, rack_size
    cdef const float[::1] usual, endgame

    cdef int check_rules(self, CodedRules rules) except -1

    cdef inline RackLeaves for_rack(
        self, CodedRules rules, const OffBoard* off_board, int64_t in_bag, const uint8_t* rack,
        int width,
    ) noexcept nogil:
        if in_bag > 0:
            return RackLeaves(&self.usual[0], self.usual[0])
        # Going out gains twice the tiles on the other rack, and those are all that is unseen.
        cdef int64_t unseen = rules.unseen_value(off_board, rack, width)
        return RackLeaves(&self.endgame[0], GOING_OUT_FACTOR * unseen)

    cdef double equity_of(
        self, CodedRules rules, const OffBoard* off_board, int64_t in_bag, const uint8_t* rack,
        int width, const MoveData* move, double score,
    ) noexcept nogil


cdef inline float leave_value(RackLeaves leaves, int64_t rank) noexcept nogil:
    if not leaves.by_rank:
        return 0
    return leaves.by_rank[rank] if rank else leaves.of_no_tiles
