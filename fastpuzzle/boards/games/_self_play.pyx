"""Plays whole games between two players who each take their first move from the slot search.

A turn costs one search and the cross-checks around its move. Each game has its own stream of random
numbers, so it depends only on the seed and its number.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from fastpuzzle.boards.search._multisets cimport LeaveTable, sort_rack
from fastpuzzle.boards.search._packed cimport BLANKS_AT, EXCHANGE_AT, MAX_RACK_SIZE, NO_TILE
from fastpuzzle.boards.search._slots cimport SlotSearch, Wanted
from fastpuzzle.runtime._random cimport random_below

import numpy as np

# Pickles hold these numbers.
cpdef enum:
    MOVE = 0
    EXCHANGE = 1
    PASS = 2
    END = 3

cdef enum:
    SCORELESS_TURNS = 6  # end a game

cdef packed struct Record:
    uint64_t move
    int64_t score
    uint8_t player, kind
    uint8_t rack[MAX_RACK_SIZE]
    uint8_t leave[MAX_RACK_SIZE]  # At the end it is the tiles that are counted.

RECORD = np.dtype([
    ("move", np.uint64), ("score", np.int64), ("player", np.uint8), ("kind", np.uint8),
    ("rack", np.uint8, MAX_RACK_SIZE), ("leave", np.uint8, MAX_RACK_SIZE),
])


@cython.final
cdef class Match:
    """Games for one thread. A player is the leaves to play by, or None to play by score."""

    cdef SlotSearch search
    cdef LeaveTable first, second
    cdef const uint8_t[::1] full_bag
    cdef uint8_t[::1] bag
    cdef Py_ssize_t in_bag, count
    cdef uint64_t random
    cdef uint8_t racks[2][MAX_RACK_SIZE]
    cdef Record[::1] records

    def __init__(
        self, SlotSearch search not None, list counts, LeaveTable first, LeaveTable second
    ):
        search.rules.check_leaves(first)
        search.rules.check_leaves(second)
        if len(counts) != search.rules.letters + 1 or sum(counts) != search.rules.total_tiles:
            raise ValueError("not the bag of these rules")
        search.position.words.prepare_blanks()
        self.search, self.first, self.second = search, first, second
        # One more place keeps the arrays from being empty.
        self.full_bag = np.repeat(np.arange(len(counts) + 1, dtype=np.uint8), counts + [1])
        self.bag, self.records = np.array(self.full_bag), np.zeros(1024, RECORD)

    def play(self, uint64_t seed, int64_t start, int64_t stop):
        """The turns of the games with these numbers, and how many each game has."""
        cdef int64_t[::1] lengths = np.zeros(max(stop - start, 0), np.int64)
        cdef int64_t number, before
        self.count = 0
        with nogil:
            for number in range(start, stop):
                self.random, before = seed ^ <uint64_t>number * 0xD1342543DE82EF95ULL, self.count
                self.play_game(number % 2)
                lengths[number - start] = self.count - before
        return self.records.base[:self.count].copy(), lengths.base

    cdef int play_game(self, int player) except -1 nogil:
        cdef int scoreless = 0
        self.in_bag = self.full_bag.shape[0] - 1
        memcpy(&self.bag[0], &self.full_bag[0], self.in_bag)
        memset(self.racks, NO_TILE, sizeof(self.racks))
        self.refill(player)
        self.refill(1 - player)
        self.search.position.clear()
        while scoreless < SCORELESS_TURNS:
            scoreless = 0 if self.take_turn(player) else scoreless + 1
            if self.racks[player][0] == NO_TILE:
                return self.count_tiles(player, 1 - player, 2)
            player = 1 - player
        self.count_tiles(player, player, -1)
        return self.count_tiles(1 - player, 1 - player, -1)

    cdef int64_t take_turn(self, int player) except -1 nogil:
        """Returns the score."""
        cdef const float* leaves = NULL
        cdef uint8_t* rack = self.racks[player]
        cdef int i, size = self.search.rules.rack_size
        cdef Record* turn = self.new_record(player)
        if player == 0 and self.first is not None:
            leaves = self.first.values(self.search.position.in_bag())
        elif player == 1 and self.second is not None:
            leaves = self.second.values(self.search.position.in_bag())
        self.search.wanted = Wanted(1, 1, -1, -1, leaves != NULL)
        self.search.run(rack, size, leaves)
        if self.search.count:
            turn.move, turn.score = self.search.found[0].move, self.search.found[0].score
        elif self.in_bag >= size:
            turn.move = 1ULL << EXCHANGE_AT | ((1ULL << size) - 1) << BLANKS_AT
        turn.kind = EXCHANGE if turn.move >> EXCHANGE_AT else MOVE if turn.move else PASS
        self.search.position.take_tiles(turn.move, rack)
        memcpy(turn.leave, rack, MAX_RACK_SIZE)
        self.refill(player)
        if turn.kind == MOVE:
            self.search.position.lay(turn.move)
        for i in range(size if turn.kind == EXCHANGE else 0):
            if turn.move >> BLANKS_AT + i & 1:
                self.bag[self.in_bag] = turn.rack[i]
                self.in_bag += 1
        return turn.score

    cdef void refill(self, int player) noexcept nogil:
        cdef uint8_t drawn[MAX_RACK_SIZE]
        cdef int i, size = self.search.rules.rack_size
        cdef Py_ssize_t at
        for i in range(size):
            drawn[i] = self.racks[player][i]
            if drawn[i] == NO_TILE and self.in_bag:
                at = random_below(&self.random, self.in_bag)
                self.in_bag -= 1
                drawn[i], self.bag[at] = self.bag[at], self.bag[self.in_bag]
        sort_rack(drawn, size, self.racks[player])

    cdef int count_tiles(self, int player, int holder, int factor) except -1 nogil:
        """End a player's game with the value of somebody's tiles."""
        cdef Record* turn
        cdef int i
        if self.racks[holder][0] != NO_TILE:
            turn = self.new_record(player)
            turn.kind = END
            memcpy(turn.leave, self.racks[holder], MAX_RACK_SIZE)
            for i in range(MAX_RACK_SIZE):
                if turn.leave[i] != NO_TILE:
                    turn.score += factor * self.search.rules.values[turn.leave[i]]
        return 0

    cdef Record* new_record(self, int player) except NULL nogil:
        if self.count == self.records.shape[0]:
            with gil:
                self.records = np.concatenate([self.records.base, self.records.base])
        cdef Record* turn = &self.records[self.count]
        self.count += 1
        turn.move, turn.score, turn.player = 0, 0, player
        memcpy(turn.rack, self.racks[player], MAX_RACK_SIZE)
        return turn
