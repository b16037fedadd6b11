"""The slot search: the moves of one rack on one board, all of them or the best few.

A slot is a run of squares that a main word could fill. Its words are the anagrams of its tiles and
part of the rack, so no trie is walked. Each slot gets a bound on its equity, and they are tried
from the highest down, until none can reach the moves that are kept. A board has about a thousand
slots, and the best move needs few of them.
"""

cimport cython
from libc.math cimport INFINITY, ceil
from libc.stdlib cimport free, realloc
from libc.string cimport memcmp, memcpy, memmove, memset

from fastpuzzle.boards.search._anagrams cimport Bar, Part
from fastpuzzle.boards.search._multisets cimport LeaveTable
from fastpuzzle.boards.search._packed cimport (
    BLANK_COUNT_AT, BLANKS_AT, EXCHANGE_AT, MAX_BOARD_SIDE, MAX_RACK_SIZE, NO_TILE, WORD_AT,
    goes_before,
)
from fastpuzzle.boards.search._position cimport Line
from fastpuzzle.boards.search._word_table cimport WordTable, tiles_in

import numpy as np

from fastpuzzle.boards.search import _packed

cdef enum:
    MOST_KEPT_IN_ORDER = 200  # Past this, it is quicker to find all moves and sort them.
    KEPT_ROOM = 1 << 16

cdef double ROUNDING = 0.01  # more than any error in a sum of a score and a leave

# An empty square of a line, with what it adds to a bound
cdef struct Gap:
    int32_t before  # the values of the tiles just before it
    int32_t in_word, crossing, word_factor
    uint8_t at, start  # its square, and that of the first of those tiles
    bint is_closed


