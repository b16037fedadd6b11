"""The state of a game between two players, and the rules of play.

It has the board with its cross-checks, both racks, the bag, the scores and the runs of scoreless
turns and passes. A turn costs the cross-checks around its move. A move is undone by copying an
earlier state, which takes about 25 KB on the standard board.
"""

cimport cython
from libc.string cimport memcpy, memset

from fastpuzzle.boards.engine._word_table cimport WordTable
from fastpuzzle.boards.model._move cimport EXCHANGE, PASS, PLACEMENT, PackedMove, take_tiles
from fastpuzzle.boards.model._rules cimport GOING_OUT_FACTOR, NO_TILE, sort_rack
from fastpuzzle.runtime._random cimport random_below

from collections import namedtuple

import numpy as np

SavedState = namedtuple("SavedState", "cells racks bag scores player scoreless passes rng is_over")


@cython.final
cdef class GameState:
    """Only a state with `words` can be searched. It starts with no tiles at all."""

    def __init__(self, CodedRules rules not None, WordTable words=None):
        self.rules = rules
        self.position = CheckedBoard(words, rules)
        # One more place keeps the array from being empty.
        self.bag = np.zeros(rules.total_tiles + 1, np.uint8)
        memset(self.now.racks, NO_TILE, sizeof(self.now.racks))

    def start(self, uint64_t rng, int first_player=0):
        """Begin a new game, whose draws all follow from `rng`."""
        self.deal(rng, first_player % 2 != 0)

    def load(
        self, bytes cells not None, racks, bytes bag not None, scores, int player, int scoreless,
        int passes, uint64_t rng, bint is_over=False,
    ):
        """Take up a game at any position. The arguments are those that `saved` gives."""
        self.rules.check_board(cells)
        if len(bag) > self.rules.total_tiles or max(bag, default=0) > self.rules.blank:
            raise ValueError("not a bag of these rules")
        if len(racks) != 2 or player not in (0, 1) or not 0 <= passes <= scoreless < 2**30:
            raise ValueError("not a game of two players")
        memset(&self.now, 0, sizeof(Standing))
        memset(self.now.racks, NO_TILE, sizeof(self.now.racks))
        cdef int holder
        for holder in range(2):
            self.rules.check_rack(racks[holder])
            sort_rack(<bytes>racks[holder], len(racks[holder]), self.now.racks[holder])
            self.now.scores[holder] = scores[holder]
        self.position.load(cells)
        memcpy(&self.bag[0], <const uint8_t*>bag, len(bag))
        self.now.in_bag = len(bag)
        self.now.player = player
        self.now.scoreless = scoreless
        self.now.passes = passes
        self.now.rng = rng
        self.now.is_over = is_over

    def saved(self):
        return SavedState(
            <bytes>self.position.cells[:self.rules.height * self.rules.width],
            (self.rack_of(0), self.rack_of(1)),
            (<char*>&self.bag[self.now.bag_start])[:self.now.in_bag],
            (self.now.scores[0], self.now.scores[1]),
            self.now.player,
            self.now.scoreless,
            self.now.passes,
            self.now.rng,
            self.now.is_over,
        )

    def rack_of(self, int player):
        cdef const uint8_t* rack = self.now.racks[player % 2 != 0]
        return rack[:MAX_RACK_SIZE].rstrip(bytes([NO_TILE]))

    def settlements(self):
        """Who gains or loses at the end, whose tiles are counted, and the points."""
        return [
            (settlement.player, settlement.holder, settlement.score)
            for settlement in self.now.settlements[:self.now.settlement_count]
        ]

    def copy(self):
        cdef GameState other = GameState(self.rules, self.position.words)
        other.position.runs = self.position.runs
        other.copy_from(self)
        return other

    def take_turn(self, PackedMove move not None, int64_t score):
        """`play`, for a move that has not been checked."""
        move.check_fit(self.rules, self.saved().cells)
        is_held = move.leave(self.rack_of(self.now.player), self.rules.blank) is not None
        is_too_many = move.kind == EXCHANGE and move.tile_count > self.most_exchanged()
        if self.now.is_over or not is_held or is_too_many:
            raise ValueError("not a legal move")
        self.play(&move.data, score)

    cdef void deal(self, uint64_t rng, int first_player) noexcept nogil:
        cdef int kind, count
        self.position.clear()
        memset(&self.now, 0, sizeof(Standing))
        memset(self.now.racks, NO_TILE, sizeof(self.now.racks))
        for kind in range(self.rules.blank + 1):
            count = self.rules.whole_set.counts[kind]
            memset(&self.bag[self.now.in_bag], kind, count)
            self.now.in_bag += count
        self.now.rng = rng
        self.now.player = first_player
        self.draw(first_player)
        self.draw(1 - first_player)

    cdef void copy_from(self, GameState other) noexcept nogil:
        """The other must have the same rules and words."""
        self.position.copy_from(other.position)
        self.copy_tiles_from(other)

    cdef void copy_tiles_from(self, GameState other) noexcept nogil:
        """Copy all but the board."""
        self.now = other.now
        memcpy(&self.bag[0], &other.bag[0], other.now.bag_start + other.now.in_bag)

    cdef void shuffle(self, uint64_t rng) noexcept nogil:
        """Fix the order of the draws, so that one player's do not depend on the other's."""
        cdef uint8_t* tiles = &self.bag[self.now.bag_start]
        cdef Py_ssize_t count
        self.now.rng = rng
        self.now.is_shuffled = True
        for count in range(2, self.now.in_bag + 1):
            swap(tiles, count - 1, random_below(&self.now.rng, count))

    cdef void draw(self, int player) noexcept nogil:
        """Fill a rack, as far as the bag allows."""
        cdef uint8_t rack[MAX_RACK_SIZE]
        cdef int i
        for i in range(self.rules.rack_size):
            rack[i] = self.now.racks[player][i]
            if rack[i] == NO_TILE and self.now.in_bag:
                rack[i] = take_from_bag(self, player)
        sort_rack(rack, self.rules.rack_size, self.now.racks[player])

    cdef void play(self, const MoveData* move, int64_t score) noexcept nogil:
        """Make a legal move, exchange or pass for the player to move, who then draws."""
        if move.kind == PLACEMENT:
            self.position.lay(move)
        self.finish_turn(move, score)

    cdef void finish_turn(self, const MoveData* move, int64_t score) noexcept nogil:
        """`play`, for a move that is on the board already."""
        cdef int player = self.now.player
        cdef int i
        take_tiles(move, self.rules.blank, self.now.racks[player], self.rules.rack_size)
        self.draw(player)
        if move.kind == EXCHANGE:
            for i in range(move.length):
                put_in_bag(self, player, self.rules.kind_of(move.cells[i]))
        self.now.scores[player] += score
        self.now.scoreless = 0 if score else self.now.scoreless + 1
        self.now.passes = self.now.passes + 1 if move.kind == PASS else 0
        self.now.player = 1 - player
        if self.now.racks[player][0] == NO_TILE:
            self.now.is_over = True
            if self.rules.transfers:
                settle(self, player, 1 - player, 1)
                settle(self, 1 - player, 1 - player, -1)
            else:
                settle(self, player, 1 - player, GOING_OUT_FACTOR)
        elif (
            self.now.scoreless >= self.rules.scoreless_limit
            or self.now.passes >= self.rules.pass_limit
        ):
            self.now.is_over = True
            settle(self, 1 - player, 1 - player, -1)
            settle(self, player, player, -1)


