from libc.stdint cimport int64_t, uint32_t

from fastpuzzle.boards.analysis.endgame._lists cimport LINE_IDS, ListedMove, MoveList
from fastpuzzle.boards.search._position cimport Position


cdef enum:
    MOST_OUTS = 16
    NO_OUT = -1

# A side's best ways to go out, each in another slot, from the highest score down
cdef struct Outs:
    int count
    int64_t scores[MOST_OUTS]
    uint32_t spoilers[MOST_OUTS][LINE_IDS]  # the squares on which a tile could change that out


cdef void choose_outs(Outs* outs, Position position, MoveList moves) noexcept nogil


cdef inline int64_t surviving_score(const Outs* outs, const ListedMove* move) noexcept nogil:
    """The score of the best out that a move leaves just as it is, or NO_OUT."""
    cdef int i
    for i in range(outs.count):
        if not outs.spoilers[i][move.line_id] & move.squares:
            return outs.scores[i]
    return NO_OUT
