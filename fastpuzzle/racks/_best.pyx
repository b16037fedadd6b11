"""Finds a rack's best play without listing its words.

A scan goes through a shelf from the longest words down, and stops when no shorter word could win.
A word's score needs no letters: the planes that the rack chose say which of its tiles the word
uses. Without blanks a word scores its face value, so a table's few words are simply compared.
"""

cimport cython
from libc.stdint cimport uint8_t

from fastpuzzle._bits cimport lowest_bit
from fastpuzzle._core cimport (
    BLOCK_WORDS, MAX_LETTERS, MAX_TILES, choose_blocks, choose_planes,
)
from fastpuzzle._steps cimport BLOCK_LANES, LENGTH_PLANES, SLACK, STRIP_BLOCKS, Sum, steps
from fastpuzzle._watch cimport Watch

import numpy as np

cdef enum:
    BLOCKS_AT_ONCE = 8

BINGO_TILES = BINGO

# With these, a score fits the 24 bits that a rank has for it.
MAX_BINGO_BONUS = 1_000_000
cdef int MAX_VALUE = 100_000

# The rack's tiles that are worth anything, the most valuable first.
cdef struct Hand:
    int size
    const uint64_t* planes[MAX_TILES]
    int32_t values[MAX_TILES]
    int32_t total[MAX_TILES + 1]  # of the first so many


@cython.final
cdef class Scorer:
    def __init__(self, CodedWords words not None, list values not None):
        if len(values) > MAX_LETTERS or not all([0 <= value <= MAX_VALUE for value in values]):
            raise ValueError("not the values of tiles")
        cdef Py_ssize_t word, i
        cdef uint32_t face
        for i in range(len(values)):
            self.values[i] = values[i]
        self.words, self.faces = words, np.empty(words.count, np.uint32)
        cdef Watch watch = Watch()
        with nogil:
            for word in range(words.count):
                watch.spend(15)
                face = 0
                for i in range(words.starts[word], words.starts[word + 1]):
                    face += self.values[words.codes[i]]
                self.faces[word] = face << 8 | words.sizes[word]

    def lay(self, Py_ssize_t word, bytes rack not None):
        """A word's score from a rack's tiles, and each of its tiles with whether it is a blank."""
        if not 0 <= word < self.words.count:
            raise IndexError("no such word")
        cdef bytearray left = bytearray(rack)
        cdef uint8_t tile
        cdef int score = 0
        laid = []
        for tile in self.words.codes[self.words.starts[word]:self.words.starts[word + 1]]:
            laid.append((tile, tile not in left))
            if tile in left:
                left.remove(tile)
                score += self.values[tile]
        return score, laid

    cdef uint64_t best_listed(
        self, const int32_t* ids, Py_ssize_t count, Rules rules
    ) noexcept nogil:
        cdef uint64_t best = 0, face
        cdef Py_ssize_t i
        for i in range(count):
            face = self.faces[ids[i]]
            best = max(best, rank_of(face >> 8, face & 255, ids[i], rules))
        return best

    cdef uint64_t best_scanned(
        self, const Planes* planes, const Rack* rack, WordFilter word_filter, Rules rules
    ) noexcept nogil:
        """The shelf must have its longest words first."""
        cdef uint64_t matched[BLOCKS_AT_ONCE * BLOCK_LANES]
        cdef int32_t blocks[STRIP_BLOCKS + SLACK]
        cdef uint64_t best = 0
        cdef Sum addends
        cdef Hand hand
        cdef Py_ssize_t strip, first, lane
        cdef int count, done, some, longest, i
        choose_planes(planes, rack, &addends)
        take_hand(self, rack, &addends, &hand)
        for strip in range(planes.strips):
            first = strip * STRIP_BLOCKS * BLOCK_LANES
            count, done = choose_blocks(planes, &addends, strip, blocks), 0
            while done < count:
                longest = self.words.sizes[planes.ids[64 * first + blocks[done] * BLOCK_WORDS]]
                longest = min(longest, rack.size)
                if rank_of(hand.total[min(longest, hand.size)], longest, 0, rules) <= best:
                    return best
                some = min(count - done, <int>BLOCKS_AT_ONCE)
                steps.match(&addends, first, blocks + done, some, matched)
                for i in range(some * BLOCK_LANES):
                    if matched[i]:
                        lane = blocks[done + i // BLOCK_LANES] * BLOCK_LANES + i % BLOCK_LANES
                        best = improve(
                            self, best, matched[i], planes, first + lane, longest, &hand,
                            word_filter, rack.size, rules,
                        )
                done += some
        return best


cdef void take_hand(Scorer scorer, const Rack* rack, const Sum* addends, Hand* hand) noexcept nogil:
    cdef int i, at, value
    hand.size = hand.total[0] = 0
    for i in range(rack.size):
        value, at = scorer.values[rack.tiles[i]], hand.size
        if not value:
            continue
        while at and hand.values[at - 1] < value:
            hand.values[at], hand.planes[at] = hand.values[at - 1], hand.planes[at - 1]
            at -= 1
        hand.values[at], hand.planes[at] = value, addends.planes[LENGTH_PLANES + i]
        hand.size += 1
    for i in range(hand.size):
        hand.total[i + 1] = hand.total[i] + hand.values[i]


cdef inline uint64_t improve(
    Scorer scorer, uint64_t best, uint64_t matched, const Planes* planes, Py_ssize_t lane,
    int longest, const Hand* hand, WordFilter word_filter, int rack_size, Rules rules,
) noexcept nogil:
    """The better of `best` and the matched words of one lane, none longer than `longest`."""
    cdef uint64_t rank
    cdef int32_t word, score
    cdef int i, bit
    # A word can only win with each tile whose loss alone would put it behind.
    for i in range(hand.size):
        if rank_of(hand.total[hand.size] - hand.values[i], longest, 0, rules) > best:
            break
        matched &= hand.planes[i][lane]
    while matched:
        bit, score = lowest_bit(matched), 0
        matched &= matched - 1
        for i in range(hand.size):
            score += hand.values[i] * (hand.planes[i][lane] >> bit & 1)
        word = planes.ids[64 * lane + bit]
        if rank_of(score, longest, word, rules) > best:
            rank = rank_of(score, scorer.words.sizes[word], word, rules)
            if rank > best and (word_filter is None or word_filter.keep(&word, 1, rack_size)):
                best = rank
    return best
