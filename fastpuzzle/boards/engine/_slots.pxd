cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t

from fastpuzzle.boards.engine._anagrams cimport SIZES, Anagram, AnagramList, Anagrams
from fastpuzzle.boards.engine._keys cimport Found, Ranking
from fastpuzzle.boards.engine._checked_board cimport Lines, CheckedBoard
from fastpuzzle.boards.engine._scorer cimport MoveScorer
from fastpuzzle.boards.engine._vectors cimport VectorSearch
from fastpuzzle.boards.engine._word_table cimport WordTable
from fastpuzzle.boards.model._leave_table cimport LeaveTable
from fastpuzzle.boards.model._rules cimport CodedRules
from fastpuzzle.runtime._watch cimport Watch

cdef enum:
    MAX_SLOTS = 2 * 26 * 26 * 9  # directions, first squares and tiles
    QUEUES = 256
    ANYWHERE = -1  # as the row and the column that a move must cover

cpdef enum:
    MOST_BY_VECTORS = 32  # For more moves than this, the slot search is as quick.

# A slot that waits for its turn. It scores at most `rest + word_factor * the tiles' values`.
cdef struct QueuedSlot:
    int64_t rest
    int32_t word_factor
    int16_t next  # in its queue, or -1
    uint8_t line_id, start, end, empties

# Which moves a search is to find
cdef struct Query:
    Py_ssize_t top
    int fewest_tiles
    int through_row, through_column
    bint exchanges


@cython.final
cdef class SlotSearch:
    cdef WordTable words
    cdef CodedRules rules
    cdef CheckedBoard position  # for the boards that Python gives
    cdef Anagrams rack
    cdef Watch watch
    cdef Query query
    cdef Ranking ranking
    cdef MoveScorer scorer
    cdef VectorSearch vectors  # or None
    cdef int queued_count
    cdef QueuedSlot queued[MAX_SLOTS]
    cdef int16_t queues[QUEUES]  # by bound
    # The highest among the parts of each size, whatever their blanks
    cdef int64_t top_values[SIZES]
    cdef int64_t top_leaves[SIZES]  # rounded up

    cdef int find_best(
        self, CheckedBoard position, const uint8_t* rack, LeaveTable leaves, bint exchanges,
        Found* best,
    ) except -1 nogil
    cdef int run(
        self, CheckedBoard position, const uint8_t* rack, int width, LeaveTable leaves
    ) except -1 nogil
    cdef void take_rack(
        self, CheckedBoard position, const uint8_t* rack, int width, LeaveTable leaves
    ) noexcept nogil
    cdef int run_again(self, CheckedBoard position, Lines lines, Found known) except -1 nogil
    cdef int try_queued_slots(self, CheckedBoard position, Lines lines) except -1 nogil
    cdef void queue_line(self, CheckedBoard position, int down, int line) noexcept nogil
    cdef int try_slot(self, CheckedBoard position, const QueuedSlot* queued) except -1 nogil
    cdef int try_words(self, const AnagramList* anagrams) except -1 nogil


@cython.final
cdef class RackBatch:
    cdef CodedRules rules
    cdef const uint8_t[::1] boards
    cdef Py_ssize_t board_step  # from one rack's board to the next
    cdef const uint8_t[:, ::1] racks
    cdef int width  # of a padded rack

    cdef inline const uint8_t* board(self, Py_ssize_t i) noexcept nogil:
        return &self.boards[i * self.board_step]

    cdef inline const uint8_t* rack(self, Py_ssize_t i) noexcept nogil:
        return &self.racks[i, 0]
