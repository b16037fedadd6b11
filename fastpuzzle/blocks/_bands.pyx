"""A grid's rules, and what they settle for 2x2 blocks without the general search.

A band is the rows, or the columns, that one line of blocks covers. No turn moves a cell out of its
bands. With blocks of size b, a symbol must therefore stand b times in each band, and those b cells
must end in different lines: that is one rule. Rule (axis * bands + band) * side + symbol has b
cells in `cells`. Making the rules, and counting the solutions for 2x2 blocks, is linear in cells.

The fewest turns of a group of 2x2 blocks are found here too, where guessing would take too long.
The two bits of a block's turn each follow a class of bits that the rules tie together, and it
stays as it is for just one setting of its two classes. Some classes are independent: they share no
block with each other. The rest are tried in every setting, in Gray-code order, and each independent
class then takes its best setting. For c tried classes, that costs O(2 ** c * blocks of a class).
"""

cimport cython
from libc.stdint cimport int32_t, int8_t, uint64_t, uint8_t
from libc.string cimport memcmp, memcpy, memset

from fastpuzzle.runtime._bits cimport lowest_bit
from fastpuzzle.runtime._watch cimport Watch

import numpy as np


@cython.final
cdef class Bands:
    """`balanced` says whether each rule has its b cells. If not, there is no solution."""

    def __init__(self, const uint16_t[:, ::1] grid not None, int size, Watch watch not None):
        self.grid = grid
        self.side = grid.shape[0]
        self.size = size
        cdef bint is_square = self.side == grid.shape[1]
        if not is_square or not 0 < size <= self.side < 2**14 or self.side % size != 0:
            raise ValueError("the blocks do not fit the grid")
        self.across = self.side // size
        self.blocks = self.across * self.across
        self.rules = 2 * self.across * self.side
        cdef uint64_t[::1] storage = np.empty(self.rules * size, np.uint64)
        cdef uint16_t[::1] filled = np.empty(self.side, np.uint16)
        self.storage = storage
        self.cells = <Cell*>&storage[0]
        self.distinct_turns = np.empty(self.blocks, np.uint8)
        cdef Py_ssize_t band, block
        self.balanced = True
        with nogil:
            for band in range(2 * self.across):
                watch.spend(5 * size * self.side)
                self.balanced &= fill_band(self, band, &filled[0])
            for block in range(self.blocks):
                watch.spend(10)
                self.distinct_turns[block] = count_distinct_turns(self, block)

    def parities(self, Watch watch not None):
        """For 2x2 blocks: `choices` and `nodes`, where the grid has 2 ** choices solutions.

        `choices` is None if it has none. `nodes` has, for each block, the lowest node that goes
        with its u being 0, and the lowest that goes with its v being 0.

        Let u mean "the turn is 2 or 3" and v "the turn is 1 or 2". Whether a cell changes lines is
        its block's u or v, so each rule says that two such bits are equal, or that they differ.
        Node 2 * bit + value stands for a bit with a value, and rules join nodes that go together.
        """
        if self.size != 2 or not self.balanced:
            raise ValueError("only for balanced grids of 2x2 blocks")
        cdef int32_t[::1] parents = np.arange(4 * self.blocks, dtype=np.int32)
        cdef Py_ssize_t choices = 2 * self.blocks
        cdef Py_ssize_t rule, block, node
        cdef bint possible = True
        cdef int32_t one, other
        with nogil:
            for rule in range(self.rules):
                watch.spend(20)
                one = find_root(&parents[0], in_first_line(self.rule(rule)[0]))
                other = find_root(&parents[0], in_first_line(self.rule(rule)[1]) ^ 1)
                if one == (other ^ 1):  # A bit would have to be both 0 and 1.
                    possible = False
                    break
                if one != other:
                    one, other = min(one, other), max(one, other)
                    parents[other] = one
                    parents[other ^ 1] = one ^ 1
                    choices -= 1
            if possible:
                # A parent is lower than its child, so one pass takes each node to its root.
                for node in range(parents.shape[0]):
                    parents[node] = parents[parents[node]]
        nodes = np.asarray(parents)[::2].reshape(-1, 2)
        if not possible:
            return None, nodes
        # A block that a half turn leaves alike is bound by no rule, and has two looks, not four.
        for block in range(self.blocks):
            if self.distinct_turns[block] == 2:
                choices -= 1
        return choices, nodes


cdef inline int32_t in_first_line(Cell cell) noexcept nogil:
    """The node that puts a cell of a 2x2 block in its band's first line."""
    cdef int follows_v = cell.line != cell.next_line
    cdef int32_t bit = 2 * cell.block + follows_v
    return 2 * bit + cell.line


cdef bint fill_band(Bands bands, Py_ssize_t band, uint16_t* filled) noexcept nogil:
    """Sort a band's cells into its rules. Returns False if some symbol is there too often."""
    cdef int size = bands.size
    cdef int line, step, other, symbol, row, column
    cdef bint is_columns = band >= bands.across
    cdef int first = band % bands.across
    cdef Cell cell
    memset(filled, 0, bands.side * sizeof(uint16_t))
    for other in range(bands.across):
        cell.block = other * bands.across + first if is_columns else first * bands.across + other
        for line in range(size):
            for step in range(size):
                row = first * size + line
                column = other * size + step
                symbol = bands.grid[column, row] if is_columns else bands.grid[row, column]
                if symbol >= bands.side or filled[symbol] == size:
                    return False
                cell.line = line
                cell.next_line = (size - 1 - step) if is_columns else step
                bands.cells[(band * bands.side + symbol) * size + filled[symbol]] = cell
                filled[symbol] += 1
    return True


cdef int count_distinct_turns(Bands bands, Py_ssize_t block) noexcept nogil:
    cdef int last = bands.size - 1
    cdef int top = (block // bands.across) * bands.size
    cdef int left = (block % bands.across) * bands.size
    cdef int i, j
    cdef bint quarter_alike = True
    for i in range(bands.size):
        for j in range(bands.size):
            if bands.grid[top + i, left + j] != bands.grid[top + last - i, left + last - j]:
                return 4
            quarter_alike &= bands.grid[top + i, left + j] == bands.grid[top + j, left + last - i]
    return 1 if quarter_alike else 2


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
