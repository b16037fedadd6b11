"""Keeps each side's list of moves up to date as the endgame's search goes deeper.

A rack only shrinks, so all that a side ever holds or lays is a part of its first rack. A part is a
mask of that rack's tiles, with the earliest copies of a repeated one.

A move changes few squares. So a new list is an earlier one, less the moves that cover a changed
square or need a tile that is gone, plus the words of the slots that cover one. The lists of all
plies lie on one stack.
"""

cimport cython
from libc.string cimport memcmp, memcpy, memset

from fastpuzzle.boards.engine._anagrams cimport Anagram, Probe
from fastpuzzle.boards.engine._keys cimport (
    ALL_MOVES, NO_MOVE, Ranking, down_in, length_in, line_in, start_in,
)
from fastpuzzle.boards.engine._checked_board cimport Line, Slot, span
from fastpuzzle.boards.engine._word_table cimport WordTable, may_have, tiles_in
from fastpuzzle.boards.model._leave_table cimport RackLeaves
from fastpuzzle.boards.model._rules cimport AS_BLANK, MAX_RACK_SIZE, CodedRules, sort_rack
from fastpuzzle.runtime._bits cimport count_bits, highest_bit, lowest_bit
from fastpuzzle.runtime._watch cimport Watch

import numpy as np

cdef enum:
    MOST_CACHED_ANAGRAMS = 1 << 18

# Which new moves are wanted
cdef struct Wanted:
    int held
    int fewest_tiles, most_tiles


class StackFull(Exception):
    pass


@cython.final
cdef class MoveStack:
    def __init__(self, Py_ssize_t capacity):
        # Only the pages that are written take any memory.
        cdef uint8_t[::1] memory = np.empty((capacity + 1) * sizeof(ListedMove), np.uint8)
        self.memory = memory
        self.start = <ListedMove*>&memory[0]
        self.top = self.start
        self.end = self.top + capacity


@cython.final
cdef class Side:
    """One player's tiles. A rack with a blank needs the words' `prepare_blanks`."""

    def __init__(
        self, WordTable words not None, CodedRules rules not None, bint moves_first,
        MoveStack stack not None, Watch watch not None,
    ):
        self.rack = Anagrams(words, rules, watch)
        self.scorer = MoveScorer(self.rack, Ranking(watch))
        self.stack = stack
        self.moves_first = moves_first

    cdef void take_rack(self, const uint8_t* rack, int width) noexcept nogil:
        """The rack must have a tile. If it is the last one again, its anagrams stay cached."""
        cdef uint8_t tiles[MAX_RACK_SIZE]
        cdef int number, size = sort_rack(rack, width, tiles)
        if size == self.rack.size and memcmp(tiles, self.rack.tiles, size) == 0:
            return
        self.rack.set_rack(tiles, size, RackLeaves(NULL, 0))
        self.rack.clear_cache()
        memset(self.cache, 0, sizeof(self.cache))
        memset(self.numbers, 0, sizeof(self.numbers))
        self.whole_rack = (1 << size) - 1
        for number in range(self.rack.part_count):
            self.numbers[self.rack.parts[number].tiles] = number

    cdef int list_outs(self, CheckedBoard position, Hand* hand) except -1 nogil:
        if hand.is_listed:
            return 0
        cdef const ListedMove* move = hand.moves.start
        cdef ListedMove* top = reserve(self, hand.moves.stop - move)
        cdef int held = hand.held
        hand.outs.start = top
        while move < hand.moves.stop:
            if move.tiles == held and not move.squares & hand.changes.squares[move.line_id]:
                top[0] = move[0]
                top += 1
            move += 1
        self.stack.top = top
        add_new(self, position, &hand.changes, Wanted(held, count_bits(held), count_bits(held)))
        hand.outs.stop = self.stack.top
        return 0

    cdef int list_moves(self, CheckedBoard position, Hand* hand) except -1 nogil:
        """Bring the hand's moves up to date, with its outs first. Those must have been listed."""
        if hand.is_listed:
            return 0
        cdef Py_ssize_t out_count = hand.outs.stop - hand.outs.start
        cdef const ListedMove* move = hand.moves.start
        cdef const ListedMove* stop = hand.moves.stop
        cdef ListedMove* start = reserve(self, out_count + (stop - move))
        cdef ListedMove* top = start + out_count
        cdef int held = hand.held
        cdef uint32_t obstacles
        memcpy(start, hand.outs.start, out_count * sizeof(ListedMove))
        while move < stop:
            obstacles = (move.tiles & ~held) | (move.squares & hand.changes.squares[move.line_id])
            # Write each and keep only those that pass, to avoid a branch.
            top[0] = move[0]
            top += (obstacles == 0) & (move.tiles != held)
            move += 1
        self.stack.top = top
        add_new(self, position, &hand.changes, Wanted(held, 1, count_bits(held) - 1))
        hand.moves = MoveList(start, self.stack.top)
        hand.outs = MoveList(start, start + out_count)
        hand.is_listed = True
        memset(&hand.changes, 0, sizeof(Changes))
        return 0

    cdef int find(
        self, CheckedBoard position, int held, Hint hint, const ListedMove** found
    ) except -1 nogil:
        """Look for a hint in its slot alone. Returns whether it is a legal move here."""
        if hint.key == NO_MOVE or hint.tiles & ~held:
            return False
        cdef int down = down_in(hint.key)
        cdef int line = line_in(hint.key)
        cdef int start = start_in(hint.key)
        cdef int end = start + length_in(hint.key)
        cdef uint32_t squares = span(start, end)
        cdef uint32_t filled = position.lines[down][line].filled
        cdef uint32_t beyond = ((squares << 1) | (squares >> 1)) & ~squares
        cdef int size = count_bits(hint.tiles)
        if filled & beyond or count_bits(squares & ~filled) != size:
            return False
        if not squares & position.anchors(down, line):
            return False
        found[0] = self.stack.top
        add_slot(self, position, 2 * line + down, start, end, size, hint.tiles)
        while found[0] < self.stack.top and found[0].key != hint.key:
            found[0] += 1
        return found[0] < self.stack.top