@cython.final
cdef class SlotSearch:
    """Scratch space for one thread."""

    def __init__(self, WordTable words not None, CodedRules rules not None):
        self.position, self.rules, self.watch = Position(words, rules), rules, Watch()
        self.rack = Anagrams(words, rules, self.watch)

    def __dealloc__(self):
        free(self.found)

    def moves(
        self, bytes cells not None, bytes rack not None, LeaveTable leaves, Py_ssize_t top,
        tuple through, bint exchanges,
    ):
        """The scores of the first moves, and those moves; `top` is 0 for all."""
        self.rules.check_boards(cells, 1)
        self.rules.check_leaves(leaves)
        if len(rack) > self.rules.rack_size or max(rack, default=0) > self.rules.letters:
            raise ValueError("not a rack of these rules")
        if self.rules.letters in rack:
            self.position.words.prepare_blanks()
        row, column = through or (-1, -1)
        self.wanted = Wanted(top if 0 < top <= MOST_KEPT_IN_ORDER else 0, 1, row, column, exchanges)
        cdef const uint8_t* board = cells
        cdef const uint8_t* tiles = rack
        cdef int size = len(rack)
        with nogil:
            self.position.load(board, letters_of(self.position, tiles, size))
            self.run(tiles, size, values_of(leaves, self.position))
        if self.wanted.top:
            scores = [move.score for move in self.found[:self.count]]
            return scores, [move.move for move in self.found[:self.count]]
        cdef Found[::1] copy = np.empty(self.count + 1, _packed.FOUND)
        if self.count:
            memcpy(&copy[0], self.found, self.count * sizeof(Found))
        if self.room > KEPT_ROOM:
            free(self.found)
            self.found, self.room = NULL, 0
        found = copy.base[:self.count]
        order = np.argsort(found["move"])
        order = order[np.diff(found["move"][order], prepend=np.uint64(0)) != 0]
        keys = [-found[name][order] for name in ["score", "equity"][:1 + (leaves is not None)]]
        order = order[np.lexsort(keys)[:top or None]]
        return found["score"][order].tolist(), found["move"][order].tolist()

    def best(
        self, const uint8_t[::1] boards not None, const uint8_t[:, ::1] racks not None,
        LeaveTable leaves, Found[::1] out not None, bint exchanges=False, int fewest_tiles=1,
    ):
        """Each rack's first move. `boards` has the cells of one board, or of one for each rack."""
        cdef Py_ssize_t i, area = self.rules.height * self.rules.width
        cdef bint is_shared = boards.shape[0] == area
        self.rules.check_boards(boards, 1 if is_shared else racks.shape[0])
        self.rules.check_leaves(leaves)
        self.rules.multisets.check_racks(racks, self.rules.rack_size)
        if out.shape[0] != racks.shape[0] or not racks.shape[1]:
            raise ValueError("each rack needs a place for its move")
        if (np.asarray(racks) == self.rules.letters).any():
            self.position.words.prepare_blanks()
        self.wanted = Wanted(1, fewest_tiles, -1, -1, exchanges)
        cdef const uint8_t* board
        cdef uint64_t letters
        cdef bint is_loaded = False
        with nogil:
            for i in range(racks.shape[0]):
                board = &boards[0 if is_shared else i * area]
                letters = letters_of(self.position, &racks[i, 0], racks.shape[1])
                if not is_loaded:
                    # The next rack may have the same board, and other letters.
                    is_loaded = i + 1 < racks.shape[0] and (
                        is_shared or not memcmp(board, board + area, area)
                    )
                    letters = self.position.words.all_letters if is_loaded else letters
                    self.position.load(board, letters)
                elif not is_shared and i + 1 < racks.shape[0]:
                    is_loaded = not memcmp(board, board + area, area)
                self.run(&racks[i, 0], racks.shape[1], values_of(leaves, self.position))
                out[i] = self.found[0] if self.count else Found(0, 0, 0)

    def equities(
        self, const uint8_t[::1] boards not None, const uint8_t[:, ::1] racks not None,
        LeaveTable leaves not None, const Found[::1] found not None,
    ):
        """Those of the moves that `best` found, however it ranked them."""
        cdef Py_ssize_t i, area = self.rules.height * self.rules.width
        cdef bint is_shared = boards.shape[0] == area
        self.rules.check_boards(boards, 1 if is_shared else racks.shape[0])
        self.rules.check_leaves(leaves)
        self.rules.multisets.check_racks(racks, self.rules.rack_size)
        if found.shape[0] != racks.shape[0] or racks.shape[1] != self.rules.rack_size:
            raise ValueError("each rack needs a move")
        cdef double[::1] equities = np.zeros(racks.shape[0])
        cdef uint8_t leave[MAX_RACK_SIZE]
        cdef int size
        with nogil:
            for i in range(racks.shape[0]):
                self.watch.spend(200)
                if not i or not is_shared:
                    self.position.load(&boards[i * area], 0)
                if found[i].move:
                    memcpy(leave, &racks[i, 0], racks.shape[1])
                    size = self.position.take_tiles(found[i].move, leave)
                    equities[i] = <double>found[i].score + values_of(leaves, self.position)[
                        self.rules.multisets.rank(leave, size)
                    ]
        return equities.base

    cdef int run(self, const uint8_t* rack, int width, const float* leaves) except -1 nogil:
        """Search the position for what is `wanted`. A blank needs the words' `prepare_blanks`."""
        cdef int down, line, queue, at
        cdef uint32_t anchors
        self.watch.spend(10_000)
        self.rack.set_rack(rack, width, leaves)
        self.count, self.floor, self.waiting_count = 0, -INFINITY, 0
        note_best_parts(self)
        if self.wanted.exchanges and self.wanted.through_row < 0:
            add_exchanges(self)
        memset(self.queues, -1, sizeof(self.queues))
        for down in range(2):
            for line in range(self.position.line_length(1 - down)):
                anchors = self.position.anchors(down, line)
                if anchors:
                    self.queue_line(down, line, anchors)
        for queue in reversed(range(QUEUES)):
            if queue < self.floor and queue < QUEUES - 1:
                break
            at = self.queues[queue]
            while at >= 0:
                self.try_slot(&self.waiting[at])
                at = self.waiting[at].next
        return 0

    cdef void queue_line(self, int down, int line, uint32_t anchors) noexcept nogil:
        cdef Gap gaps[MAX_BOARD_SIDE + 1]
        cdef int count = find_gaps(self, down, line, gaps), size = self.rack.size
        cdef int first, last, empties, queue, to_anchor = size, added = self.waiting_count
        cdef int64_t in_word, crossing, word_factor, rest, bound
        for first in reversed(range(count)):
            to_anchor = 0 if anchors >> gaps[first].at & 1 else to_anchor + 1
            in_word, crossing, word_factor = gaps[first].before, 0, 1
            for last in range(first, min(first + size, count) if to_anchor < size else first):
                if gaps[last].is_closed:
                    break
                in_word += gaps[last].in_word + gaps[last + 1].before
                crossing += gaps[last].crossing
                word_factor *= gaps[last].word_factor
                empties = last - first + 1
                if empties <= to_anchor:
                    continue
                rest = in_word * word_factor + crossing
                rest += self.rules.bonus * (empties == self.rules.rack_size)
                bound = rest + word_factor * self.top_values[empties] + self.top_leaves[empties]
                queue = min(max(bound, 0), QUEUES - 1)
                self.waiting[added] = Waiting(
                    rest, word_factor, self.queues[queue], 2 * line + down, gaps[first].start,
                    gaps[last + 1].at, empties,
                )
                self.queues[queue] = added
                added += 1
        self.waiting_count = added

    cdef int try_slot(self, const Waiting* waiting) except -1 nogil:
        cdef int down = waiting.line_id % 2, line = waiting.line_id // 2, size = waiting.empties
        cdef int blanks, start = waiting.start, end = waiting.end
        cdef const AnagramList* anagrams
        cdef bint is_filled = False
        if size < self.wanted.fewest_tiles or not covers(&self.wanted, down, line, start, end):
            return 0
        if size == 1 and not self.position.is_listed(down, line, start, end):
            return 0
        for blanks in range(min(self.rack.blanks, size) + 1):
            if self.floor > bound_of(
                waiting, self.rack.top_values[size][blanks], self.rack.top_leaves[size][blanks]
            ):
                continue
            anagrams = self.rack.list_for(
                &self.position.lines[down][line], waiting.line_id, start, end, size, blanks,
                Bar(waiting.word_factor, self.floor - waiting.rest - ROUNDING),
            )
            if anagrams.start == anagrams.stop:
                continue
            if bound_of(waiting, anagrams.value, anagrams.leave) >= self.floor:
                if not is_filled:
                    self.position.fill_slot(&self.slot, down, line, start, end)
                    is_filled = True
                self.try_words(anagrams)
        return 0

    cdef int try_words(self, const AnagramList* anagrams) except -1 nogil:
        cdef const Slot* slot = &self.slot
        cdef const Anagram* anagram
        cdef const uint8_t* tiles
        cdef int64_t at, score
        cdef int i, place = slot.checked_places[0] if slot.checks else 0
        cdef uint64_t fits, allowed = slot.allowed[0] if slot.checks else ~0ULL
        self.watch.spend(3 * (anagrams.stop - anagrams.start))
        for at in range(anagrams.start, anagrams.stop):
            anagram = &self.rack.found[at]
            tiles = tiles_in(anagram.word)
            fits = allowed >> tiles[place] & 1
            if not fits:
                continue
            for i in range(1, slot.checks):
                fits &= slot.allowed[i] >> tiles[slot.checked_places[i]]
            if not fits:
                continue
            score = slot.base
            for i in range(slot.empties):
                score += slot.factors[i] * self.rack.values[tiles[slot.empty_places[i]]]
            if <double>score + anagram.part.leave >= self.floor:
                self.lay(anagram, 0, anagram.part.counts, slot.base, 0)
        return 0

    cdef int lay(
        self, const Anagram* anagram, int laid, uint64_t left, int64_t score, uint64_t blanks
    ) except -1 nogil:
        """Each way to lay the rest of the word with just the tiles that are `left` of the part."""
        cdef int tile, shift, blank = self.rack.shifts[self.rules.letters]
        while laid < self.slot.empties:
            if left >> blank & 15:
                self.lay(anagram, laid + 1, left - (1ULL << blank), score, blanks | 1ULL << laid)
            tile = tiles_in(anagram.word)[self.slot.empty_places[laid]]
            shift = self.rack.shifts[tile]
            if not left >> shift & 15:
                return 0
            left -= 1ULL << shift
            score += self.slot.factors[laid] * self.rules.values[tile]
            laid += 1
        blanks = blanks << BLANKS_AT | <uint64_t>anagram.part.blanks << BLANK_COUNT_AT
        return self.keep(Found(
            <double>score + anagram.part.leave, score,
            self.slot.move | <uint64_t>anagram.word.id << WORD_AT | blanks,
        ))

    cdef int keep(self, Found move) except -1 nogil:
        cdef Py_ssize_t at = self.count
        cdef void* larger
        if move.equity < self.floor:
            return 0
        if self.count == self.room:
            larger = realloc(self.found, (2 * self.room + 256) * sizeof(Found))
            if not larger:
                raise MemoryError
            self.found, self.room = <Found*>larger, 2 * self.room + 256
        if self.wanted.top:
            while at and goes_before(&move, &self.found[at - 1]):
                at -= 1
            if at and self.found[at - 1].move == move.move:
                return 0
            memmove(self.found + at + 1, self.found + at, (self.count - at) * sizeof(Found))
        self.found[at] = move
        self.count += 1
        if 0 < self.wanted.top <= self.count:
            self.count = self.wanted.top
            self.floor = self.found[self.count - 1].equity
        return 0


