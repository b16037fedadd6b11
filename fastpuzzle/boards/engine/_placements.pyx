"""Every word that fits a board anywhere, whatever the rack.

The words of one length have bit planes, such as "has A as its third letter". A slot's words are the
intersection of the planes that its tiles and cross-checks allow, 64 words at a time.
"""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from fastpuzzle.boards.engine._keys cimport WORD_AT
from fastpuzzle.boards.engine._checked_board cimport Slot, span
from fastpuzzle.boards.engine._word_table cimport Group, WordTable, lanes_of, word_at
from fastpuzzle.runtime._bits cimport lowest_bit

import numpy as np


cdef object list_placements(CheckedBoard position, int fewest_tiles, Py_ssize_t most, Watch watch):
    """The keys of the moves without blanks, in order, or None if there are more than `most`."""
    cdef PlacementList found = PlacementList(position, watch)
    cdef int down, row, column
    with nogil:
        for down in range(2):
            for row in range(position.rules.height):
                for column in range(position.rules.width):
                    if found.count > most:
                        break
                    if down:
                        found.add_slots(down, column, row, fewest_tiles)
                    else:
                        found.add_slots(down, row, column, fewest_tiles)
    if found.count > most:
        return None
    return found.keys.base[:found.count]


@cython.final
@cython.internal
cdef class PlacementList:
    cdef CheckedBoard position
    cdef Watch watch
    cdef uint64_t[::1] keys
    cdef Py_ssize_t count
    cdef uint64_t[::1] fitting, passing, low_half  # a bit for each word of one length

    def __init__(self, CheckedBoard position not None, Watch watch not None):
        position.words.prepare_planes()
        self.position = position
        self.watch = watch
        self.keys = np.empty(1 << 16, np.uint64)
        lanes = position.words.count // 64 + 1
        self.fitting, self.passing, self.low_half = np.empty((3, lanes), np.uint64)

    cdef int add_slots(self, int down, int line, int start, int fewest_tiles) except -1 nogil:
        """Add the words of each slot that starts on one square."""
        cdef uint32_t filled = self.position.lines[down][line].filled
        cdef uint32_t anchors = self.position.anchors(down, line)
        cdef int empties = 0
        cdef int end
        cdef Slot slot
        if start > 0 and (filled >> (start - 1)) & 1:
            return 0
        for end in range(start + 1, self.position.line_length(down) + 1):
            if not (filled >> (end - 1)) & 1:
                empties += 1
            if empties > self.position.rules.rack_size:
                break
            if empties < fewest_tiles or (filled >> end) & 1 or not anchors & span(start, end):
                continue
            if empties > 1 or self.position.lists_one_tile(down, line, start, end):
                self.position.fill_slot(&slot, down, line, start, end)
                self.add_words(&slot)
                self.watch.spend(self.fitting.shape[0] * 5)
        return 0

    cdef int add_words(self, const Slot* slot) except -1 nogil:
        cdef const Group* group = &self.position.words.groups[slot.length]
        cdef uint64_t bits, word_id
        cdef int64_t lane
        if not group.count:
            return 0
        find_fitting(
            self.position.words, slot, &self.fitting[0], &self.passing[0], &self.low_half[0]
        )
        for lane in range(lanes_of(group)):
            bits = self.fitting[lane]
            if bits and self.count + 64 > self.keys.shape[0]:
                with gil:
                    self.keys = np.concatenate([self.keys, self.keys])
            while bits:
                word_id = word_at(group, 64 * lane + lowest_bit(bits)).id
                self.keys[self.count] = slot.key | (word_id << WORD_AT)
                self.count += 1
                bits &= bits - 1
        return 0


cdef void find_fitting(
    WordTable words, const Slot* slot, uint64_t* fitting, uint64_t* passing, uint64_t* low_half
) noexcept nogil:
    """Set the bit of each word that passes all the slot's checks. The other arrays are scratch."""
    cdef const Group* group = &words.groups[slot.length]
    cdef int64_t lanes = lanes_of(group)
    cdef const uint64_t* planes
    cdef const uint64_t* plane
    cdef uint64_t lows
    cdef int64_t lane
    cdef int check, high
    for lane in range(lanes):
        fitting[lane] = ~0ULL
    fitting[lanes - 1] >>= -group.count & 63
    for check in range(slot.checks):
        planes = group.planes + slot.checked_places[check] * words.planes_per_tile * lanes
        for lane in range(lanes):
            passing[lane] = 0
        for high in range(words.planes_per_tile - 8):
            lows = (slot.allowed[check] >> (8 * high)) & 255
            if not lows:
                continue
            for lane in range(lanes):
                low_half[lane] = 0
            while lows:
                plane = planes + lowest_bit(lows) * lanes
                lows &= lows - 1
                for lane in range(lanes):
                    low_half[lane] |= plane[lane]
            plane = planes + (8 + high) * lanes
            for lane in range(lanes):
                passing[lane] |= low_half[lane] & plane[lane]
        for lane in range(lanes):
            fitting[lane] &= passing[lane]
