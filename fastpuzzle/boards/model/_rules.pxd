cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from fastpuzzle.runtime._limits cimport MAX_LETTERS

cpdef enum:
    MAX_BOARD_SIDE = 26
    MAX_SQUARES = 26 * 26
    MAX_RACK_SIZE = 9
    # A board is a cell for each square, row by row. A cell is a tile's code, plus AS_BLANK if a
    # blank stands for that tile, or else it is EMPTY.
    AS_BLANK = 64
    EMPTY = 128
    # A rack is the kinds of its tiles, padded with NO_TILE. A kind is a tile's code, and the blank
    # is the kind after the last letter.
    NO_TILE = 255


cdef inline int sort_rack(const uint8_t* rack, int width, uint8_t* in_order) noexcept nogil:
    """Copy a rack in order, and count its tiles. No branch depends on the tiles."""
    cdef int i, j
    cdef int size = 0
    cdef uint8_t moving, other
    for i in range(width):
        moving = rack[i]
        size += moving != NO_TILE
        for j in range(i):
            other = in_order[j]
            in_order[j] = min(other, moving)
            moving = max(other, moving)
        in_order[i] = moving
    return size


@cython.final
cdef class Multisets:
    cdef readonly int kinds
    # [i][tile]: what that tile adds to a rank, if i of the tiles come before it
    cdef int64_t terms[MAX_RACK_SIZE][MAX_LETTERS + 1]

    cdef int check_racks(self, const uint8_t[:, ::1] racks, int most) except -1

    cdef inline int64_t rank(self, const uint8_t* tiles, int size) noexcept nogil:
        """The tiles must be in order."""
        cdef int64_t rank = 0
        cdef int i
        for i in range(size):
            rank += self.terms[i][tiles[i]]
        return rank


cpdef enum:
    # Going out adds this many times the other rack's value to the spread, however it is counted.
    GOING_OUT_FACTOR = 2

# How many tiles of each kind the set has beyond those on a board. A board need not keep to the
# set, so a count may be negative.
cdef struct OffBoard:
    int32_t counts[MAX_LETTERS + 1]


@cython.final
cdef class CodedRules:
    cdef readonly int height, width, rack_size
    cdef readonly int blank  # its kind, which is also the number of letters
    cdef readonly Multisets multisets
    cdef readonly int exchange_minimum, scoreless_limit, pass_limit
    cdef readonly bint transfers  # whether the loser's tiles move their value to the winner
    cdef int start_row, start_column
    cdef bint is_symmetric
    cdef int64_t bonus, total_tiles, highest_value
    cdef OffBoard whole_set
    cdef int32_t values[EMPTY]  # by cell or by kind, so 0 for a blank
    # [down][line][square]: the rows, and then the columns
    cdef uint8_t letter_factors[2][MAX_BOARD_SIDE][MAX_BOARD_SIDE]
    cdef uint8_t word_factors[2][MAX_BOARD_SIDE][MAX_BOARD_SIDE]

    cdef int check_board(self, bytes cells) except -1
    cdef int check_boards(self, const uint8_t[::1] cells, Py_ssize_t count) except -1
    cdef int check_rack(self, bytes rack) except -1
    cdef int count_off_board(self, const uint8_t* cells, OffBoard* off_board) noexcept nogil
    cdef int64_t unseen_value(
        self, const OffBoard* off_board, const uint8_t* rack, int width
    ) noexcept nogil

    cdef inline int kind_of(self, uint8_t cell) noexcept nogil:
        return self.blank if cell & AS_BLANK else cell % AS_BLANK

    cdef inline int most_exchanged(self, int64_t in_bag) noexcept nogil:
        """A player draws before putting tiles back, so the bag must have as many."""
        return min(in_bag, <int64_t>self.rack_size) if in_bag >= self.exchange_minimum else 0

    cdef inline int64_t left_in_bag(self, int64_t on_board) noexcept nogil:
        """The bag is taken to hold all that is neither on the board nor on two full racks."""
        return max(self.total_tiles - on_board - 2 * self.rack_size, 0)
