/* AVX2 and AVX-512 forms of the vector steps of a rack search, and CPU detection.
 * _steps.pyx holds the portable forms, and says what each step does. */
#pragma once
#include <string.h>

#include "networks.h"

/* On Windows, MSVC lacks these extensions, and GCC does not align its stack for AVX. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#include <immintrin.h>

#include "bit_tables.h"
#include "scoring.h"

#define AVX2 __attribute__((target("avx2,popcnt")))
#define AVX512 __attribute__((target("popcnt,avx512f,avx512bw,avx512vbmi2,avx512vpopcntdq")))

/* ---- AVX2 ---- */

#define SUM_256(a, b, c) ((a) ^ (b) ^ (c))
#define CARRY_256(a, b, c) (((a) & (b)) | (((a) ^ (b)) & (c)))

DEFINE_MATCH(match_avx2, AVX2, __m256i, SUM_256, CARRY_256)

AVX2 static ptrdiff_t count_avx2(const uint64_t *matched, int count) {
    ptrdiff_t found = 0;
    for (int at = 0; at < count * BUNDLE_LANES; at += BUNDLE_LANES)
        for (int i = 0; i < BUNDLE_LANES; i++) found += _mm_popcnt_u64(matched[at + i]);
    return found;
}

/* Write `base` plus the position of each set bit of a byte, and some junk after them. */
AVX2 INLINE void list_bits(uint16_t *out, size_t byte, int base) {
    __m128i positions = *(const __m128i *)set_bits_16[byte];
    _mm_storeu_si128((__m128i *)out, _mm_add_epi16(_mm_set1_epi16((short)base), positions));
}

/* A bit for each of four lanes that has no marked word. */
AVX2 INLINE size_t idle_lanes(const uint64_t *four) {
    __m256i idle = _mm256_cmpeq_epi64(_mm256_loadu_si256((const __m256i *)four), _mm256_setzero_si256());
    return (size_t)_mm256_movemask_pd(_mm256_castsi256_pd(idle));
}

/* Narrows down without a branch: to the busy lanes, then their busy bytes, then those bytes' ids. */
AVX2 static ptrdiff_t collect_avx2(const uint64_t *matched, const int32_t *bundles, int count,
                                   const int32_t *ids, int32_t *out) {
    enum { LANES = STEP_BUNDLES * BUNDLE_LANES };
    uint16_t lanes[LANES], lane_places[LANES], byte_places[8 * LANES];
    uint8_t bytes[8 * LANES];
    size_t lane_count = 0, byte_count = 0, found = 0;
    for (int b = 0; b < count; b++) {
        const uint64_t *bundle = matched + b * BUNDLE_LANES;
        size_t busy = 255 ^ (idle_lanes(bundle) | (idle_lanes(bundle + 4) << 4));
        list_bits(lanes + lane_count, busy, b * BUNDLE_LANES);
        list_bits(lane_places + lane_count, busy, bundles[b] * BUNDLE_LANES);
        lane_count += _mm_popcnt_u64(busy);
    }
    for (size_t i = 0; i < lane_count; i++) {
        __m128i lane = _mm_loadl_epi64((const __m128i *)(matched + lanes[i]));
        size_t busy = 0xFFFF ^ _mm_movemask_epi8(_mm_cmpeq_epi8(lane, _mm_setzero_si128()));
        __m128i order = _mm_loadl_epi64((const __m128i *)set_bits_8[busy]);
        _mm_storel_epi64((__m128i *)(bytes + byte_count), _mm_shuffle_epi8(lane, order));
        list_bits(byte_places + byte_count, busy, lane_places[i] * 8);
        byte_count += _mm_popcnt_u64(busy);
    }
    _Pragma("GCC unroll 4") for (size_t i = 0; i < byte_count; i++) {
        size_t byte = bytes[i];
        __m256i eight = ((const __m256i *)ids)[byte_places[i]];
        __m256i order = *(const __m256i *)set_bits_32[byte];
        _mm256_storeu_si256((__m256i *)(out + found), _mm256_permutevar8x32_epi32(eight, order));
        found += _mm_popcnt_u64(byte);
    }
    return found;
}

AVX2 INLINE int32_t *write_avx2(int32_t *out, const uint16_t *offsets, int32_t base, uint32_t marks) {
    __m256i ids[4];
    UNROLLED for (int i = 0; i < 4; i++) {
        __m128i lanes = *(const __m128i *)marked_lanes[marks >> 8 * i & 255];
        __m128i marked = _mm_shuffle_epi8(((const __m128i *)offsets)[i], lanes);
        ids[i] = _mm256_add_epi32(_mm256_cvtepu16_epi32(marked), _mm256_set1_epi32(base));
    }
    UNROLLED for (int i = 0; i < 4; i++) {
        _mm256_storeu_si256((__m256i *)out, ids[i]);
        out += _mm_popcnt_u64(marks >> 8 * i & 255);
    }
    return out;
}

DEFINE_LIST_SMALL(list_small_avx2, AVX2, __m256i, SUM_256, CARRY_256, write_avx2)

typedef uint8_t bytes_256 __attribute__((vector_size(32)));
typedef int32_t keys_256 __attribute__((vector_size(32)));

AVX2 INLINE bytes_256 where_avx2(const uint8_t *bits, bytes_256 bytes) {
    const int64_t ones = 0x0101010101010101;
    const __m256i bit_of_lane = _mm256_set1_epi64x((int64_t)0x8040201008040201);
    int32_t four;
    memcpy(&four, bits, sizeof(four));
    __m256i spread = _mm256_shuffle_epi8(_mm256_set1_epi32(four), _mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones));
    return bytes & (bytes_256)_mm256_cmpeq_epi8(spread & bit_of_lane, bit_of_lane);
}

