"""The rotation search: guesses a turn, propagates, and backtracks, one group of blocks at a time.

Propagation strikes out the turns that the rules forbid, until nothing changes.
Each block has a four-bit set of turns. A rule keeps a bitset of the rows, or columns, that its
symbol has taken, and no other cell may land there. A half turn swaps a line with its mirror image,
so each such pair of lines holds just two of the rule's cells, which mostly decides between even and
odd turns before any guess. Applying a rule costs O(block size).

After a first propagation, blocks that share no open rule fall into independent groups. Each group
has its own explicit stack, so its search can pause while others run. It guesses in reading order,
smallest turn first, and so meets its solutions in order. Memory is O(cells). Time is O(cells) for
each solution of a typical grid, and exponential at worst.
"""

cimport cython
from libc.stdint cimport INT32_MAX, INT64_MAX, int32_t, int64_t, uint64_t, uint8_t
from libc.string cimport memset

from fastpuzzle.blocks._bands cimport Bands, Cell, find_root
from fastpuzzle.runtime._bits cimport lowest_bit
from fastpuzzle.runtime._watch cimport Watch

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


# For each bitset of turns
SMALLEST_TURN = np.array([lowest_bit(turns) if turns else 0 for turns in range(16)], np.int8)

cdef struct Guess:
    int32_t position  # of the block in its group
    int32_t trail_size  # before the guess
    int32_t untried  # a bitset of turns

cdef struct BlockGroup:
    const int32_t* blocks
    Guess* guesses
    int32_t size, depth
    bint started
    Trail trail


