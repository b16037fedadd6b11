cimport cython
from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t, uint64_t

from fastpuzzle._core cimport CodedWords

cdef enum:
    NO_WORD = -1


@cython.final
cdef class Scores:
    cdef const float[::1] words
    cdef const float[::1] backoffs
    cdef uint32_t[::1] pairs
    cdef int pair_shift
    cdef float pair_unit
    cdef float[:, :, ::1] letters
    cdef int alphabet

    cdef float spelling(self, const uint8_t* word, int length, const uint8_t* key) noexcept nogil

    cdef inline float pair(self, int32_t first, int32_t second) noexcept nogil:
        """How much likelier the second word is after the first than at large."""
        if first == NO_WORD or second == NO_WORD:
            return 0
        cdef uint64_t mixed = mix_pair(first, second)
        cdef size_t at = mixed >> self.pair_shift
        while self.pairs[at]:
            if (self.pairs[at] ^ fingerprint(mixed)) < 256:
                return <int8_t>(self.pairs[at] & 255) * self.pair_unit
            at += 1
        return self.backoffs[first]


cdef inline uint64_t mix_pair(uint64_t first, uint64_t second) noexcept nogil:
    return (first << 24 | second) * 0x9E3779B97F4A7C15ULL


cdef inline uint32_t fingerprint(uint64_t mixed) noexcept nogil:
    """Never 0, and with the low byte free. A rare false match only nudges a score."""
    return <uint32_t>(mixed >> 10) & 0xFFFFFF00U | 0x100
