/* The adding network, as a macro that each instruction set fills with its own operations. */
#pragma once
#include <string.h>

#include "steps.h"

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 20")

/* The adder network of `match_lane` over vectors V. Constant `digits` and `adders` let the compiler
 * keep it all in registers. */
#define DEFINE_MATCH(name, TARGET, V, SUM, CARRY)                                                      \
    TARGET INLINE void name##_fixed(const Sum *sum, int digits, int adders, ptrdiff_t first,           \
                                    const int32_t *bundles, int count, uint64_t *matched) {            \
        enum { PER_BUNDLE = BUNDLE_LANES * 8 / sizeof(V) };                                            \
        const V *from[LENGTH_PLANES + 10 * ADDER_TILES];                                               \
        for (int p = 0; p < LENGTH_PLANES + adders * ADDER_TILES; p++)                                 \
            from[p] = (const V *)(sum->planes[p] + first);                                             \
        for (size_t v = 0; v < (size_t)count * PER_BUNDLE; v++) {                                      \
            size_t at = (size_t)bundles[v / PER_BUNDLE] * PER_BUNDLE + v % PER_BUNDLE;                 \
            V total[LENGTH_PLANES], zero = {0}, overflow = zero;                                       \
            for (int d = 0; d < digits; d++) total[d] = from[d][at];                                   \
            for (int g = 0; g < adders; g++) {                                                         \
                V t[ADDER_TILES], carry = zero;                                                        \
                for (int i = 0; i < ADDER_TILES; i++)                                                  \
                    t[i] = from[LENGTH_PLANES + g * ADDER_TILES + i][at];                              \
                V a = SUM(t[0], t[1], t[2]);                                                           \
                V a2 = CARRY(t[0], t[1], t[2]);                                                        \
                V b = SUM(t[3], t[4], t[5]);                                                           \
                V b2 = CARRY(t[3], t[4], t[5]);                                                        \
                V c2 = CARRY(a, b, t[6]);                                                              \
                V part[LENGTH_PLANES] = {SUM(a, b, t[6]), SUM(a2, b2, c2), CARRY(a2, b2, c2)};         \
                for (int d = 0; d < digits; d++) {                                                     \
                    V digit = total[d];                                                                \
                    total[d] = SUM(digit, part[d], carry);                                             \
                    carry = CARRY(digit, part[d], carry);                                              \
                }                                                                                      \
                overflow |= carry;                                                                     \
            }                                                                                          \
            memcpy(matched + v * (sizeof(V) / 8), &overflow, sizeof(V));                               \
        }                                                                                              \
    }                                                                                                  \
    TARGET static void name(const Sum *sum, ptrdiff_t first, const int32_t *bundles, int count,        \
                            uint64_t *matched) {                                                       \
        if (sum->digits == 3) name##_fixed(sum, 3, 1, first, bundles, count, matched);                 \
        else if (sum->digits == 4) name##_fixed(sum, 4, 2, first, bundles, count, matched);            \
        else name##_fixed(sum, LENGTH_PLANES, sum->adders, first, bundles, count, matched);            \
    }
