cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t

from fastpuzzle._core cimport Planes
from fastpuzzle.tiles._rack cimport TILE_CODES, Rack
from fastpuzzle.words._coded cimport CodedWords
from fastpuzzle.words._packed cimport PackedWords


@cython.final
cdef class Glob:
    cdef const uint64_t[::1] places
    cdef uint64_t before_star, last_place
    cdef bint leading_star

    cdef bint matches(self, PackedWords words, int32_t word) noexcept nogil


@cython.final
cdef class WordFilter:
    cdef PackedWords packed
    cdef CodedWords coded
    cdef Glob glob
    cdef int min_length, max_length
    cdef readonly bint use_all
    cdef uint64_t barred
    cdef uint8_t needed[TILE_CODES]
    cdef int needed_count

    cdef bint has_tiles(self, int32_t word) noexcept nogil
    cdef Py_ssize_t keep(self, int32_t* ids, Py_ssize_t count, int rack_size) noexcept nogil


cdef enum:
    BINGO = 7

cdef struct Ranking:
    int32_t bingo_bonus
    bint by_length


@cython.final
cdef class Scorer:
    cdef CodedWords words
    cdef int32_t values[TILE_CODES]
    cdef const int32_t[::1] tier_array
    # Each word's frequency tier, or NULL. A word of a higher tier wins whatever its rank.
    cdef const int32_t* tiers
    cdef int32_t highest_tier

    cdef uint64_t best_scanned(
        self, const Planes* planes, const Rack* rack, WordFilter word_filter, Ranking ranking
    ) noexcept nogil

    cdef inline bint beats(self, uint64_t rank, uint64_t other) noexcept nogil:
        cdef int32_t lead = 0
        if self.tiers != NULL and other != 0:
            lead = self.tiers[word_of(rank)] - self.tiers[word_of(other)]
        return (lead > 0) if lead else (rank > other)


# A rank packs a play into 64 bits. The best play has the highest rank, and 0 means no play.
# From the top bit down:
#     by score:   score (24 bits), length (8), inverted word id (32)
#     by length:  length (8 bits), score (24), inverted word id (32)

cdef inline uint64_t rank_of(
    uint64_t score, uint64_t length, int32_t word, Ranking ranking
) noexcept nogil:
    score += ranking.bingo_bonus if length >= BINGO else 0
    cdef uint64_t merit = ((length << 24) | score) if ranking.by_length else ((score << 8) | length)
    return (merit << 32) | <uint32_t>~word


cdef inline int32_t word_of(uint64_t rank) noexcept nogil:
    return ~<uint32_t>rank


cdef inline int32_t score_of(uint64_t rank, Ranking ranking) noexcept nogil:
    return ((rank >> 32) & 0xFFFFFF) if ranking.by_length else (rank >> 40)


cdef inline int32_t length_of(uint64_t rank, Ranking ranking) noexcept nogil:
    return (rank >> 56) if ranking.by_length else ((rank >> 32) & 0xFF)
