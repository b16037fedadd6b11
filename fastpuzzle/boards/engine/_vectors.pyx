"""The vector search: the best few moves, for boards and racks that fit lanes of 16 bits.

It finds what the slot search finds, but looks up far fewer words:

1. Bloom filters tell which parts of the rack may make a word alone, or with each single letter.
2. From the best such parts, all the slots of a line are bounded at once, a size at a time.
3. Slots through at most one of the board's tiles are popped by their bounds, which raises the
   floor. The others, the crowded ones, are then tried if they reach it.
4. Each slot tests all parts of its size at once.
5. Only the parts that pass are looked up, and only the words that fit are scored.

simd/_board_steps.pxd has the layouts.
"""

cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from fastpuzzle.boards.engine._anagrams cimport Anagram, Part, Probe
from fastpuzzle.boards.engine._gaps cimport renew_gap_lines
from fastpuzzle.boards.engine._checked_board cimport Line, span
from fastpuzzle.boards.engine._word_table cimport (
    RUN_LETTERS, Group, Word, completions_at, completions_of, may_have, presence_at,
)
from fastpuzzle.boards.model._rules cimport AS_BLANK
from fastpuzzle.runtime._bits cimport highest_bit, lowest_bit, prefetch
from fastpuzzle.simd._board_steps cimport (
    BOUND_OFFSET, CLASSES, GAP_LANES, VECTOR_LINES, VECTOR_TILES, WORD_HEADER, Candidate, GapLine,
    GapSlot, PartTest, board_steps,
)

cdef enum:
    HIGHEST_BYTE = 255
    FEWEST_TILES_CHECKED = 5  # Smaller parts with a blank make a word nearly anywhere.

cdef uint32_t NO_TILE_CLASS = 1
cdef uint32_t SEVERAL_CLASS = 1U << (CLASSES - 1)
cdef float ROUNDING = 0.05  # more than any error in a float below 2**16

# The squares of a popped slot
cdef struct Place:
    int down, line, start, end
    uint64_t hashed  # of its tiles


def suits_vectors(CodedRules rules not None):
    return (
        max(rules.height, rules.width) <= GAP_LANES
        and rules.blank <= RUN_LETTERS
        and rules.rack_size <= VECTOR_TILES
        and rules.highest_value * rules.rack_size <= HIGHEST_BYTE
    )


@cython.final
cdef class VectorSearch:
    """The words need their `prepare_blanks`, and each position its table of runs."""

    def __init__(self, MoveScorer scorer not None):
        if not suits_vectors(scorer.rules):
            raise ValueError("the rules do not fit the lanes")
        if sizeof(Word) != WORD_HEADER or sizeof(Anagram) != sizeof(Candidate):
            raise AssertionError("the vector steps expect another layout of words")
        self.scorer = scorer
        self.rack = scorer.rack
        self.words = scorer.rack.words
        self.rules = scorer.rules
        self.tables.bonus[self.rules.rack_size - 1] = min(self.rules.bonus, 0xFFFF)

    cdef void take_rack(self) noexcept nogil:
        """Make the tables of the rack that `rack` has been set to."""
        cdef int size, first, count, i, tile
        self.tables.size = self.rack.size
        self.tables.has_blank = self.rack.blanks > 0
        self.tables.letter_count = 0
        for i in range(self.rack.size - self.rack.blanks):
            tile = self.rack.tiles[i]
            if i == 0 or tile != self.rack.tiles[i - 1]:
                self.tables.letters[self.tables.letter_count] = tile
                self.tables.letter_values[self.tables.letter_count] = self.rules.values[tile]
                self.tables.letter_count += 1
        self.rack_fits = describe_parts(self)
        for size in range(1, self.rack.size + 1):
            first = self.rack.first_parts[size][0]
            count = self.rack.parts_of_size(size)
            find_classes(self, size)
            board_steps.tabulate(
                &self.parts, first, count, self.tables.values[size - 1],
                self.tables.totals[size - 1],
            )

    cdef bint run(self, CheckedBoard position, Lines lines) except -1 nogil:
        """Offer the moves to the ranking. Returns False, with none, if it cannot bound them."""
        if position.runs is None:
            return False
        renew_gap_lines(position)
        if position.overflowing_lines or not self.rack_fits:
            return False
        self.searched_lines = (lines.rows & span(0, GAP_LANES)) | (lines.columns << GAP_LANES)
        self.searched_lines &= position.live_lines
        memset(self.bounds.lines, 0, sizeof(self.bounds.lines))
        board_steps.bound_lines(position.gap_lines, self.searched_lines, &self.tables, &self.bounds)
        cdef GapSlot slot = board_steps.pop_slot(&self.bounds, self.rack.size)
        while slot.bound and slot.bound - BOUND_OFFSET >= self.scorer.ranking.floor:
            try_slot(self, position, slot)
            slot = board_steps.pop_slot(&self.bounds, self.rack.size)
        cdef int size
        for size in range(self.rack.size, 0, -1):
            try_crowded_slots(self, position, size)
        return True


