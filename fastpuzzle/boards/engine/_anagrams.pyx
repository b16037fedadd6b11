"""The words that part of a rack makes together with some tiles on the board, in any order.

A rack of t tiles has at most 2^t parts, whose hashes are summed once. A list of anagrams then costs
a look-up for each part of the right size; one blank costs one more, and each further blank one for
each letter. Slots with the same tiles share their list. A list may hold words that only share a
hash, or hold one twice.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdlib cimport free, realloc
from libc.string cimport memset

from fastpuzzle.boards.engine._checked_board cimport span
from fastpuzzle.boards.engine._word_table cimport (
    bucket_of, completions_at, completions_of, may_have, place_of, tiles_in, word_at,
)
from fastpuzzle.boards.model._leave_table cimport leave_value
from fastpuzzle.boards.model._rules cimport AS_BLANK, sort_rack
from fastpuzzle.runtime._bits cimport lowest_bit, prefetch

cdef enum:
    MAX_PARTS_OF_A_SIZE = 126
    NOT_ON_RACK = 60  # a shift at which every count is 0
    ANY_LINE = 63  # no line has this id
    MOST_CACHED_ANAGRAMS = 1 << 18


@cython.final
cdef class Anagrams:
    def __init__(self, WordTable words not None, CodedRules rules not None, Watch watch not None):
        self.words = words
        self.rules = rules
        self.watch = watch

    def __dealloc__(self):
        free(self.found)

    cdef void set_rack(self, const uint8_t* rack, int width, RackLeaves leaves) noexcept nogil:
        """Parts i and part_count - 1 - i make up the whole rack."""
        cdef int blank = self.rules.blank
        cdef int count = 1  # of the parts so far, the empty one included
        cdef int run = 1  # how many parts each copy of the present tile adds
        cdef int shift = -4
        cdef uint64_t hashed, letter
        cdef uint16_t value
        cdef int i, tile
        cdef Part* part
        cdef const Part* smaller
        self.size = sort_rack(rack, width, self.tiles)
        self.blanks = 0
        self.letters = 0
        memset(self.shifts, NOT_ON_RACK, sizeof(self.shifts))
        memset(self.values, 0, sizeof(self.values))
        for i in range(self.size):
            tile = self.tiles[i]
            if self.shifts[tile] == NOT_ON_RACK:
                shift += 4
                run = count
                self.shifts[tile] = shift
            value = self.rules.values[tile]
            hashed = 0
            letter = 0
            if tile == blank:
                self.blanks += 1
            else:
                hashed = self.words.hashes[tile]
                letter = 1ULL << tile
                self.letters |= letter
                self.values[tile] = value
            # A repeated tile joins only the parts that have all its earlier copies.
            part = &self.parts[count]
            count += run
            while part < self.parts + count:
                smaller = part - run
                part.hashed = smaller.hashed + hashed
                part.letters = smaller.letters | letter
                part.counts = smaller.counts + (1ULL << shift)
                part.rank = smaller.rank + self.rules.multisets.terms[smaller.size][tile]
                part.value = smaller.value + value
                part.highest = max(smaller.highest, value)
                part.second = max(smaller.second, min(smaller.highest, value))
                part.tiles = smaller.tiles | (1 << i)
                part.size = smaller.size + 1
                part.blanks = smaller.blanks + (tile == blank)
                if leaves.by_rank and part.size < self.size:
                    prefetch(&leaves.by_rank[part.rank])  # It is the leave of another part.
                part += 1
        self.part_count = count
        sort_parts(self, leaves)

    cdef const AnagramList* list_for(
        self, const Line* line, int line_id, int start, int end, int size, int blanks,
        Threshold threshold,
    ) except NULL nogil:
        """For a slot of `size` empty squares, and parts with just that many blanks.

        The list has at least the words of the parts that reach the threshold. Without blanks it has
        all, as a look-up then costs no more than that test does.
        """
        cdef uint64_t on_board = line.filled & span(start, end)
        cdef uint64_t key = (tiles_key(line, line_id, on_board) << 8) | (size << 4) | blanks
        cdef AnagramList* found = &self.lists[((key * 0x9E3779B97F4A7C15ULL) >> 40) % CACHED_LISTS]
        if found.key == key and found.epoch == self.epoch:
            if not blanks or is_as_wide(found.threshold, threshold):
                return found
            threshold.factor = max(threshold.factor, found.threshold.factor)
            threshold.least = min(threshold.least, found.threshold.least)
        if self.count > MOST_CACHED_ANAGRAMS:
            self.clear_cache()
        cdef uint64_t hashed = 0
        while on_board:
            hashed += self.words.hashes[line.cells[lowest_bit(on_board)] % AS_BLANK]
            on_board &= on_board - 1
        found[0] = AnagramList(key, self.epoch, self.count, self.count, 0, -INFINITY, threshold)
        self.group = &self.words.groups[end - start]
        if self.group.count:
            self.look_up(hashed, end - start, size, blanks, threshold)
        found.stop = self.count
        cdef int64_t at
        for at in range(found.start, found.stop):
            found.value = max(found.value, self.found[at].part.value)
            found.leave = max(found.leave, self.found[at].part.leave)
        return found

    cdef int look_up(
        self, uint64_t hashed, int length, int size, int blanks, Threshold threshold
    ) except -1 nogil:
        """Each stage runs for all the parts before the next, so that cache misses overlap.

        The loops that filter write every item and count only those that pass, to avoid a branch.
        """
        cdef const Group* group = self.group
        cdef const Probe* every = self.sorted_parts + self.first_parts[size][blanks]
        cdef const Part* part
        cdef Probe parts[MAX_PARTS_OF_A_SIZE]
        cdef int i
        cdef int count = 0
        self.probe_count = 0
        if not blanks:
            for i in range(self.part_counts[size][0]):
                self.probes[count] = Probe(hashed + every[i].hashed, every[i].part)
                count += may_have(group, hashed + every[i].hashed)
            self.probe_count = count
            return self.add_probed() if count else 0
        for i in range(self.part_counts[size][blanks]):
            part = every[i].part
            parts[count] = Probe(hashed + every[i].hashed, part)
            count += threshold.factor * part.value + part.leave >= threshold.least
        if blanks == 1:
            for i in range(count):
                prefetch(completions_at(group, parts[i].hashed))
        for i in range(count):
            self.add_with_blanks(parts[i].part, parts[i].hashed, length, self.words.all_letters)
        return self.add_probed() if self.probe_count else 0

    cdef int add_with_blanks(
        self, const Part* part, uint64_t hashed, int length, uint64_t letters
    ) except -1 nogil:
        """Add or probe the words of a part whose blanks may be some letters."""
        if part.blanks > 2 and look_ups(self.words.letters, part.blanks) > self.group.count:
            return self.add_by_scan(self.group, part, length)
        return self.complete(part, hashed, part.blanks, letters)

    cdef int complete(
        self, const Part* part, uint64_t hashed, int blanks, uint64_t letters
    ) except -1 nogil:
        """Give the blanks some of the letters, in ascending order."""
        cdef const uint64_t* hashes = self.words.hashes
        cdef uint64_t rest = letters
        if blanks == 1:
            if self.probe_count > MAX_PROBES - MAX_LETTERS:
                self.add_probed()
            letters &= completions_of(self.group, hashed)
            while letters:
                self.probes[self.probe_count] = Probe(hashed + hashes[lowest_bit(letters)], part)
                self.probe_count += 1
                letters &= letters - 1
            return 0
        self.watch.spend(300)
        if blanks == 2:
            while rest:
                prefetch(completions_at(self.group, hashed + hashes[lowest_bit(rest)]))
                rest &= rest - 1
        while letters:
            self.complete(part, hashed + hashes[lowest_bit(letters)], blanks - 1, letters)
            letters &= letters - 1
        return 0

    cdef int add_probed(self) except -1 nogil:
        cdef const Group* group = self.group
        cdef uint32_t firsts[MAX_PROBES]
        cdef uint32_t position
        cdef int i
        for i in range(self.probe_count):
            prefetch(&group.buckets[place_of(self.probes[i].hashed, group.bucket_count)])
        for i in range(self.probe_count):
            firsts[i] = bucket_of(group, self.probes[i].hashed).first
            prefetch(word_at(group, max(firsts[i], 1U) - 1))
        for i in range(self.probe_count):
            position = firsts[i]
            while position:
                self.add(word_at(group, position - 1), self.probes[i].part)
                position = word_at(group, position - 1).next
        self.probe_count = 0
        return 0

    cdef int add_by_scan(self, const Group* group, const Part* part, int length) except -1 nogil:
        """With many blanks it is quicker to try every word for the part's other tiles."""
        cdef uint64_t others = part.counts & ~(15ULL << self.shifts[self.rules.blank])
        cdef uint64_t left
        cdef int64_t position
        cdef int i, shift
        self.watch.spend(group.count * length)
        for position in range(group.count):
            left = others
            if others:
                for i in range(length):
                    shift = self.shifts[tiles_in(word_at(group, position))[i]]
                    left -= <uint64_t>(((left >> shift) & 15) != 0) << shift
            if not left:
                self.add(word_at(group, position), part)
        return 0

    cdef inline int add(self, const Word* word, const Part* part) except -1 nogil:
        cdef void* larger
        if self.count == self.capacity:
            larger = realloc(self.found, (2 * self.capacity + 1024) * sizeof(Anagram))
            if not larger:
                raise MemoryError
            self.found = <Anagram*>larger
            self.capacity = 2 * self.capacity + 1024
        self.found[self.count] = Anagram(word, part)
        self.count += 1
        return 0