cdef inline ListedMove* reserve(Side side, Py_ssize_t count) except NULL nogil:
    if count > side.stack.end - side.stack.top:
        with gil:
            raise StackFull
    side.rack.watch.spend(10 + 2 * count)
    return side.stack.top


cdef void note_changes(
    CheckedBoard before, CheckedBoard after, Hand* one, Hand* other
) noexcept nogil:
    """`after.changed_lines` must name each line in which the two boards differ."""
    cdef int down, line
    cdef uint32_t lines, squares
    for down in range(2):
        lines = after.changed_lines[down]
        while lines:
            line = lowest_bit(lines)
            lines &= lines - 1
            squares = changed_squares(&before.lines[down][line], &after.lines[down][line])
            add_change(&one.changes, 2 * line + down, squares)
            add_change(&other.changes, 2 * line + down, squares)


cdef inline void add_change(Changes* changes, int line_id, uint32_t squares) noexcept nogil:
    changes.squares[line_id] |= squares
    changes.lines |= <uint64_t>(squares != 0) << line_id


cdef inline uint32_t changed_squares(const Line* before, const Line* after) noexcept nogil:
    cdef uint32_t laid = after.filled & ~before.filled
    cdef uint32_t changed = laid | (laid << 1) | (laid >> 1) | (after.crossed & ~before.crossed)
    cdef uint32_t crossed = after.crossed & before.crossed
    cdef bint differs
    cdef int at
    while crossed:
        at = lowest_bit(crossed)
        crossed &= crossed - 1
        differs = before.allowed[at] != after.allowed[at]
        differs |= before.cross_sums[at] != after.cross_sums[at]
        changed |= <uint32_t>differs << at
    return changed


cdef int add_new(
    Side side, CheckedBoard position, const Changes* changes, Wanted wanted
) except -1 nogil:
    cdef uint64_t lines = changes.lines if wanted.most_tiles else 0
    cdef int line_id
    while lines:
        line_id = lowest_bit(lines)
        lines &= lines - 1
        add_line(side, position, line_id, changes.squares[line_id], wanted)
    return 0


