cimport cython
from libc.stdint cimport int64_t, uint8_t

from fastpuzzle.boards.analysis._endgame_lists cimport Hand, Hint, ListedMove, MoveStack, Side
from fastpuzzle.boards.analysis._endgame_nodes cimport Choice, Node, Tried
from fastpuzzle.boards.analysis._transpositions cimport Entry, Transpositions, Value
from fastpuzzle.boards.engine._anagrams cimport MAX_PARTS
from fastpuzzle.boards.engine._checked_board cimport CheckedBoard
from fastpuzzle.runtime._watch cimport Watch

# Only a value strictly between the two matters.
cdef struct Window:
    int64_t alpha, beta

# What the player to move gains, and the score of their move
cdef struct Estimate:
    int64_t gain, score


@cython.final
cdef class EndgameSearch:
    cdef Watch watch
    cdef MoveStack stack
    cdef Transpositions table
    cdef object choice_memory
    cdef Node first, root
    # The top of the stack above the lists of the root, and above those of the first position
    cdef ListedMove* bottom
    cdef ListedMove* first_bottom
    cdef bint is_posed
    cdef readonly int64_t nodes
    cdef int64_t last_node
    cdef public object on_progress  # a progress callback, which counts nodes, or None
    cdef int64_t prospects[MAX_PARTS]

    cdef int estimate_of(
        self, CheckedBoard board, const uint8_t* rack, const uint8_t* other, bint pass_ends_game,
        Estimate* estimate,
    ) except -1 nogil
    cdef int estimate_first(self, Estimate* estimate) except -1 nogil
    cdef int check_posed(self) except -1
    cdef int list_root(self) except -1
    cdef int list_at_bottom(self, Side side, Hand* hand) except -1
    cdef inline Entry recall(self, Node node) noexcept nogil
    cdef inline int count_node(self) except -1 nogil
    cdef int visit(self, Node node, int depth, Window window, Value* value) except -1 nogil
    cdef inline int try_moves(
        self, Node node, int depth, Window window, Hint remembered, Value* value
    ) except -1 nogil
    cdef inline int try_hint(
        self, Node node, Hint hint, int depth, Window window, Tried* tried, Value* value
    ) except -1 nogil
    cdef int consider(
        self, Node node, Choice choice, int depth, Window window, Value* value
    ) except -1 nogil
    cdef inline int try_choice(
        self, Node node, Choice choice, int depth, Window window, Value* value
    ) except -1 nogil
