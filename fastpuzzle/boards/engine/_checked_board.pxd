cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t

from fastpuzzle.boards.engine._word_table cimport RunTable, WordTable
from fastpuzzle.boards.model._leave_table cimport LeaveTable, RackLeaves
from fastpuzzle.boards.model._move cimport MoveData
from fastpuzzle.boards.model._rules cimport (
    MAX_BOARD_SIDE, MAX_RACK_SIZE, MAX_SQUARES, CodedRules, OffBoard,
)
from fastpuzzle.simd._board_steps cimport VECTOR_LINES, GapLine


# A row or a column. Each mask has a bit for each square. `cells` is set only where `filled` is, and
# the other arrays only where `crossed` is.
cdef struct Line:
    uint32_t filled
    uint32_t crossed  # empty, and beside a tile of another line
    uint8_t cells[MAX_BOARD_SIDE]
    int32_t cross_sums[MAX_BOARD_SIDE]  # the values of the tiles in the word that would cross
    uint64_t allowed[MAX_BOARD_SIDE]  # the cross-check: the letters that make that a word


# Some lines of a board, with a bit for each
cdef struct Lines:
    uint32_t rows, columns


# A span of squares that a main word could fill. Places count from its first square.
cdef struct Slot:
    uint64_t key  # without a word
    int64_t base  # the score if every laid tile is a blank
    int length, empties, checks
    uint8_t empty_places[MAX_RACK_SIZE]
    int64_t factors[MAX_RACK_SIZE]  # of the value of each laid tile
    # The places that do not take every letter, and the letters that each takes
    uint8_t checked_places[MAX_BOARD_SIDE]
    uint64_t allowed[MAX_BOARD_SIDE]


@cython.final
cdef class CheckedBoard:
    cdef WordTable words
    cdef RunTable runs  # or None
    cdef CodedRules rules
    cdef int tiles  # on the board
    cdef OffBoard off_board
    cdef uint64_t checked_letters  # the only ones that the cross-checks hold
    cdef uint8_t cells[MAX_SQUARES]
    cdef Line lines[2][MAX_BOARD_SIDE]  # [down][line]: the rows, and then the columns
    # The same lines for the vector search, which brings them up to date. The masks say which lines
    # have changed since then, which have an anchor, and which have bounds past 15 bits.
    cdef GapLine gap_lines[VECTOR_LINES]
    cdef uint32_t changed_lines[2]
    cdef uint32_t live_lines, overflowing_lines

    cdef void clear(self) noexcept nogil
    cdef void load(self, const uint8_t* cells) noexcept nogil
    cdef void load_for_rack(
        self, const uint8_t* cells, const uint8_t* rack, int width
    ) noexcept nogil
    cdef void copy_from(self, CheckedBoard other) noexcept nogil
    cdef void lay(self, const MoveData* move) noexcept nogil
    cdef uint32_t anchors(self, int down, int line) noexcept nogil
    cdef void fill_slot(self, Slot* slot, int down, int line, int start, int end) noexcept nogil
    cdef void slot_of(self, Slot* slot, uint64_t key) noexcept nogil

    cdef inline int line_length(self, int down) noexcept nogil:
        return self.rules.height if down else self.rules.width

    cdef inline int line_count(self, int down) noexcept nogil:
        return self.rules.width if down else self.rules.height

    cdef inline int64_t in_bag(self) noexcept nogil:
        return self.rules.left_in_bag(self.tiles)

    cdef inline RackLeaves leaves_of(
        self, LeaveTable table, const uint8_t* rack, int width
    ) noexcept nogil:
        """`table` is None to rank by score."""
        if table is None:
            return RackLeaves(NULL, 0)
        return table.for_rack(self.rules, &self.off_board, self.in_bag(), rack, width)

    cdef inline bint lists_one_tile(self, int down, int line, int start, int end) noexcept nogil:
        """For a slot of one empty square: a tile that makes a word across is listed only across."""
        if end - start == 1:
            return False
        return not (down and self.lines[1][line].crossed & span(start, end))


cdef inline Lines all_lines() noexcept nogil:
    return Lines(~0U, ~0U)


cdef inline bint has_line(Lines lines, int down, int line) noexcept nogil:
    return ((lines.columns if down else lines.rows) >> line) & 1


cdef inline uint32_t span(int start, int end) noexcept nogil:
    """The bits of the squares from `start` up to `end`."""
    return (1U << end) - (1U << start)
