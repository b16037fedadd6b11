"""Numbers the multisets of tiles without gaps, so that a plain array can have a value for each.

They are ranked by size, and then by the combinatorial number system: by their last tile, their
last but one, and so on. Each tile adds one term to the rank. Seven tiles of 27 kinds make
5,379,616 ranks. Saved leaves are arrays in this order, so it may never change.
"""

cimport cython

from fastpuzzle.boards.model._codes cimport NO_TILE, sort_rack

from math import comb

import numpy as np


@cython.final
cdef class Multisets:
    """`kinds` counts the letters and the blank."""

    def __init__(self, int kinds):
        if not 1 < kinds <= MAX_LETTERS + 1:
            raise ValueError("too few or too many kinds of tile")
        self.kinds = kinds
        for i in range(MAX_RACK_SIZE):
            for tile in range(kinds):
                self.terms[i][tile] = comb(kinds + i - 1, i) + comb(tile + i, i + 1)

    def up_to(self, int size):
        """How many multisets have that many tiles or fewer."""
        return comb(self.kinds + size, size)

    def ranks(self, const uint8_t[:, ::1] racks not None):
        self.check_racks(racks, MAX_RACK_SIZE)
        result = np.zeros(racks.shape[0], np.int64)
        if racks.shape[1] == 0:
            return result
        cdef int64_t[::1] ranks = result
        cdef uint8_t tiles[MAX_RACK_SIZE]
        cdef Py_ssize_t i
        cdef int size
        with nogil:
            for i in range(racks.shape[0]):
                size = sort_rack(&racks[i, 0], racks.shape[1], tiles)
                ranks[i] = self.rank(tiles, size)
        return result

    def rank_of(self, bytes tiles not None):
        cdef uint8_t in_order[MAX_RACK_SIZE]
        if len(tiles) > MAX_RACK_SIZE or max(tiles, default=0) >= self.kinds:
            raise ValueError("not a rack of these tiles")
        cdef int size = sort_rack(tiles, len(tiles), in_order)
        return self.rank(in_order, size)

    def with_ranks(self, const int64_t[::1] ranks not None, int width):
        """The racks that have these ranks, in rows of `width`."""
        if not 0 < width <= MAX_RACK_SIZE or np.any(np.asarray(ranks) >= self.up_to(width)):
            raise ValueError("the racks do not fit")
        # The first rank of each size
        cdef const int64_t[::1] firsts = np.array(
            [0] + [self.up_to(n) for n in range(width + 1)], np.int64
        )
        result = np.full((ranks.shape[0], width), NO_TILE, np.uint8)
        cdef uint8_t[:, ::1] racks = result
        cdef Py_ssize_t at
        cdef int64_t rank
        cdef int size, tile, i
        with nogil:
            for at in range(ranks.shape[0]):
                rank = ranks[at]
                size = 0
                while rank >= firsts[size + 1]:
                    size += 1
                tile = self.kinds - 1
                for i in reversed(range(size)):
                    while rank - self.terms[i][tile] < firsts[i]:
                        tile -= 1
                    racks[at, i] = tile
                    rank -= self.terms[i][tile]
        return result

    def most_blanks(self, const uint8_t[:, ::1] racks not None):
        cdef Py_ssize_t i, j
        cdef int blanks
        cdef int most = 0
        with nogil:
            for i in range(racks.shape[0]):
                blanks = 0
                for j in range(racks.shape[1]):
                    blanks += racks[i, j] == self.kinds - 1
                most = max(most, blanks)
        return most

    cdef int check_racks(self, const uint8_t[:, ::1] racks, int most) except -1:
        cdef Py_ssize_t i
        cdef Py_ssize_t size = racks.shape[0] * racks.shape[1]
        cdef const uint8_t* tiles = &racks[0, 0] if size else NULL
        cdef uint8_t highest = 0
        for i in range(size):
            highest = max(highest, <uint8_t>(tiles[i] + 1))  # NO_TILE wraps to 0.
        if racks.shape[1] > most or highest > self.kinds:
            raise ValueError("not racks of these tiles")
        return 0