cdef bint describe_parts(VectorSearch search) noexcept nogil:
    """Fill the arrays of parts, but for their classes. Returns whether each total fits a byte."""
    cdef const Probe* in_order = search.rack.sorted_parts
    cdef const Part* part
    cdef float leave
    cdef int total
    cdef bint fits = True
    cdef int i
    for i in range(search.rack.part_count - 1):
        part = in_order[i].part
        # `find_classes` is about to read these filters.
        prefetch(presence_at(&search.words.groups[part.size], part.hashed))
        prefetch(completions_at(&search.words.groups[part.size + 1], part.hashed))
        search.parts.letters[i] = ~0U if part.blanks else <uint32_t>part.letters
        search.parts.value[i] = part.value
        search.parts.highest[i] = part.highest
        search.parts.second[i] = part.second
        search.parts.leave[i] = part.leave
        search.parts.value_byte[i] = part.value
        leave = min(max(part.leave, <float>-1000), <float>1000)
        total = rounded_up(leave) + part.value + BOUND_OFFSET
        fits &= total <= HIGHEST_BYTE
        search.parts.total_byte[i] = max(total, 1)
    return fits


cdef inline int rounded_up(float number) noexcept nogil:
    """Baseline x86-64 has no instruction for `ceil`."""
    cdef int whole = <int>number
    return whole + (whole < number)


cdef void find_classes(VectorSearch search, int size) noexcept nogil:
    """Tell in which classes of slot each part of one size may make a word."""
    cdef const Group* alone = &search.words.groups[size]
    cdef const Group* with_letter = &search.words.groups[size + 1]
    cdef uint32_t every_letter = search.words.all_letters
    cdef uint32_t letters
    cdef uint64_t hashed
    cdef bint is_word
    cdef int blanks, i, first
    for blanks in range(min(search.rack.blanks, size) + 1):
        first = search.rack.first_parts[size][blanks]
        for i in range(first, first + search.rack.part_counts[size][blanks]):
            hashed = search.rack.sorted_parts[i].hashed
            is_word = True
            letters = every_letter
            if blanks == 0:
                is_word = may_have(alone, hashed)
                letters &= completions_of(with_letter, hashed)
            elif blanks == 1 and size >= FEWEST_TILES_CHECKED:
                is_word = (completions_of(alone, hashed) & every_letter) != 0
                letters &= two_completions(search.words, with_letter, hashed)
            elif blanks == 2 and size >= FEWEST_TILES_CHECKED:
                is_word = (two_completions(search.words, alone, hashed) & every_letter) != 0
            # The last letters have no class of their own, and count as several.
            search.parts.classes[i] = is_word | (letters << 1) | SEVERAL_CLASS


cdef inline uint64_t two_completions(
    WordTable words, const Group* group, uint64_t hashed
) noexcept nogil:
    """The letters that, with one more, complete a multiset to a word."""
    cdef uint64_t letters = 0
    cdef int letter
    for letter in range(words.letters):
        letters |= completions_of(group, hashed + words.hashes[letter])
    return letters


