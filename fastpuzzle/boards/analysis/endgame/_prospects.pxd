from libc.stdint cimport int64_t

from fastpuzzle.boards.analysis.endgame._lists cimport MoveList, Side


cdef void estimate_leaves(
    int64_t* prospects, Side mover, int held, MoveList moves, Side other, int other_held,
    MoveList other_moves,
) noexcept nogil
