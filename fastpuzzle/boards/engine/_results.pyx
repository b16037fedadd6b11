"""Gives the moves that a search found their spellings and equities, singly or as columns."""

cimport cython
from libc.stdint cimport int64_t, uint64_t, uint8_t

from fastpuzzle.boards.engine._keys cimport NO_MOVE, expand
from fastpuzzle.boards.engine._slots cimport RackBatch
from fastpuzzle.boards.engine._word_table cimport Word, WordTable
from fastpuzzle.boards.model._leave_table cimport LeaveTable
from fastpuzzle.boards.model._move cimport PLACEMENT, MoveData, PackedMove, take_tiles
from fastpuzzle.boards.model._move_fields cimport MoveContext, MoveWriter, TextColumn, write_square
from fastpuzzle.boards.model._rules cimport (
    AS_BLANK, MAX_BOARD_SIDE, MAX_RACK_SIZE, CodedRules, OffBoard, sort_rack,
)
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.words._coded cimport CodedWords
from fastpuzzle.words._packed cimport PackedWords

import numpy as np

from fastpuzzle.boards.engine._keys import damaged


@cython.final
cdef class FinderContext(MoveContext):
    cdef object finder
    cdef PackedWords spellings
    cdef int64_t in_bag
    # The finder builds these on first use.
    cdef WordTable table
    cdef LeaveTable leaves

    def __init__(self, finder, bytes cells not None, bytes rack):
        MoveContext.__init__(self, finder.rules, cells, rack)
        self.finder = finder
        self.spellings = finder.lexicon._packed
        self.in_bag = self.rules.in_bag(cells)

    cdef object equity(self, PackedMove move, object score):
        if self.rack is None:
            return None
        cdef LeaveTable leaves = self.leaves
        if leaves is None:
            leaves = self.finder.leave_table_if_any()
            if leaves is None:
                return None
            leaves.check_rules(self.rules)
            with cython.critical_section(self):
                if self.leaves is None:
                    self.leaves = leaves
        cdef OffBoard off_board  # Only the endgame reads it.
        if self.in_bag <= 0:
            self.rules.count_off_board(self.cells, &off_board)
        return leaves.equity_of(
            self.rules, &off_board, self.in_bag, self.rack, len(self.rack), &move.data, score
        )

    cdef str spell(self, const uint8_t* cells, int length):
        cdef WordTable table = self.table
        if table is None:
            table = self.finder.words.table()
            with cython.critical_section(self):
                if self.table is None:
                    self.table = table
        cdef uint8_t codes[MAX_BOARD_SIDE]
        cdef int i
        for i in range(length):
            codes[i] = cells[i] % AS_BLANK
        cdef const Word* word = table.find(codes, length, table.hash_of(codes, length))
        if word == NULL:
            return MoveContext.spell(self, cells, length)
        return self.spellings.string(word.id)


@cython.final
cdef class MoveColumns:
    """`offsets` says where each rack's keys start, with one more for the end."""

    cdef CodedWords words
    cdef CodedRules rules
    cdef RackBatch batch
    cdef const uint64_t[:] keys
    cdef const int64_t[::1] offsets

    def __init__(
        self, CodedWords words not None, RackBatch batch not None, const uint64_t[:] keys not None,
        const int64_t[::1] offsets not None,
    ):
        cdef Py_ssize_t count = batch.racks.shape[0]
        if offsets.shape[0] != count + 1 or offsets[0] != 0 or offsets[count] != keys.shape[0]:
            raise damaged()
        if np.min(np.diff(offsets), initial=0) < 0:
            raise damaged()
        self.words = words
        self.rules = batch.rules
        self.batch = batch
        self.keys = keys
        self.offsets = offsets

    def equities(self, LeaveTable leaves not None, const int64_t[:] scores not None):
        """The equity of each move, however the moves were ranked, and 0 for no move."""
        leaves.check_rules(self.rules)
        if scores.shape[0] != self.keys.shape[0]:
            raise damaged()
        cdef double[::1] equities = np.zeros(self.keys.shape[0])
        cdef Watch watch = Watch()
        cdef OffBoard off_board
        cdef MoveData move
        cdef int64_t in_bag = 0
        cdef Py_ssize_t rack, i
        with nogil:
            for rack in range(self.batch.racks.shape[0]):
                if rack == 0 or self.batch.board_step:
                    in_bag = self.rules.left_in_bag(
                        self.rules.count_off_board(self.batch.board(rack), &off_board)
                    )
                for i in range(self.offsets[rack], self.offsets[rack + 1]):
                    watch.spend(100)
                    if self.read_move(rack, i, &move):
                        equities[i] = leaves.equity_of(
                            self.rules, &off_board, in_bag, self.batch.rack(rack),
                            self.batch.width, &move, scores[i],
                        )
        return equities.base

    def texts(self, MoveWriter writer not None, Py_ssize_t start, Py_ssize_t stop, bint with_tiles):
        """Arrow arrays of the square and spelling of some moves, and perhaps tiles and leave."""
        if not 0 <= start <= stop <= self.keys.shape[0]:
            raise IndexError("no such moves")
        cdef TextColumn squares = TextColumn(stop - start)
        cdef TextColumn spellings = TextColumn(stop - start)
        cdef TextColumn tiles = TextColumn(stop - start if with_tiles else 0)
        cdef TextColumn leaves = TextColumn(stop - start if with_tiles else 0)
        cdef Py_ssize_t rack = np.searchsorted(self.offsets, start, "right") - 1
        cdef uint8_t leave[MAX_RACK_SIZE]
        cdef MoveData move
        cdef Py_ssize_t i
        cdef int size
        with nogil:
            for i in range(start, stop):
                while i >= self.offsets[rack + 1]:
                    rack += 1
                move.length = 0
                if self.read_move(rack, i, &move) and move.kind == PLACEMENT:
                    squares.end_text(write_square(&move, squares.next_text()))
                    spellings.end_text(writer.write_spelling(&move, spellings.next_text()))
                else:
                    squares.add_null()
                    spellings.add_null()
                if with_tiles:
                    size = sort_rack(self.batch.rack(rack), self.batch.width, leave)
                    size = take_tiles(&move, self.rules.blank, leave, size)
                    tiles.end_text(writer.write_tiles(&move, tiles.next_text()))
                    leaves.end_text(writer.write_rack(leave, size, leaves.next_text()))
        texts = {"square": squares.to_arrow(), "spelling": spellings.to_arrow()}
        if with_tiles:
            texts |= {"tiles": tiles.to_arrow(), "leave": leaves.to_arrow()}
        return texts

    cdef inline bint read_move(self, Py_ssize_t rack, Py_ssize_t i, MoveData* move) except -1 nogil:
        """Returns False if there is none."""
        if self.keys[i] == NO_MOVE:
            return False
        if not expand(
            self.keys[i], self.words, self.rules, self.batch.board(rack), self.batch.rack(rack),
            self.batch.width, move,
        ):
            with gil:
                raise damaged()
        return True
