"""The sheet: one board's best move for each multiset of tiles that could be laid.

A board has only some 100,000 moves for all racks together. They are listed once, in the order of
their ties, by intersecting the bit planes of each slot's words. A move enters the sheet at the rank
of its tiles, and again for each way of making some of them blanks. An entry is a score above the
move's position in the list, counted from its end, so the better of two entries is the larger.

By equity, a rack reads the entry of each of its parts: O(2^t). By score, each entry is first spread
to the larger multisets, in O(t) for each rank, and a rack reads one.
"""

cimport cython
from libc.stdint cimport INT32_MAX, INT32_MIN, int32_t, int64_t, uint8_t, uint32_t, uint64_t

from fastpuzzle.boards.search._multisets cimport LeaveTable, Multisets, sort_rack
from fastpuzzle.boards.search._packed cimport (
    BLANK_COUNT_AT, BLANKS_AT, LENGTH_AT, MAX_RACK_SIZE, WORD_AT, Found, field, goes_before,
)
from fastpuzzle.boards.search._position cimport CodedRules, Position, Slot, span
from fastpuzzle.boards.search._word_table cimport Group, WordTable, lanes_of, word_at
from fastpuzzle.runtime._bits cimport lowest_bit, prefetch
from fastpuzzle.runtime._watch cimport Watch

import numpy as np

cdef enum:
    MAX_MOVES = 1 << 23
    MAX_PARTS = 1 << MAX_RACK_SIZE
    RACKS_AT_ONCE = 64
    PENDING = 64
    MOVES_AHEAD = 8


class TooLarge(Exception):
    """The board has too many moves, or its scores are too high, for entries of 31 bits."""


cdef union FloatBits:
    float value
    int32_t bits

# A sorted rack, and the rank of each of its parts
cdef struct Parts:
    int count
    uint8_t tiles[MAX_RACK_SIZE]
    int32_t ranks[MAX_PARTS]

cdef struct Pending:
    int32_t rank, entry

# The tiles that a move lays, in the order of their codes
cdef struct Laid:
    int size
    int64_t points[MAX_RACK_SIZE]
    # [blanks][i]: what the tiles from i on add to a rank, if that many before them became blanks
    int64_t ranks[MAX_RACK_SIZE + 1][MAX_RACK_SIZE + 1]


