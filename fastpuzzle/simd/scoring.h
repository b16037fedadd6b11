/* The steps that score and order a rack's words, as macros that each instruction set fills.
 * _steps.pyx holds the portable forms, and says what each step does. */
#pragma once
#include "networks.h"

static const _Alignas(64) uint16_t SLOTS_OF_A_BLOCK[BLOCK_WORDS] = {
    0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
    16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

/* `score_small` over vectors B of bytes. LIST is the name of this set's `list_small`, with its
 * vectors V and its WRITE. The operations on bytes are:
 *   WHERE(bits, v)     v in the lanes that the bits at an address mark, and 0 in the others
 *   MAX(a, b)          the higher of each lane
 *   AT_LEAST(a, b)     a bit for each lane in which a is not below b */
#define DEFINE_SCORE_SMALL(name, TARGET, LIST, V, WRITE, B, WHERE, MAX, AT_LEAST)                      \
    TARGET INLINE uint64_t name##_reaching(const B *pair, int score) {                                 \
        uint64_t bits = 0;                                                                             \
        UNROLLED for (size_t v = 0; v < PAIR_WORDS / sizeof(B); v++)                                   \
            bits |= (uint64_t)AT_LEAST(pair[v], (B){0} + (uint8_t)score) << v * sizeof(B);             \
        return bits;                                                                                   \
    }                                                                                                  \
    TARGET INLINE void name##_add(const SmallShelf *shelf, const SmallShelf *later, int digits,        \
                                  const uint8_t *values, uint8_t *scores, B *highest) {                \
        enum { PER_VECTOR = sizeof(V) * 8 / BLOCK_WORDS, AT_ONCE = 64 };                               \
        uintptr_t line = (uintptr_t)later->offsets, last_line = line + shared_bytes(later);            \
        const int tiles = digits > 3 ? SMALL_TILES : ADDER_TILES;                                      \
        const ptrdiff_t blocks = shelf->blocks;                                                        \
        const uint8_t *planes[SMALL_TILES];                                                            \
        uint32_t marks[AT_ONCE + 4]; /* WHERE may read eight bytes. */                                 \
        B worth[SMALL_TILES];                                                                          \
        UNROLLED for (int i = 0; i < tiles; i++) {                                                     \
            planes[i] = (const uint8_t *)shelf->tiles[i];                                              \
            worth[i] = (B){0} + values[i];                                                             \
        }                                                                                              \
        for (ptrdiff_t first = 0; first < blocks; first += AT_ONCE) {                                  \
            ptrdiff_t count = blocks - first < AT_ONCE ? blocks - first : AT_ONCE;                     \
            for (ptrdiff_t b = 0; b < count; b += PER_VECTOR) {                                        \
                V marked = LIST##_match(shelf, digits, first + b);                                     \
                memcpy(marks + b, &marked, sizeof(V));                                                 \
            }                                                                                          \
            marks[count] = 0;                                                                          \
            for (ptrdiff_t b = 0; b < count; b += 2) {                                                 \
                if (line < last_line) {                                                                \
                    UNROLLED for (int i = 0; i < 2 * LINES_FOR_A_BLOCK; i++, line += 64)               \
                        __builtin_prefetch((void *)line);                                              \
                }                                                                                      \
                UNROLLED for (size_t v = 0; v < PAIR_WORDS / sizeof(B); v++) {                         \
                    size_t slot = (first + b) * BLOCK_WORDS + v * sizeof(B);                           \
                    B score = (B){0} + 1;                                                              \
                    UNROLLED for (int i = 0; i < tiles; i++)                                           \
                        score += WHERE(planes[i] + slot / 8, worth[i]);                                \
                    score = WHERE((const uint8_t *)(marks + b) + v * sizeof(B) / 8, score);            \
                    highest[v] = MAX(highest[v], score);                                               \
                    memcpy(scores + slot, &score, sizeof(B));                                          \
                }                                                                                      \
            }                                                                                          \
        }                                                                                              \
        for (; line < last_line; line += 64) __builtin_prefetch((void *)line);                         \
    }                                                                                                  \
    TARGET static ptrdiff_t name(const SmallShelf *shelf, const SmallShelf *later,                     \
                                 const uint8_t *values, ptrdiff_t top, uint8_t *scores,                \
                                 int32_t *slots) {                                                     \
        B highest[PAIR_WORDS / sizeof(B)] = {{0}}, pair[PAIR_WORDS / sizeof(B)];                       \
        if (shelf->digits == 3) name##_add(shelf, later, 3, values, scores, highest);                  \
        else name##_add(shelf, later, 4, values, scores, highest);                                     \
        int threshold = 0;                                                                             \
        /* Two bits at a time, as the three tests of a round do not wait for each other. */            \
        UNROLLED for (int shift = 6; shift >= 0; shift -= 2) {                                         \
            int reached = 0;                                                                           \
            UNROLLED for (int i = 1; i < 4; i++)                                                       \
                reached += __builtin_popcountll(name##_reaching(highest, threshold + (i << shift)))    \
                           >= top;                                                                     \
            threshold += reached << shift;                                                             \
        }                                                                                              \
        threshold += !threshold;                                                                       \
        int32_t *end = slots;                                                                          \
        for (int32_t slot = 0, stop = shelf->blocks * BLOCK_WORDS; slot < stop; slot += PAIR_WORDS) {  \
            UNROLLED for (size_t v = 0; v < PAIR_WORDS / sizeof(B); v++)                               \
                memcpy(pair + v, scores + slot + v * sizeof(B), sizeof(B));                            \
            uint64_t bits = name##_reaching(pair, threshold);                                          \
            end = WRITE(end, SLOTS_OF_A_BLOCK, slot, (uint32_t)bits);                                  \
            end = WRITE(end, SLOTS_OF_A_BLOCK, slot + BLOCK_WORDS, bits >> BLOCK_WORDS);               \
        }                                                                                              \
        return end - slots;                                                                            \
    }

/* `place_few` over vectors K of int32, sixteen keys at a time. It reads and writes whole sixteens. */
#define DEFINE_PLACE_FEW(name, TARGET, K)                                                              \
    TARGET static void name(const int32_t *keys, int count, int32_t *places) {                         \
        enum { LANES = sizeof(K) / sizeof(int32_t) };                                                  \
        for (int first = 0; first < count; first += 16) {                                              \
            K own[16 / LANES], lower[16 / LANES] = {{0}};                                              \
            UNROLLED for (int v = 0; v < 16 / LANES; v++)                                              \
                memcpy(own + v, keys + first + v * LANES, sizeof(K));                                  \
            for (int i = 0; i < count; i++)                                                            \
                UNROLLED for (int v = 0; v < 16 / LANES; v++) lower[v] -= keys[i] < own[v];            \
            UNROLLED for (int v = 0; v < 16 / LANES; v++)                                              \
                memcpy(places + first + v * LANES, lower + v, sizeof(K));                              \
        }                                                                                              \
    }
