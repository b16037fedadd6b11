"""Tests words against the filters, in time linear in their letters."""

cimport cython
from libc.stdint cimport uint32_t
from libc.string cimport memset

from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.words._packed cimport next_character

import numpy as np


@cython.final
cdef class Glob:
    """A pattern of up to 64 places, with stars between them, matched without backtracking.

    Bit i of `places[ord(character)]` lets the character stand in place i. Bit i of the state says
    that the text so far can end at place i, or in the star after it.
    """

    def __init__(self, places, last_place, before_star, leading_star):
        self.places = places
        self.last_place = last_place
        self.before_star = before_star
        self.leading_star = leading_star

    cdef bint matches(self, PackedWords words, int32_t word) noexcept nogil:
        cdef const uint8_t* at = words.data + words.starts[word]
        cdef uint64_t state = 0, allowed
        cdef uint64_t opening = 1  # 1 while the next character may take the first place
        cdef uint32_t character
        while at[0] != c'\n' and (state | opening):
            character = next_character(&at)
            allowed = self.places[character] if character < self.places.shape[0] else 0
            state = (((state << 1) | opening) & allowed) | (state & self.before_star)
            opening = self.leading_star
        return (state & self.last_place) != 0


@cython.final
cdef class WordFilter:
    def __init__(
        self, PackedWords packed not None, CodedWords coded not None, int min_length,
        int max_length, bint use_all, Glob glob=None, bytes contains not None=b"",
        bytes without not None=b"",
    ):
        if max(contains + without, default=0) >= TILE_CODES or len(contains) > 255:
            raise ValueError("not tile codes")
        for tile in contains:
            self.needed[tile] += 1
        self.needed_count = len(contains)
        self.barred = 0
        for tile in without:
            if tile < MAX_LETTERS:
                self.barred |= 1ULL << <int>tile
        if packed.size != coded.count:
            raise ValueError("the packed and the coded words differ")
        self.packed = packed
        self.coded = coded
        self.glob = glob
        self.min_length = max(min_length, 1)
        self.max_length = max_length
        self.use_all = use_all

    cdef Py_ssize_t keep(self, int32_t* ids, Py_ssize_t count, int rack_size) noexcept nogil:
        """Move to the front the words that pass and fit a rack of this size, and count them."""
        cdef int shortest = max(self.min_length, rack_size if self.use_all else 0)
        cdef int longest = min(self.max_length, rack_size)
        cdef int length
        cdef Py_ssize_t i, kept = 0
        # No pass branches on a word: each id is written, and overwritten if it fails.
        for i in range(count):
            length = self.coded.sizes[ids[i]]
            ids[kept] = ids[i]
            kept += (length >= shortest) & (length <= longest)
        if self.barred or self.needed_count:
            count = kept
            kept = 0
            for i in range(count):
                ids[kept] = ids[i]
                kept += self.has_tiles(ids[i])
        if self.glob is None:
            return kept
        count = kept
        kept = 0
        for i in range(count):
            ids[kept] = ids[i]
            kept += self.glob.matches(self.packed, ids[i])
        return kept

    cdef bint has_tiles(self, int32_t word) noexcept nogil:
        """Whether the word has every tile of `contains`, and none of `without`."""
        cdef uint8_t seen[MAX_LETTERS]
        cdef uint64_t tiles = 0
        cdef Py_ssize_t i
        cdef int tile, met = 0
        memset(seen, 0, sizeof(seen))
        for i in range(self.coded.starts[word], self.coded.starts[word + 1]):
            tile = self.coded.codes[i]
            tiles |= 1ULL << tile
            met += seen[tile] < self.needed[tile]
            seen[tile] += 1
        return met == self.needed_count and not (tiles & self.barred)

    def select(self, int rack_size):
        """The ids of all the words that pass and fit a rack of this size."""
        selected = np.empty(self.coded.count, np.int32)
        cdef int32_t[::1] ids = selected
        cdef Py_ssize_t word = 0, kept = 0, i, count
        cdef Watch watch = Watch()
        with nogil:
            while word < self.coded.count:
                count = min(4096, self.coded.count - word)
                watch.spend(30 * count)
                for i in range(count):
                    ids[kept + i] = word + i
                kept += self.keep(&ids[kept], count, rack_size)
                word += count
        return selected[:kept]