@cython.final
cdef class RotationSearch:
    """Groups are numbered from 0 to `len(search)`. Blocks with only one turn belong to none."""

    cdef Propagator propagator
    cdef Watch watch
    cdef BlockGroup* groups
    cdef Py_ssize_t count
    cdef list storage
    cdef int64_t guesses_left
    cdef readonly bint possible
    cdef readonly Py_ssize_t forced_turns

    def __init__(self, Bands bands not None, Watch watch not None):
        self.propagator = Propagator(bands)
        self.watch = watch
        self.storage = []
        self.guesses_left = INT64_MAX
        with nogil:
            self.possible = self.propagator.propagate(NULL, watch)
        if self.possible:
            self.make_groups(link_blocks(self.propagator, watch))

    cdef void* allocate(self, Py_ssize_t size) except NULL:
        cdef uint64_t[::1] memory = np.zeros(size // 8 + 1, np.uint64)
        self.storage.append(memory)
        return &memory[0]

    cdef int make_groups(self, int32_t[::1] roots) except -1:
        cdef const uint8_t* turns = &self.propagator.turns[0]
        cdef int32_t[::1] sizes = np.zeros(roots.shape[0], np.int32)
        cdef Py_ssize_t members = 0, used = 0, made = 0
        cdef Py_ssize_t block
        for block in range(roots.shape[0]):
            if is_single(turns[block]):
                self.forced_turns += must_turn(turns[block])
            else:
                sizes[roots[block]] += 1
                members += 1
                self.count += roots[block] == block
        self.groups = <BlockGroup*>self.allocate(self.count * sizeof(BlockGroup))
        cdef int32_t* blocks = <int32_t*>self.allocate(members * sizeof(int32_t))
        cdef Guess* guesses = <Guess*>self.allocate(members * sizeof(Guess))
        # A block's four turns can be narrowed three times.
        cdef Change* changes = <Change*>self.allocate(3 * members * sizeof(Change))
        cdef BlockGroup* group
        for block in range(roots.shape[0]):
            if is_single(turns[block]):
                continue
            if roots[block] == block:
                group = &self.groups[made]
                group.blocks = blocks + used
                group.guesses = guesses + used
                group.trail.changes = changes + 3 * used
                used += sizes[block]
                sizes[block] = made  # From here on, a root's entry is its group's number.
                made += 1
            group = &self.groups[sizes[roots[block]]]
            (<int32_t*>group.blocks)[group.size] = block
            group.size += 1
            group.trail.must_turn += must_turn(turns[block])
            group.trail.may_turn += 1
        return 0

    cdef BlockGroup* group(self, Py_ssize_t number) except NULL:
        if not 0 <= number < self.count:
            raise IndexError("no such group")
        return &self.groups[number]

    cdef void rewind(self, BlockGroup* group) noexcept nogil:
        self.propagator.undo(&group.trail, 0)
        group.depth = 0
        group.started = False

    cdef int step(self, BlockGroup* group, int32_t fewest, int32_t most) except -1 nogil:
        """Go to the group's next solution that turns `fewest` to `most` blocks, or rewind it."""
        cdef const uint8_t* turns = &self.propagator.turns[0]
        cdef bint descend = not group.started
        cdef int32_t position = 0
        cdef int32_t turn
        cdef Guess* guess
        group.started = True
        while True:
            if descend and group.trail.must_turn <= most and group.trail.may_turn >= fewest:
                while position < group.size and is_single(turns[group.blocks[position]]):
                    position += 1
                if position == group.size:
                    return True
                group.guesses[group.depth] = Guess(
                    position, group.trail.size, turns[group.blocks[position]]
                )
                group.depth += 1
            while group.depth and not group.guesses[group.depth - 1].untried:
                group.depth -= 1
            self.guesses_left -= 1
            if not group.depth or self.guesses_left < 0:
                self.rewind(group)
                return False
            guess = &group.guesses[group.depth - 1]
            position = guess.position
            turn = guess.untried & (-guess.untried)  # the lowest bit
            guess.untried ^= turn
            self.propagator.undo(&group.trail, guess.trail_size)
            self.propagator.restrict(group.blocks[position], turn, &group.trail)
            descend = self.propagator.propagate(&group.trail, self.watch)

    cdef bytes turns_of(self, const BlockGroup* group):
        cdef const uint8_t* turns = &self.propagator.turns[0]
        return bytes([lowest_bit(turns[group.blocks[i]]) for i in range(group.size)])

    def __len__(self):
        return self.count

    def blocks(self, Py_ssize_t number):
        """A group's blocks, in reading order."""
        cdef const BlockGroup* group = self.group(number)
        return [group.blocks[i] for i in range(group.size)]

    def size(self, Py_ssize_t number):
        return self.group(number).size

    def turns(self):
        """Each block's smallest open turn: a solution, once every group stands at one."""
        return SMALLEST_TURN[np.asarray(self.propagator.turns)]

    def advance(self, Py_ssize_t number, int32_t fewest=0, int32_t most=INT32_MAX):
        """Go to a group's next solution within the bounds, and return how many blocks it turns.

        After the last one, this rewinds the group and returns None.
        """
        cdef BlockGroup* group = self.group(number)
        cdef bint found
        with nogil:
            found = self.step(group, fewest, most)
        return group.trail.must_turn if found else None

    def reset(self, Py_ssize_t number):
        self.rewind(self.group(number))

    def settle_on_fewest(self, Py_ssize_t number, int64_t guesses=INT64_MAX):
        """Leave a group at the first of its solutions that turn the fewest.

        Returns False, and leaves it as it was, if it has none or the `guesses` ran out.
        """
        cdef BlockGroup* group = self.group(number)
        cdef uint8_t* turns = &self.propagator.turns[0]
        cdef bytearray kept = bytearray(group.size)
        cdef uint8_t* best = kept
        cdef int32_t most = INT32_MAX
        cdef int32_t i
        cdef bint found = False
        self.guesses_left = guesses
        with nogil:
            while self.step(group, 0, most):
                found = True
                most = group.trail.must_turn - 1
                for i in range(group.size):
                    best[i] = turns[group.blocks[i]]
            if self.guesses_left < 0:  # A better solution may remain.
                found = False
            self.guesses_left = INT64_MAX
            if found:
                for i in range(group.size):
                    turns[group.blocks[i]] = best[i]
        return found

    def tally(self, Py_ssize_t number, int32_t fewest, int32_t most, int64_t limit):
        """Count a group's solutions within the bounds, up to `limit`, by the blocks they turn."""
        cdef BlockGroup* group = self.group(number)
        cdef bytearray zeros = bytearray((group.size + 1) * sizeof(int64_t))
        cdef int64_t* counts = <int64_t*><char*>zeros
        with nogil:
            while limit and self.step(group, fewest, most):
                counts[group.trail.must_turn] += 1
                limit -= 1
            self.rewind(group)
        return {turned: counts[turned] for turned in range(group.size + 1) if counts[turned]}

    def first_of_each_count(self, Py_ssize_t number, int32_t most):
        """For each number of turned blocks up to `most`, the group's first solution with it."""
        cdef BlockGroup* group = self.group(number)
        cdef bytearray flags = bytearray(group.size + 1)
        cdef char* seen = flags
        firsts = {}
        with nogil:
            while self.step(group, 0, most):
                if not seen[group.trail.must_turn]:
                    seen[group.trail.must_turn] = True
                    with gil:
                        firsts[group.trail.must_turn] = self.turns_of(group)
        return firsts


cdef inline bint is_single(uint8_t turns) noexcept nogil:
    return (turns & (turns - 1)) == 0


cdef inline bint must_turn(uint8_t turns) noexcept nogil:
    """Whether a set of turns lacks turn 0."""
    return (turns & 1) == 0


cdef int32_t[::1] link_blocks(Propagator propagator, Watch watch):
    """For each block, the first block of its group."""
    cdef Bands bands = propagator.bands
    cdef int32_t[::1] roots = np.arange(bands.blocks, dtype=np.int32)
    cdef Py_ssize_t rule, i
    cdef int32_t root, previous
    cdef Cell cell
    with nogil:
        for rule in range(bands.rules):
            watch.spend(10 * bands.size)
            previous = -1
            for i in range(bands.size):
                cell = bands.rule(rule)[i]
                if settled_line(cell, propagator.turns[cell.block], bands.size) < 0:
                    root = find_root(&roots[0], cell.block)
                    if previous < 0:
                        previous = root
                    else:
                        roots[max(root, previous)] = min(root, previous)
                        previous = min(root, previous)
        for i in range(bands.blocks):
            roots[i] = roots[roots[i]]
    return roots
