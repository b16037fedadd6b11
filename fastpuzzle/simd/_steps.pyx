"""The vector steps of a rack search in portable form, and the choice of instruction set.

A lane is 64 words of one bit plane, and a bundle is 8 lanes. rack_128.h has the same steps for
NEON and SSE4.1, and x86.h for AVX2 and AVX-512. `steps` holds those in use.
"""

from libc.string cimport memcpy, memset

from fastpuzzle.runtime._bits cimport count_bits, lowest_bit, prefetch

import os
import sys

from fastpuzzle.simd._board_steps import use_board_steps


cdef extern from "simd/rack_128.h":
    const char* NAME_128
    bint use_128(VectorSteps* steps)

cdef extern from "simd/x86.h":
    bint use_avx2(VectorSteps* steps)
    bint use_avx512(VectorSteps* steps)


cdef inline uint64_t carry_of(uint64_t a, uint64_t b, uint64_t c) noexcept nogil:
    return (a & b) | ((a ^ b) & c)


cdef inline void add_seven(const uint64_t* t, uint64_t* digits) noexcept nogil:
    """Four full adders turn seven planes into three binary digits. a2, b2 and c2 count double."""
    cdef uint64_t a = t[0] ^ t[1] ^ t[2]
    cdef uint64_t a2 = carry_of(t[0], t[1], t[2])
    cdef uint64_t b = t[3] ^ t[4] ^ t[5]
    cdef uint64_t b2 = carry_of(t[3], t[4], t[5])
    cdef uint64_t c2 = carry_of(a, b, t[6])
    digits[0] = a ^ b ^ t[6]
    digits[1] = a2 ^ b2 ^ c2
    digits[2] = carry_of(a2, b2, c2)


cdef inline uint64_t match_lane(
    const Sum* addends, int digits, int adders, Py_ssize_t at
) noexcept nogil:
    cdef uint64_t total[LENGTH_PLANES]
    cdef uint64_t part[LENGTH_PLANES]
    cdef uint64_t t[ADDER_TILES]
    cdef uint64_t digit, carry, overflow = 0
    cdef int i, adder
    for i in range(digits):
        total[i] = addends.planes[i][at]
        part[i] = 0
    for adder in range(adders):
        for i in range(ADDER_TILES):
            t[i] = addends.planes[LENGTH_PLANES + adder * ADDER_TILES + i][at]
        add_seven(t, part)
        carry = 0
        for i in range(digits):
            digit = total[i] ^ part[i] ^ carry
            carry = carry_of(total[i], part[i], carry)
            total[i] = digit
        overflow |= carry
    return overflow


cdef void match(
    const Sum* addends, ptrdiff_t first, const int32_t* bundles, int count, uint64_t* matched
) noexcept nogil:
    """Add the planes in some bundles after lane `first`, and mark the sums that carry out."""
    # A local result cannot overlap the planes, which frees the compiler to vectorise.
    cdef uint64_t result[BUNDLE_LANES]
    cdef Py_ssize_t bundle, at, i
    for bundle in range(count):
        at = first + bundles[bundle] * BUNDLE_LANES
        if addends.digits == 3:
            for i in range(BUNDLE_LANES):
                result[i] = match_lane(addends, 3, 1, at + i)
        elif addends.digits == 4:
            for i in range(BUNDLE_LANES):
                result[i] = match_lane(addends, 4, 2, at + i)
        else:
            for i in range(BUNDLE_LANES):
                result[i] = match_lane(addends, LENGTH_PLANES, addends.adders, at + i)
        memcpy(matched + bundle * BUNDLE_LANES, result, sizeof(result))


cdef ptrdiff_t count_marks(const uint64_t* matched, int count) noexcept nogil:
    cdef Py_ssize_t lane, found = 0
    for lane in range(count * BUNDLE_LANES):
        found += count_bits(matched[lane])
    return found


