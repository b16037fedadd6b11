"""For each word that could lie on a board, and each single letter, how longer words contain it.

Most slots through a run of tiles are dead whatever the rack, and this table tells which. It is an
open-addressed hash table of 48 bytes a word. Building it looks up every stretch of every word, in
about two microseconds a word.
"""

cimport cython
from libc.stdint cimport int64_t

from fastpuzzle.boards.model._codes cimport MAX_BOARD_SIDE
from fastpuzzle.boards.search._word_table cimport may_have, tiles_in, word_at
from fastpuzzle.runtime._bits cimport prefetch
from fastpuzzle.runtime._watch cimport Watch

import numpy as np

# Where a run stands in a word
cdef struct Stretch:
    uint64_t key
    int start, end


@cython.final
cdef class RunTable:
    def __init__(self, WordTable words not None):
        if words.letters > RUN_LETTERS:
            raise ValueError("too many letters for a table of runs")
        cdef Watch watch = Watch()
        cdef int64_t position
        cdef int length
        cdef uint8_t letter
        cdef const uint8_t* tiles
        count = words.letters + sum([words.groups[n].count for n in range(LONGEST_RUN + 1)])
        self.words = words
        self.bucket_count = count + count // 2 + 1
        self.memory = np.zeros(self.bucket_count * sizeof(Run) // 8, np.uint64)
        cdef uint64_t[::1] memory = self.memory
        self.buckets = <Run*>&memory[0]
        with nogil:
            for letter in range(words.letters):
                add_key(self, run_key(&letter, 1))
            for length in range(LONGEST_RUN + 1):
                for position in range(words.groups[length].count):
                    watch.spend(50)
                    tiles = tiles_in(word_at(&words.groups[length], position))
                    add_key(self, run_key(tiles, length))
            for length in range(MAX_BOARD_SIDE + 1):
                for position in range(words.groups[length].count):
                    watch.spend(2_000)
                    add_word(self, tiles_in(word_at(&words.groups[length], position)), length)


cdef inline void add_key(RunTable table, uint64_t key) noexcept nogil:
    table.bucket_of(key).key = key


cdef void add_word(RunTable table, const uint8_t* tiles, int length) noexcept nogil:
    """Note the word in each shorter run that it contains."""
    cdef Stretch likely[MAX_BOARD_SIDE * LONGEST_RUN + 1]
    cdef uint64_t key, hashed
    cdef int count = 0
    cdef int start, end, i
    cdef Run* run
    for start in range(length):
        key = 1
        hashed = 0
        for end in range(start + 1, min(start + LONGEST_RUN, length) + 1):
            key = key * RUN_LETTERS + tiles[end - 1]
            hashed += table.words.hashes[tiles[end - 1]]
            # Write each and count only those that the Bloom filter passes, to avoid a branch.
            likely[count] = Stretch(key, start, end)
            count += (end - start == 1) | may_have(&table.words.groups[end - start], hashed)
    for i in range(count):
        prefetch(&table.buckets[table.home_of(likely[i].key)])
    for i in range(count):
        run = table.bucket_of(likely[i].key)
        if run.key:
            add_shape(run, tiles, likely[i].start, likely[i].end, length)


cdef inline void add_shape(
    Run* run, const uint8_t* tiles, int start, int end, int length
) noexcept nogil:
    run.shapes |= 1ULL << (8 * min(start, MOST_BESIDE) + min(length - end, MOST_BESIDE))
    if start > 0:
        run.before |= 1U << tiles[start - 1]
    if end < length:
        run.after |= 1U << tiles[end]
    if start == 1 and end == length:
        run.front_hooks |= 1U << tiles[0]
    if start == 0 and end == length - 1:
        run.back_hooks |= 1U << tiles[end]
