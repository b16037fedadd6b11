"""Scores the words that fit a slot, with each way of placing blanks, and offers them to a ranking.

The slot search and the vector search both end here, so they agree on every score and every tie.
"""

cimport cython
from libc.stdint cimport uint8_t

from fastpuzzle.boards.engine._anagrams cimport Part
from fastpuzzle.boards.engine._keys cimport BLANKS_AT, BLANK_COUNT_AT, WORD_AT, Found, exchange_key
from fastpuzzle.boards.engine._word_table cimport tiles_in


@cython.final
cdef class MoveScorer:
    def __init__(self, Anagrams rack not None, Ranking ranking not None):
        self.rules = rack.rules
        self.rack = rack
        self.ranking = ranking

    cdef int offer(self, const Anagram* anagram) except -1 nogil:
        """The word must pass the checks of `slot`. Its part may only share a hash with it."""
        cdef const uint8_t* tiles = tiles_in(anagram.word)
        cdef int64_t most = self.slot.base
        cdef int i
        for i in range(self.slot.empties):
            most += self.slot.factors[i] * self.rack.values[tiles[self.slot.empty_places[i]]]
        if <double>most + anagram.part.leave < self.ranking.floor:
            return 0
        return self.lay(anagram, 0, anagram.part.counts, self.slot.base, 0)

    cdef int lay(
        self, const Anagram* anagram, int laid, uint64_t left, int64_t score, uint64_t blanks
    ) except -1 nogil:
        """Keep each way to lay the rest of the word with the tiles that are `left` of the part."""
        cdef int blank_shift = self.rack.shifts[self.rules.blank]
        cdef int tile, shift
        while laid < self.slot.empties:
            if (left >> blank_shift) & 15:
                self.lay(
                    anagram, laid + 1, left - (1ULL << blank_shift), score, blanks | (1ULL << laid)
                )
            tile = tiles_in(anagram.word)[self.slot.empty_places[laid]]
            shift = self.rack.shifts[tile]
            if not (left >> shift) & 15:
                return 0
            left -= 1ULL << shift
            score += self.slot.factors[laid] * self.rules.values[tile]
            laid += 1
        cdef uint64_t key = (
            self.slot.key
            | (<uint64_t>anagram.word.id << WORD_AT)
            | (<uint64_t>anagram.part.blanks << BLANK_COUNT_AT)
            | (blanks << BLANKS_AT)
        )
        return self.ranking.add(Found(<double>score + anagram.part.leave, score, key))

    cdef int offer_exchanges(self, int most_tiles) except -1 nogil:
        cdef const Part* part
        cdef int i
        for i in range(1, self.rack.part_count):
            part = &self.rack.parts[i]
            if part.leave >= self.ranking.floor and part.size <= most_tiles:
                self.ranking.add(Found(part.leave, 0, exchange_key(part.tiles)))
        return 0