cdef inline int add_line(
    Side side, CheckedBoard position, int line_id, uint32_t changed, Wanted wanted
) except -1 nogil:
    """Push the moves of each slot that covers a changed square."""
    cdef int down = line_id % 2
    cdef const Line* along = &position.lines[down][line_id // 2]
    cdef uint32_t squares = span(0, position.line_length(down))
    cdef uint32_t closed = closed_squares(along, side.letters_of(wanted.held))
    cdef uint32_t anchors = position.anchors(down, line_id // 2) & squares & ~closed
    changed &= squares & ~closed
    if not (changed and anchors):
        return 0
    side.rack.watch.spend(1_000)
    cdef uint32_t is_open = squares & ~along.filled & ~closed
    cdef uint32_t starts = ~(along.filled << 1) & ~closed & span(0, highest_bit(changed) + 1)
    cdef int start, end, size
    while starts:
        start = lowest_bit(starts)
        starts &= starts - 1
        end = start + lowest_bit(~(along.filled >> start))
        size = 0
        while size < wanted.most_tiles and (is_open >> end) & 1:
            size += 1
            end += 1 + lowest_bit(~(along.filled >> (end + 1)))
            if size < wanted.fewest_tiles:
                continue
            if span(start, end) & changed and span(start, end) & anchors:
                add_slot(side, position, line_id, start, end, size, wanted.held)
    return 0


cdef inline uint32_t closed_squares(const Line* along, uint64_t letters) noexcept nogil:
    """The empty squares that take none of the letters."""
    cdef uint32_t crossed = along.crossed
    cdef uint32_t closed = 0
    cdef int at
    while crossed:
        at = lowest_bit(crossed)
        crossed &= crossed - 1
        closed |= <uint32_t>((along.allowed[at] & letters) == 0) << at
    return closed


cdef inline int add_slot(
    Side side, CheckedBoard position, int line_id, int start, int end, int size, int held
) except -1 nogil:
    cdef int down = line_id % 2
    cdef int line = line_id // 2
    if size == 1 and not position.lists_one_tile(down, line, start, end):
        return 0
    cdef const CachedSlot* words = anagrams_of(
        side, &position.lines[down][line], start, end, size, held
    )
    if words.start == words.stop:
        return 0
    side.rack.watch.spend(3 * (words.stop - words.start))
    cdef const Slot* slot = &side.scorer.slot
    position.fill_slot(&side.scorer.slot, down, line, start, end)
    cdef const Anagram* anagram
    cdef const uint8_t* tiles
    cdef uint64_t fits
    cdef int at, i
    for at in range(words.start, words.stop):
        anagram = &side.rack.found[at]
        tiles = tiles_in(anagram.word)
        fits = 1
        for i in range(slot.checks):
            fits &= slot.allowed[i] >> tiles[slot.checked_places[i]]
        if fits:
            add_word(side, anagram, line_id, span(start, end))
    return 0


cdef int add_word(Side side, const Anagram* anagram, int line_id, uint32_t squares) except -1 nogil:
    """Push a move for each way of placing the blanks."""
    side.scorer.ranking.start(ALL_MOVES)
    side.scorer.offer(anagram)
    cdef ListedMove* top = reserve(side, side.scorer.ranking.count)
    cdef Py_ssize_t i
    for i in range(side.scorer.ranking.count):
        top[i].key = side.scorer.ranking.found[i].key
        top[i].score = side.scorer.ranking.found[i].score
        top[i].squares = squares
        top[i].tiles = anagram.part.tiles
        top[i].line_id = line_id
    side.stack.top += side.scorer.ranking.count
    return 0


cdef inline const CachedSlot* anagrams_of(
    Side side, const Line* along, int start, int end, int size, int held
) except NULL nogil:
    """The words of a slot's tiles and `size` of those that are held, wherever the slot lies."""
    cdef uint32_t on_board = along.filled & span(start, end)
    cdef uint64_t hashed = 0
    while on_board:
        hashed += side.rack.words.hashes[along.cells[lowest_bit(on_board)] % AS_BLANK]
        on_board &= on_board - 1
    cdef uint64_t shape = ((end - start) << 16) | (size << 12) | held
    cdef uint64_t key = hashed + shape * 0x9E3779B97F4A7C15ULL
    cdef CachedSlot* cached = &side.cache[(key >> 40) % CACHED_SLOTS]
    if cached.key == key:
        return cached
    if side.rack.count > MOST_CACHED_ANAGRAMS:
        side.rack.clear_cache()
        memset(side.cache, 0, sizeof(side.cache))
    cdef int32_t first = side.rack.count
    if side.rack.words.groups[end - start].count:
        look_up(side.rack, hashed, end - start, size, held)
    cached[0] = CachedSlot(key, first, side.rack.count)
    return cached


cdef int look_up(Anagrams rack, uint64_t hashed, int length, int size, int held) except -1 nogil:
    cdef const Probe* parts = &rack.sorted_parts[rack.first_parts[size][0]]
    cdef int without_blanks = rack.part_counts[size][0]
    cdef int count = 0
    cdef int i
    rack.group = &rack.words.groups[length]
    for i in range(without_blanks):
        if not parts[i].part.tiles & ~held:
            rack.probes[count] = Probe(hashed + parts[i].hashed, parts[i].part)
            count += may_have(rack.group, hashed + parts[i].hashed)
    rack.probe_count = count
    for i in range(without_blanks, rack.parts_of_size(size)):
        if not parts[i].part.tiles & ~held:
            rack.add_with_blanks(
                parts[i].part, hashed + parts[i].hashed, length, rack.words.all_letters
            )
    return rack.add_probed() if rack.probe_count else 0
