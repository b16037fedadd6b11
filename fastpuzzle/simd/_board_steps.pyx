"""The vector steps of a board search in portable form.

board_avx2.h has them for AVX2, and board_128.h has two for NEON and SSE4.1.
The loops over lanes have no branch, so that compilers can vectorise them.
`board_steps` holds the steps in use. Lanes of 16 bits may wrap only where a slot is dead.
"""

from libc.string cimport memcpy, memset

from fastpuzzle.runtime._bits cimport lowest_bit


cdef extern from "simd/board_128.h":
    void use_board_128(BoardSteps* steps)

cdef extern from "simd/board_avx2.h":
    bint use_board_avx2(BoardSteps* steps)

# For each slot of a line, by its size less 1 and its first gap
cdef struct LineClasses:
    uint16_t ids[VECTOR_TILES][GAP_LANES]
    uint16_t entries[VECTOR_TILES][GAP_LANES]

# GCC unrolls a short loop of constant length, and then fails to vectorise it.
cdef Py_ssize_t lane_count = GAP_LANES

# Baseline x86-64 cannot shift each lane by its own count, so these tables stand in.
cdef uint16_t LANE_BITS[GAP_LANES]
cdef uint8_t BYTE_MASKS[256][8]  # all ones for each set bit of a byte
LANE_BITS = [1 << lane for lane in range(GAP_LANES)]
BYTE_MASKS = [[255 * ((byte >> bit) & 1) for bit in range(8)] for byte in range(256)]


cdef void tabulate(
    const PartArrays* parts, int first, int count, uint8_t* values, uint8_t* totals
) noexcept nogil:
    """For each class, find the highest value and total among some parts that have it."""
    cdef uint8_t top_values[CLASSES]
    cdef uint8_t top_totals[CLASSES]
    cdef uint8_t has_class[CLASSES]
    cdef Py_ssize_t i, at
    memset(top_values, 0, CLASSES)
    memset(top_totals, 0, CLASSES)
    for i in range(first, first + count):
        for at in range(4):
            memcpy(&has_class[8 * at], BYTE_MASKS[(parts.classes[i] >> (8 * at)) & 0xFF], 8)
        for at in range(CLASSES):
            top_values[at] = max(top_values[at], <uint8_t>(parts.value_byte[i] & has_class[at]))
            top_totals[at] = max(top_totals[at], <uint8_t>(parts.total_byte[i] & has_class[at]))
    memcpy(values, top_values, CLASSES)
    memcpy(totals, top_totals, CLASSES)


cdef void bound_lines(
    const GapLine* lines, uint32_t which, const RackTables* rack, SlotBounds* bounds
) noexcept nogil:
    """Bound every slot of the lines that have a bit in `which`."""
    # An entry has a total in its high byte and a value in its low one, to halve the look-ups.
    cdef uint16_t by_class[VECTOR_TILES][CLASSES]
    cdef LineClasses classes
    cdef Py_ssize_t line, k, at
    for k in range(rack.size):
        for at in range(CLASSES):
            by_class[k][at] = (rack.totals[k][at] << 8) | rack.values[k][at]
    while which:
        line = lowest_bit(which)
        which &= which - 1
        rate_gaps(&lines[line], rack, bounds, line)
        classify_slots(&lines[line], rack.size, &classes)
        for k in range(rack.size):
            for at in range(GAP_LANES):
                classes.entries[k][at] = by_class[k][classes.ids[k][at]]
        bound_line(&lines[line], rack, &classes, bounds, line)


cdef inline void classify_slots(
    const GapLine* line, int sizes, LineClasses* classes
) noexcept nogil:
    cdef short runs[GAP_LANES]
    cdef Py_ssize_t k, lane
    for lane in range(lane_count):
        runs[lane] = line.run[lane] - (RUN_OF_A_LETTER - 1)
    for k in range(sizes):
        for lane in range(lane_count):
            runs[lane] += line.run[lane + k + 1]
            classes.ids[k][lane] = min(max(runs[lane], <short>0), <short>(CLASSES - 1))


