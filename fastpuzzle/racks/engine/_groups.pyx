"""Group shelves: for each short rack, a shelf so small that most of a scan is writing its words.

The letters are split into a few groups. A rack's shelf is picked by the groups of its tiles, and
has every word that such a rack could make if a group's letters stood for each other. A fifth to a
half of those are the rack's. They stand in id order, so nothing is sorted, and no word comes twice.

A group that the rack holds n times has n planes for each of its letters: "has it at least c times".
A word's need is its length less the blanks. Its planes hold all ones minus that, so that adding
the tiles' planes and 1 carries out of the top digit just when the rack makes the word. Padding is
zeros, and never carries. A block is 32 words, whose ids are 16-bit offsets from the block's base.

Building S shelves from W words, with E words on them in all, costs O(S * W / 256 + E).
"""

cimport cython
from libc.string cimport memcpy, memmove

from fastpuzzle._core cimport Shelf, room_needed, scan
from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.simd._steps cimport ADDER_TILES, SLACK
from fastpuzzle.tiles._rack cimport BLANK
from fastpuzzle.words._coded cimport CodedWords

import math

import numpy as np

from fastpuzzle.racks.engine._cells import TableTooLarge

cdef enum:
    MAX_DIGITS = 4
    MAX_PLANES = MAX_DIGITS + SMALL_TILES * MAX_LETTERS
    MAX_OFFSET = 0xFFFF
    # In a longer list, a block's ids would lie too far apart for their offsets.
    MOST_WORDS_WITH_OWN_IDS = 1 << 19
    BLOCKS_AT_ONCE = 8


@cython.final
cdef class GroupShelves:
    """Made by GroupBuilder."""


