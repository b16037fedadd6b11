"""Guesses what each leave will gain, to order the endgame's moves and to end a shallow search.

It takes the board to stay as it is, and the other side's outs to be blocked. Then each part has a
best score, and the rest of the game is a race. No proof depends on these guesses.
"""

from libc.stdint cimport uint16_t

from fastpuzzle.boards.analysis.endgame._lists cimport ListedMove
from fastpuzzle.boards.model._rules cimport GOING_OUT_FACTOR
from fastpuzzle.boards.search._anagrams cimport MAX_PARTS
from fastpuzzle.runtime._bits cimport lowest_bit

cdef int64_t UNPLAYABLE = -(1LL << 60)

# The parts of what a side holds, each after all of its own parts
cdef struct Parts:
    int count
    uint16_t listed[MAX_PARTS]
    int64_t best_scores[MAX_PARTS]  # by part


cdef void estimate_leaves(
    int64_t* prospects, Side mover, int held, MoveList moves, Side other, int other_held,
    MoveList other_moves,
) noexcept nogil:
    """For each leave of the mover, write its gain from the other's next turn to the end."""
    cdef Parts own, others
    cdef int64_t gains[MAX_PARTS]
    cdef int64_t last_turn = -GOING_OUT_FACTOR * other.face_value(other_held)
    cdef int64_t two_turns = UNPLAYABLE
    cdef int part, rest
    list_parts(&own, mover, held, moves)
    list_parts(&others, other, other_held, other_moves)
    others.best_scores[other_held] = UNPLAYABLE
    for part in others.listed[1:others.count - 1]:
        rest = other.less(other_held, part)
        two_turns = max(two_turns, others.best_scores[part] + others.best_scores[rest])
        last_turn = max(
            last_turn, others.best_scores[part] - GOING_OUT_FACTOR * other.face_value(rest)
        )
    cdef int64_t other_gain = two_turns
    if two_turns >= 0:
        gains_in_one_turn(gains, &own, mover)
    else:
        gains_in_many_turns(gains, &others, other)
        other_gain = gains[other_held]
        gains_in_many_turns(gains, &own, mover)
    for part in own.listed[1:own.count]:
        prospects[part] = max(gains[part] - other_gain, own.best_scores[part] - last_turn)


cdef inline void list_parts(Parts* parts, Side side, int held, MoveList moves) noexcept nogil:
    cdef int number, part
    parts.count = 0
    for number in range(side.numbers[held] + 1):
        part = side.rack.parts[number].tiles
        parts.best_scores[part] = UNPLAYABLE
        parts.listed[parts.count] = part
        parts.count += (part & ~held) == 0
    cdef const ListedMove* move = moves.start
    while move < moves.stop:
        parts.best_scores[move.tiles] = max(parts.best_scores[move.tiles], move.score)
        move += 1


cdef inline void gains_in_one_turn(int64_t* gains, Parts* parts, Side side) noexcept nogil:
    """Each part's best score in one turn, less what the other gains from the tiles that stay."""
    cdef int part, tiles, single
    cdef int64_t gain
    gains[0] = 0
    for part in parts.listed[1:parts.count]:
        gain = parts.best_scores[part]
        # A tile is a part by itself only as its first copy.
        tiles = part
        while tiles:
            single = 1 << lowest_bit(tiles)
            tiles &= tiles - 1
            if side.numbers[single]:
                gain = max(
                    gain,
                    gains[side.less(part, single)] - GOING_OUT_FACTOR * side.face_value(single),
                )
        gains[part] = gain


cdef inline void gains_in_many_turns(int64_t* gains, Parts* parts, Side side) noexcept nogil:
    """The same, for any number of turns."""
    cdef uint16_t playable[MAX_PARTS]
    cdef int playable_count = 0
    cdef int part, laid
    cdef int64_t gain
    gains[0] = 0
    for part in parts.listed[1:parts.count]:
        playable[playable_count] = part
        playable_count += parts.best_scores[part] >= 0
        gain = -GOING_OUT_FACTOR * side.face_value(part)
        for laid in playable[:playable_count]:
            if not laid & ~part:
                gain = max(gain, parts.best_scores[laid] + gains[side.less(part, laid)])
        gains[part] = gain