cdef inline const float* values_of(LeaveTable leaves, Position position) noexcept nogil:
    if leaves is None:
        return NULL
    return leaves.values(position.in_bag())


cdef uint64_t letters_of(Position position, const uint8_t* rack, int width) noexcept nogil:
    """Those that a rack can lay."""
    cdef uint64_t letters = 0
    cdef int i
    for i in range(width):
        if rack[i] == position.rules.letters:
            return position.words.all_letters
        if rack[i] != NO_TILE:
            letters |= 1ULL << rack[i]
    return letters


cdef inline double bound_of(const Waiting* slot, int64_t value, float leave) noexcept nogil:
    return <double>(slot.rest + slot.word_factor * value) + leave


cdef inline bint covers(
    const Wanted* wanted, int down, int line, int start, int end
) noexcept nogil:
    if wanted.through_row < 0:
        return True
    if down:
        return line == wanted.through_column and start <= wanted.through_row < end
    return line == wanted.through_row and start <= wanted.through_column < end


cdef void note_best_parts(SlotSearch search) noexcept nogil:
    cdef int size, blanks
    cdef int32_t value
    cdef float leave
    for size in range(1, search.rack.size + 1):
        value, leave = 0, -INFINITY
        for blanks in range(search.rack.blanks + 1):
            value = max(value, search.rack.top_values[size][blanks])
            leave = max(leave, search.rack.top_leaves[size][blanks])
        search.top_values[size] = value
        search.top_leaves[size] = <int64_t>min(max(ceil(leave), -1e15), 1e15)


