"""The packed move: 32 bytes that say all that a move does, with no need of a word list.

It holds the main word's place and cells, and marks the tiles that were on the board already.
Searches, typed moves, games and pickles all give this form, and every kernel takes it. Kernels pass
the struct, MoveData, and PackedMove wraps one for Python.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from fastpuzzle.boards.model._rules cimport EMPTY, MAX_RACK_SIZE, MAX_SQUARES, sort_rack


# A move scores main_points * main_factor + other_points.
cdef struct ScoreParts:
    int64_t main_points, main_factor, other_points


@cython.final
cdef class PackedMove:
    """Without arguments it is a pass."""

    def __cinit__(self):
        self.data.kind = PASS

    @staticmethod
    def placement(int row, int column, bint across, bytes cells not None):
        """The cells are the whole main word's, with PLAYED_THROUGH on those that were there."""
        return from_fields(PLACEMENT, row, column, not across, cells)

    @staticmethod
    def exchange(kinds, int blank):
        cells = [AS_BLANK if kind == blank else kind for kind in sorted(kinds)]
        return from_fields(EXCHANGE, 0, 0, False, bytes(cells))

    @staticmethod
    def from_bytes(bytes data not None):
        if len(data) != sizeof(MoveData):
            raise ValueError("not a packed move")
        kind, down, row, column, length = data[:5]
        return from_fields(kind, row, column, down, data[6:6 + length])

    def __bytes__(self):
        return (<const char*>&self.data)[:sizeof(MoveData)]

    @property
    def kind(self):
        return self.data.kind

    @property
    def row(self):
        return self.data.row

    @property
    def column(self):
        return self.data.column

    @property
    def across(self):
        return not self.data.down

    @property
    def tile_count(self):
        return self.data.tile_count

    @property
    def cells(self):
        return <bytes>self.data.cells[:self.data.length]

    @property
    def word(self):
        """The codes of the main word's letters."""
        cdef uint8_t codes[MAX_BOARD_SIDE]
        cdef int at
        for at in range(self.data.length):
            codes[at] = self.data.cells[at] % AS_BLANK
        return <bytes>codes[:self.data.length]

    def laid(self):
        """The row, the column and the cell of each tile that comes from the rack."""
        cdef int at
        cdef int down = self.data.down
        return [
            (self.data.row + at * down, self.data.column + at * (1 - down), self.data.cells[at])
            for at in range(self.data.length)
            if not self.data.cells[at] & PLAYED_THROUGH
        ]

    def kinds(self, int blank):
        """The tiles that it takes from a rack, in the order of the word."""
        cdef uint8_t kinds[MAX_BOARD_SIDE]
        cdef int at, cell
        cdef int count = 0
        for at in range(self.data.length):
            cell = self.data.cells[at]
            if not cell & PLAYED_THROUGH:
                kinds[count] = blank if cell & AS_BLANK else cell
                count += 1
        return <bytes>kinds[:count]

    def leave(self, bytes rack not None, int blank):
        """What it leaves of a rack, in order, or None if the rack cannot supply it."""
        cdef uint8_t tiles[MAX_RACK_SIZE]
        if len(rack) > MAX_RACK_SIZE:
            return None
        cdef int size = sort_rack(rack, len(rack), tiles)
        size = take_tiles(&self.data, blank, tiles, size)
        if size < 0:
            return None
        return <bytes>tiles[:size]

    def fits(self, CodedRules rules not None, bytes cells not None):
        """Whether the board has just the tiles that the move plays through, and room for it."""
        rules.check_board(cells)
        return fits(&self.data, rules, cells)

    def laid_on(self, CodedRules rules not None, bytes cells not None):
        """The board after it."""
        cdef uint8_t board[MAX_SQUARES]
        self.check_fit(rules, cells)
        memcpy(board, <const uint8_t*>cells, len(cells))
        lay_tiles(&self.data, rules.width, board)
        return <bytes>board[:len(cells)]

    def score(self, CodedRules rules not None, bytes cells not None):
        self.check_fit(rules, cells)
        cdef ScoreParts parts = score_parts(&self.data, rules, cells)
        # A file may lay more tiles than any rack holds, so the product could pass 64 bits.
        return <object>parts.main_points * parts.main_factor + parts.other_points

    def cross_words(self, CodedRules rules not None, bytes cells not None):
        """The letters' codes in each of its other words."""
        cdef uint8_t word[MAX_BOARD_SIDE]
        cdef int at, i, length
        self.check_fit(rules, cells)
        words = []
        for at in range(self.data.length):
            length = cross_word(&self.data, at, rules, cells, word)
            if length:
                for i in range(length):
                    word[i] %= AS_BLANK
                words.append(<bytes>word[:length])
        return words

    cdef int check_fit(self, CodedRules rules, bytes cells) except -1:
        rules.check_board(cells)
        if not fits(&self.data, rules, cells):
            raise ValueError("the move does not fit the board")
        return 0


