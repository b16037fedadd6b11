"""A game's rules, boards and racks as the kernels hold them.

The multisets of tiles are numbered without gaps, so that a plain array can have a value for each.
They are ranked by size, and then by the combinatorial number system: by their last tile, their
last but one, and so on. Each tile adds one term to the rank. Seven tiles of 27 kinds make
5,379,616 ranks. Saved leaves are arrays in this order, so it may never change.
"""

cimport cython

from fastpuzzle.runtime._limits cimport MAX_BINGO_BONUS, MAX_TILE_VALUE

from math import comb

import numpy as np


@cython.final
cdef class Multisets:
    """`kinds` counts the letters and the blank."""

    def __init__(self, int kinds):
        if not 1 < kinds <= MAX_LETTERS + 1:
            raise ValueError("too few or too many kinds of tile")
        self.kinds = kinds
        for i in range(MAX_RACK_SIZE):
            for tile in range(kinds):
                self.terms[i][tile] = comb(kinds + i - 1, i) + comb(tile + i, i + 1)

    def up_to(self, int size):
        """How many multisets have that many tiles or fewer."""
        return comb(self.kinds + size, size)

    def ranks(self, const uint8_t[:, ::1] racks not None):
        self.check_racks(racks, MAX_RACK_SIZE)
        result = np.zeros(racks.shape[0], np.int64)
        if racks.shape[1] == 0:
            return result
        cdef int64_t[::1] ranks = result
        cdef uint8_t tiles[MAX_RACK_SIZE]
        cdef Py_ssize_t i
        cdef int size
        with nogil:
            for i in range(racks.shape[0]):
                size = sort_rack(&racks[i, 0], racks.shape[1], tiles)
                ranks[i] = self.rank(tiles, size)
        return result

    def rank_of(self, bytes tiles not None):
        cdef uint8_t in_order[MAX_RACK_SIZE]
        if len(tiles) > MAX_RACK_SIZE or max(tiles, default=0) >= self.kinds:
            raise ValueError("not a rack of these tiles")
        cdef int size = sort_rack(tiles, len(tiles), in_order)
        return self.rank(in_order, size)

    def with_ranks(self, const int64_t[::1] ranks not None, int width):
        """The racks that have these ranks, in rows of `width`."""
        if not 0 < width <= MAX_RACK_SIZE or np.any(np.asarray(ranks) >= self.up_to(width)):
            raise ValueError("the racks do not fit")
        # The first rank of each size
        cdef const int64_t[::1] firsts = np.array(
            [0] + [self.up_to(n) for n in range(width + 1)], np.int64
        )
        result = np.full((ranks.shape[0], width), NO_TILE, np.uint8)
        cdef uint8_t[:, ::1] racks = result
        cdef Py_ssize_t at
        cdef int64_t rank
        cdef int size, tile, i
        with nogil:
            for at in range(ranks.shape[0]):
                rank = ranks[at]
                size = 0
                while rank >= firsts[size + 1]:
                    size += 1
                tile = self.kinds - 1
                for i in reversed(range(size)):
                    while rank - self.terms[i][tile] < firsts[i]:
                        tile -= 1
                    racks[at, i] = tile
                    rank -= self.terms[i][tile]
        return result

    def most_blanks(self, const uint8_t[:, ::1] racks not None):
        cdef Py_ssize_t i, j
        cdef int blanks
        cdef int most = 0
        with nogil:
            for i in range(racks.shape[0]):
                blanks = 0
                for j in range(racks.shape[1]):
                    blanks += racks[i, j] == self.kinds - 1
                most = max(most, blanks)
        return most

    cdef int check_racks(self, const uint8_t[:, ::1] racks, int most) except -1:
        cdef Py_ssize_t i
        cdef Py_ssize_t size = racks.shape[0] * racks.shape[1]
        cdef const uint8_t* tiles = &racks[0, 0] if size else NULL
        cdef uint8_t highest = 0
        for i in range(size):
            highest = max(highest, <uint8_t>(tiles[i] + 1))  # NO_TILE wraps to 0.
        if racks.shape[1] > most or highest > self.kinds:
            raise ValueError("not racks of these tiles")
        return 0


