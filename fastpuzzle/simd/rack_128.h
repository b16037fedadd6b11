/* The vector steps of a rack search in 128 bits, for NEON and SSE4.1.
 * _steps.pyx holds the portable forms, and says what each step does. */
#pragma once
#include "vector_128.h"

#ifdef HAS_VECTOR_128
#include "bit_tables.h"
#include "scoring.h"

#define SUM_128(a, b, c) ((a) ^ (b) ^ (c))
#define CARRY_128(a, b, c) (((a) & (b)) | (((a) ^ (b)) & (c)))

DEFINE_MATCH(match_128, VECTOR_128, u64x2, SUM_128, CARRY_128)

/* For four bits, the bytes of the ids that they mark */
static u8x16 marked_bytes[16];

VECTOR_128 static ptrdiff_t count_128(const uint64_t *matched, int count) {
    const u8x16 of_nibble = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    u16x8 found = {0};
    for (int b = 0; b < count; b++) {
        u8x16 by_byte = {0};
        UNROLLED for (int i = 0; i < BUNDLE_LANES; i += 2) {
            u8x16 bytes = load_128(matched + b * BUNDLE_LANES + i);
            by_byte += pick_bytes(of_nibble, bytes & 15) + pick_bytes(of_nibble, bytes >> 4);
        }
        found += ((u16x8)by_byte & 255) + ((u16x8)by_byte >> 8);
    }
    ptrdiff_t total = 0;
    for (int i = 0; i < 8; i++) total += found[i];
    return total;
}

/* Writes those of eight ids that a byte marks, and some junk after them. Returns their end. */
VECTOR_128 INLINE int32_t *keep_marked(int32_t *out, u8x16 low, u8x16 high, size_t byte) {
    store_128(out, pick_bytes(low, marked_bytes[byte & 15]));
    store_128(out + bit_counts[byte & 15], pick_bytes(high, marked_bytes[byte >> 4]));
    return out + bit_counts[byte];
}

/* Writes `base` plus the position of each set bit of a byte, and some junk after them. */
VECTOR_128 INLINE void list_bits_128(uint16_t *out, size_t byte, int base) {
    store_128(out, (u8x16)((u16x8)load_128(set_bits_16[byte]) + (uint16_t)base));
}

/* Narrows down without a branch: to the busy lanes, then their busy bytes, then those bytes' ids. */
VECTOR_128 static ptrdiff_t collect_128(const uint64_t *matched, const int32_t *bundles, int count,
                                        const int32_t *ids, int32_t *out) {
    enum { LANES = STEP_BUNDLES * BUNDLE_LANES };
    uint16_t lanes[LANES], lane_places[LANES], byte_places[8 * LANES];
    uint8_t bytes[8 * LANES];
    size_t lane_count = 0, byte_count = 0;
    for (int b = 0; b < count; b++) {
        u32x4 is_idle[2];
        UNROLLED for (int i = 0; i < 2; i++) {
            i32x4 one = (i32x4)load_128(matched + b * BUNDLE_LANES + 4 * i);
            i32x4 two = (i32x4)load_128(matched + b * BUNDLE_LANES + 4 * i + 2);
            i32x4 any = shuffle_i32(one, two, 0, 2, 4, 6) | shuffle_i32(one, two, 1, 3, 5, 7);
            is_idle[i] = (u32x4)(any == 0);
        }
        size_t busy = 255 ^ bits_of_u16(high_halves(is_idle[0], is_idle[1]));
        list_bits_128(lanes + lane_count, busy, b * BUNDLE_LANES);
        list_bits_128(lane_places + lane_count, busy, bundles[b] * BUNDLE_LANES);
        lane_count += bit_counts[busy];
    }
    for (size_t i = 0; i < lane_count; i++) {
        u8x16 lane = load_64(matched + lanes[i]);
        size_t busy = 255 ^ bits_of_8_bytes(lane == 0);
        u8x16 busy_bytes = pick_bytes(lane, load_64(set_bits_8[busy]));
        memcpy(bytes + byte_count, &busy_bytes, 8);
        list_bits_128(byte_places + byte_count, busy, lane_places[i] * 8);
        byte_count += bit_counts[busy];
    }
    int32_t *end = out;
    _Pragma("GCC unroll 2") for (size_t i = 0; i < byte_count; i++) {
        const int32_t *eight = ids + 8 * (size_t)byte_places[i];
        end = keep_marked(end, load_128(eight), load_128(eight + 4), bytes[i]);
    }
    return end - out;
}

VECTOR_128 INLINE int32_t *write_128(int32_t *out, const uint16_t *offsets, int32_t base, uint32_t marks) {
    u16x8 marked[4];
    size_t counts[4];
    UNROLLED for (int i = 0; i < 4; i++) {
        size_t byte = marks >> 8 * i & 255;
        marked[i] = (u16x8)pick_bytes(load_128(offsets + 8 * i), load_128(marked_lanes[byte]));
        counts[i] = bit_counts[byte];
    }
    UNROLLED for (int i = 0; i < 4; i++) {
        store_128(out, (u8x16)(widen_low(marked[i]) + base));
        store_128(out + 4, (u8x16)(widen_high(marked[i]) + base));
        out += counts[i];
    }
    return out;
}

DEFINE_LIST_SMALL(list_small_128, VECTOR_128, u64x2, SUM_128, CARRY_128, write_128)

VECTOR_128 INLINE u8x16 where_128(const uint8_t *bits, u8x16 bytes) {
    const u8x16 byte_of_lane = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1};
    const u8x16 bit_of_lane = {POWERS_OF_2, POWERS_OF_2};
    return bytes & (u8x16)((pick_bytes(load_64(bits), byte_of_lane) & bit_of_lane) == bit_of_lane);
}

#define AT_LEAST_128(a, b) bits_of_u8((a) >= (b))

DEFINE_SCORE_SMALL(score_small_128, VECTOR_128, list_small_128, u64x2, write_128, u8x16, where_128,
                   max_u8, AT_LEAST_128)
DEFINE_PLACE_FEW(place_few_128, VECTOR_128, i32x4)

static int use_128(VectorSteps *steps) {
    if (!has_vector_128()) return 0;
    fill_bit_tables();
    for (int marks = 0; marks < 16; marks++)
        for (int i = 0; i < 16; i++) marked_bytes[marks][i] = 4 * (set_bits_8[marks][i / 4] % 4) + i % 4;
    *steps = (VectorSteps){match_128, count_128, collect_128,
                           list_small_128, score_small_128, place_few_128};
    return 1;
}

#else
#define NAME_128 "none"
static int use_128(VectorSteps *steps) {
    (void)steps;
    return 0;
}
#endif
