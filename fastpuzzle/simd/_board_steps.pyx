"""The vector steps of a board search in portable form. board_avx2.h has them for AVX2.

Each inner loop runs over a fixed number of lanes without a branch, so that compilers vectorise it.
`board_steps` holds the steps in use. Lanes of 16 bits may wrap only where a slot is dead.
"""

from libc.string cimport memcpy, memset

from fastpuzzle.runtime._bits cimport lowest_bit


cdef extern from "simd/board_avx2.h":
    bint use_board_avx2(BoardSteps* steps)

cdef uint16_t LANE_BITS[GAP_LANES]  # Baseline x86-64 cannot shift each lane by its own count.
for bit_number in range(GAP_LANES):
    LANE_BITS[bit_number] = 1 << bit_number


cdef void tabulate(
    const PartArrays* parts, int first, int count, uint8_t* values, uint8_t* totals
) noexcept nogil:
    """For each class, find the highest value and total among some parts that have it."""
    cdef uint32_t classes
    cdef int i, at
    memset(values, 0, CLASSES)
    memset(totals, 0, CLASSES)
    for i in range(first, first + count):
        classes = parts.classes[i]
        while classes:
            at = lowest_bit(classes)
            classes &= classes - 1
            values[at] = max(values[at], parts.value_byte[i])
            totals[at] = max(totals[at], parts.total_byte[i])


cdef void bound_lines(
    const GapLine* lines, uint32_t which, const RackTables* rack, SlotBounds* bounds
) noexcept nogil:
    """Bound every slot of the lines that have a bit in `which`."""
    cdef int line
    while which:
        line = lowest_bit(which)
        which &= which - 1
        rate_gaps(&lines[line], rack, bounds, line)
        bound_line(&lines[line], rack, bounds, line)


cdef inline void rate_gaps(
    const GapLine* line, const RackTables* rack, SlotBounds* bounds, int line_id
) noexcept nogil:
    """Give each gap the highest tile of the rack that it takes."""
    cdef uint16_t top[GAP_LANES]  # that tile's value plus 1, or 0 for none
    cdef const uint16_t* allowed
    cdef uint16_t bit, value
    cdef int i, gap
    for gap in range(GAP_LANES):
        top[gap] = rack.has_blank & ((line.allowed[0][gap] | line.allowed[1][gap]) != 0)
    for i in range(rack.letter_count):
        allowed = line.allowed[rack.letters[i] // 16]
        bit = 1 << (rack.letters[i] % 16)
        value = rack.letter_values[i] + 1
        for gap in range(GAP_LANES):
            top[gap] = max(top[gap], <uint16_t>(value if allowed[gap] & bit else 0))
    for gap in range(GAP_LANES):
        value = top[gap] - (top[gap] != 0)
        bounds.is_open[line_id][gap] = -<int>(top[gap] != 0)
        bounds.in_word[line_id][gap] = value * line.letter_extra[gap] + line.before[gap + 1]
        bounds.crossing[line_id][gap] = value * line.cross_factor[gap] + line.cross_base[gap]


cdef inline void bound_line(
    const GapLine* line, const RackTables* rack, SlotBounds* bounds, int line_id
) noexcept nogil:
    """A lane is a slot's first gap, and step k adds the gap that lies k further on."""
    cdef uint16_t in_word[GAP_LANES]
    cdef uint16_t crossing[GAP_LANES]
    cdef uint16_t word_factor[GAP_LANES]
    cdef uint16_t ends[GAP_LANES]
    cdef uint16_t runs[GAP_LANES]
    cdef uint8_t classes[GAP_LANES]
    cdef uint16_t values[GAP_LANES]
    cdef uint16_t totals[GAP_LANES]
    cdef uint16_t bound, is_live, is_crowded
    cdef uint16_t highest = 0
    cdef Py_ssize_t k, lane
    for lane in range(GAP_LANES):
        in_word[lane] = line.before[lane]
        crossing[lane] = 0
        word_factor[lane] = 1
        ends[lane] = line.ends[lane]
        runs[lane] = line.run[lane]
    for k in range(rack.size):
        for lane in range(GAP_LANES):
            in_word[lane] += bounds.in_word[line_id][lane + k]
            crossing[lane] += bounds.crossing[line_id][lane + k]
            word_factor[lane] = <uint32_t>word_factor[lane] * line.word_factor[lane + k]
            ends[lane] &= bounds.is_open[line_id][lane + k]
            runs[lane] = min(<short>(runs[lane] + line.run[lane + k + 1]), <short>RUN_OF_SEVERAL)
            classes[lane] = max(<short>(runs[lane] - RUN_OF_A_LETTER + 1), <short>0)
        for lane in range(GAP_LANES):
            values[lane] = rack.values[k][classes[lane]]
            totals[lane] = rack.totals[k][classes[lane]]
        for lane in range(GAP_LANES):
            bound = <uint32_t>(in_word[lane] + values[lane]) * word_factor[lane]
            bound += totals[lane] - values[lane] + crossing[lane] + rack.bonus[k]
            is_live = (totals[lane] != 0) & ((ends[lane] & line.end_bit[lane + k + 1]) != 0)
            bound &= -is_live
            is_crowded = classes[lane] == CLASSES - 1
            bounds.crowded[k][line_id][lane] = bound & -is_crowded
            bound &= is_crowded - 1
            bounds.slots[line_id][k][lane] = bound
            highest = max(highest, bound)
    bounds.lines[line_id] = highest


cdef inline uint16_t highest_of(const uint16_t* lanes, int count) noexcept nogil:
    cdef uint16_t highest = 0
    cdef int i
    for i in range(count):
        highest = max(highest, lanes[i])
    return highest


cdef inline int position_of(const uint16_t* lanes, int count, uint16_t value) noexcept nogil:
    cdef short first = count
    cdef short i
    for i in range(count):
        first = min(first, <short>(i if lanes[i] == value else count))
    return first


cdef BestSlot pop_slot(SlotBounds* bounds, int rack_size) noexcept nogil:
    """Take out the slot with the highest bound, which is 0 if none is left."""
    cdef BestSlot best = BestSlot(0, 0, 0, highest_of(bounds.lines, VECTOR_LINES))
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
    """For some lines, set a bit for each first gap whose crowded slot of that size reaches `least`."""
    cdef uint16_t marks
    cdef int line, lane
    while which:
        line = lowest_bit(which)
        which &= which - 1
        marks = 0
        for lane in range(GAP_LANES):
            marks |= LANE_BITS[lane] & -<int>(bounds.crowded[size - 1][line][lane] >= least)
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


def use_board_steps(bint avx2):
    """Switch to AVX2 if it is wanted and this processor has it, or else to the portable steps."""
    if avx2 and use_board_avx2(&board_steps):
        return
    board_steps.tabulate = tabulate
    board_steps.bound_lines = bound_lines
    board_steps.pop_slot = pop_slot
    board_steps.mark_crowded = mark_crowded
    board_steps.test_parts = test_parts
    board_steps.fit_words = fit_words


use_board_steps(True)
