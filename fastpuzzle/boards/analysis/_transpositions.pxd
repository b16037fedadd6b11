cimport cython
from libc.stdint cimport int64_t, uint16_t, uint64_t, uint8_t

from fastpuzzle.boards.engine._word_table cimport place_of
from fastpuzzle.runtime._watch cimport Watch


cdef enum:
    NO_HINT = 1  # as a key; that of a pass is 0

# What the player to move gains from a position to the end. Only the last two are proved.
cdef struct Value:
    int64_t estimate, lowest, highest

cdef struct Entry:
    uint64_t hashed  # 0 in an empty one
    Value value
    uint64_t best_key  # with `best_tiles`, a move that was good enough, or NO_HINT
    uint16_t best_tiles
    uint8_t depth
    uint8_t failed_low, failed_high  # whether the estimate is only a ceiling, or only a floor
    uint8_t work  # the logarithm of the nodes that it took


@cython.final
cdef class Transpositions:
    cdef object memory
    cdef Entry* entries
    cdef Py_ssize_t bucket_count, most_buckets, used
    cdef Watch watch

    cdef int clear(self, Py_ssize_t most_buckets) except -1
    cdef int store(self, const Entry* entry) except -1 nogil

    cdef inline const Entry* find(self, uint64_t hashed) noexcept nogil:
        cdef const Entry* bucket = &self.entries[2 * place_of(hashed, self.bucket_count)]
        if bucket[0].hashed == hashed:
            return &bucket[0]
        return &bucket[1] if bucket[1].hashed == hashed else NULL
