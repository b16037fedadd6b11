"""What a bag of tiles gives: random racks, every distinct rack, and the draws that spell a word.

Racks are written as code points, in which `spellings[kind]` stands for a kind of tile. Each job
takes time in proportion to what it reads or writes.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from fastpuzzle.runtime._limits cimport MAX_LETTERS, MAX_RACK_TILES, MAX_WORD_LENGTH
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


def widest_rack(list spellings, list counts, int size):
    """The most characters that some tiles from the bag can take."""
    lengths = np.repeat([len(spelling) for spelling in spellings], counts)
    if not 0 <= size <= len(lengths):
        raise ValueError("the bag is too small")
    return int(np.sort(lengths)[::-1][:size].sum())


cdef object empty_texts(Py_ssize_t count, int width, str kept):
    """Rows of code points that start with the kept tiles, with room for `width` more."""
    texts = np.zeros((count, max(len(kept) + width, 1)), np.uint32)
    texts[:, :len(kept)] = np.frombuffer(kept.encode("utf-32-le"), "<u4")
    return texts


def draw_racks(list spellings, list counts, int size, str kept, Py_ssize_t count, uint64_t seed):
    racks = empty_texts(count, widest_rack(spellings, counts, size), kept)
    cdef uint32_t[:, ::1] texts = racks
    cdef const uint32_t[:, ::1] table = spelling_table(spellings)
    cdef int32_t[::1] bag = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    cdef Py_ssize_t first = len(kept)
    cdef Py_ssize_t rack, i, other, length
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


def spell_racks(list spellings, const uint8_t[:, ::1] racks not None, int width, str kept=""):
    """Racks of kinds as text of up to `width` characters. A number that is no kind is skipped."""
    result = empty_texts(racks.shape[0], width, kept)
    cdef uint32_t[:, ::1] texts = result
    cdef const uint32_t[:, ::1] table = spelling_table(spellings)
    cdef const int64_t[::1] lengths = np.array([len(text) for text in spellings], np.int64)
    cdef Py_ssize_t first = len(kept)
    cdef Py_ssize_t rack, i, kind, length
    cdef Watch watch = Watch()
    with nogil:
        for rack in range(racks.shape[0]):
            watch.spend(30)
            length = first
            for i in range(racks.shape[1]):
                kind = racks[rack, i]
                if kind < table.shape[0]:
                    if length + lengths[kind] > texts.shape[1]:
                        raise ValueError("a rack's text is too wide")
                    length += spell(&table[kind, 0], &texts[rack, length])
    return result.view(f"U{result.shape[1]}").ravel()


@cython.final
cdef class Enumeration:
    cdef const int64_t[:, ::1] choices  # [kind, n]: the ways to take n such tiles
    cdef const int64_t[::1] counts
    cdef const int64_t[::1] tiles_from  # [kind]: the tiles of that kind and all later ones
    cdef uint8_t[:, ::1] racks
    cdef uint8_t rack[MAX_RACK_TILES]
    cdef int64_t[::1] ways
    cdef Py_ssize_t written
    cdef Watch watch

    cdef int extend(self, int first, int size, int64_t ways) except -1 nogil:
        """Complete the rack with kinds from `first` on. It recurses at most once for each tile."""
        cdef int missing = self.racks.shape[1] - size
        cdef int i, kind, taken
        if not missing:
            if self.written == self.racks.shape[0]:
                raise ValueError("more racks than expected")
            for i in range(size):
                self.racks[self.written, i] = self.rack[i]
            self.ways[self.written] = ways
            self.written += 1
            return self.watch.spend(20)
        for kind in range(first, self.counts.shape[0]):
            taken = min(missing, self.counts[kind])
            for i in range(taken):
                self.rack[size + i] = kind
            while taken and missing - taken <= self.tiles_from[kind + 1]:
                self.extend(kind + 1, size + taken, ways * self.choices[kind, taken])
                taken -= 1
        return 0


def list_racks(list counts, int size, Py_ssize_t count):
    """The `count` distinct racks as kinds, and the draws of each, which must add up below 2**63."""
    if not 0 <= size <= MAX_RACK_TILES:
        raise ValueError("not the size of a rack")
    racks = np.zeros((count, size), np.uint8)
    ways = np.zeros(count, np.int64)
    cdef Enumeration job = Enumeration()
    job.racks = racks
    job.ways = ways
    job.counts = np.array(counts, np.int64)
    job.watch = Watch()
    job.tiles_from = np.array([sum(counts[kind:]) for kind in range(len(counts) + 1)], np.int64)
    # A factor that is too large belongs to no rack, since the sum fits.
    job.choices = binomials(counts, size)
    with nogil:
        job.extend(0, 0, 1)
    return racks, ways


cdef object binomials(list counts, int most):
    """[kind, n]: the ways to take n such tiles, or INT64_MAX if there are more."""
    ways = []
    for tiles in counts:
        ways.append([min(math.comb(tiles, n), 2**63 - 1) for n in range(most + 1)])
    return np.array(ways, np.int64)


cdef inline int64_t add_product(int64_t total, int64_t a, int64_t b) noexcept nogil:
    """total + a * b, or INT64_MAX if that is more."""
    # Numbers below 2**31 cannot overflow, which mostly saves the division.
    cdef bint any_is_large = ((a | b | total) >> 31) != 0
    if any_is_large and b != 0 and a > (INT64_MAX - total) // b:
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
    cdef int blank = len(counts) - 1
    cdef int most, tile, need, missing, here
    cdef int64_t total
    cdef Watch watch = Watch()
    with nogil:
        for word in range(words.count):
            most = min(max(blanks, 0), words.sizes[word])
            watch.spend(100 + 20 * most * most)
            memset(needed, 0, sizeof(needed))
            memset(lacking, 0, (most + 1) * sizeof(int64_t))
            if words.sizes[word] > 0:  # A word that the tiles cannot spell has no draws.
                lacking[0] = 1
            for i in range(words.starts[word], words.starts[word + 1]):
                needed[words.codes[i]] += 1
            for i in range(words.starts[word], words.starts[word + 1]):
                tile = words.codes[i]
                need = needed[tile]
                if need == 0:  # All copies of a tile are handled at the first.
                    continue
                needed[tile] = 0
                for missing in reversed(range(most + 1)):
                    total = 0
                    for here in range(min(missing, need) + 1):
                        total = add_product(
                            total, lacking[missing - here], choices[tile, need - here]
                        )
                    lacking[missing] = total
            for missing in range(most + 1):
                ways[word] = add_product(ways[word], lacking[missing], choices[blank, missing])
    return result
