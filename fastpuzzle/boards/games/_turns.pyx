"""The turns of self-play as flat records, and their columns for Arrow.

A record has its move's key, which means nothing without the board. So the columns come from laying
each game's moves again, which costs a few copies for each, and a look-up for each cross word.
"""

cimport cython
from libc.math cimport NAN
from libc.stdint cimport int32_t
from libc.string cimport memset

from fastpuzzle.boards.leaves._table cimport LeaveTable
from fastpuzzle.boards.model._codes cimport AS_BLANK, EMPTY, MAX_BOARD_SIDE, MAX_SQUARES, NO_TILE
from fastpuzzle.boards.model._move cimport (
    PASS, PLACEMENT, MoveData, cross_word, lay_tiles, set_to_pass,
)
from fastpuzzle.boards.model._rules cimport CodedRules, OffBoard
from fastpuzzle.boards.model._writer cimport MoveWriter, TextColumn
from fastpuzzle.boards.search._keys cimport expand, word_in
from fastpuzzle.boards.search._word_table cimport Word, WordTable

import numpy as np

from fastpuzzle.boards.search._keys import damaged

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
