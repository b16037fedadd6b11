"""A board as the searches read it: each row and column as a line, with its cross-checks.

A cross-check is the set of letters that an empty square takes, given the tiles beside it in the
other direction. Loading a board costs a few look-ups for each such square. Laying a move renews
only the squares at the ends of the words that it makes.
"""

cimport cython

from fastpuzzle.boards.search._multisets cimport sort_rack
from fastpuzzle.boards.search._packed cimport (
    AS_BLANK, BLANKS_AT, COLUMN_AT, DOWN_AT, EXCHANGE_AT, LENGTH_AT, NO_TILE, ROW_AT, WORD_AT,
    field,
)
from fastpuzzle.runtime._bits cimport lowest_bit
from fastpuzzle.runtime._limits cimport MAX_BINGO_BONUS, MAX_LETTERS, MAX_TILE_VALUE

import numpy as np


@cython.final
cdef class CodedRules:
    """The limits that are checked here keep every score below 2**40."""

    def __init__(
        self, letter_factors, word_factors, list values, int64_t total_tiles, int64_t bonus,
        int rack_size, tuple start,
    ):
        factors = np.array([letter_factors, word_factors], np.int64)
        self.height, self.width = factors[0].shape
        self.start_row, self.start_column = start
        if not (
            0 <= self.start_row < self.height <= MAX_BOARD_SIDE
            and 0 <= self.start_column < self.width <= MAX_BOARD_SIDE
            and 1 <= factors.min() <= factors.max() <= 4 and 1 < rack_size <= MAX_RACK_SIZE
            and 0 <= min(values) <= max(values) <= MAX_TILE_VALUE and len(values) <= MAX_LETTERS
            and 0 <= bonus <= MAX_BINGO_BONUS
        ):
            raise ValueError("the rules are past a limit")
        self.letters, self.multisets = len(values), Multisets(len(values) + 1)
        self.total_tiles, self.bonus, self.rack_size = total_tiles, bonus, rack_size
        self.is_symmetric = start[0] == start[1] and np.array_equal(factors, factors.swapaxes(1, 2))
        self.values = values + [0] * (EMPTY - len(values))
        lines = np.ones((2, 2, MAX_BOARD_SIDE, MAX_BOARD_SIDE), np.uint8)
        lines[:, 0, :self.height, :self.width] = factors
        lines[:, 1] = lines[:, 0].swapaxes(1, 2)
        self.letter_factors = lines[0].tolist()
        self.word_factors = lines[1].tolist()

    cpdef int64_t in_bag(self, int64_t on_board) noexcept:
        return self.left_in_bag(on_board)

    cdef int check_boards(self, const uint8_t[::1] cells, Py_ssize_t count) except -1:
        cdef Py_ssize_t i
        cdef uint8_t highest = 0, highest_letter = 0
        for i in range(cells.shape[0]):
            highest = max(highest, cells[i])
            highest_letter = max(highest_letter, <uint8_t>(cells[i] % AS_BLANK))
        is_whole = cells.shape[0] == count * self.height * self.width
        if not is_whole or highest > EMPTY or highest_letter >= self.letters:
            raise ValueError("not boards of these rules")
        return 0

    cdef int check_leaves(self, LeaveTable leaves) except -1:
        if leaves is not None and (leaves.kinds, leaves.rack_size) != (
            self.letters + 1, self.rack_size
        ):
            raise ValueError("not leaves of these rules")
        return 0


