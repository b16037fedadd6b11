"""Fills a grid with words, by backtracking over bitsets.

For each length, position and letter there is a bitset of the words that have it, so a slot's
candidates are the AND of one for each known square. The slot with the fewest goes next. Words with
a letter that the grid still lacks are tried first. Only a few are tried for each slot, and only so
many in all, since starting again with another pattern beats digging. A step costs
O(slots * words / 64).
"""

cimport cython
from libc.stdint cimport int32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from fastpuzzle.runtime._bits cimport count_bits, lowest_bit
from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.runtime._random cimport random_below
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.words._coded cimport CodedWords

import numpy as np

cpdef enum:
    MAX_SIZE = 21

cdef enum:
    MAX_SLOTS = 160
    EMPTY = 255
    TRIES_FOR_A_SLOT = 4
    RANDOM_SLOTS = 3  # The first slots are chosen at random, so rare letters can land anywhere.

# The words of one length. `bits` is [position, letter, lane]; one more position means "anywhere",
# and after that comes a bitset of them all.
cdef struct LengthGroup:
    const int32_t* ids
    const uint64_t* bits
    Py_ssize_t lanes

cdef struct GridSlot:
    int32_t first, step, length


@cython.final
cdef class WordBank:
    """Words whose codes are below `alphabet`. `counts[length]` says how many have each length."""

    cdef CodedWords words
    cdef LengthGroup by_length[MAX_SIZE + 1]
    cdef uint8_t rarest_first[MAX_LETTERS]
    cdef int alphabet
    cdef Py_ssize_t most_lanes
    cdef list arrays
    cdef readonly list counts

    def __init__(self, CodedWords words not None, int alphabet):
        if not 0 <= alphabet <= MAX_LETTERS:
            raise ValueError("too many letters")
        self.words = words
        self.alphabet = alphabet
        self.arrays = []
        self.counts = [0]
        cdef Py_ssize_t[::1] uses = np.zeros(MAX_LETTERS, np.intp)
        cdef int length, rank
        for length in range(1, MAX_SIZE + 1):
            self.add_length(length, np.flatnonzero(words.lengths == length).astype(np.int32), uses)
        for rank, letter in enumerate(np.argsort(uses[:alphabet], kind="stable")):
            self.rarest_first[rank] = letter

    cdef int add_length(self, int length, const int32_t[::1] ids, Py_ssize_t[::1] uses) except -1:
        cdef Py_ssize_t lanes = ids.shape[0] // 64 + 1
        cdef Py_ssize_t at
        cdef uint64_t[:, :, ::1] bits = np.zeros((length + 2, self.alphabet + 1, lanes), np.uint64)
        cdef int i, letter
        cdef Watch watch = Watch()
        with nogil:
            for at in range(ids.shape[0]):
                watch.spend(5 * length)
                bits[length + 1, 0, at // 64] |= 1ULL << (at % 64)
                for i in range(length):
                    letter = min(self.words.codes[self.words.starts[ids[at]] + i], self.alphabet)
                    bits[i, letter, at // 64] |= 1ULL << (at % 64)
                    bits[length, letter, at // 64] |= 1ULL << (at % 64)
                    uses[letter % MAX_LETTERS] += 1
        self.by_length[length].bits = &bits[0, 0, 0]
        self.by_length[length].lanes = lanes
        if ids.shape[0]:
            self.by_length[length].ids = &ids[0]
        self.arrays.append((ids, bits))
        self.counts.append(ids.shape[0])
        self.most_lanes = max(self.most_lanes, lanes)
        return 0

    cdef inline const uint64_t* row(self, int length, int position, int letter) noexcept nogil:
        cdef const LengthGroup* group = &self.by_length[length]
        return group.bits + (position * (self.alphabet + 1) + letter) * group.lanes


@cython.final
cdef class Filler:
    """`slots` has each word's first square, the step to its next, and its length.

    With `favours_first`, the bank's earlier words are the likelier.
    """

    cdef WordBank bank
    cdef Watch watch
    cdef GridSlot slots[MAX_SLOTS]
    cdef int32_t placed[MAX_SLOTS]
    cdef uint8_t squares[MAX_SIZE * MAX_SIZE]
    cdef uint64_t[:, ::1] candidates  # a bitset for each depth, and a last one as scratch space
    cdef uint64_t rng_state
    cdef Py_ssize_t steps_left
    cdef int size
    cdef bint needs_every_letter, favours_first

    def __init__(
        self, WordBank bank not None, list slots not None, uint64_t seed, bint favours_first=False
    ):
        if len(slots) > MAX_SLOTS:
            raise ValueError("too many slots")
        self.bank = bank
        self.size = len(slots)
        self.rng_state = seed
        self.favours_first = favours_first
        cdef int at, first, step, length
        for at, (first, step, length) in enumerate(slots):
            if not (
                0 < length <= MAX_SIZE
                and 0 < step <= MAX_SIZE
                and 0 <= first < MAX_SIZE * MAX_SIZE - step * (length - 1)
            ):
                raise ValueError("a slot is outside the grid")
            self.slots[at] = GridSlot(first, step, length)
        self.candidates = np.empty((self.size + 1, bank.most_lanes), np.uint64)

    def fill(
        self, bint needs_every_letter, Py_ssize_t steps, Watch watch not None,
        bytes given not None=b"",
    ):
        """The code of each square, with 255 for a black one, or None if the steps run out.

        `given` has the codes that some squares start with, in the same form.
        """
        cdef uint64_t letters = 0
        cdef int square
        cdef bint is_filled
        for square in range(MAX_SIZE * MAX_SIZE):
            self.squares[square] = given[square] if square < len(given) else EMPTY
            if self.squares[square] < self.bank.alphabet:
                letters |= 1ULL << self.squares[square]
            elif self.squares[square] != EMPTY:
                raise ValueError("not a letter's code")
        self.needs_every_letter = needs_every_letter
        self.steps_left = steps
        self.watch = watch
        with nogil:
            is_filled = self.extend(0, letters)
        return self.squares[:MAX_SIZE * MAX_SIZE] if is_filled else None

    cdef int extend(self, int depth, uint64_t letters) except -1 nogil:
        """Fill the slots from `depth` on, given the letters so far. It recurses once for each."""
        if depth == self.size:
            return not self.needs_every_letter or count_bits(letters) == self.bank.alphabet
        self.steps_left -= 1
        self.watch.spend(self.size * self.bank.most_lanes)
        if self.steps_left < 0 or not self.choose_slot(depth):
            return False
        cdef GridSlot slot = self.slots[depth]
        cdef uint8_t before[MAX_SIZE]
        cdef const uint8_t* word
        cdef uint64_t new_letters
        cdef int i, _
        for i in range(slot.length):
            before[i] = self.squares[slot.first + i * slot.step]
        for _ in range(TRIES_FOR_A_SLOT):
            if not self.take_word(depth, letters):
                break
            word = self.bank.words.codes + self.bank.words.starts[self.placed[depth]]
            new_letters = letters
            for i in range(slot.length):
                self.squares[slot.first + i * slot.step] = word[i]
                new_letters |= 1ULL << word[i]
            if self.extend(depth + 1, new_letters):
                return True
        for i in range(slot.length):
            self.squares[slot.first + i * slot.step] = before[i]
        return False

    cdef bint choose_slot(self, int depth) noexcept nogil:
        """Bring the next slot to `depth`, with its candidates. False if some slot has none."""
        cdef Py_ssize_t fewest = -1
        cdef Py_ssize_t count
        cdef int chosen = depth
        cdef int at
        for at in range(depth, self.size):
            count = self.find_candidates(self.slots[at], &self.candidates[self.size, 0])
            if not count:
                return False
            if fewest < 0 or count < fewest:
                chosen = at
                fewest = count
        if depth < RANDOM_SLOTS:
            chosen = depth + random_below(&self.rng_state, self.size - depth)
        self.slots[depth], self.slots[chosen] = self.slots[chosen], self.slots[depth]
        self.find_candidates(self.slots[depth], &self.candidates[depth, 0])
        return True

    cdef Py_ssize_t find_candidates(self, GridSlot slot, uint64_t* out) noexcept nogil:
        cdef Py_ssize_t lanes = self.bank.by_length[slot.length].lanes
        cdef Py_ssize_t count = 0
        cdef Py_ssize_t lane
        cdef const uint64_t* row
        cdef int i
        memcpy(out, self.bank.row(slot.length, slot.length + 1, 0), lanes * sizeof(uint64_t))
        for i in range(slot.length):
            if self.squares[slot.first + i * slot.step] != EMPTY:
                row = self.bank.row(slot.length, i, self.squares[slot.first + i * slot.step])
                for lane in range(lanes):
                    out[lane] &= row[lane]
        for lane in range(lanes):
            count += count_bits(out[lane])
        return count

    cdef bint take_word(self, int depth, uint64_t letters) noexcept nogil:
        """Take a candidate that is not yet in the grid into `placed[depth]`, if there is one."""
        cdef int length = self.slots[depth].length
        cdef int rank, letter, other
        cdef uint64_t* candidates = &self.candidates[depth, 0]
        cdef Py_ssize_t word
        while True:
            word = -1
            for rank in range(self.bank.alphabet):
                letter = self.bank.rarest_first[rank]
                # Now and then a letter is passed over, so that they do not always come in order.
                if word < 0 and not ((letters >> letter) & 1) and random_below(&self.rng_state, 4):
                    word = self.pick(candidates, self.bank.row(length, length, letter), length)
            if word < 0:
                word = self.pick(candidates, candidates, length)
            if word < 0:
                return False
            candidates[word // 64] ^= 1ULL << (word % 64)
            self.placed[depth] = self.bank.by_length[length].ids[word]
            other = 0
            # The scan ends at `depth` itself, unless an earlier slot has the same word.
            while self.placed[other] != self.placed[depth]:
                other += 1
            if other == depth:
                return True

    cdef Py_ssize_t pick(
        self, const uint64_t* some, const uint64_t* among, int length
    ) noexcept nogil:
        """A random word that is in both bitsets, or -1."""
        cdef Py_ssize_t lane, rank, _
        cdef Py_ssize_t count = 0
        cdef uint64_t bits
        for lane in range(self.bank.by_length[length].lanes):
            count += count_bits(some[lane] & among[lane])
        if not count:
            return -1
        rank = random_below(&self.rng_state, count)
        # The lower of two draws favours the first words. Short words are few, and would recur from
        # puzzle to puzzle if some were favoured.
        if self.favours_first and length > 5:
            rank = min(<Py_ssize_t>random_below(&self.rng_state, count), rank)
        lane = 0
        while rank >= count_bits(some[lane] & among[lane]):
            rank -= count_bits(some[lane] & among[lane])
            lane += 1
        bits = some[lane] & among[lane]
        for _ in range(rank):
            bits &= bits - 1
        return 64 * lane + lowest_bit(bits)