#define MAX_256(a, b) (bytes_256) _mm256_max_epu8((__m256i)(a), (__m256i)(b))
#define AT_LEAST_256(a, b) (uint32_t) _mm256_movemask_epi8((__m256i)((a) >= (b)))

DEFINE_SCORE_SMALL(score_small_avx2, AVX2, list_small_avx2, __m256i, write_avx2, bytes_256, where_avx2,
                   MAX_256, AT_LEAST_256)
DEFINE_PLACE_FEW(place_few_avx2, AVX2, keys_256)

/* ---- AVX-512 ---- */

#define POSITIONS_512 _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define SUM_512(a, b, c) _mm512_ternarylogic_epi64(a, b, c, 0x96)
#define CARRY_512(a, b, c) _mm512_ternarylogic_epi64(a, b, c, 0xE8)

DEFINE_MATCH(match_avx512, AVX512, __m512i, SUM_512, CARRY_512)

AVX512 static ptrdiff_t count_avx512(const uint64_t *matched, int count) {
    __m512i found = _mm512_setzero_si512();
    for (int at = 0; at < count * BUNDLE_LANES; at += BUNDLE_LANES)
        found = _mm512_add_epi64(found, _mm512_popcnt_epi64(_mm512_loadu_si512(matched + at)));
    return _mm512_reduce_add_epi64(found);
}

AVX512 static ptrdiff_t collect_avx512(const uint64_t *matched, const int32_t *bundles, int count,
                                       const int32_t *ids, int32_t *out) {
    uint16_t busy[STEP_BUNDLES * 32 + 32], masks[STEP_BUNDLES * 32 + 32];
    size_t busy_count = 0, found = 0;
    __m256i half = _mm512_cvtepi32_epi16(POSITIONS_512);
    __m512i steps = _mm512_inserti64x4(_mm512_castsi256_si512(half), half | _mm256_set1_epi16(16), 1);
    for (int b = 0; b < count; b++) {
        __m512i pieces = _mm512_loadu_si512(matched + b * BUNDLE_LANES);
        __m512i places = steps | _mm512_set1_epi16((short)(bundles[b] * 32));
        __mmask32 any = _mm512_test_epi16_mask(pieces, pieces);
        /* Merging into the source avoids a false dependency of the zeroing form on AMD. */
        _mm512_storeu_si512(busy + busy_count, _mm512_mask_compress_epi16(places, any, places));
        _mm512_storeu_si512(masks + busy_count, _mm512_mask_compress_epi16(pieces, any, pieces));
        busy_count += _mm_popcnt_u32(any);
    }
    for (size_t i = 0; i < busy_count; i++) {
        __m512i sixteen = ((const __m512i *)ids)[busy[i]];
        unsigned mask = masks[i];
        _mm512_storeu_si512(out + found, _mm512_mask_compress_epi32(sixteen, mask, sixteen));
        found += _mm_popcnt_u64(mask);
    }
    return found;
}

AVX512 INLINE int32_t *write_avx512(int32_t *out, const uint16_t *offsets, int32_t base, uint32_t marks) {
    __m512i all = _mm512_loadu_si512(offsets), bases = _mm512_set1_epi32(base);
    __m512i marked = _mm512_mask_compress_epi16(all, marks, all);
    __m512i low = _mm512_cvtepu16_epi32(_mm512_castsi512_si256(marked));
    __m512i high = _mm512_cvtepu16_epi32(_mm512_extracti64x4_epi64(marked, 1));
    _mm512_storeu_si512(out, _mm512_add_epi32(low, bases));
    _mm512_storeu_si512(out + 16, _mm512_add_epi32(high, bases));
    return out + _mm_popcnt_u64(marks);
}

DEFINE_LIST_SMALL(list_small_avx512, AVX512, __m512i, SUM_512, CARRY_512, write_avx512)

typedef uint8_t bytes_512 __attribute__((vector_size(64)));
typedef int32_t keys_512 __attribute__((vector_size(64)));

AVX512 INLINE bytes_512 where_avx512(const uint8_t *bits, bytes_512 bytes) {
    __mmask64 mask;
    memcpy(&mask, bits, sizeof(mask));
    return (bytes_512)_mm512_maskz_mov_epi8(mask, (__m512i)bytes);
}

#define MAX_512(a, b) (bytes_512) _mm512_max_epu8((__m512i)(a), (__m512i)(b))
#define AT_LEAST_512(a, b) _mm512_cmpge_epu8_mask((__m512i)(a), (__m512i)(b))

DEFINE_SCORE_SMALL(score_small_avx512, AVX512, list_small_avx512, __m512i, write_avx512, bytes_512,
                   where_avx512, MAX_512, AT_LEAST_512)
DEFINE_PLACE_FEW(place_few_avx512, AVX512, keys_512)

static int use_avx2(VectorSteps *steps) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("popcnt")) return 0;
    fill_bit_tables();
    *steps = (VectorSteps){match_avx2, count_avx2, collect_avx2,
                           list_small_avx2, score_small_avx2, place_few_avx2};
    return 1;
}

static int use_avx512(VectorSteps *steps) {
    if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512vbmi2") ||
        !__builtin_cpu_supports("avx512vpopcntdq") || !use_avx2(steps))
        return 0;
    *steps = (VectorSteps){match_avx512, count_avx512, collect_avx512,
                           list_small_avx512, score_small_avx512, place_few_avx512};
    return 1;
}

#else
static int use_avx2(VectorSteps *steps) {
    (void)steps;
    return 0;
}

static int use_avx512(VectorSteps *steps) {
    (void)steps;
    return 0;
}
#endif