cdef inline void swap(uint8_t* tiles, Py_ssize_t one, Py_ssize_t other) noexcept nogil:
    tiles[one], tiles[other] = tiles[other], tiles[one]


cdef inline uint8_t take_from_bag(GameState state, int player) noexcept nogil:
    cdef uint8_t* tiles = &state.bag[state.now.bag_start]
    cdef Py_ssize_t last = state.now.in_bag - 1
    state.now.in_bag = last
    if not state.now.is_shuffled:
        swap(tiles, last, random_below(&state.now.rng, last + 1))
    elif player == 1:
        state.now.bag_start += 1
        return tiles[0]
    return tiles[last]


cdef inline void put_in_bag(GameState state, int player, uint8_t kind) noexcept nogil:
    """The player has just drawn as many, so there is room at their end."""
    cdef Py_ssize_t at = state.now.in_bag
    if state.now.is_shuffled and player == 1:
        state.now.bag_start -= 1
        at = 0
    cdef uint8_t* tiles = &state.bag[state.now.bag_start]
    tiles[at] = kind
    state.now.in_bag += 1
    if state.now.is_shuffled:
        swap(tiles, at, random_below(&state.now.rng, state.now.in_bag))


cdef void settle(GameState state, int player, int holder, int factor) noexcept nogil:
    """Give a player a multiple of the value of somebody's tiles, if they have any."""
    cdef const uint8_t* rack = state.now.racks[holder]
    cdef int64_t score = 0
    cdef int i
    if rack[0] == NO_TILE:
        return
    for i in range(state.rules.rack_size):
        if rack[i] != NO_TILE:
            score += factor * state.rules.values[rack[i]]
    state.now.scores[player] += score
    state.now.settlements[state.now.settlement_count] = Settlement(player, holder, score)
    state.now.settlement_count += 1
