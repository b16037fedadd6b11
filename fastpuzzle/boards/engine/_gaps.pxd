# Describes a position's lines by their gaps, as the vector steps read them.
#
# Only the lines that have changed since the last search are described anew. By the table of runs,
# the gaps beside a run take only the letters that ever stand there, and a slot may end only where
# some word of its runs does.

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from fastpuzzle.boards.engine._checked_board cimport Line, CheckedBoard, span
from fastpuzzle.boards.engine._word_table cimport MOST_BESIDE, Run
from fastpuzzle.boards.model._rules cimport AS_BLANK
from fastpuzzle.runtime._bits cimport lowest_bit
from fastpuzzle.simd._board_steps cimport (
    GAP_LANES, RUN_OF_A_LETTER, RUN_OF_SEVERAL, VECTOR_TILES, GapLine,
)

cdef enum:
    HIGHEST_BOUND = 0x7FFF - 255  # A bound has 15 bits, and a byte for the leave is added.

# A run of tiles that the table knows
cdef struct KnownRun:
    int start, end
    uint64_t shapes


cdef inline void renew_gap_lines(CheckedBoard position) noexcept nogil:
    cdef int down, line
    cdef uint32_t changed, anchors, bit
    for down in range(2):
        changed = position.changed_lines[down] & span(0, position.line_count(down))
        position.changed_lines[down] = 0
        while changed:
            line = lowest_bit(changed)
            changed &= changed - 1
            bit = 1U << (down * GAP_LANES + line)
            position.live_lines &= ~bit
            position.overflowing_lines &= ~bit
            anchors = position.anchors(down, line) & span(0, position.line_length(down))
            if anchors:
                position.live_lines |= bit
                if describe_line(position, down, line, anchors) > HIGHEST_BOUND:
                    position.overflowing_lines |= bit


cdef inline int64_t describe_line(
    CheckedBoard position, int down, int line, uint32_t anchors
) noexcept nogil:
    """Returns a ceiling on the scores in its bounds, from all its premiums together."""
    cdef const Line* along = &position.lines[down][line]
    cdef const uint8_t* letter_factors = position.rules.letter_factors[down][line]
    cdef const uint8_t* word_factors = position.rules.word_factors[down][line]
    cdef GapLine* gaps = &position.gap_lines[down * GAP_LANES + line]
    cdef int length = position.line_length(down)
    cdef uint32_t every_letter = position.words.all_letters
    cdef uint32_t squares = ~along.filled & span(0, length)
    cdef KnownRun runs[GAP_LANES]
    cdef int run_count = 0
    cdef int count = 0
    cdef int at
    cdef int64_t word_factor = 1
    cdef int64_t letter_factor = VECTOR_TILES
    cdef int64_t cross_base = 0
    cdef int64_t cross_factor = 0
    clear_line(gaps)
    while squares:
        at = lowest_bit(squares)
        squares &= squares - 1
        gaps.square[count] = at
        gaps.end_bit[count] = (1U << at) >> 1
        gaps.word_factor[count] = word_factors[at]
        gaps.letter_extra[count] = letter_factors[at] - 1
        gaps.square_letters[at] = every_letter
        word_factor *= word_factors[at]
        letter_factor += letter_factors[at] - 1
        count += 1
    gaps.square[count] = length
    gaps.end_bit[count] = (1U << length) >> 1
    cdef int gap
    squares = along.crossed
    while squares:
        at = lowest_bit(squares)
        squares &= squares - 1
        gap = gap_at(along.filled, at)
        gaps.square_letters[at] = along.allowed[at]
        gaps.cross_base[gap] = along.cross_sums[at] * word_factors[at]
        gaps.cross_factor[gap] = letter_factors[at] * word_factors[at]
        cross_base += along.cross_sums[at] * word_factors[at]
        cross_factor += letter_factors[at] * word_factors[at]
    gaps.restricted = along.crossed
    cdef int64_t on_board = 0
    squares = along.filled & ~(along.filled << 1)
    while squares:
        at = lowest_bit(squares)
        squares &= squares - 1
        run_count += describe_run(position, along, at, length, gaps, &runs[run_count])
        on_board += gaps.before[gap_at(along.filled, at)]
    for gap in range(count):
        gaps.allowed[0][gap] = gaps.square_letters[gaps.square[gap]]
        gaps.allowed[1][gap] = gaps.square_letters[gaps.square[gap]] >> 16
    find_ends(gaps, count, anchors, runs, run_count)
    cdef int64_t value = position.rules.highest_value
    return (
        (on_board + letter_factor * value) * word_factor + cross_base + cross_factor * value
        + position.rules.bonus
    )