cdef inline void rate_gaps(
    const GapLine* line, const RackTables* rack, SlotBounds* bounds, int line_id
) noexcept nogil:
    """Give each gap the highest tile of the rack that it takes."""
    cdef short top[GAP_LANES]  # that tile's value plus 1, or 0 for none
    cdef const uint16_t* allowed
    cdef uint16_t bit, value, if_allowed
    cdef uint16_t has_blank = rack.has_blank
    cdef Py_ssize_t i, gap
    for gap in range(lane_count):
        if_allowed = mask_if(<uint16_t>(line.allowed[0][gap] | line.allowed[1][gap]) != 0)
        top[gap] = has_blank & if_allowed
    for i in range(rack.letter_count):
        allowed = line.allowed[rack.letters[i] // 16]
        bit = 1 << (rack.letters[i] % 16)
        value = rack.letter_values[i] + 1
        for gap in range(lane_count):
            if_allowed = mask_if(<uint16_t>(allowed[gap] & bit) != 0)
            top[gap] = max(top[gap], <short>(value & if_allowed))
    for gap in range(lane_count):
        value = max(<short>(top[gap] - 1), <short>0)
        bounds.is_open[line_id][gap] = mask_if(top[gap] != 0)
        bounds.in_word[line_id][gap] = value * line.letter_extra[gap] + line.before[gap + 1]
        bounds.crossing[line_id][gap] = value * line.cross_factor[gap] + line.cross_base[gap]


cdef inline void bound_line(
    const GapLine* line, const RackTables* rack, const LineClasses* classes, SlotBounds* bounds,
    Py_ssize_t line_id,
) noexcept nogil:
    """A lane is a slot's first gap, and step k adds the gap that lies k further on."""
    cdef uint16_t in_word[GAP_LANES]
    cdef uint16_t crossing[GAP_LANES]
    cdef uint16_t word_factor[GAP_LANES]
    cdef uint16_t ends[GAP_LANES]
    # Local results cannot overlap what is read, which frees the compiler to vectorise.
    cdef uint16_t uncrowded[GAP_LANES]
    cdef uint16_t crowded[GAP_LANES]
    cdef uint16_t bound, value, total, end, if_live, if_crowded
    cdef Py_ssize_t k, lane
    for lane in range(GAP_LANES):
        in_word[lane] = line.before[lane]
        crossing[lane] = 0
        word_factor[lane] = 1
        ends[lane] = line.ends[lane]
    for k in range(rack.size):
        for lane in range(GAP_LANES):
            in_word[lane] += bounds.in_word[line_id][lane + k]
            crossing[lane] += bounds.crossing[line_id][lane + k]
            word_factor[lane] = <uint32_t>word_factor[lane] * line.word_factor[lane + k]
            ends[lane] &= bounds.is_open[line_id][lane + k]
            value = classes.entries[k][lane] & 0xFF
            total = classes.entries[k][lane] >> 8
            end = ends[lane] & line.end_bit[lane + k + 1]
            if_live = mask_if(total != 0) & mask_if(end != 0)
            if_crowded = mask_if(classes.ids[k][lane] == CLASSES - 1)
            bound = <uint32_t>(in_word[lane] + value) * word_factor[lane]
            bound += total - value + crossing[lane] + rack.bonus[k]
            crowded[lane] = bound & if_live & if_crowded
            uncrowded[lane] = bound & if_live & ~if_crowded
        memcpy(bounds.crowded[k][line_id], crowded, sizeof(crowded))
        memcpy(bounds.slots[line_id][k], uncrowded, sizeof(uncrowded))
    bounds.lines[line_id] = highest_of(<uint16_t*>bounds.slots[line_id], rack.size * GAP_LANES)


cdef inline uint16_t mask_if(bint condition) noexcept nogil:
    return 0xFFFF if condition else 0


cdef inline uint16_t highest_of(const uint16_t* lanes, int count) noexcept nogil:
    # Baseline x86-64 has only a signed maximum, so bounds stay below 2**15.
    cdef short highest = 0
    cdef Py_ssize_t i
    for i in range(count):
        highest = max(highest, <short>lanes[i])
    return highest


cdef inline int position_of(const uint16_t* lanes, int count, uint16_t value) noexcept nogil:
    cdef short first = count
    cdef short i
    for i in range(count):
        first = min(first, <short>(i if lanes[i] == value else count))
    return first


cdef GapSlot pop_slot(SlotBounds* bounds, int rack_size) noexcept nogil:
    """Take out the slot with the highest bound, which is 0 if none is left."""
    cdef GapSlot best = GapSlot(0, 0, 0, highest_of(bounds.lines, VECTOR_LINES))
    if not best.bound:
        return best
    best.line = position_of(bounds.lines, VECTOR_LINES, best.bound)
    cdef uint16_t* slots = <uint16_t*>bounds.slots[best.line]
    cdef int at = position_of(slots, rack_size * GAP_LANES, best.bound)
    best.size = at // GAP_LANES + 1
    best.first = at % GAP_LANES
    slots[at] = 0
    bounds.lines[best.line] = highest_of(slots, rack_size * GAP_LANES)
    return best


cdef void mark_crowded(
    const SlotBounds* bounds, uint32_t which, int size, uint16_t least, uint16_t* firsts
) noexcept nogil:
    """In some lines, mark the first gap of each crowded slot of a size that reaches `least`."""
    cdef const uint16_t* row
    cdef uint16_t marks
    cdef Py_ssize_t line, lane
    while which:
        line = lowest_bit(which)
        which &= which - 1
        row = bounds.crowded[size - 1][line]
        marks = 0
        for lane in range(lane_count):
            marks |= LANE_BITS[lane] & mask_if(<short>row[lane] >= <short>least)
        firsts[line] = marks


cdef uint64_t test_parts(
    const PartArrays* parts, int first, int count, const PartTest* test
) noexcept nogil:
    """A bit for each of some parts that passes the test."""
    cdef uint64_t passed = 0
    cdef float extra, bound
    cdef bint passes
    cdef int i
    for i in range(first, first + count):
        extra = parts.highest[i] * test.top_extra + parts.second[i] * test.other_extra
        bound = min(extra, test.most_extra) + parts.value[i] * test.word_factor + parts.leave[i]
        passes = (
            (bound >= test.least)
            & ((parts.classes[i] & test.class_bit) != 0)
            & ((parts.letters[i] & test.first_letters) != 0)
            & ((parts.letters[i] & test.last_letters) != 0)
        )
        passed |= <uint64_t>passes << (i - first)
    return passed


cdef int fit_words(
    const Candidate* words, int count, const uint32_t* square_letters, int length,
    Candidate* fitting,
) noexcept nogil:
    """Copy the words whose every letter its square takes, and count them."""
    cdef uint32_t fits
    cdef int kept = 0
    cdef int i, at
    for i in range(count):
        fits = 1
        for at in range(length):
            fits &= square_letters[at] >> words[i].word[WORD_HEADER + at]
        memcpy(&fitting[kept], &words[i], sizeof(Candidate))
        kept += fits
    return kept


def use_board_steps(int bits):
    """Switch to the widest vectors that this processor has, of up to that many bits."""
    if bits >= 256 and use_board_avx2(&board_steps):
        return
    board_steps.tabulate = tabulate
    board_steps.bound_lines = bound_lines
    board_steps.pop_slot = pop_slot
    board_steps.mark_crowded = mark_crowded
    board_steps.test_parts = test_parts
    board_steps.fit_words = fit_words
    if bits >= 128:
        use_board_128(&board_steps)


use_board_steps(256)
