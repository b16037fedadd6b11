"""The sheet: one board's best move for each multiset of tiles that could be laid.

A board has only some 100,000 moves for all racks together. They are listed once, in the order of
their ties. A move enters the sheet at the rank of its tiles, and again for each way of making some
of them blanks. An entry is a score above the move's position in the list, counted from its end, so
the better of two entries is the larger.

By equity, a rack reads the entry of each of its parts: O(2^t). By score, each entry is first spread
to the larger multisets, in O(t) for each rank, and a rack reads one.
"""

cimport cython
from libc.stdint cimport INT32_MAX, INT32_MIN, int32_t, int64_t, uint32_t, uint64_t, uint8_t

from fastpuzzle.boards.engine._keys cimport (
    BLANKS_AT, BLANK_COUNT_AT, LENGTH_AT, NO_MOVE, Found, exchange_key, goes_before, word_in,
)
from fastpuzzle.boards.engine._placements cimport list_placements
from fastpuzzle.boards.engine._checked_board cimport CheckedBoard, Slot
from fastpuzzle.boards.engine._word_table cimport WordTable
from fastpuzzle.boards.model._leave_table cimport LeaveTable
from fastpuzzle.boards.model._rules cimport MAX_RACK_SIZE, CodedRules, Multisets, sort_rack
from fastpuzzle.runtime._bits cimport prefetch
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
cdef struct RankedParts:
    int count
    uint8_t tiles[MAX_RACK_SIZE]
    int32_t ranks[MAX_PARTS]

