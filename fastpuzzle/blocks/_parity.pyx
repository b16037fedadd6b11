"""Turns the fewest 2x2 blocks of one group, where guessing in reading order would take too long.

The two bits of a block's turn each follow a class of bits that the rules tie together, and it
stays as it is for just one setting of its two classes. Some classes are independent: they share no
block with each other. The rest are tried in every setting, in Gray-code order, and each independent
class then takes its best setting. For c tried classes, that costs O(2 ** c * blocks of a class).
"""

cimport cython
from libc.stdint cimport int8_t, int32_t, uint8_t, uint64_t
from libc.string cimport memcmp, memcpy

from fastpuzzle.runtime._bits cimport lowest_bit
from fastpuzzle.runtime._watch cimport Watch

import numpy as np

cpdef enum:
    MOST_TRIED = 62

cdef enum:
    UNDECIDED = 2


@cython.final
cdef class ParitySearch:
    """`nodes[block, bit]` is twice the bit's class, plus the setting that makes the bit 0.

    The classes are numbered from 0, those to be tried first. Each block has one of those at least.
    """

    cdef const int32_t[:, ::1] nodes
    cdef int32_t[::1] starts, blocks  # the blocks of each class that is tried
    cdef int32_t[:, ::1] gains  # [class, setting]: the blocks that would then stay
    cdef uint8_t[::1] settings
    cdef int8_t[::1] turns, best
    cdef int tried  # the number of classes that are tried
    cdef int staying  # the blocks that stay unturned under the present settings

    def __init__(self, nodes not None, int tried):
        classes = nodes >> 1
        if not 0 < tried <= MOST_TRIED or classes.min() < 0 or classes.min(1).max() >= tried:
            raise ValueError("some block has no class that is tried")
        members = [np.flatnonzero((classes == number).any(1)) for number in range(tried)]
        self.nodes = nodes
        self.tried = tried
        self.starts = np.cumsum([0, *map(len, members)]).astype(np.int32)
        self.blocks = np.concatenate(members).astype(np.int32)
        self.gains = np.zeros((max(classes.max() + 1, tried), 2), np.int32)
        self.settings = np.zeros(self.gains.shape[0], np.uint8)
        self.turns, self.best = np.zeros((2, len(nodes)), np.int8)

    def fewest(self, Watch watch not None):
        """The turns of the first solution, in the blocks' order, that turns the fewest."""
        cdef uint64_t step
        cdef Py_ssize_t i
        cdef int flipped
        cdef int most = -1
        with nogil:
            for i in range(self.nodes.shape[0]):
                self.count(i, 1)
            for step in range(1, (1ULL << self.tried) + 1):
                if self.staying >= most:
                    self.keep_if_first(self.staying > most)
                    most = self.staying
                    watch.spend(5 * self.nodes.shape[0])
                flipped = min(lowest_bit(step), self.tried - 1)
                for i in range(self.starts[flipped], self.starts[flipped + 1]):
                    self.count(self.blocks[i], -1)
                self.settings[flipped] ^= 1
                for i in range(self.starts[flipped], self.starts[flipped + 1]):
                    self.count(self.blocks[i], 1)
                watch.spend(10 * (self.starts[flipped + 1] - self.starts[flipped]))
        return np.asarray(self.best)

    cdef inline void count(self, Py_ssize_t block, int sign) noexcept nogil:
        """Add a block's share to `staying` if `sign` is 1, or take it out if that is -1."""
        cdef int low = min(self.nodes[block, 0], self.nodes[block, 1])
        cdef int high = max(self.nodes[block, 0], self.nodes[block, 1])
        cdef int32_t* gains = &self.gains[high >> 1, 0]
        # These multiply by a condition, since a branch on it would be hard to predict.
        sign *= self.settings[low >> 1] == (low & 1)
        if (high >> 1) < self.tried:
            self.staying += sign * (self.settings[high >> 1] == (high & 1))
        else:
            self.staying -= max(gains[0], gains[1])
            gains[high & 1] += sign
            self.staying += max(gains[0], gains[1])

    cdef void keep_if_first(self, bint is_better) noexcept nogil:
        """Set the independent classes, and keep the turns if they are better or come earlier.

        A class that gains as much either way gives its first block the smaller turn.
        """
        cdef Py_ssize_t size = self.nodes.shape[0]
        cdef Py_ssize_t block, number
        cdef int turn
        for number in range(self.tried, self.gains.shape[0]):
            self.settings[number] = self.gains[number, 1] > self.gains[number, 0]
            if self.gains[number, 1] == self.gains[number, 0]:
                self.settings[number] = UNDECIDED
        for block in range(size):
            number = max(self.nodes[block, 0], self.nodes[block, 1]) >> 1
            if self.settings[number] == UNDECIDED:
                self.settings[number] = 0
                turn = self.turn_of(block)
                self.settings[number] = 1
                self.settings[number] = self.turn_of(block) < turn
            self.turns[block] = self.turn_of(block)
        if is_better or memcmp(&self.turns[0], &self.best[0], size) < 0:
            memcpy(&self.best[0], &self.turns[0], size)

    cdef inline int turn_of(self, Py_ssize_t block) noexcept nogil:
        """See `Bands.parities` for u and v."""
        cdef int u = self.settings[self.nodes[block, 0] >> 1] ^ (self.nodes[block, 0] & 1)
        cdef int v = self.settings[self.nodes[block, 1] >> 1] ^ (self.nodes[block, 1] & 1)
        return 2 * u + (u ^ v)