cdef int add_exchanges(SlotSearch search) except -1 nogil:
    cdef const Part* part
    cdef int i
    if search.position.in_bag() >= search.rules.rack_size:
        for i in range(1, search.rack.part_count):
            part = &search.rack.parts[i]
            search.keep(Found(part.leave, 0, 1ULL << EXCHANGE_AT | part.tiles << BLANKS_AT))
    return 0


cdef inline int find_gaps(SlotSearch search, int down, int line, Gap* gaps) noexcept nogil:
    """Describe a line's empty squares, and count them. One more stands for the line's end."""
    cdef const Line* along = &search.position.lines[down][line]
    cdef const uint8_t* letter_factors = search.rules.letter_factors[down][line]
    cdef const uint8_t* word_factors = search.rules.word_factors[down][line]
    cdef int at, i, tile, value, length = search.position.line_length(down)
    cdef int letters = search.rack.size - search.rack.blanks
    cdef uint64_t playable = ~0ULL if search.rack.blanks else search.rack.letters
    cdef Gap* gap = gaps
    gap.before = gap.start = 0
    for at in range(length):
        if along.filled >> at & 1:
            gap.before += search.rules.values[along.cells[at]]
            continue
        value, gap.crossing, gap.is_closed = search.top_values[1], 0, False
        if along.crossed >> at & 1:
            value, gap.is_closed = 0, not along.allowed[at] & playable
            for i in range(letters):
                tile = search.rack.tiles[i]
                value = max(value, search.rack.values[tile] * <int>(along.allowed[at] >> tile & 1))
            gap.crossing = (along.cross_sums[at] + value * letter_factors[at]) * word_factors[at]
        gap.at, gap.word_factor = at, word_factors[at]
        gap.in_word = value * (letter_factors[at] - 1)
        gap += 1
        gap.before, gap.start = 0, at + 1
    gap.at = length
    return gap - gaps