cdef struct PendingUpdate:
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

    cdef CheckedBoard position
    cdef Multisets multisets
    cdef int blanks, move_bits
    cdef bint is_spread
    cdef const uint64_t[::1] keys
    cdef Py_ssize_t count
    cdef int32_t[::1] entries
    # A ring of updates that wait while their entries are prefetched
    cdef PendingUpdate pending[PENDING]
    cdef uint32_t pending_count

    def __init__(
        self, WordTable words not None, CodedRules rules not None, bytes cells not None, int blanks,
        bint by_score, int fewest_tiles=1,
    ):
        cdef Watch watch = Watch()
        cdef int size
        rules.check_board(cells)
        self.multisets = rules.multisets
        self.position = CheckedBoard(words, rules)
        self.position.load(cells)
        self.blanks = min(max(blanks, 0), rules.rack_size)
        self.is_spread = by_score
        keys = list_placements(self.position, fewest_tiles, MAX_MOVES, watch)
        if keys is None:
            raise TooLarge
        self.keys = keys
        self.count = len(keys)
        # That leaves at most 24 bits for a score, which a float holds exactly.
        self.move_bits = max(len(keys).bit_length(), 7)
        self.entries = np.zeros(self.multisets.up_to(rules.rack_size), np.int32)
        with nogil:
            self.enter_moves(watch)
            if by_score:
                for size in range(2, rules.rack_size + 1):
                    spread(
                        self.multisets, &self.entries[first_rank(self.multisets, size)],
                        &self.entries[first_rank(self.multisets, size - 1)], size,
                        self.multisets.kinds,
                    )
                    watch.spend(5_000_000)

    cdef int enter_moves(self, Watch watch) except -1 nogil:
        cdef Py_ssize_t at
        cdef uint64_t key
        cdef int64_t score
        cdef Slot slot
        cdef Laid laid
        for at in range(self.count):
            watch.spend(100)
            if at + 2 * MOVES_AHEAD < self.count:
                prefetch(
                    &self.position.words.coded.starts[word_in(self.keys[at + 2 * MOVES_AHEAD])]
                )
                prefetch(self.position.words.tiles_of(word_in(self.keys[at + MOVES_AHEAD])))
            key = self.keys[at]
            if at == 0 or (key >> LENGTH_AT) != (slot.key >> LENGTH_AT):
                self.position.slot_of(&slot, key)
            score = self.describe(&slot, key, &laid)
            if score > (INT32_MAX >> self.move_bits):
                raise TooLarge
            self.enter(&laid, 0, 0, 0, (score << self.move_bits) | (self.count - at))
        for _ in range(PENDING):
            self.queue_max_update(0, 0)
        return 0

    cdef inline void queue_max_update(self, int64_t rank, int32_t entry) noexcept nogil:
        """Apply the oldest pending update, and let this one take its place."""
        cdef PendingUpdate* oldest = &self.pending[self.pending_count % PENDING]
        prefetch(&self.entries[rank])
        self.entries[oldest.rank] = max(self.entries[oldest.rank], oldest.entry)
        oldest[0] = PendingUpdate(rank, entry)
        self.pending_count += 1

    cdef inline int64_t describe(self, const Slot* slot, uint64_t key, Laid* laid) noexcept nogil:
        """Returns the score without blanks."""
        cdef const uint8_t* word = self.position.words.tiles_of(word_in(key))
        cdef uint8_t tiles[MAX_RACK_SIZE]
        cdef uint8_t in_order[MAX_RACK_SIZE]
        cdef int size = slot.empties
        cdef int blank = self.multisets.kinds - 1
        cdef int i, j, place, blanks
        cdef int64_t points, rank
        cdef int64_t tail = 0  # what the blanks, which sort last, add to a rank
        cdef int64_t score = slot.base
        for i in range(size):
            tiles[i] = word[slot.empty_places[i]]
        for i in range(size):
            # Count the tiles that sort before this one, with no branch.
            place = 0
            for j in range(size):
                place += tiles[j] < tiles[i] + (j < i)
            points = slot.factors[i] * self.position.rules.values[tiles[i]]
            in_order[place] = tiles[i]
            laid.points[place] = points << self.move_bits
            score += points
        laid.size = size
        for blanks in range(min(self.blanks, size) + 1):
            if blanks:
                tail += self.multisets.terms[size - blanks][blank]
            rank = tail
            laid.ranks[blanks][size] = rank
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
        self.queue_max_update(rank, entry)
        if blanks + 1 < self.blanks:
            for i in range(first, laid.size):
                self.enter(
                    laid, i + 1, blanks + 1, rank - laid.ranks[blanks][i], entry - laid.points[i]
                )
        elif blanks < self.blanks:
            for i in range(first, laid.size):
                self.queue_max_update(
                    rank - laid.ranks[blanks][i] + laid.ranks[blanks + 1][i + 1],
                    entry - laid.points[i],
                )

    def best(
        self, const uint8_t[:, ::1] racks not None, LeaveTable leaves, Found[::1] out not None,
        bint exchanges=False,
    ):
        """Find each rack's first move."""
        cdef int width = racks.shape[1]
        if leaves is not None:
            leaves.check_rules(self.position.rules)
        self.multisets.check_racks(racks, self.position.rules.rack_size)
        if out.shape[0] != racks.shape[0] or not width or self.is_spread != (leaves is None):
            raise ValueError("the sheet was made for another job")
        cdef Watch watch = Watch()
        cdef Py_ssize_t count
        cdef Py_ssize_t i = 0
        if not self.position.rules.most_exchanged(self.position.in_bag()):
            exchanges = False
        with nogil:
            while i < racks.shape[0]:
                count = min(racks.shape[0] - i, RACKS_AT_ONCE)
                watch.spend(200 * count)
                if leaves is None:
                    self.by_score(&racks[i, 0], width, count, exchanges, &out[i])
                else:
                    self.by_equity(&racks[i, 0], width, count, leaves, exchanges, &out[i])
                i += count

    cdef void by_score(
        self, const uint8_t* racks, int width, int count, bint exchanges, Found* out
    ) noexcept nogil:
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
            if exchanges and sizes[i] and out[i].key == NO_MOVE:
                out[i].key = exchange_key(1)

    cdef void by_equity(
        self, const uint8_t* racks, int width, int count, LeaveTable table, bint exchanges,
        Found* out,
    ) noexcept nogil:
        """A part is a bit for each tile of the sorted rack."""
        cdef RankedParts both[2]
        cdef const RankedParts* rack
        cdef uint8_t sizes[MAX_PARTS]
        cdef int32_t entries[MAX_PARTS]
        cdef int32_t rough[MAX_PARTS]
        cdef float kept[MAX_PARTS]  # the value of each part's leave
        cdef const int32_t* sheet = &self.entries[0]
        cdef int32_t top
        cdef int i, part, parts
        cdef int most_exchanged = self.position.rules.most_exchanged(self.position.in_bag())
        cdef Found move
        cdef const float* leaves = self.position.leaves_of(table, racks, width).by_rank
        sizes[0] = 0
        entries[0] = 0
        kept[0] = 0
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
            kept[parts - 1] = self.position.leaves_of(table, racks + i * width, width).of_no_tiles
            top = rough_equities(entries, kept, parts, self.move_bits, rough)
            out[i] = Found(0, 0, NO_MOVE)
            for part in range(1, parts):
                if rough[part] == top and entries[part]:
                    move = self.found(entries[part], rack.tiles, part, kept[part])
                    keep_better(&out[i], move)
            if exchanges:
                for part in range(1, parts):
                    if sizes[part] <= most_exchanged:
                        keep_better(&out[i], Found(kept[part], 0, exchange_key(part)))

    cdef inline void rank_parts(
        self, RankedParts* parts, const uint8_t* rack, int width, const uint8_t* sizes,
        const float* leaves,
    ) noexcept nogil:
        """Also starts to fetch what the larger parts will read, which is seldom in the cache."""
        cdef int size = sort_rack(rack, width, parts.tiles)
        cdef int tile, part, other
        cdef int32_t rank
        parts.count = 1 << size
        parts.ranks[0] = 0
        for tile in range(size):
            for part in range(1 << tile):
                parts.ranks[(1 << tile) + part] = (
                    parts.ranks[part] + self.multisets.terms[sizes[part]][parts.tiles[tile]]
                )
        for tile in range(size):
            for other in range(tile + 1):
                rank = parts.ranks[parts.count - 1 - ((1 << tile) | (1 << other))]
                prefetch(&self.entries[rank])
                prefetch(&leaves[rank])
        prefetch(&self.entries[parts.ranks[parts.count - 1]])

    cdef inline Found found(
        self, int32_t entry, const uint8_t* rack, uint32_t part, float leave
    ) noexcept nogil:
        """The move of an entry, if it is laid from that part of a sorted rack."""
        if not entry:
            return Found(0, 0, NO_MOVE)
        cdef int64_t score = entry >> self.move_bits
        cdef uint64_t key = self.keys[self.count - (entry & ((1 << self.move_bits) - 1))]
        cdef int last = 0
        while part >> (last + 1):
            last += 1
        if rack[last] == self.multisets.kinds - 1:
            key |= blanks_of(self.position, key, rack, part)
        return Found(<double>score + leave, score, key)