cdef PackedMove packed(const MoveData* move):
    cdef PackedMove result = PackedMove.__new__(PackedMove)
    memcpy(&result.data, move, sizeof(MoveData) - MAX_BOARD_SIDE + move.length)
    return result


cdef PackedMove from_fields(int kind, int row, int column, bint down, bytes cells):
    """A move from its fields, which are checked."""
    cdef MoveData move
    cdef uint8_t cell
    is_on_board = 0 <= row < MAX_BOARD_SIDE and 0 <= column < MAX_BOARD_SIDE
    if kind > PASS or not is_on_board or len(cells) > MAX_BOARD_SIDE:
        raise ValueError("not a move")
    move.kind = kind
    move.down = down
    move.row = row
    move.column = column
    move.length = 0
    move.tile_count = 0
    for cell in cells:
        move.cells[move.length] = cell
        move.length += 1
        if not cell & PLAYED_THROUGH:
            move.tile_count += 1
    return packed(&move)


cdef bint fits(const MoveData* move, CodedRules rules, const uint8_t* board) noexcept nogil:
    cdef int at
    cdef uint8_t expected
    for at in range(move.length):
        if move.cells[at] % AS_BLANK >= rules.blank:
            return False
    if move.kind != PLACEMENT:
        return True
    cdef int start = move.row if move.down else move.column
    cdef int line_length = rules.height if move.down else rules.width
    if move.row >= rules.height or move.column >= rules.width or start + move.length > line_length:
        return False
    if start > 0 and board[square_of(move, -1, rules.width)] != EMPTY:
        return False
    if start + move.length < line_length:
        if board[square_of(move, move.length, rules.width)] != EMPTY:
            return False
    for at in range(move.length):
        expected = move.cells[at] - PLAYED_THROUGH if move.cells[at] & PLAYED_THROUGH else EMPTY
        if board[square_of(move, at, rules.width)] != expected:
            return False
    return True


cdef int cross_word(
    const MoveData* move, int at, CodedRules rules, const uint8_t* board, uint8_t* word
) noexcept nogil:
    """Write the cells of the new word that crosses at one cell. Returns its length, or 0."""
    if move.kind != PLACEMENT or move.cells[at] & PLAYED_THROUGH:
        return 0
    cdef int step = 1 if move.down else rules.width
    cdef int line_length = rules.width if move.down else rules.height
    cdef int middle = move.column if move.down else move.row
    cdef const uint8_t* line = board + square_of(move, at, rules.width) - middle * step
    cdef int start = middle
    cdef int end = middle + 1
    cdef int i
    while start > 0 and line[(start - 1) * step] != EMPTY:
        start -= 1
    while end < line_length and line[end * step] != EMPTY:
        end += 1
    if end - start == 1:
        return 0
    for i in range(start, end):
        word[i - start] = line[i * step]
    word[middle - start] = move.cells[at]
    return end - start


cdef ScoreParts score_parts(
    const MoveData* move, CodedRules rules, const uint8_t* board
) noexcept nogil:
    cdef ScoreParts parts = ScoreParts(0, 1, 0)
    if move.kind != PLACEMENT:
        return parts
    cdef int line = move.column if move.down else move.row
    cdef int start = move.row if move.down else move.column
    cdef const uint8_t* letter_factors = &rules.letter_factors[move.down][line][start]
    cdef const uint8_t* word_factors = &rules.word_factors[move.down][line][start]
    cdef uint8_t word[MAX_BOARD_SIDE]
    cdef int64_t value, cross_points
    cdef int at, i, length
    for at in range(move.length):
        value = rules.values[move.cells[at] % PLAYED_THROUGH]
        if move.cells[at] & PLAYED_THROUGH:
            parts.main_points += value
            continue
        parts.main_points += value * letter_factors[at]
        parts.main_factor *= word_factors[at]
        length = cross_word(move, at, rules, board, word)
        if length:
            cross_points = value * (letter_factors[at] - 1)
            for i in range(length):
                cross_points += rules.values[word[i]]
            parts.other_points += cross_points * word_factors[at]
    if move.tile_count == rules.rack_size:
        parts.other_points += rules.bonus
    return parts
