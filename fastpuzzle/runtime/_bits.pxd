from libc.stdint cimport uint64_t


cdef extern from "runtime/bits.h" nogil:
    int lowest_bit(uint64_t bits) noexcept  # bits must not be 0
    int highest_bit(uint64_t bits) noexcept  # nor here
    void prefetch(const void* address) noexcept


cdef inline int count_bits(uint64_t bits) noexcept nogil:
    # Baseline x86-64 has no instruction for this, and compilers vectorise these steps.
    bits -= (bits >> 1) & 0x5555555555555555ULL
    bits = (bits & 0x3333333333333333ULL) + ((bits >> 2) & 0x3333333333333333ULL)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL
    bits += bits >> 8
    bits += bits >> 16
    return (bits + (bits >> 32)) & 0x7F