cdef int try_crowded_slots(VectorSearch search, CheckedBoard position, int size) except -1 nogil:
    """Nearly all of them are dead, so sorting them would cost more than it saves."""
    cdef double least = search.scorer.ranking.floor + BOUND_OFFSET
    cdef uint16_t firsts[VECTOR_LINES]
    cdef uint16_t listed[VECTOR_LINES * GAP_LANES]
    cdef uint64_t marks
    cdef int count = 0
    cdef int line, at
    memset(firsts, 0, sizeof(firsts))
    board_steps.mark_crowded(
        &search.bounds, search.searched_lines, size, rounded_up(min(max(least, 1), 0x7FFF)), firsts
    )
    for line in range(0, VECTOR_LINES, 4):
        marks = (
            firsts[line] | (<uint64_t>firsts[line + 1] << 16)
            | (<uint64_t>firsts[line + 2] << 32) | (<uint64_t>firsts[line + 3] << 48)
        )
        while marks:
            listed[count] = line * GAP_LANES + lowest_bit(marks)
            count += 1
            marks &= marks - 1
    for at in listed[:count]:
        try_slot(search, position, GapSlot(at // GAP_LANES, at % GAP_LANES, size, 0))
    return 0


cdef int try_slot(VectorSearch search, CheckedBoard position, GapSlot slot) except -1 nogil:
    cdef const GapLine* gaps = &position.gap_lines[slot.line]
    cdef Place place
    place.down = slot.line // GAP_LANES
    place.line = slot.line % GAP_LANES
    place.start = gaps.square[slot.first - 1] + 1 if slot.first else 0
    place.end = gaps.square[slot.first + slot.size]
    if slot.size == 1 and not position.lists_one_tile(
        place.down, place.line, place.start, place.end
    ):
        return 0
    cdef PartTest test
    set_bound_test(search, gaps, slot, &test)
    set_letter_tests(search, &position.lines[place.down][place.line], gaps, &place, &test)
    cdef int first = search.rack.first_parts[slot.size][0]
    cdef uint64_t passed = board_steps.test_parts(
        &search.parts, first, search.rack.parts_of_size(slot.size), &test
    )
    if not passed:
        return 0
    look_up(search, slot.size, passed, &place, &test)
    cdef Anagram* found = search.rack.found
    if not search.rack.count:
        return 0
    cdef int count = board_steps.fit_words(
        <const Candidate*>found, search.rack.count, &gaps.square_letters[place.start],
        place.end - place.start, <Candidate*>found,
    )
    cdef int i
    if count:
        position.fill_slot(&search.scorer.slot, place.down, place.line, place.start, place.end)
    for i in range(count):
        search.scorer.offer(&found[i])
    return 0


cdef inline void set_bound_test(
    VectorSearch search, const GapLine* gaps, GapSlot slot, PartTest* test
) noexcept nogil:
    """A tile scores its value times the word factor, and times its square's extra."""
    cdef int word_factor = 1
    cdef int on_board = gaps.before[slot.first]
    cdef int cross_base = 0
    cdef int in_word = on_board
    cdef int crossing = 0
    cdef int all_extras = 0
    cdef int top_extra = 0
    cdef int gap, extra
    for gap in range(slot.first, slot.first + slot.size):
        word_factor *= gaps.word_factor[gap]
    for gap in range(slot.first, slot.first + slot.size):
        on_board += gaps.before[gap + 1]
        cross_base += gaps.cross_base[gap]
        in_word += search.bounds.in_word[slot.line][gap]
        crossing += search.bounds.crossing[slot.line][gap]
        extra = gaps.letter_extra[gap] * word_factor + gaps.cross_factor[gap]
        all_extras += extra
        top_extra = max(top_extra, extra)
    cdef int base = on_board * word_factor + cross_base
    test.word_factor = word_factor
    test.top_extra = top_extra
    test.other_extra = all_extras - top_extra
    test.most_extra = in_word * word_factor + crossing - base
    test.least = search.scorer.ranking.floor - base - search.tables.bonus[slot.size - 1] - ROUNDING


cdef inline void set_letter_tests(
    VectorSearch search, const Line* along, const GapLine* gaps, Place* place, PartTest* test
) noexcept nogil:
    """Also hashes the slot's tiles."""
    cdef uint32_t squares = span(place.start, place.end)
    cdef uint32_t tiles = along.filled & squares
    cdef uint32_t restricted = gaps.restricted & squares
    cdef int letter = 0
    test.first_letters = ~0U
    test.last_letters = ~0U
    if restricted:
        test.first_letters = gaps.square_letters[lowest_bit(restricted)]
        test.last_letters = gaps.square_letters[highest_bit(restricted)]
    test.class_bit = SEVERAL_CLASS if tiles else NO_TILE_CLASS
    cdef bint is_single = tiles and not tiles & (tiles - 1)
    place.hashed = 0
    while tiles:
        letter = along.cells[lowest_bit(tiles)] % AS_BLANK
        tiles &= tiles - 1
        place.hashed += search.words.hashes[letter]
    if is_single and letter < CLASSES - 2:
        test.class_bit = 2U << letter


cdef inline int look_up(
    VectorSearch search, int size, uint64_t passed, const Place* place, const PartTest* test
) except -1 nogil:
    """Leave in `rack.found` the anagrams of the slot's tiles and the parts that have passed."""
    cdef const Group* group = &search.words.groups[place.end - place.start]
    cdef Group filters = group[0]  # The compiler keeps a copy's fields in registers.
    cdef const Probe* parts = &search.rack.sorted_parts[search.rack.first_parts[size][0]]
    cdef Probe* probes = search.rack.probes
    cdef const Probe* probe
    cdef uint64_t slot_hash = place.hashed
    cdef uint64_t hashed, letters
    cdef uint64_t without_blanks = passed & ((1ULL << search.rack.part_counts[size][0]) - 1)
    cdef int count = 0
    passed -= without_blanks
    search.rack.start_list(group)
    while without_blanks:
        probe = &parts[lowest_bit(without_blanks)]
        without_blanks &= without_blanks - 1
        hashed = slot_hash + probe.hashed
        # Write each and count only those that pass, to avoid a branch.
        probes[count] = Probe(hashed, probe.part)
        count += may_have(&filters, hashed)
    search.rack.probe_count = count
    while passed:
        probe = &parts[lowest_bit(passed)]
        passed &= passed - 1
        hashed = slot_hash + probe.hashed
        letters = search.words.all_letters
        if probe.part.blanks == 1:
            # The blank must fill any restricted gap that no other tile can.
            if not probe.part.letters & test.first_letters:
                letters &= test.first_letters
            if not probe.part.letters & test.last_letters:
                letters &= test.last_letters
        search.rack.add_with_blanks(probe.part, hashed, place.end - place.start, letters)
    return search.rack.add_probed() if search.rack.probe_count else 0
