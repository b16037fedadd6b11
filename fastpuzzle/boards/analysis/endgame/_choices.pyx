"""Sorts a node's moves into those whose value is plain, and the choices that must be searched.

A move that ends the game has an exact value. Most others have a ceiling, from an out of the other
side that survives them, and are dropped if that is too low to matter.
"""

from fastpuzzle.boards.analysis.endgame._nodes cimport Choice
from fastpuzzle.runtime._bits cimport count_bits

INFINITE = 1LL << 60
PASS_MOVE = ListedMove(NO_MOVE, 0, 0, 0, 0)


cdef void try_endings(Node node, Value* value) noexcept nogil:
    """The moves that end the game: the outs, and a second pass."""
    cdef int64_t gain = after_two_passes(node)
    if node.follows_pass:
        note_move(node, value, Value(gain, gain, gain), &PASS_MOVE)
    cdef int64_t bonus = going_out_gain(node)
    cdef const ListedMove* move = node.own.outs.start
    while move < node.own.outs.stop:
        gain = move.score + bonus
        note_move(node, value, Value(gain, gain, gain), move)
        move += 1


cdef void gather_choices(Node node, const Tried* tried, int64_t floor, Value* value) noexcept nogil:
    """Keep each move that may beat the floor, unless it ends the game or has been tried."""
    cdef const ListedMove* move = node.own.outs.stop
    while move < node.own.moves.stop:
        if not is_among(tried, move.key):
            add_choice(node, move, floor, value)
        move += 1
    if not node.follows_pass:
        add_choice(node, &PASS_MOVE, floor, value)


cdef inline void add_choice(
    Node node, const ListedMove* move, int64_t floor, Value* value
) noexcept nogil:
    cdef int64_t ceiling = ceiling_of(node, move)
    if ceiling <= floor:
        note_ceiling(value, ceiling)
    else:
        node.choices[node.choice_count] = Choice(0, ceiling, move)
        node.choice_count += 1


cdef void estimate_choices(Node node, const int64_t* prospects, int for_a_tile) noexcept nogil:
    cdef Choice* choice
    cdef int leave
    for choice in node.choices[:node.choice_count]:
        leave = node.mover.less(node.own.held, choice.move.tiles)
        choice.priority = min(choice.move.score + prospects[leave], choice.ceiling)
        choice.priority += for_a_tile * count_bits(choice.move.tiles)


cdef void settle_for_estimates(Node node, Value* value) noexcept nogil:
    cdef Choice* choice
    for choice in node.choices[:node.choice_count]:
        note_move(node, value, Value(choice.priority, -INFINITE, choice.ceiling), choice.move)
