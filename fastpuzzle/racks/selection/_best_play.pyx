"""Finds a rack's best play by a scan, without listing its words.

The scan goes through a shelf from the longest words down, and stops when no shorter word could win.
A word's score needs no letters: the planes that the rack chose say which of its tiles the word
uses. By frequency, each word has a tier that counts first, and the whole shelf is scanned.
"""

cimport cython

from fastpuzzle._core cimport BUNDLE_WORDS, choose_bundles, choose_planes
from fastpuzzle.runtime._bits cimport lowest_bit
from fastpuzzle.runtime._limits cimport MAX_LETTERS, MAX_RACK_TILES, MAX_TILE_VALUE
from fastpuzzle.simd._steps cimport BUNDLE_LANES, LENGTH_PLANES, SECTION_BUNDLES, SLACK, Sum, steps

import numpy as np

cdef enum:
    BUNDLES_AT_ONCE = 8

# The rack's tiles that are worth anything, the most valuable first.
cdef struct ScoringTiles:
    int size
    const uint64_t* planes[MAX_RACK_TILES]
    int32_t values[MAX_RACK_TILES]
    int32_t total[MAX_RACK_TILES + 1]  # prefix sums of the values


@cython.final
cdef class Scorer:
    def __init__(self, CodedWords words not None, list values not None, tiers=None):
        if len(values) > MAX_LETTERS or not all([0 <= v <= MAX_TILE_VALUE for v in values]):
            raise ValueError("not the values of tiles")
        self.words = words
        if tiers is not None:
            if len(tiers) != words.count or np.any(tiers < 0):
                raise ValueError("each word needs a tier")
            self.tier_array = np.append(tiers, 0).astype(np.int32)
            self.tiers = &self.tier_array[0]
        for tile, value in enumerate(values):
            self.values[tile] = value

    cdef uint64_t best_scanned(
        self, const Planes* planes, const Rack* rack, WordFilter word_filter, Ranking ranking
    ) noexcept nogil:
        """The rank of the rack's best play. The shelf must have its longest words first."""
        cdef uint64_t matched[BUNDLES_AT_ONCE * BUNDLE_LANES]
        cdef int32_t bundles[SECTION_BUNDLES + SLACK]
        cdef uint64_t best = 0
        cdef Sum addends
        cdef ScoringTiles tiles
        cdef Py_ssize_t section, first, lane
        cdef int count, done, step_size, longest, max_score, i
        choose_planes(planes, rack, &addends)
        list_scoring(self, rack, &addends, &tiles)
        for section in range(planes.sections):
            first = section * SECTION_BUNDLES * BUNDLE_LANES
            count = choose_bundles(planes, &addends, section, bundles)
            done = 0
            while done < count:
                longest = self.words.sizes[planes.ids[64 * first + bundles[done] * BUNDLE_WORDS]]
                longest = min(longest, rack.size)
                max_score = tiles.total[min(longest, tiles.size)]
                if not self.tiers and rank_of(max_score, longest, 0, ranking) <= best:
                    return best
                step_size = min(count - done, <int>BUNDLES_AT_ONCE)
                steps.match(&addends, first, bundles + done, step_size, matched)
                for i in range(step_size * BUNDLE_LANES):
                    if matched[i]:
                        lane = bundles[done + i // BUNDLE_LANES] * BUNDLE_LANES + i % BUNDLE_LANES
                        best = improve(
                            self, best, matched[i], planes, first + lane, longest, &tiles,
                            word_filter, rack.size, ranking,
                        )
                done += step_size
        return best


cdef void list_scoring(
    Scorer scorer, const Rack* rack, const Sum* addends, ScoringTiles* tiles
) noexcept nogil:
    """Fill `tiles` from the rack, by an insertion sort."""
    cdef int i, at, value
    tiles.size = 0
    tiles.total[0] = 0
    for i in range(rack.size):
        value = scorer.values[rack.tiles[i]]
        if not value:
            continue
        at = tiles.size
        while at and tiles.values[at - 1] < value:
            tiles.values[at] = tiles.values[at - 1]
            tiles.planes[at] = tiles.planes[at - 1]
            at -= 1
        tiles.values[at] = value
        tiles.planes[at] = addends.planes[LENGTH_PLANES + i]
        tiles.size += 1
    for i in range(tiles.size):
        tiles.total[i + 1] = tiles.total[i] + tiles.values[i]


cdef inline uint64_t improve(
    Scorer scorer, uint64_t best, uint64_t matched, const Planes* planes, Py_ssize_t lane,
    int longest, const ScoringTiles* tiles, WordFilter word_filter, int rack_size, Ranking ranking,
) noexcept nogil:
    """The better of `best` and the matched words of one lane, none longer than `longest`."""
    cdef uint64_t rank
    cdef int32_t word, score
    cdef int i, bit
    # If even all the other tiles together cannot beat `best`, a winner must use this one. That
    # does not hold with tiers. An `if` around the loop would cost the caller's loops registers.
    cdef int tiles_to_test = 0 if scorer.tiers else tiles.size
    for i in range(tiles_to_test):
        if rank_of(tiles.total[tiles.size] - tiles.values[i], longest, 0, ranking) > best:
            break
        matched &= tiles.planes[i][lane]
    while matched:
        bit = lowest_bit(matched)
        matched &= matched - 1
        word = planes.ids[64 * lane + bit]
        if scorer.tiers != NULL and best != 0 and scorer.tiers[word] < scorer.tiers[word_of(best)]:
            continue
        score = 0
        for i in range(tiles.size):
            score += tiles.values[i] * ((tiles.planes[i][lane] >> bit) & 1)
        # Trying `longest` first saves reading the length of a word that cannot win.
        if scorer.beats(rank_of(score, longest, word, ranking), best):
            rank = rank_of(score, scorer.words.sizes[word], word, ranking)
            if scorer.beats(rank, best) and (
                word_filter is None or word_filter.keep(&word, 1, rack_size)
            ):
                best = rank
    return best
