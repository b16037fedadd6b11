"""Selects among a rack's words: those that pass the filters, and the best of them.

A filter tests a word in time linear in its letters.

To find the best play without listing words, a scan goes through a shelf from the longest words
down, and stops when no shorter word could win.
A word's score needs no letters: the planes that the rack chose say which of its tiles the word
uses. By frequency, each word has a tier that counts first, and the whole shelf is scanned.
"""

cimport cython
from libc.stdint cimport uint32_t
from libc.string cimport memset

from fastpuzzle._core cimport BUNDLE_WORDS, choose_bundles, choose_planes
from fastpuzzle.runtime._bits cimport lowest_bit
from fastpuzzle.runtime._limits cimport MAX_LETTERS, MAX_RACK_TILES, MAX_TILE_VALUE
from fastpuzzle.runtime._watch cimport Watch
from fastpuzzle.simd._steps cimport BUNDLE_LANES, LENGTH_PLANES, SECTION_BUNDLES, SLACK, Sum, steps
from fastpuzzle.words._packed cimport next_character

import numpy as np


@cython.final
cdef class Glob:
    """A pattern of up to 64 places, with stars between them, matched without backtracking.

    Bit i of `places[ord(character)]` lets the character stand in place i. Bit i of the state says
    that the text so far can end at place i, or in the star after it.
    """

    def __init__(self, places, last_place, before_star, leading_star):
        self.places = places
        self.last_place = last_place
        self.before_star = before_star
        self.leading_star = leading_star

    cdef bint matches(self, PackedWords words, int32_t word) noexcept nogil:
        cdef const uint8_t* at = words.data + words.starts[word]
        cdef uint64_t state = 0, allowed
        cdef uint64_t opening = 1  # 1 while the next character may take the first place
        cdef uint32_t character
        while at[0] != c'\n' and (state | opening):
            character = next_character(&at)
            allowed = self.places[character] if character < self.places.shape[0] else 0
            state = (((state << 1) | opening) & allowed) | (state & self.before_star)
            opening = self.leading_star
        return (state & self.last_place) != 0


@cython.final
cdef class WordFilter:
    def __init__(
        self, PackedWords packed not None, CodedWords coded not None, int min_length,
        int max_length, bint use_all, Glob glob=None, bytes contains not None=b"",
        bytes without not None=b"",
    ):
        if max(contains + without, default=0) >= TILE_CODES or len(contains) > 255:
            raise ValueError("not tile codes")
        for tile in contains:
            self.needed[tile] += 1
        self.needed_count = len(contains)
        self.barred = 0
        for tile in without:
            if tile < MAX_LETTERS:
                self.barred |= 1ULL << <int>tile
        if packed.size != coded.count:
            raise ValueError("the packed and the coded words differ")
        self.packed = packed
        self.coded = coded
        self.glob = glob
        self.min_length = max(min_length, 1)
        self.max_length = max_length
        self.use_all = use_all

    cdef Py_ssize_t keep(self, int32_t* ids, Py_ssize_t count, int rack_size) noexcept nogil:
        """Move to the front the words that pass and fit a rack of this size, and count them."""
        cdef int shortest = max(self.min_length, rack_size if self.use_all else 0)
        cdef int longest = min(self.max_length, rack_size)
        cdef int length
        cdef Py_ssize_t i, kept = 0
        # No pass branches on a word: each id is written, and overwritten if it fails.
        for i in range(count):
            length = self.coded.sizes[ids[i]]
            ids[kept] = ids[i]
            kept += (length >= shortest) & (length <= longest)
        if self.barred or self.needed_count:
            count = kept
            kept = 0
            for i in range(count):
                ids[kept] = ids[i]
                kept += self.has_tiles(ids[i])
        if self.glob is None:
            return kept
        count = kept
        kept = 0
        for i in range(count):
            ids[kept] = ids[i]
            kept += self.glob.matches(self.packed, ids[i])
        return kept

    cdef bint has_tiles(self, int32_t word) noexcept nogil:
        """Whether the word has every tile of `contains`, and none of `without`."""
        cdef uint8_t seen[MAX_LETTERS]
        cdef uint64_t tiles = 0
        cdef Py_ssize_t i
        cdef int tile, met = 0
        memset(seen, 0, sizeof(seen))
        for i in range(self.coded.starts[word], self.coded.starts[word + 1]):
            tile = self.coded.codes[i]
            tiles |= 1ULL << tile
            met += seen[tile] < self.needed[tile]
            seen[tile] += 1
        return met == self.needed_count and not (tiles & self.barred)

    def select(self, int rack_size):
        """The ids of all the words that pass and fit a rack of this size."""
        selected = np.empty(self.coded.count, np.int32)
        cdef int32_t[::1] ids = selected
        cdef Py_ssize_t word = 0, kept = 0, i, count
        cdef Watch watch = Watch()
        with nogil:
            while word < self.coded.count:
                count = min(4096, self.coded.count - word)
                watch.spend(30 * count)
                for i in range(count):
                    ids[kept + i] = word + i
                kept += self.keep(&ids[kept], count, rack_size)
                word += count
        return selected[:kept]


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
            self.tier_array = np.pad(tiers, (0, 1)).astype(np.int32)
            self.tiers = &self.tier_array[0]
            self.highest_tier = np.max(self.tier_array)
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
