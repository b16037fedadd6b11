"""Plays whole games between two players who each take the first of their moves.

A turn costs one search and the cross-checks around its move. Each game has its own stream of random
numbers, so it depends only on the seed and its number.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from fastpuzzle.boards.games._bot cimport choose_move, numbered_stream
from fastpuzzle.boards.games._state cimport GameState, Settlement
from fastpuzzle.boards.games._turns cimport END, TurnRecord
from fastpuzzle.boards.leaves._table cimport LeaveTable
from fastpuzzle.boards.model._codes cimport MAX_RACK_SIZE
from fastpuzzle.boards.model._move cimport MoveData, take_tiles
from fastpuzzle.boards.search._keys cimport NO_MOVE, Found
from fastpuzzle.boards.search._slots cimport SlotSearch

import numpy as np

from fastpuzzle.boards.games import _turns


@cython.final
cdef class SelfPlay:
    """Games for one thread. A player is the leaves to play by, or None to play by score."""

    cdef SlotSearch search
    cdef GameState state
    cdef LeaveTable first, second
    cdef TurnRecord[::1] records
    cdef Py_ssize_t count

    def __init__(self, SlotSearch search not None, LeaveTable first, LeaveTable second):
        cdef LeaveTable leaves
        for leaves in first, second:
            if leaves is not None:
                leaves.check_rules(search.rules)
        search.words.prepare_blanks()
        self.search = search
        self.state = GameState(search.rules, search.words)
        self.state.position.runs = search.position.runs
        self.first = first
        self.second = second
        self.records = np.zeros(1024, _turns.TURN_RECORD)

    def play(self, uint64_t seed, int64_t start, int64_t stop):
        """The turns of the games with these numbers, and how many each game has."""
        cdef int64_t[::1] lengths = np.zeros(max(stop - start, 0), np.int64)
        cdef int64_t number, before
        self.count = 0
        with nogil:
            for number in range(start, stop):
                before = self.count
                self.state.deal(numbered_stream(seed, number), number % 2)
                while not self.state.now.is_over:
                    self.take_turn()
                self.record_end()
                lengths[number - start] = self.count - before
        return self.records.base[:self.count].copy(), lengths.base

    cdef int take_turn(self) except -1 nogil:
        cdef int player = self.state.now.player
        cdef TurnRecord* turn = self.new_record(player)
        cdef MoveData move
        cdef Found best
        if player == 0:
            choose_move(self.search, self.state, self.first, &best, &move)
        else:
            choose_move(self.search, self.state, self.second, &best, &move)
        turn.move = best.key
        turn.score = best.score
        turn.kind = move.kind
        memcpy(turn.leave, turn.rack, MAX_RACK_SIZE)
        take_tiles(&move, self.state.rules.blank, turn.leave, MAX_RACK_SIZE)
        self.state.play(&move, best.score)
        return 0

    cdef int record_end(self) except -1 nogil:
        cdef TurnRecord* turn
        cdef Settlement settlement
        for settlement in self.state.now.settlements[:self.state.now.settlement_count]:
            turn = self.new_record(settlement.player)
            turn.move = NO_MOVE
            turn.score = settlement.score
            turn.kind = END
            memcpy(turn.leave, self.state.now.racks[settlement.holder], MAX_RACK_SIZE)
        return 0

    cdef TurnRecord* new_record(self, int player) except NULL nogil:
        if self.count == self.records.shape[0]:
            with gil:
                self.records = np.concatenate([self.records.base, self.records.base])
        cdef TurnRecord* turn = &self.records[self.count]
        self.count += 1
        turn.player = player
        memcpy(turn.rack, self.state.now.racks[player], MAX_RACK_SIZE)
        return turn
