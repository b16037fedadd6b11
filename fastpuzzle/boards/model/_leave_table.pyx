"""The values of leaves as the kernels read them: two arrays by the rank of a leave.

One holds while the bag has tiles. The other is for the endgame, where a leave costs twice its face
value, and where the empty leave gains twice the tiles that are unseen.
"""

cimport cython
from libc.math cimport NAN

from fastpuzzle.boards.model._move cimport PLACEMENT, take_tiles
from fastpuzzle.boards.model._rules cimport GOING_OUT_FACTOR, MAX_RACK_SIZE, Multisets, sort_rack

import numpy as np


@cython.final
cdef class LeaveTable:
    def __init__(
        self, const float[::1] usual not None, const float[::1] endgame not None, int kinds,
        int rack_size,
    ):
        if not usual.shape[0] == endgame.shape[0] == Multisets(kinds).up_to(rack_size - 1):
            raise ValueError("not a value for each leave")
        if not (np.isfinite(usual).all() and np.isfinite(endgame).all()):
            raise ValueError("a leave's value is no number")
        self.usual = usual
        self.endgame = endgame
        self.kinds = kinds
        self.rack_size = rack_size

    cdef int check_rules(self, CodedRules rules) except -1:
        if self.kinds != rules.blank + 1 or self.rack_size != rules.rack_size:
            raise ValueError("not leaves of these rules")
        return 0

    cdef double equity_of(
        self, CodedRules rules, const OffBoard* off_board, int64_t in_bag, const uint8_t* rack,
        int width, const MoveData* move, double score,
    ) noexcept nogil:
        """The equity of a move, an exchange or a pass, or NaN if the rack cannot supply it."""
        cdef uint8_t leave[MAX_RACK_SIZE]
        cdef int i
        cdef int size = sort_rack(rack, width, leave)
        size = take_tiles(move, rules.blank, leave, size)
        if size < 0:
            return NAN
        if size == 0 and move.kind != PLACEMENT and in_bag <= 0:
            return score  # A recorded game may exchange with an empty bag, which is no going out.
        if size == self.rack_size:
            # Only a pass keeps a whole rack, which the arrays lack. It counts only in the endgame.
            if in_bag <= 0:
                for i in range(size):
                    score -= GOING_OUT_FACTOR * rules.values[leave[i]]
            return score
        cdef RackLeaves leaves = self.for_rack(rules, off_board, in_bag, rack, width)
        return score + leave_value(leaves, rules.multisets.rank(leave, size))
