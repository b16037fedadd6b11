/* Bit counting and prefetching, which compilers spell in different ways. */
#pragma once
#include <stdint.h>

#if !defined(_WIN32)
#define lowest_bit(bits) __builtin_ctzll(bits)
#define highest_bit(bits) (63 - __builtin_clzll(bits))
#define prefetch(address) __builtin_prefetch(address)
#else
#include <intrin.h>
static inline int lowest_bit(uint64_t bits) {
    unsigned long position;
    _BitScanForward64(&position, bits);
    return (int)position;
}
static inline int highest_bit(uint64_t bits) {
    unsigned long position;
    _BitScanReverse64(&position, bits);
    return (int)position;
}
#define prefetch(address) ((void)(address))
#endif
