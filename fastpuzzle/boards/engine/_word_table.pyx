"""The words of a list by their length and multiset of tiles, and by the runs that they contain.

Each letter has a random 64-bit number, and a multiset's hash is the sum of its letters'. A look-up
tries a Bloom filter, then an open-addressed bucket, and then walks that bucket's chain of words.
Each step may let too much through, never too little, and callers check the words themselves.
Building the table is linear in the list's letters.

Two more parts are built on demand. `completions` is a Bloom filter of the letters that complete a
multiset, for blanks: a letter sets three bits of one 64-bit entry, which the hash rotates. `planes`
has a bit for each word and each half of a tile's code at each place, for the sheet.

The table of runs says, for each word that is likely to lie on a board, how longer words contain it.
Most slots through a run of tiles are dead whatever the rack, and this table tells which. It is an
open-addressed hash table of 48 bytes a word. Building it tests every stretch of every word against
a filter of one bit a key, and looks up those that pass.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from fastpuzzle.runtime._bits cimport lowest_bit, prefetch
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.simd._board_steps cimport GAP_LANES

import random

import numpy as np

from fastpuzzle.runtime._watch import BuildLock


def letter_hashes():
    source = random.Random(0)
    return [source.getrandbits(64) for _ in range(MAX_LETTERS)]


@cython.final
cdef class WordTable:
    """Of words with the same tiles, it keeps the first. Their codes must be below `letters`."""

    def __init__(self, CodedWords coded not None, int letters, hashes=None):
        ids = np.flatnonzero((coded.lengths > 1) & (coded.lengths <= MAX_BOARD_SIDE))
        cdef const int32_t[::1] usable = ids.astype(np.int32)
        if not 0 < letters <= MAX_LETTERS or np.any(coded.letter_uses(usable)[letters:]):
            raise ValueError("the words have other letters")
        self.coded = coded
        self.letters = letters
        self.arrays = []
        self.building = BuildLock()
        self.count = len(ids)
        self.all_letters = ~0ULL >> (64 - letters)
        self.planes_per_tile = 8 + (letters + 7) // 8
        hashes = hashes or letter_hashes()
        self.hashes = hashes
        counts = np.bincount(coded.lengths[ids], minlength=MAX_BOARD_SIDE + 1)
        cdef Group* group
        cdef Py_ssize_t i, count, length
        for length in range(MAX_BOARD_SIDE + 1):
            group = &self.groups[length]
            count = counts[length]
            group.stride = sizeof(Word) + (length + 3) // 4 * 4
            group.bucket_count = count + count // 2 + 1
            group.presence_size = count // 4 + 1
            group.words = <uint8_t*>self.zeros(count * group.stride)
            group.buckets = <Bucket*>self.zeros(group.bucket_count * sizeof(Bucket))
            group.presence = <uint64_t*>self.zeros(group.presence_size * 8)
        cdef Watch watch = Watch()
        with nogil:
            for i in range(usable.shape[0]):
                watch.spend(60)
                self.add(usable[i])

    cdef void* zeros(self, Py_ssize_t size) except NULL:
        # A vector step reads 16 bytes from the first tile of the last word.
        cdef uint64_t[::1] array = np.zeros(size // 8 + 3, np.uint64)
        self.arrays.append(array)
        return &array[0]

    cdef uint64_t hash_of(self, const uint8_t* tiles, int length) noexcept nogil:
        cdef uint64_t hashed = 0
        cdef int i
        for i in range(length):
            hashed += self.hashes[tiles[i]]
        return hashed

    cdef void add(self, int32_t word_id) noexcept nogil:
        cdef int length = self.coded.sizes[word_id]
        cdef const uint8_t* tiles = self.tiles_of(word_id)
        cdef uint64_t hashed = self.hash_of(tiles, length)
        if self.find(tiles, length, hashed):
            return
        cdef Group* group = &self.groups[length]
        cdef Bucket* bucket = bucket_of(group, hashed)
        cdef Word* word = word_at(group, group.count)
        group.count += 1
        word.id = word_id
        word.next = bucket.first
        memcpy(tiles_in(word), tiles, length)
        bucket.check = <uint32_t>hashed
        bucket.first = group.count
        presence_at(group, hashed)[0] |= (1ULL << (hashed & 63)) | (1ULL << ((hashed >> 6) & 63))
        if length == 2:
            self.pairs[0][tiles[1]] |= 1ULL << tiles[0]
            self.pairs[1][tiles[0]] |= 1ULL << tiles[1]
        elif length == 3:
            self.triples[0][tiles[1]][tiles[2]] |= 1ULL << tiles[0]
            self.triples[1][tiles[0]][tiles[2]] |= 1ULL << tiles[1]
            self.triples[2][tiles[0]][tiles[1]] |= 1ULL << tiles[2]

    cdef const Word* find(self, const uint8_t* tiles, int length, uint64_t hashed) noexcept nogil:
        cdef const Group* group = &self.groups[length]
        cdef uint32_t position = bucket_of(group, hashed).first
        cdef const Word* word
        cdef int i, difference
        while position:
            word = word_at(group, position - 1)
            difference = 0
            for i in range(length):
                difference |= tiles_in(word)[i] ^ tiles[i]
            if not difference:
                return word
            position = word.next
        return NULL

    cdef uint64_t fillers(
        self, uint8_t* tiles, int length, int gap, uint64_t wanted
    ) noexcept nogil:
        """The wanted letters that make a word if they stand in the gap."""
        if length == 2:
            return self.pairs[gap][tiles[1 - gap]] & wanted
        if length == 3:
            return self.triples[gap][tiles[0 if gap else 1]][tiles[1 if gap == 2 else 2]] & wanted
        tiles[gap] = 0
        cdef const Group* group = &self.groups[length]
        cdef uint64_t hashed = self.hash_of(tiles, length) - self.hashes[0]
        cdef uint64_t likely = 0
        cdef uint64_t found = 0
        cdef int letter
        # Each stage runs for all the letters before the next, so that cache misses overlap.
        cdef uint64_t rest = wanted
        if self.has_completions:
            rest &= completions_of(group, hashed)
        while rest:
            letter = lowest_bit(rest)
            rest &= rest - 1
            likely |= <uint64_t>may_have(group, hashed + self.hashes[letter]) << letter
        rest = likely
        while rest:
            letter = lowest_bit(rest)
            rest &= rest - 1
            prefetch(&group.buckets[place_of(hashed + self.hashes[letter], group.bucket_count)])
        rest = likely
        while rest:
            letter = lowest_bit(rest)
            rest &= rest - 1
            tiles[gap] = letter
            if self.find(tiles, length, hashed + self.hashes[letter]):
                found |= 1ULL << letter
        return found

    cpdef prepare_blanks(self):
        if self.has_completions:
            return
        cdef Watch watch = Watch()
        cdef Group* group
        cdef int length
        with self.building.held():
            if self.has_completions:
                return
            for length in range(MAX_BOARD_SIDE + 1):
                group = &self.groups[length]
                if not group.completions:  # An interrupted build may have left it.
                    group.completions_size = group.count * length // 3 + 1
                    group.completions = <uint64_t*>self.zeros(group.completions_size * 8)
                with nogil:
                    fill_completions(self, length, watch)
            self.has_completions = True

    cpdef prepare_planes(self):
        if self.has_planes:
            return
        cdef Watch watch = Watch()
        cdef Group* group
        cdef int length
        with self.building.held():
            if self.has_planes:
                return
            for length in range(MAX_BOARD_SIDE + 1):
                group = &self.groups[length]
                if not group.planes:  # An interrupted build may have left it.
                    size = lanes_of(group) * length * self.planes_per_tile * 8
                    group.planes = <uint64_t*>self.zeros(size)
                with nogil:
                    fill_planes(self, length, watch)
            self.has_planes = True

    def id_of(self, bytes tiles not None):
        """The id of the word with these tiles, or -1."""
        cdef uint8_t tile
        if len(tiles) > MAX_BOARD_SIDE:
            return -1
        for tile in tiles:
            if tile >= self.letters:
                return -1
        cdef const Word* word = self.find(tiles, len(tiles), self.hash_of(tiles, len(tiles)))
        return word.id if word else -1


cdef int fill_completions(WordTable table, int length, Watch watch) except -1 nogil:
    cdef const Group* group = &table.groups[length]
    cdef const uint8_t* tiles
    cdef uint64_t whole, hashed, bit
    cdef int64_t position
    cdef int i
    for position in range(group.count):
        watch.spend(100)
        tiles = tiles_in(word_at(group, position))
        whole = table.hash_of(tiles, length)
        for i in range(length):
            hashed = whole - table.hashes[tiles[i]]
            bit = 1ULL << tiles[i]
            completions_at(group, hashed)[0] |= (
                rotate_right(bit, -hashed)
                | rotate_right(bit, -(hashed >> 6))
                | rotate_right(bit, -(hashed >> 12))
            )
    return 0


cdef int fill_planes(WordTable table, int length, Watch watch) except -1 nogil:
    """A word's tile sets its bit in two planes of its place: code % 8, and 8 + code // 8."""
    cdef const Group* group = &table.groups[length]
    cdef int64_t lanes = lanes_of(group)
    cdef const uint8_t* tiles
    cdef uint64_t* lane
    cdef uint64_t bit
    cdef int64_t position
    cdef int i
    for position in range(group.count):
        watch.spend(50)
        tiles = tiles_in(word_at(group, position))
        bit = 1ULL << (position % 64)
        for i in range(length):
            lane = group.planes + i * table.planes_per_tile * lanes + position // 64
            lane[(tiles[i] % 8) * lanes] |= bit
            lane[(8 + tiles[i] // 8) * lanes] |= bit
    return 0


cdef enum:
    FILTER_BITS = 21  # of a hash
    WORDS_AT_ONCE = 16  # so that the cache misses of their runs overlap

# Where a run stands in a word
cdef struct Stretch:
    uint64_t key
    const uint8_t* word
    int start, end


@cython.final
cdef class RunTable:
    def __init__(self, WordTable words not None):
        if words.letters > RUN_LETTERS:
            raise ValueError("too many letters for a table of runs")
        count = sum([words.groups[size].count for size in range(LONGEST_RUN + 1)])
        self.words = words
        self.bucket_count = count + count // 2 + 1
        self.memory = np.zeros(self.bucket_count * sizeof(Run) // 8, np.uint64)
        cdef uint64_t[::1] memory = self.memory
        cdef uint64_t[::1] is_key = np.zeros((1 << FILTER_BITS) // 64, np.uint64)
        self.buckets = <Run*>&memory[0]
        cdef Watch watch = Watch()
        cdef int64_t first
        cdef int length
        with nogil:
            for length in range(LONGEST_RUN + 1):
                watch.spend(20 * words.groups[length].count)
                add_keys(self, length, &is_key[0])
            for length in range(GAP_LANES + 1):
                first = 0
                while first < words.groups[length].count:
                    watch.spend(200 * WORDS_AT_ONCE)
                    add_words(self, length, first, &is_key[0])
                    first += WORDS_AT_ONCE


cdef inline uint64_t filter_bit(uint64_t key) noexcept nogil:
    return hash_of(key) >> (64 - FILTER_BITS)


cdef void add_keys(RunTable table, int length, uint64_t* is_key) noexcept nogil:
    cdef const Group* group = &table.words.groups[length]
    cdef uint64_t key
    cdef int64_t position
    for position in range(group.count):
        key = run_key(tiles_in(word_at(group, position)), length)
        table.bucket_of(key).key = key
        is_key[filter_bit(key) // 64] |= 1ULL << (filter_bit(key) % 64)


cdef void add_words(
    RunTable table, int length, int64_t first, const uint64_t* is_key
) noexcept nogil:
    """Note a few words of one length in each run that they contain."""
    cdef const Group* group = &table.words.groups[length]
    cdef Stretch likely[WORDS_AT_ONCE * GAP_LANES * LONGEST_RUN]
    cdef const uint8_t* word
    cdef uint64_t key
    cdef int64_t position
    cdef int count = 0
    cdef int start, end, i
    cdef Run* run
    for position in range(first, min(first + WORDS_AT_ONCE, group.count)):
        word = tiles_in(word_at(group, position))
        for start in range(length - 1):
            key = RUN_LETTERS + word[start]
            for end in range(start + 2, min(start + LONGEST_RUN, length) + 1):
                key = key * RUN_LETTERS + word[end - 1]
                # Write each and count only those that pass, to avoid a branch.
                likely[count] = Stretch(key, word, start, end)
                count += (is_key[filter_bit(key) // 64] >> (filter_bit(key) % 64)) & 1
    for i in range(count):
        prefetch(&table.buckets[table.home_of(likely[i].key)])
    for i in range(count):
        run = table.bucket_of(likely[i].key)
        if run.key:
            add_shape(run, likely[i].word, likely[i].start, likely[i].end, length)


cdef inline void add_shape(
    Run* run, const uint8_t* tiles, int start, int end, int length
) noexcept nogil:
    """It has no branch, as none is predictable. The byte at either side of a word is readable."""
    cdef uint32_t before = <uint32_t>(start > 0) << (tiles[start - 1] % RUN_LETTERS)
    cdef uint32_t after = <uint32_t>(end < length) << (tiles[end] % RUN_LETTERS)
    cdef uint32_t if_hook = -<int>(end - start == length - 1)
    run.shapes |= 1ULL << (8 * min(start, MOST_BESIDE) + min(length - end, MOST_BESIDE))
    run.before |= before
    run.after |= after
    run.front_hooks |= before & if_hook
    run.back_hooks |= after & if_hook
