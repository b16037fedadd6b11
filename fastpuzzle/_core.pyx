"""Words as letter codes, their letter-count vectors, and the scan that matches a rack with them.

The count vectors are stored transposed, as bit planes: for each letter and each count c, one bit
per word says "has that letter at least c times". Give a rack's c-th copy of a letter that plane,
and a blank a plane of ones. Adding the planes tells, for every word at once, how many of its
letters the rack covers. The sum starts from minus the word's length, so it carries out of its top
digit just when the rack makes the word.

A lane is 64 words of one plane. A rack of t tiles costs O(t * words / 64), whatever its blanks.
"""

cimport cython
from libc.stddef cimport ptrdiff_t
from libc.string cimport memcpy, memset

from fastpuzzle._bits cimport count_bits, lowest_bit
from fastpuzzle._watch cimport Watch
from fastpuzzle._words cimport next_character

import numpy as np


cdef extern from "_simd.h" nogil:
    enum:
        LENGTH_PLANES  # binary digits of minus a word's length
        GROUP  # tiles added in one step
        STRIP_LANES  # lanes matched at a time, so that the result stays in the nearest cache
        MAX_SORTED
        SLACK  # vector steps may read and write this many ids past the last one
    ctypedef struct VectorSteps:
        void (*match)(const uint64_t**, int, int, ptrdiff_t, ptrdiff_t, uint64_t*) noexcept nogil
        ptrdiff_t (*count)(const uint64_t*, ptrdiff_t) noexcept nogil
        ptrdiff_t (*collect)(const uint64_t*, ptrdiff_t, const int32_t*, int32_t*) noexcept nogil
        void (*sort)(int32_t*, int) noexcept nogil
    bint use_avx2(VectorSteps* steps)
    bint use_avx512(VectorSteps* steps)

cdef enum:
    VECTOR_LANES = 8
    NO_WORDS = LENGTH_PLANES
    ALL_WORDS = LENGTH_PLANES + 1
    FIRST_LETTER_PLANE = LENGTH_PLANES + 2

cdef struct Sum:
    const uint64_t* planes[LENGTH_PLANES + MAX_TILES + GROUP]
    int digits
    int groups


@cython.final
cdef class CodedWords:
    """Packed text with each character replaced by `table[ord(character)]`.

    A word with a character that has no code, or with too many, gets the length 0.
    """

    def __init__(self, bytes text not None, const uint8_t[::1] table not None):
        self.count = text.count(b"\n")
        self.lengths = np.zeros(self.count, np.uint8)
        cdef uint8_t[::1] sizes = self.lengths
        cdef uint8_t[::1] codes = np.empty(len(text) + 1, np.uint8)
        cdef uint32_t[::1] starts = np.zeros(self.count + 1, np.uint32)
        cdef const uint8_t* at = text
        cdef Py_ssize_t word, end
        cdef uint32_t character
        cdef uint8_t code, all_codes
        cdef Watch watch = Watch()
        with nogil:
            for word in range(self.count):
                watch.spend(30)
                end, all_codes = starts[word], 0
                while at[0] != c'\n':
                    character = next_character(&at)
                    code = table[character] if character < table.shape[0] else UNPLAYABLE
                    codes[end] = code
                    all_codes |= code
                    end += 1
                at += 1
                if all_codes < MAX_LETTERS and end - starts[word] <= MAX_TILES:
                    sizes[word] = end - starts[word]
                starts[word + 1] = starts[word] + sizes[word]
        self.arrays = codes, starts
        self.codes, self.starts = &codes[0], &starts[0]
        self.sizes = &sizes[0] if self.count else NULL

    cdef int check_ids(self, const int32_t[::1] ids) except -1:
        cdef Py_ssize_t i
        for i in range(ids.shape[0]):
            if not 0 <= ids[i] < self.count or not self.sizes[ids[i]]:
                raise IndexError(f"{ids[i]} is not the id of a coded word")
        return 0


cdef object aligned_zeros(Py_ssize_t count, dtype):
    """An array that starts on a cache line."""
    size = count * np.dtype(dtype).itemsize
    block = np.zeros(size + 64, np.uint8)
    cdef uint8_t[::1] view = block
    cdef size_t skip = (64 - <size_t>&view[0] % 64) % 64
    return block[skip:skip + size].view(dtype)


