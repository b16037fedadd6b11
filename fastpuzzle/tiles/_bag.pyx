"""What a bag of tiles gives: random racks, every distinct rack, and the draws that spell a word.

Racks are written as code points, in which `spellings[kind]` stands for a kind of tile. Each job
takes time in proportion to what it reads or writes.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastpuzzle.runtime._limits cimport MAX_LETTERS, MAX_WORD_LENGTH
from fastpuzzle.runtime._random cimport random_below
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.words._coded cimport CodedWords

import math

import numpy as np


cdef inline Py_ssize_t spell(const uint32_t* spelling, uint32_t* out) noexcept nogil:
    cdef Py_ssize_t length = 0
    while spelling[length]:
        out[length] = spelling[length]
        length += 1
    return length


cdef object spelling_table(list spellings):
    padded = np.array(spellings, f"U{max(map(len, spellings)) + 1}")
    return padded.view(np.uint32).reshape(len(spellings), -1)


cdef object empty_racks(Py_ssize_t count, list spellings, list counts, int size, str kept):
    """Texts that start with the kept tiles, and have room for the longest others."""
    lengths = np.repeat([len(spelling) for spelling in spellings], counts)
    if not 0 <= size <= len(lengths):
        raise ValueError("the bag is too small")
    racks = np.zeros((count, max(len(kept) + np.sort(lengths)[::-1][:size].sum(), 1)), np.uint32)
    racks[:, :len(kept)] = np.frombuffer(kept.encode("utf-32-le"), "<u4")
    return racks


def draw_racks(list spellings, list counts, int size, str kept, Py_ssize_t count, uint64_t seed):
    racks = empty_racks(count, spellings, counts, size, kept)
    cdef uint32_t[:, ::1] texts = racks
    cdef const uint32_t[:, ::1] table = spelling_table(spellings)
    cdef int32_t[::1] bag = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    cdef Py_ssize_t rack, i, other, length, first = len(kept)
    cdef Watch watch = Watch()
    with nogil:
        for rack in range(count):
            watch.spend(10 * size + 10)
            length = first
            # The bag stays shuffled from rack to rack, which does the next shuffle no harm.
            for i in range(size):
                other = i + random_below(&seed, bag.shape[0] - i)
                bag[i], bag[other] = bag[other], bag[i]
                length += spell(&table[bag[i], 0], &texts[rack, length])
    return racks.view(f"U{racks.shape[1]}").ravel()


@cython.final
cdef class Enumeration:
    cdef const uint32_t[:, ::1] table
    cdef const int64_t[:, ::1] choices  # [kind, n]: the ways to take n such tiles
    cdef const int64_t[::1] counts, tiles_from
    cdef uint32_t[:, ::1] texts
    cdef uint32_t[::1] rack
    cdef int64_t[::1] ways
    cdef Py_ssize_t written
    cdef Watch watch

    cdef int extend(self, int first, int missing, Py_ssize_t length, int64_t ways) except -1 nogil:
        """Complete the rack from the kinds from `first` on. The depth is at most its size."""
        cdef int kind, taken, _
        cdef Py_ssize_t longer
        if not missing:
            if self.written == self.texts.shape[0]:
                raise ValueError("more racks than expected")
            memcpy(&self.texts[self.written, 0], &self.rack[0], length * sizeof(uint32_t))
            self.ways[self.written] = ways
            self.written += 1
            return self.watch.spend(30)
        for kind in range(first, self.counts.shape[0]):
            taken = min(missing, self.counts[kind])
            while taken and missing - taken <= self.tiles_from[kind + 1]:
                longer = length
                for _ in range(taken):
                    longer += spell(&self.table[kind, 0], &self.rack[longer])
                self.extend(kind + 1, missing - taken, longer, ways * self.choices[kind, taken])
                taken -= 1
        return 0


def list_racks(list spellings, list counts, int size, str kept, Py_ssize_t count):
    """The `count` distinct racks, and how many draws give each. Those must add up below 2**63."""
    racks, ways = empty_racks(count, spellings, counts, size, kept), np.zeros(count, np.int64)
    cdef Enumeration job = Enumeration()
    job.table, job.texts, job.ways, job.watch = spelling_table(spellings), racks, ways, Watch()
    job.rack, job.counts = np.zeros(racks.shape[1], np.uint32), np.array(counts, np.int64)
    job.tiles_from = np.array([sum(counts[kind:]) for kind in range(len(counts) + 1)], np.int64)
    # A factor that is too large belongs to no rack, since the sum fits.
    job.choices = binomials(counts, size)
    cdef Py_ssize_t first = len(kept)
    np.asarray(job.rack)[:first] = np.frombuffer(kept.encode("utf-32-le"), "<u4")
    with nogil:
        job.extend(0, size, first, 1)
    return racks.view(f"U{racks.shape[1]}").ravel(), ways


cdef object binomials(list counts, int most):
    """[kind, n]: the ways to take n such tiles, or INT64_MAX if there are more."""
    ways = [[min(math.comb(tiles, n), 2**63 - 1) for n in range(most + 1)] for tiles in counts]
    return np.array(ways, np.int64)


cdef inline int64_t add_product(int64_t total, int64_t a, int64_t b) noexcept nogil:
    """total + a * b, or INT64_MAX if that is more."""
    if (a | b | total) >> 31 and b and a > (INT64_MAX - total) // b:
        return INT64_MAX
    return total + a * b


def count_ways(CodedWords words not None, list counts, int blanks):
    """For each word, the draws of as many tiles that spell it. The last count is of the blanks.

    The words' codes must be positions in `counts`. INT64_MAX stands for any larger number.
    """
    cdef const int64_t[:, ::1] choices = binomials(counts, MAX_WORD_LENGTH)
    result = np.zeros(words.count, np.int64)
    cdef int64_t[::1] ways = result
    cdef int64_t lacking[MAX_WORD_LENGTH + 1]  # [k]: draws that miss k of the letters so far
    cdef uint8_t needed[MAX_LETTERS]
    cdef Py_ssize_t word, i
    cdef int most, tile, need, missing, here, blank = len(counts) - 1
    cdef int64_t total
    cdef Watch watch = Watch()
    with nogil:
        for word in range(words.count):
            most = min(max(blanks, 0), words.sizes[word])
            watch.spend(100 + 20 * most * most)
            memset(needed, 0, sizeof(needed))
            memset(lacking, 0, (most + 1) * sizeof(int64_t))
            lacking[0] = words.sizes[word] > 0
            for i in range(words.starts[word], words.starts[word + 1]):
                needed[words.codes[i]] += 1
            for i in range(words.starts[word], words.starts[word + 1]):
                tile = words.codes[i]
                need, needed[tile] = needed[tile], 0
                for missing in reversed(range(most + 1 if need else 0)):
                    total = 0
                    for here in range(min(missing, need) + 1):
                        total = add_product(
                            total, lacking[missing - here], choices[tile, need - here]
                        )
                    lacking[missing] = total
            for missing in range(most + 1):
                ways[word] = add_product(ways[word], lacking[missing], choices[blank, missing])
    return result
