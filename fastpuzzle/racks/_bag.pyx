"""Writes racks from a bag of tiles as rows of code points: random draws, or every distinct rack.

`spellings[kind]` is how a kind of tile is written, padded with zeros. Both jobs take time in
proportion to what they write.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from fastpuzzle.runtime._random cimport random_below
from fastpuzzle.runtime._watch cimport Watch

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


cdef object empty_racks(Py_ssize_t count, list spellings, list counts, int size):
    """Rows that are wide enough for a rack of the longest tiles."""
    lengths = np.repeat([len(spelling) for spelling in spellings], counts)
    if not 0 <= size <= len(lengths):
        raise ValueError("the bag is too small")
    return np.zeros((count, max(np.sort(lengths)[::-1][:size].sum(), 1)), np.uint32)


def draw_racks(list spellings, list counts, int size, Py_ssize_t count, uint64_t seed):
    racks = empty_racks(count, spellings, counts, size)
    cdef uint32_t[:, ::1] rows = racks
    cdef const uint32_t[:, ::1] table = spelling_table(spellings)
    cdef int32_t[::1] bag = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    cdef Py_ssize_t rack, i, other, length
    cdef Watch watch = Watch()
    with nogil:
        for rack in range(count):
            watch.spend(10 * size + 10)
            length = 0
            # The bag stays shuffled from rack to rack, which does the next shuffle no harm.
            for i in range(size):
                other = i + random_below(&seed, bag.shape[0] - i)
                bag[i], bag[other] = bag[other], bag[i]
                length += spell(&table[bag[i], 0], &rows[rack, length])
    return racks.view(f"U{racks.shape[1]}").ravel()


@cython.final
cdef class Enumeration:
    cdef const uint32_t[:, ::1] table
    cdef const int64_t[:, ::1] choices  # [kind, n]: the ways to take n such tiles
    cdef const int64_t[::1] counts, tiles_from
    cdef uint32_t[:, ::1] rows
    cdef uint32_t[::1] rack
    cdef int64_t[::1] ways
    cdef Py_ssize_t written
    cdef Watch watch

    cdef int extend(self, int first, int missing, Py_ssize_t length, int64_t ways) except -1 nogil:
        """Complete the rack from the kinds from `first` on. The depth is at most its size."""
        cdef int kind, taken, _
        cdef Py_ssize_t longer
        if not missing:
            if self.written == self.rows.shape[0]:
                raise ValueError("more racks than expected")
            memcpy(&self.rows[self.written, 0], &self.rack[0], length * sizeof(uint32_t))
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


def list_racks(list spellings, list counts, int size, Py_ssize_t count):
    """The `count` distinct racks, and how many draws give each. Those must add up below 2**63."""
    racks, ways = empty_racks(count, spellings, counts, size), np.zeros(count, np.int64)
    cdef Enumeration job = Enumeration()
    job.table, job.rows, job.ways, job.watch = spelling_table(spellings), racks, ways, Watch()
    job.rack, job.counts = np.zeros(racks.shape[1], np.uint32), np.array(counts, np.int64)
    job.tiles_from = np.array([sum(counts[kind:]) for kind in range(len(counts) + 1)], np.int64)
    # A factor that is too large belongs to no rack, since the sum fits.
    job.choices = np.array(
        [[min(math.comb(tiles, n), 2**63 - 1) for n in range(size + 1)] for tiles in counts],
        np.int64,
    )
    with nogil:
        job.extend(0, size, 0, 1)
    return racks.view(f"U{racks.shape[1]}").ravel(), ways