@cython.final
cdef class Sheet:
    """For racks with up to `blanks` blanks. Once made, threads may share it."""

    cdef Position position
    cdef Multisets multisets
    cdef int blanks, move_bits
    cdef bint is_spread
    cdef uint64_t[::1] moves
    cdef Py_ssize_t count
    cdef int32_t[::1] entries
    # A ring of entries that wait while their places are fetched
    cdef Pending pending[PENDING]
    cdef uint32_t pending_count

    def __init__(
        self, WordTable words not None, CodedRules rules not None, bytes cells not None, int blanks,
        bint by_score, int fewest_tiles=1,
    ):
        rules.check_boards(cells, 1)
        words.prepare_planes()
        self.position, self.multisets = Position(words, rules), rules.multisets
        self.position.load(cells, words.all_letters)
        self.blanks, self.is_spread = min(max(blanks, 0), rules.rack_size), by_score
        self.moves = np.empty(1 << 16, np.uint64)
        cdef uint64_t[:, ::1] scratch = np.empty((3, words.coded.count // 64 + 1), np.uint64)
        cdef Watch watch = Watch()
        with nogil:
            self.list_moves(fewest_tiles, scratch, watch)
        # That leaves at most 24 bits for a score, which a float holds exactly.
        self.move_bits = max((<object>self.count).bit_length(), 7)
        self.entries = np.zeros(self.multisets.up_to(rules.rack_size), np.int32)
        cdef int size
        with nogil:
            self.enter_moves(watch)
            for size in range(2, rules.rack_size + 1 if by_score else 0):
                spread(
                    self.multisets, &self.entries[first_rank(self.multisets, size)],
                    &self.entries[first_rank(self.multisets, size - 1)], size, self.multisets.kinds,
                )
                watch.spend(5_000_000)

    cdef int list_moves(
        self, int fewest_tiles, uint64_t[:, ::1] scratch, Watch watch
    ) except -1 nogil:
        cdef int down, row, column, line, start, end, empties
        cdef uint32_t filled
        cdef Slot slot
        for down in range(2):
            for row in range(self.position.rules.height):
                for column in range(self.position.rules.width):
                    line, start = (column, row) if down else (row, column)
                    filled, empties = self.position.lines[down][line].filled, 0
                    if filled << 1 >> start & 1:
                        continue
                    for end in range(start + 1, self.position.line_length(down) + 1):
                        empties += not filled >> end - 1 & 1
                        if empties > self.position.rules.rack_size:
                            break
                        if (
                            empties >= fewest_tiles and not filled >> end & 1
                            and self.position.anchors(down, line) & span(start, end)
                            and (empties > 1 or self.position.is_listed(down, line, start, end))
                        ):
                            self.position.fill_slot(&slot, down, line, start, end)
                            self.list_words(&slot, scratch)
                            watch.spend(scratch.shape[1] * 5)
        return 0

    cdef int list_words(self, const Slot* slot, uint64_t[:, ::1] scratch) except -1 nogil:
        cdef const Group* group = &self.position.words.groups[slot.length]
        cdef uint64_t bits, word_id
        cdef int64_t lane
        if not group.count:
            return 0
        find_fitting(self.position.words, slot, &scratch[0, 0], &scratch[1, 0], &scratch[2, 0])
        for lane in range(lanes_of(group)):
            bits = scratch[0, lane]
            if bits and self.count + 64 > self.moves.shape[0]:
                with gil:
                    if self.count > MAX_MOVES:
                        raise TooLarge
                    self.moves = np.concatenate([self.moves, self.moves])
            while bits:
                word_id = word_at(group, 64 * lane + lowest_bit(bits)).id
                self.moves[self.count] = slot.move | word_id << WORD_AT
                self.count += 1
                bits &= bits - 1
        return 0

    cdef int enter_moves(self, Watch watch) except -1 nogil:
        cdef Py_ssize_t at
        cdef uint64_t move
        cdef int64_t score
        cdef Slot slot
        cdef Laid laid
        for at in range(self.count):
            watch.spend(100)
            if at + 2 * MOVES_AHEAD < self.count:
                prefetch(
                    &self.position.words.coded.starts[word_in(self.moves[at + 2 * MOVES_AHEAD])]
                )
                prefetch(self.position.words.tiles_of(word_in(self.moves[at + MOVES_AHEAD])))
            move = self.moves[at]
            if not at or move >> LENGTH_AT != slot.move >> LENGTH_AT:
                self.position.slot_of(&slot, move)
            score = self.describe(&slot, move, &laid)
            if score > INT32_MAX >> self.move_bits:
                raise TooLarge
            self.enter(&laid, 0, 0, 0, score << self.move_bits | self.count - at)
        for _ in range(PENDING):
            self.raise_soon(0, 0)
        return 0

    cdef inline void raise_soon(self, int64_t rank, int32_t entry) noexcept nogil:
        """Raise the oldest pending entry, and let this one take its place."""
        cdef Pending* oldest = &self.pending[self.pending_count % PENDING]
        prefetch(&self.entries[rank])
        self.entries[oldest.rank] = max(self.entries[oldest.rank], oldest.entry)
        oldest[0] = Pending(rank, entry)
        self.pending_count += 1

    cdef inline int64_t describe(self, const Slot* slot, uint64_t move, Laid* laid) noexcept nogil:
        """Returns the score without blanks."""
        cdef const uint8_t* word = self.position.words.tiles_of(word_in(move))
        cdef uint8_t tiles[MAX_RACK_SIZE]
        cdef uint8_t in_order[MAX_RACK_SIZE]
        cdef int i, j, place, blanks, size = slot.empties, blank = self.multisets.kinds - 1
        cdef int64_t points, rank, tail = 0, score = slot.base
        for i in range(size):
            tiles[i] = word[slot.empty_places[i]]
        for i in range(size):
            place = 0
            for j in range(size):
                place += tiles[j] < tiles[i] + (j < i)
            points = slot.factors[i] * self.position.rules.values[tiles[i]]
            in_order[place], laid.points[place] = tiles[i], points << self.move_bits
            score += points
        laid.size = size
        for blanks in range(min(self.blanks, size) + 1):
            if blanks:
                tail += self.multisets.terms[size - blanks][blank]
            rank = laid.ranks[blanks][size] = tail
            for i in reversed(range(blanks, size)):
                rank += self.multisets.terms[i - blanks][in_order[i]]
                laid.ranks[blanks][i] = rank
        return score

    cdef void enter(
        self, const Laid* laid, int first, int blanks, int64_t rank, int32_t entry
    ) noexcept nogil:
        """Enter a move, and then its forms with more blanks among the tiles from `first` on."""
        cdef int i
        rank += laid.ranks[blanks][first]
        self.raise_soon(rank, entry)
        if blanks + 1 < self.blanks:
            for i in range(first, laid.size):
                self.enter(
                    laid, i + 1, blanks + 1, rank - laid.ranks[blanks][i], entry - laid.points[i]
                )
        elif blanks < self.blanks:
            for i in range(first, laid.size):
                self.raise_soon(
                    rank - laid.ranks[blanks][i] + laid.ranks[blanks + 1][i + 1],
                    entry - laid.points[i],
                )

    def best(
        self, const uint8_t[:, ::1] racks not None, LeaveTable leaves, Found[::1] out not None,
        bint exchanges=False,
    ):
        """Each rack's first move. An exchange that beats it gives only its equity."""
        cdef int width = racks.shape[1]
        self.position.rules.check_leaves(leaves)
        self.multisets.check_racks(racks, self.position.rules.rack_size)
        if out.shape[0] != racks.shape[0] or not width or self.is_spread != (leaves is None):
            raise ValueError("the sheet was made for another job")
        cdef Watch watch = Watch()
        cdef Py_ssize_t count, i = 0
        cdef int64_t in_bag = self.position.in_bag()
        exchanges &= in_bag >= self.position.rules.rack_size
        with nogil:
            while i < racks.shape[0]:
                count = min(racks.shape[0] - i, RACKS_AT_ONCE)
                watch.spend(200 * count)
                if leaves is None:
                    self.by_score(&racks[i, 0], width, count, &out[i])
                else:
                    self.by_equity(
                        &racks[i, 0], width, count, leaves.values(in_bag), exchanges, &out[i]
                    )
                i += count

    cdef void by_score(self, const uint8_t* racks, int width, int count, Found* out) noexcept nogil:
        cdef uint8_t tiles[RACKS_AT_ONCE][MAX_RACK_SIZE]
        cdef int64_t ranks[RACKS_AT_ONCE]
        cdef int sizes[RACKS_AT_ONCE]
        cdef int i
        for i in range(count):
            sizes[i] = sort_rack(racks + i * width, width, tiles[i])
            ranks[i] = self.multisets.rank(tiles[i], sizes[i])
            prefetch(&self.entries[ranks[i]])
        for i in range(count):
            out[i] = self.found(self.entries[ranks[i]], tiles[i], (1 << sizes[i]) - 1, 0)

    cdef void by_equity(
        self, const uint8_t* racks, int width, int count, const float* leaves, bint exchanges,
        Found* out,
    ) noexcept nogil:
        """A part is a bit for each tile of the sorted rack."""
        cdef Parts both[2]
        cdef const Parts* rack
        cdef uint8_t sizes[MAX_PARTS]
        cdef int32_t entries[MAX_PARTS]
        cdef int32_t rough[MAX_PARTS]
        cdef float kept[MAX_PARTS]  # the value of each part's leave
        cdef const int32_t* sheet = &self.entries[0]
        cdef int32_t top
        cdef int i, part, parts
        cdef Found move
        sizes[0] = entries[0] = kept[0] = 0
        for part in range(1, 1 << width):
            sizes[part] = sizes[part // 2] + part % 2
        self.rank_parts(&both[0], racks, width, sizes, leaves)
        for i in range(count):
            if i + 1 < count:
                self.rank_parts(&both[1 - i % 2], racks + (i + 1) * width, width, sizes, leaves)
            rack = &both[i % 2]
            parts = rack.count
            for part in range(1, parts):
                entries[part] = sheet[rack.ranks[part]]
                kept[part] = leaves[rack.ranks[parts - 1 - part]]
            top = rough_equities(entries, kept, parts, self.move_bits, rough)
            out[i] = Found(0, 0, 0)
            for part in range(1, parts):
                if rough[part] == top and entries[part]:
                    move = self.found(entries[part], rack.tiles, part, kept[part])
                    if not out[i].move or goes_before(&move, &out[i]):
                        out[i] = move
            for part in range(1, parts if exchanges else 0):
                if kept[part] > out[i].equity or part == 1 and not out[i].move:
                    out[i] = Found(kept[part], 0, 0)

    cdef inline void rank_parts(
        self, Parts* parts, const uint8_t* rack, int width, const uint8_t* sizes,
        const float* leaves,
    ) noexcept nogil:
        """Also starts to fetch what the larger parts will read, which is seldom in the cache."""
        cdef int tile, part, size = sort_rack(rack, width, parts.tiles)
        parts.count, parts.ranks[0] = 1 << size, 0
        for tile in range(size):
            for part in range(1 << tile):
                parts.ranks[(1 << tile) + part] = (
                    parts.ranks[part] + self.multisets.terms[sizes[part]][parts.tiles[tile]]
                )
        for tile in range(size):
            for part in range(tile + 1):
                prefetch(&self.entries[parts.ranks[parts.count - 1 - (1 << tile | 1 << part)]])
                prefetch(&leaves[parts.ranks[parts.count - 1 - (1 << tile | 1 << part)]])
        prefetch(&self.entries[parts.ranks[parts.count - 1]])

    cdef inline Found found(
        self, int32_t entry, const uint8_t* rack, uint32_t part, float leave
    ) noexcept nogil:
        """The move of an entry, if it is laid from that part of a sorted rack."""
        if not entry:
            return Found(0, 0, 0)
        cdef int64_t score = entry >> self.move_bits
        cdef uint64_t move = self.moves[self.count - (entry & (1 << self.move_bits) - 1)]
        cdef int last = 0
        while part >> last + 1:
            last += 1
        if rack[last] == self.multisets.kinds - 1:
            move |= blanks_of(self.position, move, rack, part)
        return Found(<double>score + leave, score, move)


cdef inline int32_t rough_equities(
    const int32_t* entries, const float* leaves, int count, int move_bits, int32_t* rough
) noexcept nogil:
    """Each equity as a float, in an int that sorts like it, and their highest. This vectorises.

    Rounding keeps the order, as the scores are exact, so the best part is among the highest.
    """
    cdef int32_t bits, is_none, top = INT32_MIN
    cdef FloatBits equity
    cdef int i
    for i in range(count):
        equity.value = <float>(entries[i] >> move_bits) + leaves[i]
        bits, is_none = equity.bits ^ equity.bits >> 31 & INT32_MAX, -<int32_t>(entries[i] == 0)
        rough[i] = bits & ~is_none | INT32_MIN & is_none
        top = max(top, rough[i])
    return top


cdef inline int32_t word_in(uint64_t move) noexcept nogil:
    return field(move, WORD_AT, LENGTH_AT)


cdef inline int64_t first_rank(Multisets multisets, int size) noexcept nogil:
    cdef uint8_t[MAX_RACK_SIZE] lowest = [0, 0, 0, 0, 0, 0, 0, 0, 0]
    return multisets.rank(lowest, size)


cdef void spread(
    Multisets multisets, int32_t* larger, const int32_t* smaller, int size, int kinds
) noexcept nogil:
    """Raise each multiset of the first kinds to the best of those that lack one of its tiles.

    Those with one last tile lie side by side, in the order of what they are without it.
    """
    cdef int tile
    cdef int64_t i, length, start
    cdef int32_t* block
    for tile in range(kinds):
        block = larger + multisets.terms[size - 1][tile] - multisets.terms[size - 1][0]
        start = multisets.terms[size - 2][tile] - multisets.terms[size - 2][0]
        if size == 2:
            for i in range(tile + 1):
                block[i] = max(block[i], max(smaller[i], smaller[tile]))
            continue
        length = start * (tile + size - 1) // tile if tile else 1
        for i in range(length):
            block[i] = max(block[i], smaller[i])
        spread(multisets, block, smaller + start, size - 1, tile + 1)


cdef void find_fitting(
    WordTable words, const Slot* slot, uint64_t* fitting, uint64_t* passing, uint64_t* low_half
) noexcept nogil:
    """Set the bit of each word that passes all the slot's checks. The other arrays are scratch."""
    cdef const Group* group = &words.groups[slot.length]
    cdef int64_t lane, lanes = lanes_of(group)
    cdef const uint64_t* planes
    cdef const uint64_t* plane
    cdef uint64_t lows
    cdef int check, high
    for lane in range(lanes):
        fitting[lane] = ~0ULL
    fitting[lanes - 1] >>= -group.count & 63
    for check in range(slot.checks):
        planes = group.planes + slot.checked_places[check] * words.planes_per_tile * lanes
        for lane in range(lanes):
            passing[lane] = 0
        for high in range(words.planes_per_tile - 8):
            lows = slot.allowed[check] >> 8 * high & 255
            if not lows:
                continue
            for lane in range(lanes):
                low_half[lane] = 0
            while lows:
                plane, lows = planes + lowest_bit(lows) * lanes, lows & lows - 1
                for lane in range(lanes):
                    low_half[lane] |= plane[lane]
            plane = planes + (8 + high) * lanes
            for lane in range(lanes):
                passing[lane] |= low_half[lane] & plane[lane]
        for lane in range(lanes):
            fitting[lane] &= passing[lane]


cdef uint64_t blanks_of(
    Position position, uint64_t move, const uint8_t* rack, uint32_t part
) noexcept nogil:
    """A packed move's blanks: a letter's own tiles go where they score most, and else last."""
    cdef const uint8_t* word = position.words.tiles_of(word_in(move))
    cdef uint8_t tiles[MAX_RACK_SIZE]
    cdef int64_t claims[MAX_RACK_SIZE]
    cdef uint64_t blanks = 0
    cdef int i, j, spare
    cdef Slot slot
    position.slot_of(&slot, move)
    for i in range(slot.empties):
        tiles[i] = word[slot.empty_places[i]]
        claims[i] = slot.factors[i] * position.rules.values[tiles[i]] * MAX_RACK_SIZE + i
    for i in range(slot.empties):
        spare = j = 0
        while part >> j:
            spare += part >> j & (rack[j] == tiles[i])
            j += 1
        for j in range(slot.empties):
            spare -= (tiles[j] == tiles[i]) & (claims[j] > claims[i])
        blanks += (spare <= 0) * (1ULL << BLANKS_AT + i | 1ULL << BLANK_COUNT_AT)
    return blanks
