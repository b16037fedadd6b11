/* The adding networks, as macros that each instruction set fills with its own operations. */
#pragma once
#include <string.h>

#include "steps.h"

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 20")

/* `add_seven`: the three binary digits of the sum of seven planes t, over vectors V. */
#define ADD_SEVEN(V, SUM, CARRY, t, digits)                                                            \
    do {                                                                                               \
        V a = SUM(t[0], t[1], t[2]), a2 = CARRY(t[0], t[1], t[2]);                                     \
        V b = SUM(t[3], t[4], t[5]), b2 = CARRY(t[3], t[4], t[5]);                                     \
        V c2 = CARRY(a, b, t[6]);                                                                      \
        digits[0] = SUM(a, b, t[6]);                                                                   \
        digits[1] = SUM(a2, b2, c2);                                                                   \
        digits[2] = CARRY(a2, b2, c2);                                                                 \
    } while (0)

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
                V part[LENGTH_PLANES] = {zero};                                                        \
                ADD_SEVEN(V, SUM, CARRY, t, part);                                                     \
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

/* `list_small` over vectors V. WRITE(out, offsets, base, marks) stores the ids of a block's marked
 * words, with some junk after them, and returns their end. */
#define DEFINE_LIST_SMALL(name, TARGET, V, SUM, CARRY, WRITE)                                          \
    TARGET INLINE V name##_match(const SmallShelf *shelf, int digits, ptrdiff_t block) {               \
        V t[SMALL_TILES], total[4], need, carry;                                                       \
        int tiles = digits > 3 ? SMALL_TILES : ADDER_TILES;                                            \
        UNROLLED for (int i = 0; i < tiles; i++)                                                       \
            memcpy(&t[i], shelf->tiles[i] + block, sizeof(V));                                         \
        ADD_SEVEN(V, SUM, CARRY, t, total);                                                            \
        if (digits > 3) {                                                                              \
            carry = CARRY(total[0], t[7], t[8]);                                                       \
            total[0] = SUM(total[0], t[7], t[8]);                                                      \
            total[3] = total[2] & total[1] & carry;                                                    \
            total[2] ^= total[1] & carry;                                                              \
            total[1] ^= carry;                                                                         \
        }                                                                                              \
        carry = ~(V){0};                                                                               \
        UNROLLED for (int d = 0; d < digits; d++) {                                                    \
            memcpy(&need, shelf->needs + d * shelf->blocks + block, sizeof(V));                        \
            carry = CARRY(total[d], need, carry);                                                      \
        }                                                                                              \
        return carry;                                                                                  \
    }                                                                                                  \
    TARGET static ptrdiff_t name(const SmallShelf *shelf, const SmallShelf *later, int32_t *out) {     \
        enum { PER_VECTOR = sizeof(V) * 8 / BLOCK_WORDS, AT_ONCE = 64 };                               \
        uintptr_t line = (uintptr_t)later->offsets, last_line = line + shared_bytes(later);            \
        const uint16_t *offsets = shelf->offsets;                                                      \
        int32_t *end = out;                                                                            \
        uint32_t marks[AT_ONCE];                                                                       \
        for (ptrdiff_t first = 0; first < shelf->blocks; first += AT_ONCE) {                           \
            const int32_t *bases = shelf->bases + first;                                               \
            ptrdiff_t count = shelf->blocks - first < AT_ONCE ? shelf->blocks - first : AT_ONCE;       \
            for (ptrdiff_t b = 0; b < count; b += PER_VECTOR) {                                        \
                V marked = shelf->digits == 3 ? name##_match(shelf, 3, first + b)                      \
                                              : name##_match(shelf, 4, first + b);                     \
                memcpy(marks + b, &marked, sizeof(V));                                                 \
            }                                                                                          \
            for (ptrdiff_t b = 0; b < count; b++, offsets += BLOCK_WORDS) {                            \
                if (line < last_line) {                                                                \
                    UNROLLED for (int i = 0; i < LINES_FOR_A_BLOCK; i++, line += 64)                   \
                        __builtin_prefetch((void *)line);                                              \
                }                                                                                      \
                end = WRITE(end, offsets, bases[b], marks[b]);                                         \
            }                                                                                          \
        }                                                                                              \
        for (; line < last_line; line += 64) __builtin_prefetch((void *)line);                         \
        return end - out;                                                                              \
    }
