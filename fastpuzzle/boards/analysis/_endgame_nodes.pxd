cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from fastpuzzle.boards.analysis._endgame_lists cimport (
    LINE_IDS, Hand, Hint, ListedMove, MoveList, Side,
)
from fastpuzzle.boards.analysis._transpositions cimport Value
from fastpuzzle.boards.engine._keys cimport NO_MOVE
from fastpuzzle.boards.engine._checked_board cimport CheckedBoard
from fastpuzzle.boards.model._move cimport MoveData
from fastpuzzle.boards.model._rules cimport GOING_OUT_FACTOR

cdef enum:
    MOST_OUTS = 16
    NO_OUT = -1

# A side's best ways to go out, each in another slot, from the highest score down
cdef struct Outs:
    int count
    int64_t scores[MOST_OUTS]
    uint32_t spoilers[MOST_OUTS][LINE_IDS]  # the squares on which a tile could change that out


cdef void choose_outs(Outs* outs, CheckedBoard position, MoveList moves) noexcept nogil


cdef inline int64_t surviving_score(const Outs* outs, const ListedMove* move) noexcept nogil:
    """The score of the best out that a move leaves just as it is, or NO_OUT."""
    cdef int i
    for i in range(outs.count):
        if not outs.spoilers[i][move.line_id] & move.squares:
            return outs.scores[i]
    return NO_OUT


# A move that may have to be searched. A pass has the key NO_MOVE, and lays no tiles.
cdef struct Choice:
    int64_t priority
    int64_t ceiling  # on its value
    const ListedMove* move


@cython.final
cdef class Node:
    cdef Node child
    cdef Side mover, other
    cdef bint pass_ends_game
    cdef uint64_t board_hash, hashed
    cdef MoveData last_move
    cdef Hand own, others
    cdef CheckedBoard position
    cdef Outs outs  # the other's
    cdef Choice* choices
    cdef Py_ssize_t choice_count
    cdef Hint best
    cdef int64_t best_score
    cdef Hint killers[2]  # the last moves that caused a cut-off at this ply

    cdef int name_child(self, const ListedMove* move) except -1 nogil
    cdef void enter_child(self) noexcept nogil
    cdef void order_choices(self) noexcept nogil
    cdef Choice next_choice(self) noexcept nogil


cdef void start_at(Node node, bint pass_ends_game) noexcept nogil


cdef void estimate_leaves(
    int64_t* prospects, Side mover, int held, MoveList moves, Side other, int other_held,
    MoveList other_moves,
) noexcept nogil


cdef enum:
    HINTS = 3  # the transposition table's move, and two killers

# Scores are added to an infinite bound too, so anything past half of this is infinite.
cdef int64_t INFINITE
cdef ListedMove PASS_MOVE  # shared by every node

# The hints that have been searched
cdef struct Tried:
    int count
    uint64_t keys[HINTS]


cdef void try_endings(Node node, Value* value) noexcept nogil
cdef void gather_choices(Node node, const Tried* tried, int64_t floor, Value* value) noexcept nogil
cdef void estimate_choices(Node node, const int64_t* prospects, int for_a_tile) noexcept nogil
cdef void settle_for_estimates(Node node, Value* value) noexcept nogil


cdef inline int64_t after_two_passes(Node node) noexcept nogil:
    return node.other.face_value(node.others.held) - node.mover.face_value(node.own.held)


cdef inline int64_t going_out_gain(Node node) noexcept nogil:
    return GOING_OUT_FACTOR * node.other.face_value(node.others.held)


cdef inline int64_t ceiling_of(Node node, const ListedMove* move) noexcept nogil:
    """The most that a move can gain, if it keeps a tile."""
    cdef int64_t out_score = surviving_score(&node.outs, move)
    if out_score == NO_OUT:
        # A pass can be answered by a pass.
        return after_two_passes(node) if move.key == NO_MOVE else INFINITE
    cdef int64_t kept = node.mover.face_value(node.own.held) - node.mover.face_value(move.tiles)
    return move.score - out_score - GOING_OUT_FACTOR * kept


cdef inline bint is_among(const Tried* tried, uint64_t key) noexcept nogil:
    cdef int i
    for i in range(tried.count):
        if tried.keys[i] == key:
            return True
    return False


cdef inline void note_move(
    Node node, Value* value, Value found, const ListedMove* move
) noexcept nogil:
    if found.estimate > value.estimate:
        value.estimate = found.estimate
        node.best = Hint(move.key, move.tiles)
        node.best_score = move.score
    value.lowest = max(value.lowest, found.lowest)
    value.highest = max(value.highest, found.highest)


cdef inline void note_ceiling(Value* value, int64_t ceiling) noexcept nogil:
    """For moves that cannot be the best, and are not searched."""
    value.estimate = max(value.estimate, ceiling)
    value.highest = max(value.highest, ceiling)
