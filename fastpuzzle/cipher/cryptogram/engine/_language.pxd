cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t

from fastpuzzle.runtime._bits cimport count_bits
from fastpuzzle.words._coded cimport CodedWords

cdef enum:
    NO_WORD = -1
    OTHER_WORD = 0xFFFF  # in a phrase, any word that has no entry of its own there


@cython.final
cdef class Scores:
    cdef const float[::1] words
    cdef uint32_t[::1] phrases
    cdef int shift
    cdef float unit
    cdef float[:, :, ::1] letters
    cdef int alphabet

    cdef float spelling(self, const uint8_t* word, int length, const uint8_t* key) noexcept nogil
    # A context is a 1 and then its word ids, 16 bits each, so that no pair equals a triple.
    cdef float bonus(self, uint64_t context, int32_t word) noexcept nogil

    cdef inline float pair(self, int32_t first, int32_t second) noexcept nogil:
        """How much likelier the second word is after the first than at large."""
        if <uint32_t>first >= OTHER_WORD or second == NO_WORD:
            return 0
        return self.bonus((1 << 16) | first, second)

    cdef inline float triple(self, int32_t first, int32_t second, int32_t third) noexcept nogil:
        """How much likelier the third word is after both than after the second."""
        if <uint32_t>first >= OTHER_WORD or <uint32_t>second >= OTHER_WORD or third == NO_WORD:
            return 0
        return self.bonus((((1ULL << 16) | first) << 16) | second, third)


cdef struct Prefix:
    uint64_t letters  # a bit for each letter that can follow
    int32_t children  # the first of them; the others come in order
    int32_t words[2]  # the likeliest that end here, such as "its" and "it's", or NO_WORD
    float mass  # the log probability of all the words that start so


@cython.final
cdef class WordTrie:
    cdef const Prefix* prefixes
    cdef object memory
    cdef readonly int alphabet


cdef inline int32_t child_of(const Prefix* prefix, int letter) noexcept nogil:
    return prefix.children + count_bits(prefix.letters & ((1ULL << letter) - 1))