@cython.final
cdef class GroupBuilder:
    """Makes the shelves for racks of just `size` tiles, of which just `blanks` are blanks.

    `letter_groups` has the tile codes of each group, and between them all the words' letters.
    A word's signature has a bit for each plane that any shelf could have: those of its need, then
    each letter's first copy, each letter's second, and so on. It is kept in slices of 32 bits.
    """

    cdef GroupShelves made
    cdef Groups* groups
    cdef Watch watch
    cdef int tiles, blanks, group_count, letter_count
    cdef int group_sizes[MAX_GROUPS]
    cdef int first_letters[MAX_GROUPS]
    cdef Py_ssize_t word_count, most_bytes, used
    cdef Shelf in_groups
    cdef const int32_t[::1] numbers  # what the shelves call each word, and then one for padding
    cdef uint32_t[:, ::1] signatures  # [slice, word]; the last word is padding
    cdef int32_t[::1] hits, slots
    cdef uint8_t* memory
    cdef object ids

    def __init__(
        self, CodedWords words not None, const int32_t[::1] ids not None,
        list letter_groups not None, int size, int blanks, Py_ssize_t most_bytes,
    ):
        letters = b"".join(letter_groups)
        shape_fits = 0 <= blanks <= size <= SMALL_TILES
        groups_fit = 0 < len(letter_groups) <= MAX_GROUPS and all(letter_groups)
        letters_fit = len(letters) == len(set(letters)) and max(letters, default=0) < MAX_LETTERS
        if not (shape_fits and groups_fit and letters_fit and most_bytes < 2**36):
            raise ValueError("no such shelves")
        words.check_ids(ids)
        self.made = GroupShelves()
        self.groups = &self.made.groups
        self.watch = Watch()
        self.tiles = size - blanks
        self.blanks = blanks
        self.group_count = len(letter_groups)
        self.letter_count = len(letters)
        self.word_count = ids.shape[0]
        self.most_bytes = most_bytes
        self.groups.digits = 3 if self.tiles <= ADDER_TILES else MAX_DIGITS
        self.number_shelves(letter_groups)
        self.sign_words(words, ids)
        self.ids = None
        self.numbers = np.pad(ids, (0, 1)).astype(np.int32)
        if words.count > MOST_WORDS_WITH_OWN_IDS:
            self.ids = np.asarray(self.numbers)
            self.numbers = np.arange(self.word_count + 1, dtype=np.int32)
        self.hits = np.empty(room_needed(&self.in_groups.planes), np.int32)
        # A block ends early once at most for each run of ids that an offset can span.
        most_padding = BLOCK_WORDS * (words.count // MAX_OFFSET + 1 + BLOCKS_AT_ONCE)
        self.slots = np.empty(self.word_count + most_padding, np.int32)

    cdef int number_shelves(self, list letter_groups) except -1:
        """A shelf's number is the sum of binomial(n + g, g + 1), for n tiles in groups 0 to g."""
        cdef Letter* letters = self.groups.letters
        cdef uint64_t ones = 0x1111111111111111ULL
        cdef int group, place, first = 0
        for tile in range(TILE_CODES):
            # A tile that no word has may count for any group, so it takes the first.
            letters[tile].nibbles = 0 if tile == BLANK else ones
        for group, members in enumerate(letter_groups):
            self.group_sizes[group] = len(members)
            self.first_letters[group] = first
            first += len(members)
            for place, tile in enumerate(members):
                letters[tile] = Letter(ones << (4 * group), group, place, len(members))
        cdef uint32_t part
        cdef int held, other, byte
        for group in range(self.group_count - 1):
            for held in range(self.tiles + 1):
                part = math.comb(held + group, group + 1)
                for other in range(16):
                    byte = (held << 4 | other) if group % 2 else (other << 4 | held)
                    self.groups.number_parts[group // 2][byte] += part
        return 0

    cdef int sign_words(self, CodedWords words, const int32_t[::1] ids) except -1:
        """Give each word its signature, and put it on one shelf, spelt in groups."""
        cdef int bits = MAX_DIGITS + max(self.tiles, 1) * self.letter_count
        cdef int all_ones = (1 << self.groups.digits) - 1
        cdef CodedWords grouped = CodedWords.__new__(CodedWords)
        cdef uint8_t[::1] sizes = np.pad(words.lengths[ids], (0, 1)).astype(np.uint8)
        cdef uint32_t[::1] starts = np.pad(np.cumsum(sizes), (1, 0)).astype(np.uint32)
        cdef uint8_t[::1] codes = np.empty(starts[self.word_count] + 1, np.uint8)
        cdef uint8_t copies[MAX_LETTERS]
        cdef const uint8_t* word
        cdef const Letter* letter
        cdef Py_ssize_t at, i, bit
        self.signatures = np.zeros(((bits + 31) // 32, self.word_count + 1), np.uint32)
        with nogil:
            for at in range(self.word_count):
                self.watch.spend(40)
                word = words.codes + words.starts[ids[at]]
                if sizes[at] > self.tiles + self.blanks:
                    with gil:
                        raise ValueError("a word is longer than the racks")
                self.signatures[0, at] = all_ones - max(sizes[at] - self.blanks, 0)
                memset(copies, 0, sizeof(copies))
                for i in range(sizes[at]):
                    letter = &self.groups.letters[word[i]]
                    codes[starts[at] + i] = letter.group
                    bit = MAX_DIGITS + self.first_letters[letter.group] + letter.place
                    bit += copies[word[i]] * self.letter_count
                    copies[word[i]] += 1
                    if bit < bits:
                        self.signatures[bit // 32, at] |= 1U << (bit % 32)
        grouped.arrays = codes, starts
        grouped.lengths = np.asarray(sizes)[:self.word_count]
        grouped.codes = &codes[0]
        grouped.starts = &starts[0]
        grouped.sizes = &sizes[0]
        grouped.count = self.word_count
        self.in_groups = Shelf(grouped, np.arange(self.word_count, dtype=np.int32))
        return 0

    def build(self):
        cdef Py_ssize_t shelf, count = math.comb(self.group_count + self.tiles - 1, self.tiles)
        if count * LINE_BYTES > self.most_bytes:
            raise TableTooLarge
        cdef uint32_t[::1] starts = np.empty(count, np.uint32)
        # Pages that are never written cost no memory. A vector step reads past the last plane.
        memory = np.empty(self.most_bytes + 2 * LINE_BYTES, np.uint8)
        cdef int held_up_to[MAX_GROUPS]  # how many tiles are in each group and those before it
        cdef size_t skipped = bytes_to_a_line(memory)
        self.memory = start_of(memory) + skipped
        memset(held_up_to, 0, sizeof(held_up_to))
        held_up_to[self.group_count - 1] = self.tiles
        with nogil:
            for shelf in range(count):
                starts[shelf] = self.used // LINE_BYTES
                self.add_shelf(held_up_to)
                step_to_next_shelf(held_up_to, self.group_count)
        memory.resize(self.used + 2 * LINE_BYTES, refcheck=False)
        self.memory = start_of(memory) + bytes_to_a_line(memory)
        if self.memory != start_of(memory) + skipped:  # The array has moved.
            memmove(self.memory, start_of(memory) + skipped, self.used)
        most_blocks = self.groups.most_words // BLOCK_WORDS
        cdef uint32_t[::1] zeros = np.zeros(most_blocks + SLACK, np.uint32)
        cdef const int32_t[::1] ids = self.ids
        self.groups.memory = self.memory
        self.groups.starts = &starts[0]
        self.groups.zeros = &zeros[0]
        self.groups.ids = NULL
        if ids is not None:
            self.groups.ids = &ids[0]
        self.made.arrays = memory, starts, zeros, ids
        self.made.nbytes = self.used + starts.nbytes + (0 if ids is None else ids.nbytes)
        return self.made

    cdef int add_shelf(self, const int* held_up_to) except -1 nogil:
        cdef uint8_t tiles[SMALL_TILES]
        cdef uint16_t bit_of_plane[MAX_PLANES]
        cdef Header header
        cdef int group, copy, place, size = 0, planes = self.groups.digits
        memset(&header, 0, sizeof(header))
        memset(tiles, BLANK, sizeof(tiles))
        for place in range(planes):
            bit_of_plane[place] = place
        for group in range(self.group_count):
            header.first_plane[group] = planes
            for copy in range(held_up_to[group] - size):
                tiles[size] = group
                size += 1
                for place in range(self.group_sizes[group]):
                    bit_of_plane[planes] = (
                        MAX_DIGITS + copy * self.letter_count + self.first_letters[group] + place
                    )
                    planes += 1
        cdef Rack rack = Rack(&tiles[0], size + self.blanks, self.blanks)
        cdef Py_ssize_t blocks = self.fill_slots(scan(&self.in_groups.planes, &rack, &self.hits[0]))
        cdef Py_ssize_t nbytes = HEADER_BYTES + blocks * (2 * BLOCK_WORDS + 4 + 4 * planes)
        cdef uint8_t* shelf = self.memory + self.used
        self.used += (nbytes + LINE_BYTES - 1) // LINE_BYTES * LINE_BYTES
        if self.used > self.most_bytes:
            with gil:
                raise TableTooLarge
        self.groups.most_words = max(self.groups.most_words, blocks * BLOCK_WORDS)
        header.blocks = blocks
        memcpy(shelf, &header, sizeof(header))
        cdef uint16_t* offsets = <uint16_t*>(shelf + HEADER_BYTES)
        cdef int32_t* bases = <int32_t*>(offsets + BLOCK_WORDS * blocks)
        self.write_ids(blocks, offsets, bases)
        self.write_planes(blocks, bit_of_plane, planes, <uint32_t*>(bases + blocks))
        return self.watch.spend(self.word_count // 32 + 100 * blocks)

    cdef Py_ssize_t fill_slots(self, Py_ssize_t count) noexcept nogil:
        """Lay the words that a scan has found into blocks, with padding. Returns how many."""
        cdef const int32_t* hits = &self.hits[0]
        cdef int32_t* slots = &self.slots[0]
        cdef Py_ssize_t i, size, blocks = 0
        while count:
            size = min(count, <Py_ssize_t>BLOCK_WORDS)
            while self.numbers[hits[size - 1]] - self.numbers[hits[0]] > MAX_OFFSET:
                size -= 1
            memcpy(slots, hits, BLOCK_WORDS * sizeof(int32_t))
            for i in range(size, BLOCK_WORDS):
                slots[i] = self.word_count
            slots += BLOCK_WORDS
            hits += size
            count -= size
            blocks += 1
        return blocks

    cdef void write_ids(self, Py_ssize_t blocks, uint16_t* offsets, int32_t* bases) noexcept nogil:
        cdef const int32_t* slots = &self.slots[0]
        cdef const int32_t* numbers = &self.numbers[0]
        cdef Py_ssize_t block, i
        cdef int32_t base
        for block in range(blocks):
            base = numbers[slots[block * BLOCK_WORDS]]
            bases[block] = base
            for i in range(block * BLOCK_WORDS, (block + 1) * BLOCK_WORDS):
                offsets[i] = numbers[slots[i]] - base

    cdef void write_planes(
        self, Py_ssize_t blocks, const uint16_t* bit_of_plane, int planes, uint32_t* out
    ) noexcept nogil:
        """Turn the signatures of the words in the slots on their side, a few blocks at a time."""
        cdef uint32_t rows[MAX_PLANES + 32][BLOCKS_AT_ONCE]
        cdef const uint32_t* signatures
        cdef const int32_t* slots
        cdef Py_ssize_t first = 0, count, block, word, slot
        cdef int plane, part
        cdef uint32_t wanted_slices = 0
        for plane in range(planes):
            wanted_slices |= 1U << (bit_of_plane[plane] // 32)
        while first < blocks:
            count = min(blocks - first, <Py_ssize_t>BLOCKS_AT_ONCE)
            slots = &self.slots[first * BLOCK_WORDS]
            for part in range(self.signatures.shape[0]):
                if not (wanted_slices >> part) & 1:
                    continue
                signatures = &self.signatures[part, 0]
                for block in range(count):
                    for word in range(BLOCK_WORDS):
                        slot = slots[block * BLOCK_WORDS + word]
                        rows[32 * part + word][block] = signatures[slot]
                transpose(rows[32 * part])
            for plane in range(planes):
                for block in range(count):
                    out[plane * blocks + first + block] = rows[bit_of_plane[plane]][block]
            first += count


cdef uint8_t* start_of(uint8_t[::1] memory) noexcept:
    return &memory[0]


cdef size_t bytes_to_a_line(uint8_t[::1] memory) noexcept:
    return (-<size_t>&memory[0]) % LINE_BYTES


cdef void step_to_next_shelf(int* held_up_to, int group_count) noexcept nogil:
    """Change the counts to those of the shelf with the next number."""
    cdef int group
    for group in range(group_count - 1):
        if held_up_to[group] < held_up_to[group + 1]:
            held_up_to[group] += 1
            return
        held_up_to[group] = 0


cdef inline void transpose(uint32_t* rows) noexcept nogil:
    """Transpose several squares of 32 by 32 bits, which stand side by side in 32 rows."""
    swap_quarters(rows, 16, 0x0000FFFF)
    swap_quarters(rows, 8, 0x00FF00FF)
    swap_quarters(rows, 4, 0x0F0F0F0F)
    swap_quarters(rows, 2, 0x33333333)
    swap_quarters(rows, 1, 0x55555555)


cdef inline void swap_quarters(uint32_t* rows, int side, uint32_t low_bits) noexcept nogil:
    """Swap the two quarters off the diagonal, in each square of twice that side."""
    cdef uint32_t* upper
    cdef uint32_t* lower
    cdef uint32_t change
    cdef int square, i
    for square in range(16 // side):
        upper = rows + 2 * square * side * BLOCKS_AT_ONCE
        lower = upper + side * BLOCKS_AT_ONCE
        for i in range(side * BLOCKS_AT_ONCE):
            change = ((upper[i] >> side) ^ lower[i]) & low_bits
            lower[i] ^= change
            upper[i] ^= change << side
