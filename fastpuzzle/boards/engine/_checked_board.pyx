"""A board as the searches read it: each row and column as a line, with its cross-checks.

A cross-check is the set of letters that an empty square takes, given the tiles beside it in the
other direction. Loading a board costs a few look-ups for each such square. Laying a move renews
only the squares at the ends of the words that it makes.
"""

cimport cython
from libc.string cimport memcpy, memset

from fastpuzzle.boards.engine._keys cimport (
    COLUMN_AT, DOWN_AT, LENGTH_AT, ROW_AT, down_in, length_in, line_in, start_in,
)
from fastpuzzle.boards.engine._word_table cimport Run
from fastpuzzle.boards.model._move cimport PLAYED_THROUGH
from fastpuzzle.boards.model._rules cimport AS_BLANK, EMPTY, NO_TILE
from fastpuzzle.runtime._bits cimport lowest_bit


@cython.final
cdef class CheckedBoard:
    """Without `words` it has no cross-checks, and cannot be searched."""

    def __init__(self, WordTable words, CodedRules rules not None):
        if words is not None and words.letters != rules.blank:
            raise ValueError("the words and the rules have different tiles")
        self.words = words
        self.rules = rules
        self.clear()

    cdef void clear(self) noexcept nogil:
        cdef int down, line
        self.tiles = 0
        self.off_board = self.rules.whole_set
        self.checked_letters = 0 if self.words is None else self.words.all_letters
        memset(self.cells, EMPTY, self.rules.height * self.rules.width)
        for down in range(2):
            self.changed_lines[down] = ~0U
            for line in range(self.line_count(down)):
                self.lines[down][line].filled = 0
                self.lines[down][line].crossed = 0

    cdef void load(self, const uint8_t* cells) noexcept nogil:
        """Set up a board for any rack."""
        self.clear()
        put_all(self, cells)

    cdef void load_for_rack(
        self, const uint8_t* cells, const uint8_t* rack, int width
    ) noexcept nogil:
        """Quicker than `load`, but the cross-checks then serve no other rack."""
        cdef uint64_t letters = 0
        cdef int i
        self.clear()
        for i in range(width):
            if rack[i] == self.rules.blank:
                letters = self.checked_letters
            elif rack[i] != NO_TILE:
                letters |= 1ULL << rack[i]
        self.checked_letters &= letters
        put_all(self, cells)

    cdef void copy_from(self, CheckedBoard other) noexcept nogil:
        """The other must have the same words, runs and rules."""
        cdef int down
        self.tiles = other.tiles
        self.off_board = other.off_board
        self.checked_letters = other.checked_letters
        memcpy(self.cells, other.cells, self.rules.height * self.rules.width)
        for down in range(2):
            memcpy(self.lines[down], other.lines[down], self.line_count(down) * sizeof(Line))
            self.changed_lines[down] = other.changed_lines[down]
        if self.runs is not None:
            self.live_lines = other.live_lines
            self.overflowing_lines = other.overflowing_lines
            memcpy(self.gap_lines, other.gap_lines, sizeof(self.gap_lines))

    cdef void lay(self, const MoveData* move) noexcept nogil:
        """The move must be a placement that fits."""
        cdef int at
        cdef int down = move.down
        cdef int line = move.column if down else move.row
        cdef int start = move.row if down else move.column
        if not self.tiles:  # The start square is an anchor no longer.
            self.changed_lines[0] |= 1U << self.rules.start_row
            self.changed_lines[1] |= 1U << self.rules.start_column
        for at in range(move.length):
            if not move.cells[at] & PLAYED_THROUGH:
                put(self, move.row + at * down, move.column + at * (1 - down), move.cells[at])
                check_ends(self, 1 - down, start + at, line)
        check_ends(self, down, line, start)

    cdef uint32_t anchors(self, int down, int line) noexcept nogil:
        """The empty squares of which a move must fill one."""
        cdef const Line* along = &self.lines[down][line]
        if self.tiles:
            return along.crossed | beside(along.filled)
        if not down and line == self.rules.start_row:
            return 1U << self.rules.start_column
        if down and line == self.rules.start_column and not self.rules.is_symmetric:
            return 1U << self.rules.start_row
        return 0

    cdef void fill_slot(self, Slot* slot, int down, int line, int start, int end) noexcept nogil:
        """The slot must have no more empty squares than a rack has tiles."""
        cdef const Line* along = &self.lines[down][line]
        cdef const uint8_t* letter_factors = self.rules.letter_factors[down][line]
        cdef const uint8_t* word_factors = self.rules.word_factors[down][line]
        cdef int64_t on_board = 0
        cdef int64_t word_factor = 1
        cdef int64_t crossing = 0
        cdef int checks = 0
        cdef int empties = 0
        cdef int i, at
        cdef uint32_t squares = along.filled & span(start, end)
        while squares:
            at = lowest_bit(squares)
            squares &= squares - 1
            on_board += self.rules.values[along.cells[at]]
            slot.checked_places[checks] = at - start
            slot.allowed[checks] = 1ULL << (along.cells[at] % AS_BLANK)
            checks += 1
        squares = ~along.filled & span(start, end)
        while squares:
            at = lowest_bit(squares)
            squares &= squares - 1
            word_factor *= word_factors[at]
            slot.empty_places[empties] = at - start
            slot.factors[empties] = 0
            if (along.crossed >> at) & 1:
                crossing += along.cross_sums[at] * word_factors[at]
                slot.factors[empties] = word_factors[at]
                slot.checked_places[checks] = at - start
                slot.allowed[checks] = along.allowed[at]
                checks += 1
            empties += 1
        for i in range(empties):
            at = start + slot.empty_places[i]
            slot.factors[i] = (slot.factors[i] + word_factor) * letter_factors[at]
        slot.length = end - start
        slot.empties = empties
        slot.checks = checks
        slot.base = on_board * word_factor + crossing
        if empties == self.rules.rack_size:
            slot.base += self.rules.bonus
        slot.key = (
            (<uint64_t>down << DOWN_AT)
            | (<uint64_t>(start if down else line) << ROW_AT)
            | (<uint64_t>(line if down else start) << COLUMN_AT)
            | (<uint64_t>slot.length << LENGTH_AT)
            | empties
        )

    cdef void slot_of(self, Slot* slot, uint64_t key) noexcept nogil:
        cdef int start = start_in(key)
        self.fill_slot(slot, down_in(key), line_in(key), start, start + length_in(key))


