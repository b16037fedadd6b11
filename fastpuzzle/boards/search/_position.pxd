cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from fastpuzzle.boards.search._multisets cimport LeaveTable, Multisets
from fastpuzzle.boards.search._packed cimport EMPTY, MAX_BOARD_SIDE, MAX_RACK_SIZE
from fastpuzzle.boards.search._word_table cimport WordTable


# Arrays of lines are indexed by [down][line]: the rows, and then the columns.
@cython.final
cdef class CodedRules:
    cdef readonly int height, width, rack_size
    cdef readonly Multisets multisets
    cdef int letters, start_row, start_column
    cdef bint is_symmetric
    cdef int64_t bonus, total_tiles
    cdef int32_t values[EMPTY]  # by cell, so 0 for a blank
    cdef uint8_t letter_factors[2][MAX_BOARD_SIDE][MAX_BOARD_SIDE]
    cdef uint8_t word_factors[2][MAX_BOARD_SIDE][MAX_BOARD_SIDE]

    cpdef int64_t in_bag(self, int64_t on_board) noexcept
    cdef int check_boards(self, const uint8_t[::1] cells, Py_ssize_t count) except -1
    cdef int check_leaves(self, LeaveTable leaves) except -1

    cdef inline int64_t left_in_bag(self, int64_t on_board) noexcept nogil:
        """The bag is taken to hold all that is neither on the board nor on two full racks."""
        return max(self.total_tiles - on_board - 2 * self.rack_size, 0)


# Each mask has a bit for each square. The arrays are set only where one of those is.
cdef struct Line:
    uint32_t filled
    uint32_t crossed  # empty, and beside a tile of another line
    uint8_t cells[MAX_BOARD_SIDE]
    int32_t cross_sums[MAX_BOARD_SIDE]  # the values of the tiles in the word that would cross
    uint64_t allowed[MAX_BOARD_SIDE]  # the cross-check: the letters that make that a word


# A run of squares that a main word could fill. Places count from its first square.
cdef struct Slot:
    uint64_t move  # packed, without a word
    int64_t base  # the score if every laid tile is a blank
    int length, empties, checks
    uint8_t empty_places[MAX_RACK_SIZE]
    int64_t factors[MAX_RACK_SIZE]  # of the value of each laid tile
    uint8_t checked_places[MAX_BOARD_SIDE]
    uint64_t allowed[MAX_BOARD_SIDE]


@cython.final
cdef class Position:
    cdef WordTable words
    cdef CodedRules rules
    cdef int tiles
    cdef uint64_t wanted
    cdef Line lines[2][MAX_BOARD_SIDE]

    cdef void clear(self) noexcept nogil
    cdef void put(self, int row, int column, uint8_t cell) noexcept nogil
    cdef void load(self, const uint8_t* cells, uint64_t wanted) noexcept nogil
    cdef void cross_check(self, int down, int line, int at) noexcept nogil
    cdef void lay(self, uint64_t move) noexcept nogil
    cdef uint32_t anchors(self, int down, int line) noexcept nogil
    cdef void fill_slot(self, Slot* slot, int down, int line, int start, int end) noexcept nogil
    cdef void slot_of(self, Slot* slot, uint64_t move) noexcept nogil
    cdef int take_tiles(self, uint64_t move, uint8_t* rack) noexcept nogil

    cdef inline int line_length(self, int down) noexcept nogil:
        return self.rules.height if down else self.rules.width

    cdef inline int64_t in_bag(self) noexcept nogil:
        return self.rules.left_in_bag(self.tiles)

    cdef inline bint is_listed(self, int down, int line, int start, int end) noexcept nogil:
        """For a slot of one empty square: a tile that makes a word across is listed only so."""
        return end - start > 1 and not (down and self.lines[1][line].crossed & span(start, end))


cdef inline uint32_t span(int start, int end) noexcept nogil:
    return (1U << end) - (1U << start)
