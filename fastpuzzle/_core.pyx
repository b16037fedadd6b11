"""The letter-count vectors of words, and the scan that matches a rack with them.

The count vectors are stored transposed, as bit planes: for each letter and each count c, one bit
per word says "has that letter at least c times". Give a rack's c-th copy of a letter that plane,
and a blank a plane of ones. Adding the planes tells, for every word at once, how many of its
letters the rack covers. The sum starts from minus the word's length, so it carries out of its top
digit just when the rack makes the word.

Each plane ends in an outline, which has one bit for each bundle of 512 words: a made-up word with
all the bundle's letters and its shortest length. A rack that cannot make that skips the bundle.

A lane is 64 words of one plane, a bundle is 8 lanes, and a section is 512 bundles, whose
outlines make one bundle. A rack of t tiles costs O(t * words / 64), whatever its blanks.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memset

from fastpuzzle.runtime._limits cimport MAX_LETTERS, MAX_RACK_TILES
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.simd._steps cimport (
    ADDER_TILES, BUNDLE_LANES, LENGTH_PLANES, SECTION_BUNDLES, SLACK, STEP_BUNDLES, steps,
)
from fastpuzzle.tiles._rack cimport BLANK, UNPLAYABLE
from fastpuzzle.words._coded cimport CodedWords

import numpy as np

cdef enum:
    NO_WORDS = LENGTH_PLANES
    ALL_WORDS = LENGTH_PLANES + 1
    FIRST_LETTER_PLANE = LENGTH_PLANES + 2
    SECTION_LANES = SECTION_BUNDLES * BUNDLE_LANES
    RANKED_LETTERS = 26


def clustered(CodedWords words not None, const int32_t[::1] ids not None):
    """The ids with the longest words first, and words of like letters together.

    On a shelf in this order a rack skips more bundles, and its words lie in fewer lanes.
    """
    commonest_first = np.argsort(-words.letter_uses(ids))
    cdef int64_t[::1] ranks = np.argsort(commonest_first).astype(np.int64)
    cdef Py_ssize_t at, i
    keys = np.empty(ids.shape[0], np.uint64)
    cdef uint64_t[::1] key_view = keys
    cdef uint64_t letters
    cdef Watch watch = Watch()
    with nogil:
        for at in range(ids.shape[0]):
            watch.spend(20)
            letters = 0
            for i in range(words.starts[ids[at]], words.starts[ids[at] + 1]):
                letters |= (1ULL << (RANKED_LETTERS - 1)) >> ranks[words.codes[i]]
            # In Gray-code order, neighbouring sets differ by few letters.
            for i in range(5):
                letters ^= letters >> (1 << i)
            letters |= <uint64_t>(MAX_RACK_TILES - words.sizes[ids[at]]) << RANKED_LETTERS
            key_view[at] = (letters << 32) | <uint64_t>ids[at]
    keys.sort()
    return keys.astype(np.int32)  # The low half of a key is its id.


cdef object aligned_zeros(Py_ssize_t count, dtype):
    """An array that starts on a cache line."""
    size = count * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    cdef uint8_t[::1] view = memory
    cdef size_t skip = (64 - <size_t>&view[0] % 64) % 64
    return memory[skip:skip + size].view(dtype)


cdef int32_t[::1] BUNDLE_NUMBERS = aligned_zeros(SECTION_BUNDLES, np.int32)
np.asarray(BUNDLE_NUMBERS)[:] = np.arange(SECTION_BUNDLES)


@cython.final
cdef class Shelf:
    """The bit planes of the words with the given ids, which a scan reports in that order."""

    def __init__(self, CodedWords words not None, const int32_t[::1] ids not None):
        cdef Planes* planes = &self.planes
        cdef Watch watch = Watch()
        cdef Py_ssize_t plane_count
        words.check_ids(ids)
        planes.words = ids.shape[0]
        planes.outline = (planes.words + BUNDLE_WORDS - 1) // BUNDLE_WORDS * BUNDLE_LANES
        planes.sections = (planes.outline + SECTION_LANES - 1) // SECTION_LANES
        planes.lanes = planes.outline + planes.sections * BUNDLE_LANES
        cdef int32_t[::1] padded_ids = aligned_zeros(planes.outline * 64 + 1, np.int32)
        padded_ids[:planes.words] = ids
        planes.ids = &padded_ids[0]
        with nogil:
            plane_count = number_planes(planes, words, watch)
        cdef uint64_t[::1] bits = aligned_zeros(plane_count * planes.lanes + 1, np.uint64)
        planes.bits = &bits[0]
        self.arrays = bits, padded_ids
        self.nbytes = bits.nbytes + padded_ids.nbytes
        with nogil:
            fill_planes(planes, &bits[0], words, watch)
            fill_outlines(planes, &bits[0], plane_count, words, watch)


cdef Py_ssize_t number_planes(Planes* planes, CodedWords words, Watch watch) except -1 nogil:
    """Give each letter a plane for each copy that some word has. Returns the number of planes."""
    cdef uint8_t seen[MAX_LETTERS]
    cdef const uint8_t* word
    cdef Py_ssize_t at, count = FIRST_LETTER_PLANE
    cdef int i, length
    for at in range(planes.words):
        watch.spend(30)
        word = words.codes + words.starts[planes.ids[at]]
        length = words.sizes[planes.ids[at]]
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


cdef inline void mark_length(
    const Planes* planes, uint64_t* lane, uint64_t bit, int length
) noexcept nogil:
    """Write minus a word's length into the length planes, one binary digit in each.

    Padding is never marked. Its sum starts from 0, from which no rack reaches a carry.
    """
    cdef int i
    for i in range(LENGTH_PLANES):
        lane[i * planes.lanes] |= bit * ((((1 << LENGTH_PLANES) - length) >> i) & 1)


cdef int fill_planes(
    const Planes* planes, uint64_t* bits, CodedWords words, Watch watch
) except -1 nogil:
    cdef uint8_t seen[MAX_LETTERS]
    cdef const uint8_t* word
    cdef uint64_t* lane
    cdef uint64_t bit
    cdef Py_ssize_t at
    cdef int i, length
    for at in range(planes.words):
        watch.spend(40)
        word = words.codes + words.starts[planes.ids[at]]
        length = words.sizes[planes.ids[at]]
        lane = bits + at // 64
        bit = 1ULL << (at % 64)
        mark_length(planes, lane, bit, length)
        lane[ALL_WORDS * planes.lanes] |= bit
        memset(seen, 0, sizeof(seen))
        for i in range(length):
            lane[(planes.first[word[i]] + seen[word[i]]) * planes.lanes] |= bit
            seen[word[i]] += 1
    return 0


cdef int fill_outlines(
    const Planes* planes, uint64_t* bits, Py_ssize_t plane_count, CodedWords words, Watch watch
) except -1 nogil:
    cdef uint64_t* lane
    cdef uint64_t bit, any_word
    cdef Py_ssize_t bundle, plane, at
    cdef int shortest
    for bundle in range(planes.outline // BUNDLE_LANES):
        watch.spend(2000 + 50 * plane_count)
        lane = bits + planes.outline + bundle // 64
        bit = 1ULL << (bundle % 64)
        shortest = MAX_RACK_TILES
        for at in range(bundle * BUNDLE_WORDS, min((bundle + 1) * BUNDLE_WORDS, planes.words)):
            shortest = min(shortest, words.sizes[planes.ids[at]])
        mark_length(planes, lane, bit, shortest)
        for plane in range(ALL_WORDS, plane_count):
            any_word = 0
            for at in range(BUNDLE_LANES):
                any_word |= bits[plane * planes.lanes + bundle * BUNDLE_LANES + at]
            lane[plane * planes.lanes] |= bit if any_word else 0
    return 0


cdef void choose_planes(const Planes* planes, const Rack* rack, Sum* addends) noexcept nogil:
    """List the planes to add: those of the lengths, then one for each tile of the rack."""
    cdef uint8_t seen[TILE_CODES]
    cdef int i, tile, plane
    cdef int largest = max(rack.size, planes.longest)
    if largest <= ADDER_TILES:
        addends.digits = 3
        addends.adders = 1
    elif largest <= 2 * ADDER_TILES:
        addends.digits = 4
        addends.adders = 2
    else:
        addends.digits = LENGTH_PLANES
        addends.adders = (rack.size + ADDER_TILES - 1) // ADDER_TILES
    for i in range(LENGTH_PLANES):
        addends.planes[i] = planes.bits + i * planes.lanes
    memset(seen, 0, sizeof(seen))
    for i in range(addends.adders * ADDER_TILES):
        tile = rack.tiles[i] if i < rack.size else UNPLAYABLE
        plane = planes.first[tile] + seen[tile] if seen[tile] < planes.depth[tile] else NO_WORDS
        plane = ALL_WORDS if tile == BLANK else plane
        addends.planes[LENGTH_PLANES + i] = planes.bits + plane * planes.lanes
        seen[tile] += 1


cdef int choose_bundles(
    const Planes* planes, const Sum* addends, Py_ssize_t section, int32_t* bundles
) noexcept nogil:
    """List the bundles of a section that might hold a word of the rack."""
    cdef uint64_t possible[BUNDLE_LANES]
    cdef int32_t only_bundle = 0
    steps.match(addends, planes.outline + section * BUNDLE_LANES, &only_bundle, 1, possible)
    return steps.collect(possible, &only_bundle, 1, &BUNDLE_NUMBERS[0], bundles)


cdef Py_ssize_t room_needed(const Planes* planes) noexcept nogil:
    """How many ids an output must have room for, whatever the rack."""
    return planes.words + SLACK


cdef Py_ssize_t scan(const Planes* planes, const Rack* rack, int32_t* out) noexcept nogil:
    """Count a rack's words and, given `out`, write them in the shelf's order."""
    cdef uint64_t matched[STEP_BUNDLES * BUNDLE_LANES]
    cdef int32_t bundles[SECTION_BUNDLES + SLACK]
    cdef Sum addends
    cdef Py_ssize_t section, first, found = 0
    cdef int count, done, step_size
    choose_planes(planes, rack, &addends)
    for section in range(planes.sections):
        first = section * SECTION_LANES
        count = choose_bundles(planes, &addends, section, bundles)
        done = 0
        while done < count:
            step_size = min(count - done, <int>STEP_BUNDLES)
            steps.match(&addends, first, bundles + done, step_size, matched)
            if out:
                found += steps.collect(
                    matched, bundles + done, step_size, planes.ids + 64 * first, out + found
                )
            else:
                found += steps.count(matched, step_size)
            done += step_size
    return found