cdef inline uint32_t beside(uint32_t filled) noexcept nogil:
    """The empty squares next to a line's tiles, and perhaps one past its end."""
    return ((filled << 1) | (filled >> 1)) & ~filled


cdef inline void put(CheckedBoard position, int row, int column, uint8_t cell) noexcept nogil:
    cdef Line* across = &position.lines[0][row]
    cdef Line* down = &position.lines[1][column]
    position.tiles += 1
    position.changed_lines[0] |= 1U << row
    position.changed_lines[1] |= 1U << column
    position.off_board.counts[position.rules.kind_of(cell)] -= 1
    position.cells[row * position.rules.width + column] = cell
    across.cells[column] = cell
    across.filled |= 1U << column
    across.crossed &= ~(1U << column)
    down.cells[row] = cell
    down.filled |= 1U << row
    down.crossed &= ~(1U << row)


cdef void put_all(CheckedBoard position, const uint8_t* cells) noexcept nogil:
    """Fill an empty position, and work out every cross-check."""
    cdef int row, column, down, line
    cdef int width = position.rules.width
    cdef uint32_t squares
    for row in range(position.rules.height):
        squares = 0
        for column in range(width):
            squares |= <uint32_t>(cells[row * width + column] != EMPTY) << column
        while squares:
            column = lowest_bit(squares)
            squares &= squares - 1
            put(position, row, column, cells[row * width + column])
    for down in range(2):
        for line in range(position.line_count(down)):
            squares = beside(position.lines[down][line].filled)
            squares &= span(0, position.line_length(down))
            while squares:
                cross_check(position, down, line, lowest_bit(squares))
                squares &= squares - 1


cdef void check_ends(CheckedBoard position, int down, int line, int at) noexcept nogil:
    """Renew the cross-checks before and after the run of tiles through a square."""
    cdef uint32_t filled = position.lines[down][line].filled
    cdef int before = at
    cdef int after = at + lowest_bit(~(filled >> at))
    while before >= 0 and (filled >> before) & 1:
        before -= 1
    if before >= 0:
        cross_check(position, down, line, before)
    if after < position.line_length(down):
        cross_check(position, down, line, after)


cdef void cross_check(CheckedBoard position, int down, int line, int at) noexcept nogil:
    """Tell the line that crosses this one at an empty square what may go there."""
    cdef const Line* along = &position.lines[down][line]
    cdef Line* across = &position.lines[1 - down][at]
    cdef uint8_t tiles[MAX_BOARD_SIDE]
    cdef int i
    cdef int total = 0
    cdef int start = at
    cdef int end = at + 1 + lowest_bit(~(along.filled >> (at + 1)))
    while start > 0 and (along.filled >> (start - 1)) & 1:
        start -= 1
    for i in range(start, end):
        tiles[i - start] = along.cells[i] % AS_BLANK
        total += position.rules.values[along.cells[i]] if i != at else 0
    position.changed_lines[1 - down] |= 1U << at
    across.crossed |= 1U << line
    across.cross_sums[line] = total
    across.allowed[line] = 0
    if position.checked_letters:
        across.allowed[line] = letters_for_gap(position, tiles, end - start, at - start)


cdef inline uint64_t letters_for_gap(
    CheckedBoard position, uint8_t* tiles, int length, int gap
) noexcept nogil:
    cdef const Run* run
    # The word table is quicker for two or three letters.
    if position.runs is not None and length > 3 and (gap == 0 or gap == length - 1):
        run = position.runs.find(tiles + 1 if gap == 0 else tiles, length - 1)
        if run != NULL:
            return (run.front_hooks if gap == 0 else run.back_hooks) & position.checked_letters
    return position.words.fillers(tiles, length, gap, position.checked_letters)