@cython.final
cdef class Shelf:
    """The bit planes of the words with the given ids, which a scan reports in that order."""

    def __init__(self, CodedWords words not None, const int32_t[::1] ids not None):
        cdef Planes* planes = &self.planes
        cdef Watch watch = Watch()
        cdef Py_ssize_t plane_count
        words.check_ids(ids)
        planes.words = ids.shape[0]
        planes.lanes = (planes.words // (64 * VECTOR_LANES) + 1) * VECTOR_LANES
        self.ids = aligned_zeros(planes.lanes * 64, np.int32)
        self.ids[:planes.words] = ids
        cdef const int32_t[::1] padded_ids = self.ids
        planes.ids = &padded_ids[0]
        with nogil:
            plane_count = number_planes(planes, words, watch)
        self.bits = aligned_zeros(plane_count * planes.lanes, np.uint64)
        cdef uint64_t[::1] bits = self.bits
        planes.bits = &bits[0]
        with nogil:
            fill_planes(planes, &bits[0], words, watch)


cdef Py_ssize_t number_planes(Planes* planes, CodedWords words, Watch watch) except -1 nogil:
    cdef uint8_t seen[MAX_LETTERS]
    cdef const uint8_t* word
    cdef Py_ssize_t at, count = FIRST_LETTER_PLANE
    cdef int i, length
    for at in range(planes.words):
        watch.spend(30)
        word, length = words.codes + words.starts[planes.ids[at]], words.sizes[planes.ids[at]]
        planes.longest = max(planes.longest, length)
        memset(seen, 0, sizeof(seen))
        for i in range(length):
            seen[word[i]] += 1
            if seen[word[i]] > planes.depth[word[i]]:
                planes.depth[word[i]] += 1
    for i in range(MAX_LETTERS):
        planes.first[i] = count
        count += planes.depth[i]
    return count


cdef int fill_planes(
    const Planes* planes, uint64_t* bits, CodedWords words, Watch watch
) except -1 nogil:
    cdef uint8_t seen[MAX_LETTERS]
    cdef const uint8_t* word
    cdef uint64_t* lane
    cdef uint64_t bit
    cdef Py_ssize_t at
    cdef int i, length
    # Padding keeps a start of 0, from which no rack reaches a carry.
    for at in range(planes.words):
        watch.spend(40)
        word, length = words.codes + words.starts[planes.ids[at]], words.sizes[planes.ids[at]]
        lane, bit = bits + at // 64, 1ULL << at % 64
        for i in range(LENGTH_PLANES):
            lane[i * planes.lanes] |= bit * (((1 << LENGTH_PLANES) - length) >> i & 1)
        lane[ALL_WORDS * planes.lanes] |= bit
        memset(seen, 0, sizeof(seen))
        for i in range(length):
            lane[(planes.first[word[i]] + seen[word[i]]) * planes.lanes] |= bit
            seen[word[i]] += 1
    return 0


cdef void choose_planes(const Planes* planes, const Rack* rack, Sum* addends) noexcept nogil:
    cdef uint8_t seen[TILE_CODES]
    cdef int i, tile, plane, largest = max(rack.size, planes.longest)
    if largest <= GROUP:
        addends.digits, addends.groups = 3, 1
    elif largest <= 2 * GROUP:
        addends.digits, addends.groups = 4, 2
    else:
        addends.digits, addends.groups = LENGTH_PLANES, (rack.size + GROUP - 1) // GROUP
    for i in range(LENGTH_PLANES):
        addends.planes[i] = planes.bits + i * planes.lanes
    memset(seen, 0, sizeof(seen))
    for i in range(addends.groups * GROUP):
        tile = rack.tiles[i] if i < rack.size else UNPLAYABLE
        plane = planes.first[tile] + seen[tile] if seen[tile] < planes.depth[tile] else NO_WORDS
        plane = ALL_WORDS if tile == BLANK else plane
        addends.planes[LENGTH_PLANES + i] = planes.bits + plane * planes.lanes
        seen[tile] += 1


cdef Py_ssize_t room_needed(const Planes* planes) noexcept nogil:
    """How many ids an output must have room for, whatever the rack."""
    return planes.words + SLACK


cdef Py_ssize_t count_words(const Planes* planes, const Rack* rack) noexcept nogil:
    cdef uint64_t matched[STRIP_LANES]
    cdef Sum addends
    cdef Py_ssize_t first = 0, lanes, count = 0
    choose_planes(planes, rack, &addends)
    while first < planes.lanes:
        lanes = min(<Py_ssize_t>STRIP_LANES, planes.lanes - first)
        steps.match(addends.planes, addends.digits, addends.groups, first, lanes, matched)
        count += steps.count(matched, lanes)
        first += lanes
    return count


cdef Py_ssize_t list_words(const Planes* planes, const Rack* rack, int32_t* out) noexcept nogil:
    cdef uint64_t matched[STRIP_LANES]
    cdef Sum addends
    cdef Py_ssize_t first = 0, lanes, count = 0
    choose_planes(planes, rack, &addends)
    while first < planes.lanes:
        lanes = min(<Py_ssize_t>STRIP_LANES, planes.lanes - first)
        steps.match(addends.planes, addends.digits, addends.groups, first, lanes, matched)
        count += steps.collect(matched, lanes, planes.ids + 64 * first, out + count)
        first += lanes
    return count


cdef bint sort_few(int32_t* ids, Py_ssize_t count) noexcept nogil:
    """Sort distinct ids, unless there are too many. They must have SLACK after them."""
    if count <= MAX_SORTED:
        steps.sort(ids, count)
    return count <= MAX_SORTED


# The portable vector steps. _simd.h has the same four for AVX2 and AVX-512.

cdef inline uint64_t carry_of(uint64_t a, uint64_t b, uint64_t c) noexcept nogil:
    return (a & b) | ((a ^ b) & c)


cdef inline uint64_t match_lane(
    const uint64_t** planes, int digits, int groups, Py_ssize_t at
) noexcept nogil:
    cdef uint64_t total[LENGTH_PLANES]
    cdef uint64_t part[LENGTH_PLANES]
    cdef uint64_t a, a2, b, b2, c2, carry, overflow = 0
    cdef const uint64_t** t
    cdef int d, group
    for d in range(digits):
        total[d], part[d] = planes[d][at], 0
    for group in range(groups):
        # Four full adders turn seven planes into three binary digits.
        t = planes + LENGTH_PLANES + group * GROUP
        a, a2 = t[0][at] ^ t[1][at] ^ t[2][at], carry_of(t[0][at], t[1][at], t[2][at])
        b, b2 = t[3][at] ^ t[4][at] ^ t[5][at], carry_of(t[3][at], t[4][at], t[5][at])
        c2 = carry_of(a, b, t[6][at])
        part[0], part[1], part[2] = a ^ b ^ t[6][at], a2 ^ b2 ^ c2, carry_of(a2, b2, c2)
        carry = 0
        for d in range(digits):
            total[d], carry = total[d] ^ part[d] ^ carry, carry_of(total[d], part[d], carry)
        overflow |= carry
    return overflow


cdef void match_portable(
    const uint64_t** planes, int digits, int groups, ptrdiff_t first, ptrdiff_t lanes,
    uint64_t* matched,
) noexcept nogil:
    """Add the planes over some lanes, and mark the words whose sum carries out."""
    # A local result cannot overlap the planes, which frees the compiler to vectorise.
    cdef uint64_t result[STRIP_LANES]
    cdef Py_ssize_t at
    if digits == 3:
        for at in range(lanes):
            result[at] = match_lane(planes, 3, 1, first + at)
    elif digits == 4:
        for at in range(lanes):
            result[at] = match_lane(planes, 4, 2, first + at)
    else:
        for at in range(lanes):
            result[at] = match_lane(planes, LENGTH_PLANES, groups, first + at)
    memcpy(matched, result, lanes * sizeof(uint64_t))


cdef ptrdiff_t count_portable(const uint64_t* matched, ptrdiff_t lanes) noexcept nogil:
    cdef Py_ssize_t at, count = 0
    for at in range(lanes):
        count += count_bits(matched[at])
    return count


cdef ptrdiff_t collect_portable(
    const uint64_t* matched, ptrdiff_t lanes, const int32_t* ids, int32_t* out
) noexcept nogil:
    """Write the ids of the marked words. Listing the busy lanes first saves wrong branches."""
    cdef int32_t busy[STRIP_LANES]
    cdef Py_ssize_t i, busy_count = 0, count = 0
    cdef uint64_t bits
    for i in range(lanes):
        busy[busy_count] = i
        busy_count += matched[i] != 0
    for i in range(busy_count):
        bits = matched[busy[i]]
        while bits:
            out[count] = ids[64 * busy[i] + lowest_bit(bits)]
            count += 1
            bits &= bits - 1
    return count


cdef void sort_portable(int32_t* ids, int count) noexcept nogil:
    """Put each id at its rank. For so few, comparing all pairs in vectors beats branching."""
    cdef int32_t values[MAX_SORTED]
    cdef int32_t rank
    cdef int i, j
    memcpy(values, ids, count * sizeof(int32_t))
    for i in range(count):
        rank = 0
        for j in range(count):
            rank += values[j] < values[i]
        ids[rank] = values[i]


cdef VectorSteps steps
INSTRUCTION_SETS = ("portable", "avx2", "avx512")


def use_instruction_set(name):
    """Switch paths if this processor can, and say whether it could. Not while a search runs."""
    if name == "portable":
        steps.match, steps.count = match_portable, count_portable
        steps.collect, steps.sort = collect_portable, sort_portable
        return True
    return name == "avx2" and use_avx2(&steps) or name == "avx512" and use_avx512(&steps)


def use_fastest_instruction_set():
    """Switch to the last path that this processor has, and name it."""
    return [name for name in INSTRUCTION_SETS if use_instruction_set(name)].pop()


use_fastest_instruction_set()
