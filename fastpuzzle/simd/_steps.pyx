"""The vector steps of a rack search in portable form, and the choice of instruction set.

A lane is 64 words of one bit plane, and a bundle is 8 lanes. rack_128.h has the same steps for
NEON and SSE4.1, and x86.h for AVX2 and AVX-512. `steps` holds those in use.
"""

from libc.stdint cimport uint16_t
from libc.string cimport memcpy, memset

from fastpuzzle.runtime._bits cimport count_bits, lowest_bit

from fastpuzzle.simd._board_steps import use_board_steps

cdef enum:
    MOST_SORTED = 96


cdef extern from "simd/rack_128.h":
    const char* NAME_128
    bint use_128(VectorSteps* steps)

cdef extern from "simd/x86.h":
    bint use_avx2(VectorSteps* steps)
    bint use_avx512(VectorSteps* steps)


cdef inline uint64_t carry_of(uint64_t a, uint64_t b, uint64_t c) noexcept nogil:
    return (a & b) | ((a ^ b) & c)


cdef inline uint64_t match_lane(
    const Sum* addends, int digits, int adders, Py_ssize_t at
) noexcept nogil:
    cdef uint64_t total[LENGTH_PLANES]
    cdef uint64_t part[LENGTH_PLANES]
    cdef uint64_t t[ADDER_TILES]
    cdef uint64_t a, a2, b, b2, c2, digit, carry, overflow = 0
    cdef int i, adder
    for i in range(digits):
        total[i] = addends.planes[i][at]
        part[i] = 0
    for adder in range(adders):
        for i in range(ADDER_TILES):
            t[i] = addends.planes[LENGTH_PLANES + adder * ADDER_TILES + i][at]
        # Four full adders turn seven planes into three binary digits. a2, b2 and c2 count double.
        a = t[0] ^ t[1] ^ t[2]
        a2 = carry_of(t[0], t[1], t[2])
        b = t[3] ^ t[4] ^ t[5]
        b2 = carry_of(t[3], t[4], t[5])
        c2 = carry_of(a, b, t[6])
        part[0] = a ^ b ^ t[6]
        part[1] = a2 ^ b2 ^ c2
        part[2] = carry_of(a2, b2, c2)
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


cdef ptrdiff_t gather(const List* lists, int count, int tags, int32_t* out) noexcept nogil:
    """Write the ids of the entries that are not barred. Each has 0, 1 or 2 tags."""
    cdef const uint32_t* entries
    cdef uint32_t entry, allowed
    cdef uint32_t id_bits = 0xFFFFFFFFU >> (TAG_BITS * tags)
    cdef Py_ssize_t i, at, size, found = 0
    for i in range(count):
        entries = lists[i].entries
        size = lists[i].count
        allowed = ~lists[i].barred
        if not tags:
            for at in range(0, size, 16):
                memcpy(out + found + at, entries + at, 16 * sizeof(int32_t))
            found += size
        elif tags == 1:
            # No branch: every id is written, and a barred one is overwritten by the next.
            for at in range(size):
                entry = entries[at]
                out[found] = entry & id_bits
                found += (allowed >> (entry >> 27)) & 1
        else:
            for at in range(size):
                entry = entries[at]
                out[found] = entry & id_bits
                found += (allowed >> (entry >> 27)) & (allowed >> ((entry >> 22) & 31)) & 1
    return found


cdef void sort_ids(int32_t* ids, Py_ssize_t count) noexcept nogil:
    """Sort distinct ids, which are below 2**24. The array needs room for `2 * count` ids."""
    if count <= steps.most_sorted:
        steps.sort(ids, count)
        return
    # A radix sort, with a byte for a digit.
    cdef uint32_t ends[3][256]
    cdef uint32_t start[3]
    cdef int32_t* source = ids + count
    cdef int32_t* target = ids
    cdef int32_t word
    cdef uint32_t size
    cdef Py_ssize_t i, digit
    memset(ends, 0, sizeof(ends))
    memset(start, 0, sizeof(start))
    for i in range(count):
        word = ids[i]
        source[i] = word
        for digit in range(3):
            ends[digit][(word >> (8 * digit)) & 255] += 1
    for i in range(256):
        for digit in range(3):
            size = ends[digit][i]
            ends[digit][i] = start[digit]
            start[digit] += size
    for digit in range(3):
        for i in range(count):
            word = source[i]
            target[ends[digit][(word >> (8 * digit)) & 255]] = word
            ends[digit][(word >> (8 * digit)) & 255] += 1
        source, target = target, source


cdef void sort(int32_t* ids, int count) noexcept nogil:
    """Put distinct ids in order. For so few, comparing all pairs in vectors beats branching."""
    cdef int32_t values[MOST_SORTED + 16]
    cdef int32_t ranks[16]
    cdef Py_ssize_t first = 0, i, j
    memcpy(values, ids, (count + 16) * sizeof(int32_t))
    while first < count:
        for j in range(16):
            ranks[j] = 0
        for i in range(count):
            for j in range(16):
                ranks[j] += values[i] < values[first + j]
        for j in range(min(16, count - first)):
            ids[ranks[j]] = values[first + j]
        first += 16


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
        steps.gather = gather
        steps.sort = sort
        steps.most_sorted = MOST_SORTED
        return True
    if name == NAME_128.decode():
        return use_128(&steps)
    if name == "avx2":
        return use_avx2(&steps)
    if name == "avx512":
        return use_avx512(&steps)
    return False


def sorts_in_vectors():
    """Whether hundreds of ids are sorted in less time than a scan takes to find them in order."""
    return steps.most_sorted > MOST_SORTED


def use_fastest_instruction_set():
    """Switch to the fastest instruction set that this processor has, and return its name."""
    fastest = "portable"
    for name in INSTRUCTION_SETS:  # from the slowest up
        if use_instruction_set(name):
            fastest = name
    return fastest


use_fastest_instruction_set()
