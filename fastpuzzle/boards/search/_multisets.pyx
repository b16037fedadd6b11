"""Numbers the multisets of tiles without gaps, so that a plain array can have a value for each.

They are ranked by size, and then by the combinatorial number system: by their last tile, their
last but one, and so on. Each tile adds one term to the rank. Seven tiles of 27 kinds make
5,379,616 ranks. Saved leaves are arrays in this order, so it may never change.
"""

cimport cython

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
        """How many have that many tiles or fewer."""
        return comb(self.kinds + size, size)

    def ranks(self, const uint8_t[:, ::1] racks not None):
        self.check_racks(racks, MAX_RACK_SIZE)
        result = np.zeros(racks.shape[0], np.int64)
        cdef int64_t[::1] ranks = result
        cdef uint8_t tiles[MAX_RACK_SIZE]
        cdef Py_ssize_t i
        with nogil:
            for i in range(racks.shape[0] if racks.shape[1] else 0):
                ranks[i] = self.rank(tiles, sort_rack(&racks[i, 0], racks.shape[1], tiles))
        return result

    def rank_of(self, bytes tiles not None):
        cdef uint8_t in_order[MAX_RACK_SIZE]
        if len(tiles) > MAX_RACK_SIZE or max(tiles, default=0) >= self.kinds:
            raise ValueError("not a rack of these tiles")
        return self.rank(in_order, sort_rack(tiles, len(tiles), in_order))

    def with_ranks(self, const int64_t[::1] ranks not None, int width):
        """The racks that have them, in rows of `width`."""
        if not 0 < width <= MAX_RACK_SIZE or np.any(np.asarray(ranks) >= self.up_to(width)):
            raise ValueError("the racks do not fit")
        cdef const int64_t[::1] ends = np.array([self.up_to(n) for n in range(width + 1)], np.int64)
        result = np.full((ranks.shape[0], width), NO_TILE, np.uint8)
        cdef uint8_t[:, ::1] racks = result
        cdef Py_ssize_t at
        cdef int64_t rank
        cdef int size, tile
        with nogil:
            for at in range(ranks.shape[0]):
                size, tile, rank = 0, self.kinds - 1, ranks[at]
                while rank >= ends[size]:
                    size += 1
                while size:
                    size -= 1
                    while rank - self.terms[size][tile] < (ends[size - 1] if size else 0):
                        tile -= 1
                    racks[at, size], rank = tile, rank - self.terms[size][tile]
        return result

    def most_blanks(self, const uint8_t[:, ::1] racks not None):
        cdef Py_ssize_t i, j
        cdef int blanks, most = 0
        with nogil:
            for i in range(racks.shape[0]):
                blanks = 0
                for j in range(racks.shape[1]):
                    blanks += racks[i, j] == self.kinds - 1
                most = max(most, blanks)
        return most

    cdef int check_racks(self, const uint8_t[:, ::1] racks, int most) except -1:
        cdef Py_ssize_t i, size = racks.shape[0] * racks.shape[1]
        cdef const uint8_t* tiles = &racks[0, 0] if size else NULL
        cdef uint8_t highest = 0
        for i in range(size):
            highest = max(highest, <uint8_t>(tiles[i] + 1))  # NO_TILE wraps to 0.
        if racks.shape[1] > most or highest > self.kinds:
            raise ValueError("not racks of these tiles")
        return 0


@cython.final
cdef class LeaveTable:
    """Each leave's value by its rank: while the bag has tiles, and once it is empty."""

    def __init__(
        self, const float[::1] usual not None, const float[::1] endgame not None, int kinds,
        int rack_size,
    ):
        self.multisets = Multisets(kinds)
        if not usual.shape[0] == endgame.shape[0] == self.multisets.up_to(rack_size - 1):
            raise ValueError("not a value for each leave")
        if not (np.isfinite(usual).all() and np.isfinite(endgame).all()):
            raise ValueError("a leave's value is no number")
        self.usual, self.endgame, self.kinds, self.rack_size = usual, endgame, kinds, rack_size

    def value_of(self, bytes leave not None, int64_t in_bag):
        """A whole rack, which only a pass keeps, is worth nothing while the bag has tiles."""
        if len(leave) == self.rack_size and in_bag <= 0:
            return sum([self.value_of(leave[i:i + 1], in_bag) for i in range(len(leave))])
        if len(leave) >= self.rack_size:
            return 0.0
        return self.values(in_bag)[<Py_ssize_t>self.multisets.rank_of(leave)]
