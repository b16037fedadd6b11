"""The vector steps of a rack search in portable form, and the choice of instruction set.

A lane is 64 words of one bit plane, and a bundle is 8 lanes. rack_128.h has the same steps for
NEON and SSE4.1, and x86.h for AVX2 and AVX-512. `steps` holds those in use.
"""

from libc.string cimport memcpy

from fastpuzzle.runtime._bits cimport count_bits, lowest_bit, prefetch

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
    return carry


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
        if 2 * pair + 1 == shelf.blocks:
            bits &= 0xFFFFFFFFU
        offsets = shelf.offsets + 2 * pair * BLOCK_WORDS
        bases = shelf.bases + 2 * pair
        while bits:
            word = lowest_bit(bits)
            out[found] = bases[word // BLOCK_WORDS] + offsets[word]
            found += 1
            bits &= bits - 1
    return found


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
        return True
    if name == NAME_128.decode():
        return use_128(&steps)
    if name == "avx2":
        return use_avx2(&steps)
    if name == "avx512":
        return use_avx512(&steps)
    return False


def use_fastest_instruction_set():
    """Switch to the fastest instruction set that this processor has, and return its name."""
    fastest = "portable"
    for name in INSTRUCTION_SETS:  # from the slowest up
        if use_instruction_set(name):
            fastest = name
    return fastest


use_fastest_instruction_set()