cdef inline uint64_t tiles_key(const Line* line, int line_id, uint64_t on_board) noexcept nogil:
    """Names a slot's tiles in the cache. No tile, or one letter, is the same on any line."""
    if not on_board:
        return ANY_LINE
    if not on_board & (on_board - 1):
        return ((line.cells[lowest_bit(on_board)] % AS_BLANK + 1) << 6) | ANY_LINE
    return (on_board << 6) | line_id


cdef inline bint is_as_wide(Threshold cached, Threshold wanted) noexcept nogil:
    """Whether every part that reaches the wanted threshold also reached the cached one."""
    return cached.factor >= wanted.factor and cached.least <= wanted.least


cdef void sort_parts(Anagrams rack, RackLeaves leaves) noexcept nogil:
    """Sort the parts by their size and blanks, and note the best of each such class."""
    cdef int i, size, blanks
    cdef int end = 0
    cdef Part* part
    for size in range(rack.size + 1):
        for blanks in range(rack.blanks + 1):
            rack.part_counts[size][blanks] = 0
            rack.top_values[size][blanks] = 0
            rack.top_leaves[size][blanks] = -INFINITY
    for i in range(1, rack.part_count):
        part = &rack.parts[i]
        size = part.size
        blanks = part.blanks
        part.leave = leave_value(leaves, rack.parts[rack.part_count - 1 - i].rank)
        part.place = rack.part_counts[size][blanks]
        rack.part_counts[size][blanks] += 1
        rack.top_values[size][blanks] = max(rack.top_values[size][blanks], part.value)
        rack.top_leaves[size][blanks] = max(rack.top_leaves[size][blanks], part.leave)
    for size in range(rack.size + 1):
        for blanks in range(rack.blanks + 1):
            rack.first_parts[size][blanks] = end
            end += rack.part_counts[size][blanks]
    for i in range(1, rack.part_count):
        part = &rack.parts[i]
        end = rack.first_parts[part.size][part.blanks] + part.place
        rack.sorted_parts[end] = Probe(part.hashed, part)


cdef inline int64_t look_ups(int letters, int blanks) noexcept nogil:
    """How many multisets of letters all but the last blank can be."""
    cdef int64_t ways = 1
    cdef int i
    for i in range(1, blanks):
        ways = ways * (letters + i - 1) // i
    return ways
