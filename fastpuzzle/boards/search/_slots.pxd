cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t

from fastpuzzle.boards.search._anagrams cimport SIZES, Anagram, AnagramList, Anagrams
from fastpuzzle.boards.search._packed cimport Found
from fastpuzzle.boards.search._position cimport CodedRules, Position, Slot
from fastpuzzle.runtime._watch cimport Watch


cdef enum:
    MAX_SLOTS = 2 * 26 * 26 * 9  # directions, first squares and tiles
    QUEUES = 256

# A slot that waits for its turn. It scores at most `rest + word_factor * the tiles' values`.
cdef struct Waiting:
    int64_t rest
    int32_t word_factor
    int16_t next  # in its queue, or -1
    uint8_t line_id, start, end, empties

cdef struct Wanted:
    Py_ssize_t top  # 0 for all, in no order
    int fewest_tiles
    int through_row, through_column  # -1 for any
    bint exchanges


@cython.final
cdef class SlotSearch:
    cdef Position position
    cdef CodedRules rules
    cdef Anagrams rack
    cdef Watch watch
    cdef Wanted wanted
    cdef Found* found
    cdef Py_ssize_t count, room
    cdef double floor  # the equity that a move needs to be kept
    cdef Slot slot
    cdef int waiting_count
    cdef Waiting waiting[MAX_SLOTS]
    cdef int16_t queues[QUEUES]  # by bound
    # The highest among the parts of each size, whatever their blanks
    cdef int64_t top_values[SIZES]
    cdef int64_t top_leaves[SIZES]  # rounded up

    cdef int run(self, const uint8_t* rack, int width, const float* leaves) except -1 nogil
    cdef void queue_line(self, int down, int line, uint32_t anchors) noexcept nogil
    cdef int try_slot(self, const Waiting* waiting) except -1 nogil
    cdef int try_words(self, const AnagramList* anagrams) except -1 nogil
    cdef int lay(
        self, const Anagram* anagram, int laid, uint64_t left, int64_t score, uint64_t blanks
    ) except -1 nogil
    cdef int keep(self, Found move) except -1 nogil
