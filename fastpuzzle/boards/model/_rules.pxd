cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from fastpuzzle.boards.model._codes cimport AS_BLANK, EMPTY, MAX_BOARD_SIDE
from fastpuzzle.boards.model._multisets cimport Multisets
from fastpuzzle.runtime._limits cimport MAX_LETTERS


cpdef enum:
    GOING_OUT_FACTOR = 2  # times the face value of the other rack

# How many tiles of each kind the set has beyond those on a board. A board need not keep to the
# set, so a count may be negative.
cdef struct OffBoard:
    int32_t counts[MAX_LETTERS + 1]


@cython.final
cdef class CodedRules:
    cdef readonly int height, width, rack_size
    cdef readonly int blank  # its kind, which is also the number of letters
    cdef readonly Multisets multisets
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

    cdef inline int64_t left_in_bag(self, int64_t on_board) noexcept nogil:
        """The bag is taken to hold all that is neither on the board nor on two full racks."""
        return max(self.total_tiles - on_board - 2 * self.rack_size, 0)
