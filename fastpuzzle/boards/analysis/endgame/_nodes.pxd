cimport cython
from libc.stdint cimport int64_t, uint64_t

from fastpuzzle.boards.analysis.endgame._lists cimport Hand, Hint, ListedMove, Side
from fastpuzzle.boards.analysis.endgame._outs cimport Outs
from fastpuzzle.boards.model._move cimport MoveData
from fastpuzzle.boards.search._position cimport Position


# A move that may have to be searched. A pass has the key NO_MOVE, and lays no tiles.
cdef struct Choice:
    int64_t priority
    int64_t ceiling  # on its value
    const ListedMove* move


@cython.final
cdef class Node:
    cdef Node child
    cdef Side mover, other
    cdef bint follows_pass
    cdef uint64_t board_hash, hashed
    cdef MoveData last_move
    cdef Hand own, others
    cdef Position position
    cdef Outs outs  # the other's
    cdef Choice* choices
    cdef Py_ssize_t choice_count
    cdef Hint best
    cdef Hint killers[2]  # the last moves that caused a cut-off at this ply

    cdef int name_child(self, const ListedMove* move) except -1 nogil
    cdef void enter_child(self) noexcept nogil
    cdef void order_choices(self) noexcept nogil
    cdef Choice next_choice(self) noexcept nogil


cdef Node first_node(Side mover, Side other, bytes cells, bytes tiles, bint follows_pass)
