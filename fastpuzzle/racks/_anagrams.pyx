"""Finds the sets of a given number of words that use some tiles exactly.

Words with equal count vectors form a class, and a vector is packed into 128 bits with a guard bit
above each count, so one subtraction tests whether it fits. The letters are ranked from the rarest,
and classes sorted by their rarest letter. Some word must hold the rarest letter that is left, so
only those classes are tried next. Each level narrows the classes to those that still fit, and the
last word is looked up. The stack is explicit, so the search can pause. Its memory is
O(classes * words), and its time is exponential at worst.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t, uint8_t

from fastpuzzle.runtime._limits cimport MAX_LETTERS, MAX_RACK_TILES
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.words._coded cimport CodedWords

import numpy as np

cdef struct Vector:
    uint64_t low, high

cdef struct WordClass:
    Vector vector
    int32_t number
    uint8_t length, rarest

# One level of the stack, which chooses one word. `classes[:end]` fit the tiles that are `left`.
# Of those, `classes[:stop]` have the rarest letter, and `classes[at]` is the next to try.
cdef struct Level:
    Vector left
    int letters, longest
    WordClass* classes
    Py_ssize_t at, stop, end


cdef inline bint fits(Vector part, Vector whole, Vector guards) noexcept nogil:
    """Whether no count of `part` is above that of `whole`, so that no guard bit is borrowed."""
    return not (
        (~((whole.low | guards.low) - part.low) & guards.low)
        | (~((whole.high | guards.high) - part.high) & guards.high)
    )


cdef inline Vector minus(Vector whole, Vector part) noexcept nogil:
    return Vector(whole.low - part.low, whole.high - part.high)


@cython.final
cdef class AnagramSearch:
    """Takes up to 64 tile codes, and the ids of the words that they can make.

    Its own `ids` are sorted by class: class i has the words `ids[bounds[i]:bounds[i + 1]]`.
    """

    cdef Vector guards, whole
    cdef Vector fields[MAX_LETTERS]  # the mask of each letter's bits, from the rarest letter on
    cdef Level levels[MAX_RACK_TILES]
    cdef int32_t chosen[MAX_RACK_TILES]
    cdef int size, words, depth, shift
    cdef Py_ssize_t count
    cdef int32_t[::1] slots  # a hash table from a vector to its class, with -1 for an empty slot
    cdef list memory
    cdef WordClass* classes
    cdef readonly object ids, bounds

    def __init__(self, CodedWords words not None, const int32_t[::1] ids not None, bytes tiles):
        if not 0 < len(tiles) <= MAX_RACK_TILES or max(tiles) >= MAX_LETTERS or not len(ids):
            raise ValueError("no such search")
        cdef Vector units[MAX_LETTERS]
        cdef Py_ssize_t at, i
        rarest_first = sorted(set(tiles), key=words.letter_uses(ids).item)
        self.lay_out(tiles, rarest_first, units)
        rarity = dict(zip(rarest_first, range(MAX_LETTERS)))
        cdef int64_t[::1] rarities = np.array([rarity.get(t, 0) for t in range(MAX_LETTERS)], "i8")
        # Each word's sort key: the two halves of its vector, then its rarest letter and length.
        keys = np.zeros((3, ids.shape[0]), np.uint64)
        cdef uint64_t[:, ::1] key = keys
        cdef int64_t rarest
        for at in range(ids.shape[0]):
            rarest = MAX_LETTERS
            for i in range(words.starts[ids[at]], words.starts[ids[at] + 1]):
                key[0, at] += units[words.codes[i]].low
                key[1, at] += units[words.codes[i]].high
                rarest = min(rarest, rarities[words.codes[i]])
            key[2, at] = (rarest << 8) | (255 - words.sizes[ids[at]])
        order = np.lexsort(keys)
        keys = keys[:, order]
        starts_class = np.append(True, (keys[:, 1:] != keys[:, :-1]).any(0))
        firsts = np.flatnonzero(starts_class)
        self.ids = np.asarray(ids)[order]
        self.bounds = np.append(firsts, len(order)).tolist()
        self.size = len(tiles)
        self.count = len(firsts)
        self.memory = []
        self.depth = -1
        self.fill_classes(np.ascontiguousarray(keys[:, firsts]))

    cdef int lay_out(self, bytes tiles, list rarest_first, Vector* units) except -1:
        """Give each letter its bits. With the widest first, 64 tiles always fit 128 bits."""
        cdef int at = 0, width, tile
        for tile in range(MAX_LETTERS):
            units[tile] = Vector(0, 0)
        for _, tile in sorted([(-tiles.count(letter), letter) for letter in rarest_first]):
            width = tiles.count(tile).bit_length() + 1
            if at < 64 < at + width:
                at = 64  # A count may not straddle the two halves.
            unit = <object>1 << at
            units[tile] = as_vector(unit)
            self.fields[<int>rarest_first.index(tile)] = as_vector((unit << width) - unit)
            self.guards = plus(self.guards, as_vector(unit << (width - 1)))
            self.whole = plus(self.whole, as_vector(unit * tiles.count(tile)))
            at += width
        return 0

    cdef WordClass* new_classes(self) except NULL:
        cdef uint64_t[::1] memory = np.empty((self.count + 1) * sizeof(WordClass) // 8, np.uint64)
        self.memory.append(memory)
        return <WordClass*>&memory[0]

    cdef int fill_classes(self, const uint64_t[:, ::1] keys) except -1:
        cdef int bits = int(4 * self.count).bit_length()
        cdef Py_ssize_t i
        self.classes = self.new_classes()
        self.shift = 64 - bits
        self.slots = np.full(1 << bits, -1, np.int32)
        for i in range(self.count):
            self.classes[i] = WordClass(
                Vector(keys[0, i], keys[1, i]), i, 255 - (keys[2, i] & 255), keys[2, i] >> 8
            )
            self.slots[self.slot_of(self.classes[i].vector)] = i
        return 0

    cdef inline size_t slot_of(self, Vector vector) noexcept nogil:
        cdef uint64_t mixed = vector.low + vector.high * 0x94D049BB133111EBULL
        cdef size_t at = ((mixed ^ (mixed >> 29)) * 0x9E3779B97F4A7C15ULL) >> self.shift
        cdef Vector known
        while self.slots[at] >= 0:
            known = self.classes[self.slots[at]].vector
            if known.low == vector.low and known.high == vector.high:
                break
            at = (at + 1) & (self.slots.shape[0] - 1)
        return at

    def start(self, int words):
        """Restart the search, for sets of exactly `words` words."""
        if not 0 < words <= self.size:
            raise ValueError("no such number of words")
        cdef int level
        for level in range(len(self.memory) - 1, words):
            self.levels[level].classes = self.new_classes()
        self.words = words
        self.depth = 0
        self.narrow(self.classes, self.classes + self.count, self.whole, self.size)

    def advance(self, Watch watch not None):
        """The classes of the next set, or None."""
        cdef bint found
        with nogil:
            found = self.next_set(watch)
        return [self.chosen[i] for i in range(self.words)] if found else None

    cdef int next_set(self, Watch watch) except -1 nogil:
        cdef Level* level
        cdef WordClass* word
        cdef Vector left
        cdef int to_go, letters
        while self.depth >= 0:
            level = &self.levels[self.depth]
            to_go = self.words - self.depth - 1
            word = level.classes + level.at
            # The longest come first, so after one that is too short all are.
            if level.at == level.stop or word.length + to_go * level.longest < level.letters:
                self.depth -= 1
                continue
            level.at += 1
            left = minus(level.left, word.vector)
            letters = level.letters - word.length
            self.chosen[self.depth] = word.number
            watch.spend(10)
            if not to_go:
                return True
            if letters < to_go:
                continue
            if to_go == 1:
                self.chosen[self.depth + 1] = self.slots[self.slot_of(left)]
                if self.chosen[self.depth + 1] >= word.number:
                    return True
                continue
            self.depth += 1
            # Leaving out the classes before this one makes each set come just once.
            watch.spend(2 * self.narrow(word, level.classes + level.end, left, letters))
        return False

    cdef Py_ssize_t narrow(
        self, WordClass* first, WordClass* end, Vector left, int letters
    ) noexcept nogil:
        """Fill the top level with the classes that fit what is left. Returns how many it read."""
        cdef Level* level = &self.levels[self.depth]
        cdef WordClass* out = level.classes
        cdef WordClass* word
        cdef Vector guards = self.guards
        cdef int rarest = 0, longest = 0
        cdef bint is_fit
        while not ((left.low & self.fields[rarest].low) | (left.high & self.fields[rarest].high)):
            rarest += 1
        first = first_from(first, end, rarest)
        word = first
        # Neither loop branches on the fit: each class is written, and overwritten if it fails.
        while word < end and word.rarest == rarest:
            out[0] = word[0]
            out += fits(word.vector, left, guards)
            word += 1
        level.left = left
        level.letters = letters
        level.at = 0
        level.stop = out - level.classes
        if self.words - self.depth <= 2 or not level.stop:
            # The last word is looked up, so the others are not needed.
            level.longest = self.levels[self.depth - 1].longest if self.depth else letters
            return word - first
        longest = level.classes[0].length
        while word < end:
            is_fit = fits(word.vector, left, guards)
            out[0] = word[0]
            longest = max(longest, word.length * is_fit)
            out += is_fit
            word += 1
        level.end = out - level.classes
        level.longest = longest
        return end - first


cdef inline WordClass* first_from(
    WordClass* first, WordClass* end, int rarest
) noexcept nogil:
    """Binary search for the first class that has no letter rarer than `rarest`."""
    cdef WordClass* middle
    while first < end:
        middle = first + (end - first) // 2
        if middle.rarest < rarest:
            first = middle + 1
        else:
            end = middle
    return first


cdef Vector as_vector(number) except *:
    return Vector(number & 0xFFFFFFFFFFFFFFFF, number >> 64)


cdef inline Vector plus(Vector one, Vector other) noexcept nogil:
    return Vector(one.low + other.low, one.high + other.high)
