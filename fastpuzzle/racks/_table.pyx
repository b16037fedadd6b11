"""A hash table from a multiset of tiles to its anagrams, for short racks without blanks.

Each letter is a prime, and a multiset's key is their product, which no other multiset shares.
Keys carry an odd factor that spreads their top bits, so a key is its own hash. A rack of t tiles
has at most 2**t sub-racks. A small bitmap, the screen, dismisses most of those that spell
nothing; the rest are looked up. The cost does not depend on the size of the word list.
"""

cimport cython
from libc.stdint cimport UINT64_MAX
from libc.string cimport memcpy, memset

from fastpuzzle._core cimport TILE_CODES
from fastpuzzle.runtime._bits cimport lowest_bit, prefetch
from fastpuzzle.runtime._limits cimport MAX_LETTERS
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.words._coded cimport CodedWords

import numpy as np

cdef enum:
    SLOTS_PER_SCREEN_WORD_LOG2 = 3
    IDS_PER_COPY = 8

MAX_TABLE_TILES = TABLE_TILES

cdef uint64_t SPREAD = 0x9E3779B97F4A7C15ULL
cdef uint64_t PRIMES[MAX_LETTERS]
PRIMES[:] = [n for n in range(2, 312) if all([n % d for d in range(2, min(n, 18))])]


cdef inline bint has_exact_key(const uint8_t* tiles, int size) noexcept nogil:
    """Whether the product fits 64 bits. For seven tiles it always does."""
    cdef double product = 1
    cdef int i
    if size <= 7:
        return True
    for i in range(size):
        product *= PRIMES[tiles[i]] if tiles[i] < MAX_LETTERS else 1
    return product < 1.8e19


cdef inline int screen_bit(uint64_t key) noexcept nogil:
    return key >> 32 & 63


cdef inline size_t find_slot(const Table* table, uint64_t key) noexcept nogil:
    """The key's slot, or else the empty one where it would go."""
    cdef size_t at = key >> table.slot_shift
    # One test for both ways out, since which of them it will be cannot be predicted.
    while min(table.slots[at].key, table.slots[at].key ^ key):
        at = (at + 1) & (UINT64_MAX >> table.slot_shift)
    return at