@cython.final
cdef class CodedRules:
    """`counts` has the blank's last. The limits checked here keep every score below 2**40."""

    def __init__(
        self, letter_factors, word_factors, list values, list counts, int64_t bonus, int rack_size,
        tuple start, int exchange_minimum, int scoreless_limit, int pass_limit, bint transfers,
    ):
        factors = np.array([letter_factors, word_factors], np.int64)
        self.height, self.width = factors[0].shape
        self.start_row, self.start_column = start
        if not (
            0 <= self.start_row < self.height <= MAX_BOARD_SIDE
            and 0 <= self.start_column < self.width <= MAX_BOARD_SIDE
            and 1 <= factors.min() <= factors.max() <= 4
            and 1 < rack_size <= MAX_RACK_SIZE
            and 0 <= min(values) <= max(values) <= MAX_TILE_VALUE
            and len(counts) - 1 == len(values) <= MAX_LETTERS
            and min(counts) >= 0
            and 0 <= bonus <= MAX_BINGO_BONUS
            and min(exchange_minimum, scoreless_limit, pass_limit) > 0
        ):
            raise ValueError("the rules are past a limit")
        self.blank = len(values)
        self.multisets = Multisets(len(counts))
        self.whole_set.counts = counts + [0] * (MAX_LETTERS + 1 - len(counts))
        self.total_tiles = sum(counts)
        self.bonus = bonus
        self.highest_value = max(values)
        self.rack_size = rack_size
        self.exchange_minimum = exchange_minimum
        self.scoreless_limit = scoreless_limit
        self.pass_limit = pass_limit
        self.transfers = transfers
        self.is_symmetric = start[0] == start[1] and np.array_equal(factors, factors.swapaxes(1, 2))
        self.values = values + [0] * (EMPTY - len(values))
        lines = np.ones((2, 2, MAX_BOARD_SIDE, MAX_BOARD_SIDE), np.uint8)
        lines[:, 0, :self.height, :self.width] = factors
        lines[:, 1] = lines[:, 0].swapaxes(1, 2)
        self.letter_factors = lines[0].tolist()
        self.word_factors = lines[1].tolist()

    @property
    def empty_board(self):
        return bytes([EMPTY]) * (self.height * self.width)

    def in_bag(self, bytes cells not None):
        """How many tiles the bag holds beside that board."""
        cdef const uint8_t* board = cells
        cdef Py_ssize_t i
        cdef int on_board = 0
        for i in range(len(cells)):
            on_board += board[i] != EMPTY
        return self.left_in_bag(on_board)

    def unseen(self, bytes cells not None, bytes rack not None):
        """How many of each kind the set has beyond a board and some tiles, and at least 0."""
        cdef OffBoard off_board
        self.check_board(cells)
        self.count_off_board(cells, &off_board)
        return [
            max(off_board.counts[kind] - rack.count(kind), 0) for kind in range(self.blank + 1)
        ]

    cdef int check_board(self, bytes cells) except -1:
        return check_cells(self, cells, len(cells), 1)

    cdef int check_boards(self, const uint8_t[::1] cells, Py_ssize_t count) except -1:
        cdef const uint8_t* first = &cells[0] if cells.shape[0] else NULL
        return check_cells(self, first, cells.shape[0], count)

    cdef int check_rack(self, bytes rack) except -1:
        cdef uint8_t kind
        for kind in rack:
            if kind > self.blank:
                raise ValueError("not a rack of these tiles")
        if len(rack) > self.rack_size:
            raise ValueError("the rack is too long")
        return 0

    cdef int count_off_board(self, const uint8_t* cells, OffBoard* off_board) noexcept nogil:
        """Returns how many tiles are on the board."""
        cdef int square
        cdef int on_board = 0
        off_board[0] = self.whole_set
        for square in range(self.height * self.width):
            if cells[square] != EMPTY:
                off_board.counts[self.kind_of(cells[square])] -= 1
                on_board += 1
        return on_board

    cdef int64_t unseen_value(
        self, const OffBoard* off_board, const uint8_t* rack, int width
    ) noexcept nogil:
        """The face value of the tiles that are neither on the board nor on the rack."""
        cdef OffBoard unseen = off_board[0]
        cdef int64_t value = 0
        cdef int i
        for i in range(width):
            if rack[i] != NO_TILE:
                unseen.counts[rack[i]] -= 1
        for i in range(self.blank):
            value += <int64_t>max(unseen.counts[i], 0) * self.values[i]
        return value


cdef int check_cells(
    CodedRules rules, const uint8_t* cells, Py_ssize_t size, Py_ssize_t boards
) except -1:
    cdef Py_ssize_t i
    cdef uint8_t highest = 0
    cdef uint8_t highest_letter = 0
    for i in range(size):
        highest = max(highest, cells[i])
        highest_letter = max(highest_letter, <uint8_t>(cells[i] % AS_BLANK))
    is_whole = size == boards * rules.height * rules.width
    if not is_whole or highest > EMPTY or highest_letter >= rules.blank:
        raise ValueError("not boards of these rules")
    return 0
