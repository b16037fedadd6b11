cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastpuzzle.boards.search._word_table cimport WordTable, place_of


cdef enum:
    LONGEST_RUN = 8  # Longer ones are rare on a board, but would be half of the table.
    RUN_LETTERS = 32
    MOST_BESIDE = 7  # More letters before or after a run count as this many.

cdef struct Run:
    uint64_t key  # 0 in an empty bucket
    uint64_t shapes  # bit 8 * a + b: some word has it with a letters before and b after
    uint32_t before, after  # the letters that stand next to it in any word
    uint32_t front_hooks, back_hooks  # the letters that make it a longer word


@cython.final
cdef class RunTable:
    cdef WordTable words
    cdef object memory
    cdef Run* buckets
    cdef uint64_t bucket_count

    cdef inline uint64_t home_of(self, uint64_t key) noexcept nogil:
        return place_of(hash_of(key), self.bucket_count)

    cdef inline Run* bucket_of(self, uint64_t key) noexcept nogil:
        """The key's bucket, or else the empty one that it would take."""
        cdef uint64_t at = self.home_of(key)
        while self.buckets[at].key and self.buckets[at].key != key:
            at = at + 1 if at + 1 < self.bucket_count else 0
        return &self.buckets[at]

    cdef inline const Run* find(self, const uint8_t* cells, int length) noexcept nogil:
        """NULL for a run that is no word, or is too long. Nothing is known of such a one."""
        if not 1 < length <= LONGEST_RUN:
            return NULL
        cdef const Run* run = self.bucket_of(run_key(cells, length))
        return run if run.key else NULL


cdef inline uint64_t hash_of(uint64_t key) noexcept nogil:
    return key * 0x9E3779B97F4A7C15ULL


cdef inline uint64_t run_key(const uint8_t* cells, int length) noexcept nogil:
    """Five bits a letter, under a bit that marks the length."""
    cdef uint64_t key = 1
    cdef int i
    for i in range(length):
        key = key * RUN_LETTERS + cells[i] % RUN_LETTERS
    return key
