"""Turns the keys that searches found into columns: their equities, and their text for Arrow."""

cimport cython
from libc.stdint cimport int64_t, uint8_t

from fastpuzzle.boards.leaves._table cimport LeaveTable
from fastpuzzle.boards.model._move cimport PLACEMENT, MoveData
from fastpuzzle.boards.model._rules cimport CodedRules, OffBoard
from fastpuzzle.boards.model._writer cimport MoveWriter, TextColumn, write_square
from fastpuzzle.boards.search._keys cimport NO_MOVE, Found, expand
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.words._coded cimport CodedWords

import numpy as np

from fastpuzzle.boards.search._keys import damaged


@cython.final
cdef class MoveColumns:
    """A move for each rack. `boards` has the cells of one board, or of one for each rack."""

    cdef CodedWords words
    cdef CodedRules rules
    cdef const uint8_t[::1] boards
    cdef Py_ssize_t board_step  # from one rack's board to the next
    cdef const uint8_t[:, ::1] racks
    cdef const Found[::1] found

    def __init__(
        self, CodedWords words not None, CodedRules rules not None,
        const uint8_t[::1] boards not None, const uint8_t[:, ::1] racks not None,
        const Found[::1] found not None,
    ):
        area = rules.height * rules.width
        self.board_step = 0 if boards.shape[0] == area else area
        rules.check_boards(boards, racks.shape[0] if self.board_step else 1)
        rules.multisets.check_racks(racks, rules.rack_size)
        if found.shape[0] != racks.shape[0] or racks.shape[1] != rules.rack_size:
            raise ValueError("each rack needs a move")
        self.words = words
        self.rules = rules
        self.boards = boards
        self.racks = racks
        self.found = found

    def equities(self, LeaveTable leaves not None):
        """The equity of each move, however the moves were ranked, and 0 for no move."""
        leaves.check_rules(self.rules)
        result = np.zeros(self.found.shape[0])
        cdef double[::1] equities = result
        cdef Watch watch = Watch()
        cdef OffBoard off_board
        cdef MoveData move
        cdef int64_t in_bag = 0
        cdef Py_ssize_t i
        with nogil:
            for i in range(self.found.shape[0]):
                watch.spend(200)
                if i == 0 or self.board_step:
                    in_bag = self.rules.left_in_bag(
                        self.rules.count_off_board(self.board(i), &off_board)
                    )
                if self.read_move(i, &move):
                    equities[i] = leaves.equity_of(
                        self.rules, &off_board, in_bag, &self.racks[i, 0], self.rules.rack_size,
                        &move, self.found[i].score,
                    )
        return result

    def texts(self, MoveWriter writer not None, Py_ssize_t start, Py_ssize_t stop):
        """The square and the spelling of some of the moves, as Arrow arrays."""
        if not 0 <= start <= stop <= self.found.shape[0]:
            raise IndexError("no such moves")
        cdef TextColumn squares = TextColumn(stop - start)
        cdef TextColumn spellings = TextColumn(stop - start)
        cdef MoveData move
        cdef Py_ssize_t i
        with nogil:
            for i in range(start, stop):
                if self.read_move(i, &move) and move.kind == PLACEMENT:
                    squares.end_text(write_square(&move, squares.next_text()))
                    spellings.end_text(writer.write_spelling(&move, spellings.next_text()))
                else:
                    squares.add_null()
                    spellings.add_null()
        return {"square": squares.to_arrow(), "spelling": spellings.to_arrow()}

    cdef inline const uint8_t* board(self, Py_ssize_t rack) noexcept nogil:
        return &self.boards[rack * self.board_step]

    cdef bint read_move(self, Py_ssize_t i, MoveData* move) except -1 nogil:
        """Returns False if there is none."""
        if self.found[i].key == NO_MOVE:
            return False
        if not expand(
            self.found[i].key, self.words, self.rules, self.board(i), &self.racks[i, 0],
            self.rules.rack_size, move,
        ):
            with gil:
                raise damaged()
        return True
