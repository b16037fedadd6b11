"""Propagation: strikes out the turns that the rules forbid, until nothing changes.

Each block has a four-bit set of turns. A rule keeps a bitset of the rows, or columns, that its
symbol has taken, and no other cell may land there. A half turn swaps a line with its mirror image,
so each such pair of lines holds just two of the rule's cells, which mostly decides between even and
odd turns before any guess. Applying a rule costs O(block size).
"""

cimport cython
from libc.string cimport memset

import numpy as np

cdef enum:
    EVEN_TURNS = 0b0101
    ODD_TURNS = 0b1010


@cython.final
cdef class Propagator:
    """Starts with every distinct turn open and every rule in the queue."""

    def __init__(self, Bands bands not None):
        if not bands.balanced:
            raise ValueError("the bands are not balanced")
        self.bands = bands
        self.turns = (1 << np.asarray(bands.distinct_turns)).astype(np.uint8) - 1
        self.queue = np.arange(bands.rules, dtype=np.int32)
        self.queue_size = bands.rules
        self.queued = np.ones(bands.rules, np.uint8)
        self.taken = np.empty(bands.size // 64 + 1, np.uint64)
        self.must, self.may = np.empty((2, bands.size // 2 + 1), np.uint16)

    cdef void push(self, Py_ssize_t rule) noexcept nogil:
        cdef Py_ssize_t tail = self.head + self.queue_size
        if not self.queued[rule]:
            if tail >= self.bands.rules:
                tail -= self.bands.rules
            self.queue[tail] = rule
            self.queued[rule] = True
            self.queue_size += 1

    cdef void restrict(self, int32_t block, uint8_t turns, Trail* trail) noexcept nogil:
        """Narrow a block to a set of turns, which must not be empty, and queue its rules."""
        cdef int size = self.bands.size
        cdef int across = self.bands.across
        cdef int side = self.bands.side
        cdef int row_band = block // across, column_band = block % across
        cdef int i, j, symbol
        if trail:
            trail.changes[trail.size] = Change(block, self.turns[block])
            trail.size += 1
            update_counts(trail, self.turns[block], turns)
        self.turns[block] = turns
        for i in range(row_band * size, (row_band + 1) * size):
            for j in range(column_band * size, (column_band + 1) * size):
                symbol = self.bands.grid[i, j]
                self.push(row_band * side + symbol)
                self.push((across + column_band) * side + symbol)

    cdef void undo(self, Trail* trail, int32_t size) noexcept nogil:
        cdef Change change
        while trail.size > size:
            trail.size -= 1
            change = trail.changes[trail.size]
            update_counts(trail, self.turns[change.block], change.before)
            self.turns[change.block] = change.before

    cdef int propagate(self, Trail* trail, Watch watch) except -1 nogil:
        """Apply the queued rules. Returns whether they can all still hold."""
        cdef bint possible = True
        cdef Py_ssize_t rule
        while self.queue_size:
            rule = self.queue[self.head]
            self.head += 1
            if self.head == self.bands.rules:
                self.head = 0
            self.queue_size -= 1
            self.queued[rule] = False
            if possible:  # After a failure, the loop only empties the queue.
                possible = self.apply(self.bands.rule(rule), trail)
            watch.spend(30 * self.bands.size)
        return possible

    cdef bint apply(self, const Cell* cells, Trail* trail) noexcept nogil:
        """Strike out the turns that one rule forbids. Returns whether it can still hold."""
        cdef int size = self.bands.size
        cdef int i, turn, line, even, odd
        cdef uint64_t* taken = &self.taken[0]
        cdef uint16_t* must = &self.must[0]
        cdef uint16_t* may = &self.may[0]
        cdef uint8_t turns, kept
        cdef bint any_open = False

        # Mark the lines of the cells that are settled.
        memset(taken, 0, self.taken.shape[0] * sizeof(uint64_t))
        for i in range(size):
            line = settled_line(cells[i], self.turns[cells[i].block], size)
            any_open |= line < 0
            if line >= 0:
                if bit_at(taken, line):
                    return False
                taken[line // 64] |= 1ULL << (line % 64)
        if not any_open:
            return True

        # Count the cells that must, and that may, end in each mirror pair.
        memset(must, 0, self.must.shape[0] * sizeof(uint16_t))
        memset(may, 0, self.may.shape[0] * sizeof(uint16_t))
        for i in range(size):
            turns = self.turns[cells[i].block]
            even = mirror_pair(cells[i].line, size)
            odd = mirror_pair(cells[i].next_line, size)
            if even != odd and (turns & EVEN_TURNS) and (turns & ODD_TURNS):
                may[even] += 1
                may[odd] += 1
            else:
                must[even if (turns & EVEN_TURNS) else odd] += 1
        for i in range((size + 1) // 2):
            if not must[i] <= room(i, size) <= must[i] + may[i]:
                return False

        # Narrow the open blocks. One may be narrowed twice; its rules, this one too, run again.
        for i in range(size):
            turns = self.turns[cells[i].block]
            if settled_line(cells[i], turns, size) >= 0:
                continue
            kept = turns
            for turn in range(4):
                # Drop the turn if its line is taken. A branch here would be hard to predict.
                line = line_after(cells[i], turn, size)
                kept &= ~(bit_at(taken, line) << turn)
            even = mirror_pair(cells[i].line, size)
            odd = mirror_pair(cells[i].next_line, size)
            if even != odd and (turns & EVEN_TURNS) and (turns & ODD_TURNS):
                if must[even] == room(even, size) or must[odd] + may[odd] == room(odd, size):
                    kept &= ODD_TURNS
                if must[odd] == room(odd, size) or must[even] + may[even] == room(even, size):
                    kept &= EVEN_TURNS
            if not kept:
                return False
            if kept != turns:
                self.restrict(cells[i].block, kept, trail)
        return True


cdef inline uint64_t bit_at(const uint64_t* bitset, int position) noexcept nogil:
    return (bitset[position // 64] >> (position % 64)) & 1


cdef inline int mirror_pair(int line, int size) noexcept nogil:
    return min(line, size - 1 - line)


cdef inline int room(int pair, int size) noexcept nogil:
    """How many lines a mirror pair has. The middle line of an odd band is its own image."""
    return 1 if 2 * pair + 1 == size else 2


cdef inline void update_counts(Trail* trail, uint8_t before, uint8_t after) noexcept nogil:
    """Note a change of one block's turns, without a branch. Bit 0 means "may stay as it is"."""
    trail.must_turn += (before & 1) - (after & 1)
    trail.may_turn += (after > 1) - (before > 1)
