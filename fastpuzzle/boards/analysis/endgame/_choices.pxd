from libc.stdint cimport int64_t, uint64_t

from fastpuzzle.boards.analysis.endgame._lists cimport Hint, ListedMove
from fastpuzzle.boards.analysis.endgame._nodes cimport Node
from fastpuzzle.boards.analysis.endgame._outs cimport NO_OUT, surviving_score
from fastpuzzle.boards.analysis.endgame._transpositions cimport Value
from fastpuzzle.boards.model._rules cimport GOING_OUT_FACTOR
from fastpuzzle.boards.search._keys cimport NO_MOVE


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
    value.lowest = max(value.lowest, found.lowest)
    value.highest = max(value.highest, found.highest)


cdef inline void note_ceiling(Value* value, int64_t ceiling) noexcept nogil:
    """For moves that cannot be the best, and are not searched."""
    value.estimate = max(value.estimate, ceiling)
    value.highest = max(value.highest, ceiling)
