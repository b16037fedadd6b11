"""For each word that is likely to lie on a board, how longer words contain it.

Most slots through a run of tiles are dead whatever the rack, and this table tells which. It is an
open-addressed hash table of 48 bytes a word. Building it tests every stretch of every word against
a filter of one bit a key, and looks up those that pass.
"""

cimport cython
from libc.stdint cimport int64_t

from fastpuzzle.boards.search._word_table cimport Group, tiles_in, word_at
from fastpuzzle.runtime._bits cimport prefetch
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.simd._board_steps cimport GAP_LANES

import numpy as np

cdef enum:
    FILTER_BITS = 21  # of a hash
    WORDS_AT_ONCE = 16  # so that the cache misses of their runs overlap

# Where a run stands in a word
cdef struct Stretch:
    uint64_t key
    const uint8_t* word
    int start, end


@cython.final
cdef class RunTable:
    def __init__(self, WordTable words not None):
        if words.letters > RUN_LETTERS:
            raise ValueError("too many letters for a table of runs")
        count = sum([words.groups[size].count for size in range(LONGEST_RUN + 1)])
        self.words = words
        self.bucket_count = count + count // 2 + 1
        self.memory = np.zeros(self.bucket_count * sizeof(Run) // 8, np.uint64)
        cdef uint64_t[::1] memory = self.memory
        cdef uint64_t[::1] is_key = np.zeros((1 << FILTER_BITS) // 64, np.uint64)
        self.buckets = <Run*>&memory[0]
        cdef Watch watch = Watch()
        cdef int64_t first
        cdef int length
        with nogil:
            for length in range(LONGEST_RUN + 1):
                watch.spend(20 * words.groups[length].count)
                add_keys(self, length, &is_key[0])
            for length in range(GAP_LANES + 1):
                first = 0
                while first < words.groups[length].count:
                    watch.spend(200 * WORDS_AT_ONCE)
                    add_words(self, length, first, &is_key[0])
                    first += WORDS_AT_ONCE


cdef inline uint64_t filter_bit(uint64_t key) noexcept nogil:
    return hash_of(key) >> (64 - FILTER_BITS)


cdef void add_keys(RunTable table, int length, uint64_t* is_key) noexcept nogil:
    cdef const Group* group = &table.words.groups[length]
    cdef uint64_t key
    cdef int64_t position
    for position in range(group.count):
        key = run_key(tiles_in(word_at(group, position)), length)
        table.bucket_of(key).key = key
        is_key[filter_bit(key) // 64] |= 1ULL << (filter_bit(key) % 64)


cdef void add_words(
    RunTable table, int length, int64_t first, const uint64_t* is_key
) noexcept nogil:
    """Note a few words of one length in each run that they contain."""
    cdef const Group* group = &table.words.groups[length]
    cdef Stretch likely[WORDS_AT_ONCE * GAP_LANES * LONGEST_RUN]
    cdef const uint8_t* word
    cdef uint64_t key
    cdef int64_t position
    cdef int count = 0
    cdef int start, end, i
    cdef Run* run
    for position in range(first, min(first + WORDS_AT_ONCE, group.count)):
        word = tiles_in(word_at(group, position))
        for start in range(length - 1):
            key = RUN_LETTERS + word[start]
            for end in range(start + 2, min(start + LONGEST_RUN, length) + 1):
                key = key * RUN_LETTERS + word[end - 1]
                # Write each and count only those that pass, to avoid a branch.
                likely[count] = Stretch(key, word, start, end)
                count += (is_key[filter_bit(key) // 64] >> (filter_bit(key) % 64)) & 1
    for i in range(count):
        prefetch(&table.buckets[table.home_of(likely[i].key)])
    for i in range(count):
        run = table.bucket_of(likely[i].key)
        if run.key:
            add_shape(run, likely[i].word, likely[i].start, likely[i].end, length)


cdef inline void add_shape(
    Run* run, const uint8_t* tiles, int start, int end, int length
) noexcept nogil:
    """It has no branch, as none is predictable. The byte at either side of a word is readable."""
    cdef uint32_t before = <uint32_t>(start > 0) << (tiles[start - 1] % RUN_LETTERS)
    cdef uint32_t after = <uint32_t>(end < length) << (tiles[end] % RUN_LETTERS)
    cdef uint32_t if_hook = -<int>(end - start == length - 1)
    run.shapes |= 1ULL << (8 * min(start, MOST_BESIDE) + min(length - end, MOST_BESIDE))
    run.before |= before
    run.after |= after
    run.front_hooks |= before & if_hook
    run.back_hooks |= after & if_hook
