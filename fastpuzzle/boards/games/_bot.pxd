from libc.stdint cimport uint64_t, uint8_t

from fastpuzzle.boards.engine._keys cimport NO_MOVE, Found, exchange_key, expand
from fastpuzzle.boards.engine._slots cimport SlotSearch
from fastpuzzle.boards.games._state cimport GameState
from fastpuzzle.boards.model._leave_table cimport LeaveTable
from fastpuzzle.boards.model._move cimport MoveData, set_to_pass


cdef inline int choose_move(
    SlotSearch search, GameState state, LeaveTable leaves, Found* best, MoveData* move
) except -1 nogil:
    """What the player to move does, by equity or, without leaves, by score."""
    search.find_best(
        state.position, state.now.racks[state.now.player], leaves, leaves is not None, best
    )
    move_for(search, state, best, move)
    return 0


cdef inline void move_for(
    SlotSearch search, GameState state, Found* best, MoveData* move
) noexcept nogil:
    """Act on what a search has found. For want of a move, a player exchanges all that they may."""
    cdef const uint8_t* rack = state.now.racks[state.now.player]
    cdef int size = state.rules.rack_size
    if best.key == NO_MOVE and state.most_exchanged():
        best.key = exchange_key((1ULL << state.most_exchanged()) - 1)
    if best.key == NO_MOVE:
        set_to_pass(move)
    else:
        expand(best.key, search.words.coded, state.rules, state.position.cells, rack, size, move)


cdef inline uint64_t numbered_stream(uint64_t seed, uint64_t number) noexcept nogil:
    """The random state of one game, or one deal, of many that share a seed."""
    return seed ^ (number * 0xD1342543DE82EF95ULL)
