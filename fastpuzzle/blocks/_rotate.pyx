"""The rotation search: guesses a turn, propagates, and backtracks, one group of blocks at a time.

After a first propagation, blocks that share no open rule fall into independent groups. Each group
has its own explicit stack, so its search can pause while others run. It guesses in reading order,
smallest turn first, and so meets its solutions in order. Memory is O(cells). Time is O(cells) for
each solution of a typical grid, and exponential at worst.
"""

cimport cython
from libc.stdint cimport INT32_MAX, INT64_MAX, int32_t, int64_t, uint8_t, uint64_t

from fastpuzzle.blocks._bands cimport Bands, Cell, find_root
from fastpuzzle.blocks._propagate cimport Change, Propagator, Trail, settled_line
from fastpuzzle.runtime._bits cimport lowest_bit
from fastpuzzle.runtime._watch cimport Watch

import numpy as np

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
