cimport cython
from libc.stdint cimport int64_t, uint64_t, uint8_t

from fastpuzzle.boards.engine._checked_board cimport CheckedBoard
from fastpuzzle.boards.model._move cimport MoveData
from fastpuzzle.boards.model._rules cimport MAX_RACK_SIZE, CodedRules


# What one player gains or loses at the end, for the tiles that somebody still holds
cdef struct Settlement:
    int player, holder
    int64_t score

# All of a game's state but its board and the tiles in its bag, so that one assignment copies it
cdef struct Standing:
    uint8_t racks[2][MAX_RACK_SIZE]  # in order, and padded
    int64_t scores[2]
    int player  # who is to move
    int scoreless, passes  # turns in a row
    Py_ssize_t bag_start, in_bag  # the bag's stretch of `GameState.bag`
    bint is_shuffled  # If so, each player draws from their own end of it, and not at random.
    uint64_t rng
    bint is_over
    int settlement_count
    Settlement settlements[2]


@cython.final
cdef class GameState:
    cdef CodedRules rules
    cdef CheckedBoard position
    cdef Standing now
    cdef uint8_t[::1] bag

    cdef void deal(self, uint64_t rng, int first_player) noexcept nogil
    cdef void copy_from(self, GameState other) noexcept nogil
    cdef void copy_tiles_from(self, GameState other) noexcept nogil
    cdef void shuffle(self, uint64_t rng) noexcept nogil
    cdef void draw(self, int player) noexcept nogil
    cdef void play(self, const MoveData* move, int64_t score) noexcept nogil
    cdef void finish_turn(self, const MoveData* move, int64_t score) noexcept nogil

    cdef inline bint pass_ends_game(self) noexcept nogil:
        return (
            self.now.scoreless + 1 >= self.rules.scoreless_limit
            or self.now.passes + 1 >= self.rules.pass_limit
        )

    cdef inline int most_exchanged(self) noexcept nogil:
        return self.rules.most_exchanged(self.now.in_bag)