@cython.final
cdef class SubrackTable:
    """The words with the given ids. Earlier ones get the slots that are quickest to find."""

    def __init__(self, CodedWords words not None, const int32_t[::1] ids not None):
        words.check_ids(ids)
        cdef int slot_bits = max(6, (ids.shape[0] * 3 // 2).bit_length())
        cdef int screen_bits = slot_bits - SLOTS_PER_SCREEN_WORD_LOG2
        cdef uint64_t[::1] screen = np.zeros(1ULL << screen_bits, np.uint64)
        cdef uint64_t[::1] slots = np.zeros(sizeof(Slot) // 8 << slot_bits, np.uint64)
        cdef int32_t[::1] grouped = np.zeros(ids.shape[0] + IDS_PER_COPY, np.int32)
        cdef Py_ssize_t[::1] homes = np.empty(ids.shape[0], np.intp)
        cdef Watch watch = Watch()
        self.arrays = screen, slots, grouped
        self.table = Table(
            &screen[0], <Slot*>&slots[0], &grouped[0], 64 - screen_bits, 64 - slot_bits
        )
        with nogil:
            claim_slots(&self.table, words, ids, homes, watch)
            group_ids(<Slot*>&slots[0], ids, homes, grouped, watch)


cdef int claim_slots(
    Table* table, CodedWords words, const int32_t[::1] ids, Py_ssize_t[::1] homes, Watch watch
) except -1 nogil:
    """Find each word's slot, or -1, and add up in `start` how many words each slot has."""
    cdef uint64_t* screen = <uint64_t*>table.screen
    cdef Slot* slots = <Slot*>table.slots
    cdef const uint8_t* word
    cdef uint64_t key
    cdef Py_ssize_t at
    cdef int i
    for at in range(ids.shape[0]):
        watch.spend(100)
        word, key = words.codes + words.starts[ids[at]], SPREAD
        homes[at] = -1
        # Only a rack without an exact key, which is scanned instead, could make such a word.
        if not has_exact_key(word, words.sizes[ids[at]]):
            continue
        for i in range(words.sizes[ids[at]]):
            key *= PRIMES[word[i]]
        homes[at] = find_slot(table, key)
        slots[homes[at]].key = key
        slots[homes[at]].start += 1
        screen[key >> table.screen_shift] |= 1ULL << screen_bit(key)
    return 0


cdef int group_ids(
    Slot* slots, const int32_t[::1] ids, const Py_ssize_t[::1] homes, int32_t[::1] grouped,
    Watch watch,
) except -1 nogil:
    cdef uint32_t used = 0
    cdef Slot* slot
    cdef Py_ssize_t at
    for at in range(ids.shape[0]):
        watch.spend(50)
        if homes[at] >= 0:
            slot = slots + homes[at]
            if not slot.count:
                slot.start, used = used, used + slot.start
            grouped[slot.start + slot.count] = ids[at]
            slot.count += 1
    return 0


cdef inline Py_ssize_t list_subracks(
    const Rack* rack, uint64_t* keys, uint64_t* set_aside
) noexcept nogil:
    """Write the key of each distinct sub-rack that lacks the three letters in `set_aside`.

    Those are primes of letters that the rack has once. If it has fewer, the last is left at 0.
    """
    cdef uint8_t copies[TILE_CODES]
    cdef uint64_t held = 0, repeated = 0, single, rest, bit, prime
    cdef Py_ssize_t i, size = 1
    cdef int letter
    memset(copies, 0, sizeof(copies))
    for i in range(rack.size):
        letter = rack.tiles[i]
        bit = <uint64_t>(letter < MAX_LETTERS) << (letter % 64)
        repeated |= held & bit
        held |= bit
        copies[letter] += 1
    single = rest = held ^ repeated
    for i in range(3):
        set_aside[i] = PRIMES[lowest_bit(rest)] if rest else 0
        rest &= rest - 1
    single, keys[0] = rest if set_aside[2] else single, SPREAD
    while single:
        prime = PRIMES[lowest_bit(single)]
        for i in range(size):
            keys[size + i] = keys[i] * prime
        size *= 2
        single &= single - 1
    while repeated:
        letter = lowest_bit(repeated)
        prime = PRIMES[letter]
        for i in range(size * copies[letter]):
            keys[size + i] = keys[i] * prime
        size *= copies[letter] + 1
        repeated &= repeated - 1
    return size


cdef inline uint64_t* screen_key(const Table* table, uint64_t key, uint64_t* end) noexcept nogil:
    """Append a key to a list if the screen passes it, without a branch."""
    end[0] = key
    return end + (table.screen[key >> table.screen_shift] >> screen_bit(key) & 1)


cdef inline Py_ssize_t list_passed(
    const Table* table, const Rack* rack, uint64_t* passed
) noexcept nogil:
    """Write the keys of the sub-racks that pass the screen."""
    cdef uint64_t keys[1 << TABLE_TILES]
    cdef uint64_t aside[3]
    cdef uint64_t* end = passed
    cdef uint64_t key
    cdef Py_ssize_t i, j, count = list_subracks(rack, keys, aside)
    if not aside[2]:
        for i in range(count):
            end = screen_key(table, keys[i], end)
        return end - passed
    # Making eight keys at a time in registers is faster than listing them all.
    for i in range(count):
        for j in range(8):
            key = keys[i] * (aside[0] if j & 1 else 1) * (aside[1] if j & 2 else 1)
            end = screen_key(table, key * (aside[2] if j & 4 else 1), end)
    return end - passed


cdef Py_ssize_t look_up(
    const Table* shared, const Rack* rack, int32_t* out, bint leaders_only
) noexcept nogil:
    """Count a rack's words and, given `out`, write them in no order. -1: not for this table.

    With `leaders_only`, only the first word of each set of anagrams counts.
    """
    cdef Table table = shared[0]
    cdef uint64_t passed[1 << TABLE_TILES]
    cdef const Slot* slot
    cdef Py_ssize_t i, keys, count = 0
    if rack.blanks or rack.size > TABLE_TILES or not has_exact_key(rack.tiles, rack.size):
        return -1
    keys = list_passed(&table, rack, passed)
    for i in range(keys):
        prefetch(table.slots + (passed[i] >> table.slot_shift))
    for i in range(keys):
        slot = table.slots + find_slot(&table, passed[i])
        if leaders_only:
            out[count] = table.ids[slot.start]
            count += slot.count != 0
            continue
        if out:
            memcpy(out + count, table.ids + slot.start, IDS_PER_COPY * sizeof(int32_t))
            if slot.count > IDS_PER_COPY:
                memcpy(out + count, table.ids + slot.start, slot.count * sizeof(int32_t))
        count += slot.count
    return count