cdef ptrdiff_t collect(
    const uint64_t* matched, const int32_t* bundles, int count, const int32_t* ids, int32_t* out
) noexcept nogil:
    """Write the ids of the marked words. A lane is busy if it has any."""
    cdef uint16_t busy[STEP_BUNDLES * BUNDLE_LANES]
    cdef size_t i, lane, busy_count = 0, found = 0
    cdef const int32_t* lane_ids
    cdef uint64_t bits
    # Listing the busy lanes first, without a branch, saves mispredictions.
    for lane in range(<size_t>count * BUNDLE_LANES):
        busy[busy_count] = lane
        busy_count += matched[lane] != 0
    for i in range(busy_count):
        lane = busy[i]
        bits = matched[lane]
        lane_ids = ids + 64 * (bundles[lane // BUNDLE_LANES] * BUNDLE_LANES + lane % BUNDLE_LANES)
        while bits:
            out[found] = lane_ids[lowest_bit(bits)]
            found += 1
            bits &= bits - 1
    return found


cdef inline uint64_t two_blocks(const uint32_t* plane) noexcept nogil:
    return plane[0] | (<uint64_t>plane[1] << BLOCK_WORDS)


cdef inline uint64_t match_small(const SmallShelf* shelf, Py_ssize_t block) noexcept nogil:
    """Add the tiles' planes, the needs and 1 in two blocks, and mark the sums that carry out."""
    cdef uint64_t t[SMALL_TILES]
    cdef uint64_t total[4]
    cdef uint64_t carry
    cdef int i
    for i in range(ADDER_TILES):
        t[i] = two_blocks(shelf.tiles[i] + block)
    add_seven(t, total)
    if shelf.digits > 3:
        for i in range(ADDER_TILES, SMALL_TILES):
            t[i] = two_blocks(shelf.tiles[i] + block)
        carry = carry_of(total[0], t[7], t[8])
        total[0] ^= t[7] ^ t[8]
        total[3] = total[2] & total[1] & carry
        total[2] ^= total[1] & carry
        total[1] ^= carry
    carry = ~0ULL
    for i in range(shelf.digits):
        carry = carry_of(total[i], two_blocks(shelf.needs + i * shelf.blocks + block), carry)
    return carry if block + 1 < shelf.blocks else <uint32_t>carry


cdef ptrdiff_t list_small(
    const SmallShelf* shelf, const SmallShelf* later, int32_t* out
) noexcept nogil:
    """Write the ids of the words of a small shelf that a rack makes, and count them.

    Meanwhile, prefetch the shelf of a `later` rack.
    """
    cdef size_t line = <size_t>later.offsets
    cdef size_t last_line = line + shared_bytes(later)
    cdef const uint16_t* offsets
    cdef const int32_t* bases
    cdef Py_ssize_t pair, word, found = 0
    cdef uint64_t bits
    for pair in range((shelf.blocks + 1) // 2):
        for _ in range(2 * LINES_FOR_A_BLOCK):
            if line < last_line:
                prefetch(<void*>line)
                line += 64
        bits = match_small(shelf, 2 * pair)
        offsets = shelf.offsets + 2 * pair * BLOCK_WORDS
        bases = shelf.bases + 2 * pair
        while bits:
            word = lowest_bit(bits)
            out[found] = bases[word // BLOCK_WORDS] + offsets[word]
            found += 1
            bits &= bits - 1
    return found


cdef ptrdiff_t score_small(
    const SmallShelf* shelf, const SmallShelf* later, const uint8_t* values, ptrdiff_t top,
    uint8_t* scores, int32_t* slots,
) noexcept nogil:
    """Score a rack's words on a small shelf, and list the slots of those that may be in its `top`.

    `values` goes with `shelf.tiles`, and adds up to less than 255. Each slot gets its word's score
    plus 1, or 0 if the rack does not make it. Slots that are 64 apart share a lane. If `top` lanes
    each have a word of some score, no word below that score is in the top.
    """
    cdef size_t line
    cdef uint64_t used[SMALL_TILES]
    cdef uint8_t highest[PAIR_WORDS]
    cdef uint8_t* pair_scores
    cdef Py_ssize_t pair, word, i, lanes, found = 0
    cdef Py_ssize_t pairs = (shelf.blocks + 1) // 2
    cdef int score, bit, threshold = 0
    cdef uint64_t bits
    for line in range((shared_bytes(later) + 63) // 64):
        prefetch(<const char*>later.offsets + 64 * line)
    memset(highest, 0, sizeof(highest))
    memset(scores, 0, pairs * PAIR_WORDS)
    for pair in range(pairs):
        pair_scores = scores + pair * PAIR_WORDS
        for i in range(SMALL_TILES):
            used[i] = two_blocks(shelf.tiles[i] + 2 * pair)
        bits = match_small(shelf, 2 * pair)
        while bits:
            word = lowest_bit(bits)
            bits &= bits - 1
            score = 1
            for i in range(SMALL_TILES):
                score += values[i] * ((used[i] >> word) & 1)
            pair_scores[word] = score
            highest[word] = max(highest[word], score)
    for bit in range(7, -1, -1):
        lanes = 0
        for word in range(PAIR_WORDS):
            lanes += highest[word] >= threshold + (1 << bit)
        threshold += (lanes >= top) << bit
    for word in range(pairs * PAIR_WORDS):
        slots[found] = word
        found += scores[word] >= max(threshold, 1)
    return found


cdef void place_few(const int32_t* keys, int count, int32_t* places) noexcept nogil:
    """For each of a few different keys, count the lower ones. That is its place in their order."""
    cdef int32_t own[FEW_KEYS]  # which cannot overlap the keys, so the compiler vectorises
    cdef int i, j
    memset(own, 0, sizeof(own))
    for i in range(count):
        for j in range(count):
            own[j] += keys[i] < keys[j]
    memcpy(places, own, count * sizeof(int32_t))


_VECTOR_BITS = {"portable": 0, "neon": 128, "sse4.1": 128, "avx2": 256, "avx512": 512}
INSTRUCTION_SETS = tuple(_VECTOR_BITS)


def use_instruction_set(name):
    """Switch to an instruction set, and return whether this processor has it.

    Do not call this while a search runs.
    """
    use_board_steps(_VECTOR_BITS.get(name, 0))
    if name == "portable":
        steps.match = match
        steps.count = count_marks
        steps.collect = collect
        steps.list_small = list_small
        steps.score_small = score_small
        steps.place_few = place_few
        return True
    if name == NAME_128.decode():
        return use_128(&steps)
    if name == "avx2":
        return use_avx2(&steps)
    if name == "avx512":
        return keeps_mask_registers() and use_avx512(&steps)
    return False


def keeps_mask_registers():
    """Before macOS 12.2, which is Darwin 21.3, a signal can wipe the masks of AVX-512."""
    if sys.platform != "darwin":
        return True
    major, minor = os.uname().release.split(".")[:2]
    return (int(major), int(minor)) >= (21, 3)


def use_fastest_instruction_set():
    """Switch to the fastest instruction set that this processor has, and return its name."""
    fastest = "portable"
    for name in INSTRUCTION_SETS:  # from the slowest up
        if use_instruction_set(name):
            fastest = name
    return fastest


use_fastest_instruction_set()