cdef inline void keep_better(Found* best, Found other) noexcept nogil:
    if best.key == NO_MOVE or goes_before(&other, best):
        best[0] = other


cdef inline int32_t rough_equities(
    const int32_t* entries, const float* leaves, int count, int move_bits, int32_t* rough
) noexcept nogil:
    """Each equity as a float, in an int that sorts like it, and their highest. This vectorises.

    Rounding keeps the order, as the scores are exact, so the best part is among the highest.
    """
    cdef int32_t bits, is_none
    cdef int32_t top = INT32_MIN
    cdef FloatBits equity
    cdef int i
    for i in range(count):
        equity.value = <float>(entries[i] >> move_bits) + leaves[i]
        bits = equity.bits ^ ((equity.bits >> 31) & INT32_MAX)  # Negative floats sort backwards.
        is_none = -<int32_t>(entries[i] == 0)
        rough[i] = (bits & ~is_none) | (INT32_MIN & is_none)
        top = max(top, rough[i])
    return top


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


cdef uint64_t blanks_of(
    CheckedBoard position, uint64_t key, const uint8_t* rack, uint32_t part
) noexcept nogil:
    """The blanks of a key: a letter's own tiles go where they score most, and else last."""
    cdef const uint8_t* word = position.words.tiles_of(word_in(key))
    cdef uint8_t tiles[MAX_RACK_SIZE]
    cdef int64_t claims[MAX_RACK_SIZE]
    cdef uint64_t blanks = 0
    cdef int i, j, spare
    cdef Slot slot
    position.slot_of(&slot, key)
    for i in range(slot.empties):
        tiles[i] = word[slot.empty_places[i]]
        claims[i] = slot.factors[i] * position.rules.values[tiles[i]] * MAX_RACK_SIZE + i
    # A tile is a blank if others with stronger claims use up its letter. Branches would mispredict.
    for i in range(slot.empties):
        spare = 0
        j = 0
        while part >> j:
            spare += (part >> j) & (rack[j] == tiles[i])
            j += 1
        for j in range(slot.empties):
            spare -= (tiles[j] == tiles[i]) & (claims[j] > claims[i])
        blanks += (spare <= 0) * ((1ULL << (BLANKS_AT + i)) | (1ULL << BLANK_COUNT_AT))
    return blanks
