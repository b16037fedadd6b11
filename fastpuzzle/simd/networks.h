/* The adding and sorting networks, as macros that each instruction set fills with its own
 * operations. */
#pragma once
#include <string.h>

#include "steps.h"

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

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
                for (int i = 0; i < ADDER_TILES; i++) t[i] = from[LENGTH_PLANES + g * ADDER_TILES + i][at];\
                V a = SUM(t[0], t[1], t[2]), a2 = CARRY(t[0], t[1], t[2]);                             \
                V b = SUM(t[3], t[4], t[5]), b2 = CARRY(t[3], t[4], t[5]), c2 = CARRY(a, b, t[6]);     \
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

/* A bitonic sorting network over vectors of WIDTH ids, in the form whose comparisons all face one
 * way. Padding then never moves, so any number of vectors will do. MIX(v, x) compares each id with
 * the one at its position xor x. */
#define DEFINE_SORT(name, TARGET, V, WIDTH, PADDED, SWAPPED, MIX, MIN, MAX)                            \
    TARGET INLINE V name##_settle(V v, int first_step) {                                               \
        UNROLLED for (int step = first_step; step; step /= 2) v = MIX(v, step);                        \
        return v;                                                                                      \
    }                                                                                                  \
    TARGET INLINE void name##_merge(V *v, int vectors, int run) {                                      \
        UNROLLED for (int i = 0; i < vectors; i++) {                                                   \
            int other = i ^ (2 * run - 1);                                                             \
            if (other < i || other >= vectors) continue;                                               \
            V reversed = SWAPPED(v[other], WIDTH - 1);                                                 \
            v[other] = SWAPPED(MAX(v[i], reversed), WIDTH - 1), v[i] = MIN(v[i], reversed);            \
        }                                                                                              \
        UNROLLED for (int step = run / 2; step; step /= 2)                                             \
            UNROLLED for (int i = 0; i < vectors; i++) {                                               \
                if (i & step || i + step >= vectors) continue;                                         \
                V low = MIN(v[i], v[i + step]);                                                        \
                v[i + step] = MAX(v[i], v[i + step]), v[i] = low;                                      \
            }                                                                                          \
        UNROLLED for (int i = 0; i < vectors; i++) v[i] = name##_settle(v[i], WIDTH / 2);              \
    }                                                                                                  \
    TARGET INLINE void name##_fixed(int32_t *ids, int count, int vectors) {                            \
        V v[MAX_SORTED / WIDTH];                                                                       \
        UNROLLED for (int i = 0; i < vectors; i++) {                                                   \
            v[i] = PADDED(ids + i * WIDTH, count - i * WIDTH);                                         \
            UNROLLED for (int run = 1; run < WIDTH; run *= 2)                                          \
                v[i] = name##_settle(MIX(v[i], 2 * run - 1), run / 2);                                 \
        }                                                                                              \
        if (vectors > 1) name##_merge(v, vectors, 1);                                                  \
        if (vectors > 2) name##_merge(v, vectors, 2);                                                  \
        if (vectors > 4) name##_merge(v, vectors, 4);                                                  \
        for (int run = 8; run < vectors; run *= 2) name##_merge(v, vectors, run);                      \
        UNROLLED for (int i = 0; i < vectors; i++) memcpy(ids + i * WIDTH, v + i, sizeof(V));          \
    }                                                                                                  \
    TARGET static void name(int32_t *ids, int count) {                                                 \
        if (count <= 2 * WIDTH) name##_fixed(ids, count, 2);                                           \
        else if (count <= 4 * WIDTH) name##_fixed(ids, count, 4);                                      \
        else if (count <= 6 * WIDTH) name##_fixed(ids, count, 6);                                      \
        else if (count <= 8 * WIDTH) name##_fixed(ids, count, 8);                                      \
        else if (count <= 12 * WIDTH) name##_fixed(ids, count, 12);                                    \
        else name##_fixed(ids, count, (count + WIDTH - 1) / WIDTH);                                    \
    }