cdef inline void clear_line(GapLine* gaps) noexcept nogil:
    """The other fields keep stale lanes past the last gap, which an `end_bit` of 0 masks."""
    memset(gaps.before, 0, sizeof(gaps.before))
    memset(gaps.end_bit, 0, sizeof(gaps.end_bit))
    memset(gaps.cross_base, 0, sizeof(gaps.cross_base))
    memset(gaps.cross_factor, 0, sizeof(gaps.cross_factor))
    memset(gaps.run, 0, sizeof(gaps.run))


cdef inline int gap_at(uint32_t filled, int square) noexcept nogil:
    """How many gaps come before a square."""
    cdef uint32_t bits = ~filled & span(0, square)
    # Baseline x86-64 has no instruction that counts bits.
    bits -= (bits >> 1) & 0x5555
    bits = (bits & 0x3333) + ((bits >> 2) & 0x3333)
    bits = (bits + (bits >> 4)) & 0x0F0F
    return (bits + (bits >> 8)) & 31


cdef inline bint describe_run(
    CheckedBoard position, const Line* along, int start, int line_length, GapLine* gaps,
    KnownRun* known,
) noexcept nogil:
    """Describe the run of tiles from a square on. Returns whether the table knows it."""
    cdef int end = start + lowest_bit(~(along.filled >> start))
    cdef int gap = gap_at(along.filled, start)
    cdef int at
    for at in range(start, end):
        gaps.before[gap] += position.rules.values[along.cells[at]]
        gaps.square_letters[at] = 1U << (along.cells[at] % AS_BLANK)
    gaps.run[gap] = RUN_OF_SEVERAL
    if end - start == 1:
        gaps.run[gap] = min(RUN_OF_A_LETTER + along.cells[start] % AS_BLANK, RUN_OF_SEVERAL)
    cdef const Run* run = position.runs.find(&along.cells[start], end - start)
    if run == NULL:
        return False
    if start > 0:
        gaps.square_letters[start - 1] &= run.before
        gaps.restricted |= 1U << (start - 1)
    if end < line_length:
        gaps.square_letters[end] &= run.after
        gaps.restricted |= 1U << end
    known[0] = KnownRun(start, end, run.shapes)
    return True


cdef inline void find_ends(
    GapLine* gaps, int count, uint32_t anchors, const KnownRun* runs, int run_count
) noexcept nogil:
    """A slot must reach an anchor, be longer than a square, and have a shape that its runs know."""
    cdef uint32_t ends, later
    cdef int start = 0
    cdef int gap, i
    for gap in range(count):
        later = anchors & (~0U << gaps.square[gap])
        # All the bits from the lowest one up, but not the first square's.
        gaps.ends[gap] = (later | -later) & ~(1U << start)
        start = gaps.square[gap] + 1
    for i in range(run_count):
        start = 0
        for gap in range(count):
            if start > runs[i].start:
                break
            ends = (runs[i].shapes >> (8 * min(runs[i].start - start, MOST_BESIDE))) & 0xFF
            ends |= -(ends & 0x80)
            # A slot that ends before the run has nothing to do with it.
            gaps.ends[gap] &= (ends << (runs[i].end - 1)) | span(0, runs[i].start)
            start = gaps.square[gap] + 1