@cython.final
cdef class Position:
    def __init__(self, WordTable words not None, CodedRules rules not None):
        if words.letters != rules.letters:
            raise ValueError("the words and the rules have different tiles")
        self.words, self.rules = words, rules

    cdef void clear(self) noexcept nogil:
        cdef int down, line
        self.tiles, self.wanted = 0, self.words.all_letters
        for down in range(2):
            for line in range(MAX_BOARD_SIDE):
                self.lines[down][line].filled = self.lines[down][line].crossed = 0

    cdef void put(self, int row, int column, uint8_t cell) noexcept nogil:
        self.tiles += 1
        self.lines[0][row].cells[column] = self.lines[1][column].cells[row] = cell
        self.lines[0][row].filled |= 1U << column
        self.lines[1][column].filled |= 1U << row
        self.lines[0][row].crossed &= ~(1U << column)
        self.lines[1][column].crossed &= ~(1U << row)

    cdef void load(self, const uint8_t* cells, uint64_t wanted) noexcept nogil:
        """The cross-checks hold only the wanted letters."""
        cdef int row, column, down, line, width = self.rules.width
        cdef uint32_t squares
        self.clear()
        self.wanted = wanted
        for row in range(self.rules.height):
            squares = 0
            for column in range(width):
                squares |= <uint32_t>(cells[row * width + column] != EMPTY) << column
            while squares:
                column, squares = lowest_bit(squares), squares & squares - 1
                self.put(row, column, cells[row * width + column])
        for down in range(2):
            for line in range(self.line_length(1 - down)):
                squares = self.lines[down][line].filled
                squares = (squares << 1 | squares >> 1) & ~squares & span(0, self.line_length(down))
                while squares:
                    self.cross_check(down, line, lowest_bit(squares))
                    squares &= squares - 1

    cdef void cross_check(self, int down, int line, int at) noexcept nogil:
        """Tell the line that crosses this one at an empty square what may go there."""
        cdef const Line* along = &self.lines[down][line]
        cdef Line* across = &self.lines[1 - down][at]
        cdef uint8_t tiles[MAX_BOARD_SIDE]
        cdef int i, total = 0, start = at, end = at + 1 + lowest_bit(~(along.filled >> at + 1))
        while start and along.filled >> start - 1 & 1:
            start -= 1
        for i in range(start, end):
            tiles[i - start] = along.cells[i] % AS_BLANK
            total += self.rules.values[along.cells[i]] * (i != at)
        across.crossed |= 1U << line
        across.cross_sums[line] = total
        across.allowed[line] = self.words.fillers(tiles, end - start, at - start, self.wanted)

    cdef void lay(self, uint64_t move) noexcept nogil:
        cdef Slot slot
        self.slot_of(&slot, move)
        cdef const uint8_t* word = self.words.tiles_of(field(move, WORD_AT, LENGTH_AT))
        cdef int i, row, column, is_blank, down = field(move, DOWN_AT, EXCHANGE_AT)
        for i in range(slot.empties):
            row = field(move, ROW_AT, DOWN_AT) + down * slot.empty_places[i]
            column = field(move, COLUMN_AT, ROW_AT) + (1 - down) * slot.empty_places[i]
            is_blank = move >> BLANKS_AT + i & 1
            self.put(row, column, word[slot.empty_places[i]] + AS_BLANK * is_blank)
            if down or i == slot.empties - 1:
                check_ends(self, 0, row, column)
            if not down or i == slot.empties - 1:
                check_ends(self, 1, column, row)

    cdef uint32_t anchors(self, int down, int line) noexcept nogil:
        """The empty squares of which a move must fill one."""
        cdef uint32_t filled = self.lines[down][line].filled
        if self.tiles:
            return self.lines[down][line].crossed | (filled << 1 | filled >> 1) & ~filled
        if not down:
            return <uint32_t>(line == self.rules.start_row) << self.rules.start_column
        if line == self.rules.start_column and not self.rules.is_symmetric:
            return 1U << self.rules.start_row
        return 0

    cdef void fill_slot(self, Slot* slot, int down, int line, int start, int end) noexcept nogil:
        """The run must have no more empty squares than a rack has tiles."""
        cdef const Line* along = &self.lines[down][line]
        cdef const uint8_t* letter_factors = self.rules.letter_factors[down][line]
        cdef const uint8_t* word_factors = self.rules.word_factors[down][line]
        cdef uint32_t squares = along.filled & span(start, end)
        cdef int64_t on_board = 0, word_factor = 1, crossing = 0
        cdef int i, at, checks = 0, empties = 0
        while squares:
            at, squares = lowest_bit(squares), squares & squares - 1
            on_board += self.rules.values[along.cells[at]]
            slot.checked_places[checks] = at - start
            slot.allowed[checks] = 1ULL << along.cells[at] % AS_BLANK
            checks += 1
        squares = ~along.filled & span(start, end)
        while squares:
            at, squares = lowest_bit(squares), squares & squares - 1
            word_factor *= word_factors[at]
            slot.empty_places[empties], slot.factors[empties] = at - start, 0
            if along.crossed >> at & 1:
                crossing += along.cross_sums[at] * word_factors[at]
                slot.factors[empties] = word_factors[at]
                slot.checked_places[checks], slot.allowed[checks] = at - start, along.allowed[at]
                checks += 1
            empties += 1
        for i in range(empties):
            at = start + slot.empty_places[i]
            slot.factors[i] = (slot.factors[i] + word_factor) * letter_factors[at]
        slot.length, slot.empties, slot.checks = end - start, empties, checks
        slot.base = on_board * word_factor + crossing
        slot.base += self.rules.bonus * (empties == self.rules.rack_size)
        slot.move = (
            <uint64_t>down << DOWN_AT | <uint64_t>(start if down else line) << ROW_AT
            | <uint64_t>(line if down else start) << COLUMN_AT
            | <uint64_t>slot.length << LENGTH_AT | empties
        )

    cdef void slot_of(self, Slot* slot, uint64_t move) noexcept nogil:
        cdef int down = field(move, DOWN_AT, EXCHANGE_AT), row = field(move, ROW_AT, DOWN_AT)
        cdef int column = field(move, COLUMN_AT, ROW_AT), start = row if down else column
        self.fill_slot(
            slot, down, column if down else row, start, start + field(move, LENGTH_AT, COLUMN_AT)
        )

    cdef int take_tiles(self, uint64_t move, uint8_t* rack) noexcept nogil:
        """Take a move or an exchange from the rack that it was found for, and count the rest."""
        cdef uint8_t kept[MAX_RACK_SIZE]
        cdef int i, at, tile, size = self.rules.rack_size
        cdef const uint8_t* word = NULL
        cdef Slot slot
        sort_rack(rack, size, kept)
        if move >> EXCHANGE_AT:
            for i in range(size):
                kept[i] = NO_TILE if move >> BLANKS_AT + i & 1 else kept[i]
        elif move:
            self.slot_of(&slot, move)
            word = self.words.tiles_of(field(move, WORD_AT, LENGTH_AT))
            for i in range(slot.empties):
                tile = word[slot.empty_places[i]]
                tile = self.rules.letters if move >> BLANKS_AT + i & 1 else tile
                for at in range(size):
                    if kept[at] == tile:
                        kept[at] = NO_TILE
                        break
        return sort_rack(kept, size, rack)


cdef void check_ends(Position position, int down, int line, int at) noexcept nogil:
    """Renew the cross-checks before and after the run of tiles through a square."""
    cdef uint32_t filled = position.lines[down][line].filled
    cdef int before = at, after = at + lowest_bit(~(filled >> at))
    while before >= 0 and filled >> before & 1:
        before -= 1
    if before >= 0:
        position.cross_check(down, line, before)
    if after < position.line_length(down):
        position.cross_check(down, line, after)
