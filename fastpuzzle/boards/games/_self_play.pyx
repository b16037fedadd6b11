"""Plays whole games between two players who each take the first of their moves.

A turn costs one search and the cross-checks around its move. Each game has its own stream of random
numbers, so it depends only on the seed and its number.

Turns are kept as flat records. One has its move's key, which means nothing without the board. So
the columns for Arrow come from laying each game's moves again, with a look-up for each cross word.
"""

cimport cython
from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from fastpuzzle.boards.engine._keys cimport NO_MOVE, Found, expand, word_in
from fastpuzzle.boards.engine._slots cimport SlotSearch
from fastpuzzle.boards.engine._word_table cimport Word, WordTable
from fastpuzzle.boards.games._bot cimport choose_move, numbered_stream
from fastpuzzle.boards.games._state cimport GameState, Settlement
from fastpuzzle.boards.model._leave_table cimport LeaveTable
from fastpuzzle.boards.model._move cimport (
    PASS, PLACEMENT, MoveData, cross_word, lay_tiles, set_to_pass, take_tiles,
)
from fastpuzzle.boards.model._move_fields cimport MoveWriter, TextColumn
from fastpuzzle.boards.model._rules cimport (
    AS_BLANK, EMPTY, MAX_BOARD_SIDE, MAX_RACK_SIZE, MAX_SQUARES, NO_TILE, CodedRules, OffBoard,
)

import numpy as np

from fastpuzzle.boards.engine._keys import damaged

TURN_RECORD = np.dtype([
    ("move", np.uint64), ("score", np.int64), ("player", np.uint8), ("kind", np.uint8),
    ("rack", np.uint8, MAX_RACK_SIZE), ("leave", np.uint8, MAX_RACK_SIZE),
])


@cython.final
cdef class TurnColumns:
    """The turns of some whole games, which have these numbers of turns. `table` may be None."""

    cdef WordTable words
    cdef CodedRules rules
    cdef MoveWriter writer
    cdef LeaveTable table
    cdef uint8_t board[MAX_SQUARES]
    cdef int tiles_on_board
    cdef readonly TextColumn racks, moves, leaves
    cdef int32_t[::1] word_ids, tile_counts, cross_word_ids
    cdef int64_t[::1] cross_word_offsets
    cdef double[::1] equities

    def __init__(
        self, WordTable words not None, CodedRules rules not None, MoveWriter writer not None,
        LeaveTable table, const TurnRecord[::1] turns not None, const int64_t[::1] lengths not None,
    ):
        cdef Py_ssize_t count = turns.shape[0]
        if np.min(lengths, initial=0) < 0 or np.sum(lengths) != count:
            raise damaged()
        if table is not None:
            table.check_rules(rules)
        racks = np.ascontiguousarray(turns.base["rack"][:, :rules.rack_size])
        rules.multisets.check_racks(racks, rules.rack_size)
        self.words = words
        self.rules = rules
        self.writer = writer
        self.table = table
        self.racks = TextColumn(count)
        self.moves = TextColumn(count)
        self.leaves = TextColumn(count)
        self.word_ids = np.full(count, -1, np.int32)
        self.tile_counts = np.zeros(count, np.int32)
        self.cross_word_ids = np.empty(count * rules.rack_size, np.int32)
        self.cross_word_offsets = np.zeros(count + 1, np.int64)
        self.equities = np.full(count, NAN)
        cdef Py_ssize_t row = 0
        cdef Py_ssize_t game
        with nogil:
            for game in range(lengths.shape[0]):
                memset(self.board, EMPTY, rules.height * rules.width)
                self.tiles_on_board = 0
                for _ in range(lengths[game]):
                    self.add_turn(&turns[row], row)
                    row += 1

    def words_and_cross_words(self):
        """Each turn's word id or -1, the ids of all cross words, and where each turn's start."""
        offsets = self.cross_word_offsets.base
        return self.word_ids.base, self.cross_word_ids.base[:offsets[len(offsets) - 1]], offsets

    def figures(self):
        """Each turn's count of tiles, and its equity or NaN."""
        return self.tile_counts.base, self.equities.base

    cdef int add_turn(self, const TurnRecord* turn, Py_ssize_t row) except -1 nogil:
        cdef int size = self.rules.rack_size
        cdef MoveData move
        self.cross_word_offsets[row + 1] = self.cross_word_offsets[row]
        if turn.rack[0] == NO_TILE:
            self.racks.add_null()
        else:
            self.racks.end_text(self.writer.write_rack(turn.rack, size, self.racks.next_text()))
        if turn.kind == END:
            self.moves.add_null()
            self.leaves.add_null()
            return 0
        self.leaves.end_text(self.writer.write_rack(turn.leave, size, self.leaves.next_text()))
        if turn.kind == PASS:
            set_to_pass(&move)
            self.moves.add_null()
        else:
            self.read_move(turn, &move)
            self.moves.end_text(self.writer.write_move(&move, self.moves.next_text()))
        self.tile_counts[row] = move.tile_count
        if self.table is not None:
            self.equities[row] = self.equity_of(turn, &move)
        if move.kind == PLACEMENT:
            self.word_ids[row] = word_in(turn.move)
            self.add_cross_words(&move, row)
            lay_tiles(&move, self.rules.width, self.board)
            self.tiles_on_board += move.tile_count
        return 0

    cdef inline int read_move(self, const TurnRecord* turn, MoveData* move) except -1 nogil:
        cdef int size = self.rules.rack_size
        cdef bint fits = expand(
            turn.move, self.words.coded, self.rules, self.board, turn.rack, size, move
        )
        if not fits or move.kind != turn.kind or move.tile_count > size:
            with gil:
                raise damaged()
        return 0

    cdef inline double equity_of(self, const TurnRecord* turn, const MoveData* move) noexcept nogil:
        cdef int64_t in_bag = self.rules.left_in_bag(self.tiles_on_board)
        cdef OffBoard off_board  # Only the endgame reads it.
        if in_bag <= 0:
            self.rules.count_off_board(self.board, &off_board)
        return self.table.equity_of(
            self.rules, &off_board, in_bag, turn.rack, self.rules.rack_size, move, turn.score
        )

    cdef inline int add_cross_words(self, const MoveData* move, Py_ssize_t row) except -1 nogil:
        cdef uint8_t tiles[MAX_BOARD_SIDE]
        cdef const Word* word
        cdef int at, i, length
        for at in range(move.length):
            length = cross_word(move, at, self.rules, self.board, tiles)
            if not length:
                continue
            for i in range(length):
                tiles[i] %= AS_BLANK
            word = self.words.find(tiles, length, self.words.hash_of(tiles, length))
            if word == NULL:
                with gil:
                    raise damaged()
            self.cross_word_ids[self.cross_word_offsets[row + 1]] = word.id
            self.cross_word_offsets[row + 1] += 1
        return 0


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
        self.records = np.zeros(1024, TURN_RECORD)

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
