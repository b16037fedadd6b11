cimport cython
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t, uint8_t

from fastpuzzle.boards.engine._anagrams cimport MAX_PARTS, Anagrams
from fastpuzzle.boards.engine._checked_board cimport CheckedBoard
from fastpuzzle.boards.engine._scorer cimport MoveScorer
from fastpuzzle.boards.model._rules cimport MAX_BOARD_SIDE


cdef enum:
    LINE_IDS = 2 * MAX_BOARD_SIDE  # A line's id is 2 * line + down.
    CACHED_SLOTS = 1 << 12

cdef struct ListedMove:
    uint64_t key
    int64_t score
    uint32_t squares  # of its main word, along its line
    uint16_t tiles  # the part that it lays
    uint8_t line_id

cdef struct MoveList:
    ListedMove* start
    ListedMove* stop

# The squares on which anything has changed
cdef struct Changes:
    uint64_t lines  # a bit for each line's id
    uint32_t squares[LINE_IDS]

# A move that is known from elsewhere, and may not be legal here
cdef struct Hint:
    uint64_t key
    uint16_t tiles

# One side's tiles and moves in one position
cdef struct Hand:
    int held
    MoveList outs  # the moves that lay all that is held
    bint is_listed  # If not, `moves` are those of an earlier position and a larger rack.
    MoveList moves
    Changes changes

# A stretch of `Anagrams.found`
cdef struct CachedSlot:
    uint64_t key
    int32_t start, stop


@cython.final
cdef class MoveStack:
    cdef object memory
    cdef ListedMove* start
    cdef ListedMove* top
    cdef ListedMove* end


@cython.final
cdef class Side:
    cdef Anagrams rack
    cdef MoveScorer scorer
    cdef MoveStack stack
    cdef bint moves_first
    cdef uint16_t whole_rack
    cdef uint16_t numbers[MAX_PARTS]  # by part: its position in `rack.parts`
    cdef CachedSlot cache[CACHED_SLOTS]

    cdef void take_rack(self, const uint8_t* rack, int width) noexcept nogil
    cdef int list_outs(self, CheckedBoard position, Hand* hand) except -1 nogil
    cdef int list_moves(self, CheckedBoard position, Hand* hand) except -1 nogil
    cdef int find(
        self, CheckedBoard position, int held, Hint hint, const ListedMove** found
    ) except -1 nogil

    cdef inline int less(self, int held, int part) noexcept nogil:
        """The tiles that are left. Parts are numbered in a mixed radix, so numbers subtract."""
        return self.rack.parts[self.numbers[held] - self.numbers[part]].tiles

    cdef inline int64_t face_value(self, int part) noexcept nogil:
        return self.rack.parts[self.numbers[part]].value

    cdef inline uint64_t letters_of(self, int part) noexcept nogil:
        """Those that it can play."""
        if self.rack.parts[self.numbers[part]].blanks:
            return self.rack.words.all_letters
        return self.rack.parts[self.numbers[part]].letters


cdef void note_changes(
    CheckedBoard before, CheckedBoard after, Hand* one, Hand* other
) noexcept nogil
