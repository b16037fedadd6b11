/* AVX2 and AVX-512 forms of the vector steps of a rack search, and CPU detection.
 * _steps.pyx holds the portable forms, and says what each step does. */
#pragma once
#include <string.h>

#include "networks.h"

/* On Windows, MSVC lacks these extensions, and GCC does not align its stack for AVX. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#include <immintrin.h>

#include "bit_tables.h"

#define AVX2 __attribute__((target("avx2,popcnt")))
#define AVX512 __attribute__((target("popcnt,avx512f,avx512bw,avx512vbmi2,avx512vpopcntdq")))

/* ---- AVX2 ---- */

#define POSITIONS_256 _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)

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

AVX2 INLINE ptrdiff_t gather_tagged(const List *lists, int count, int tags, int32_t *out) {
    const __m256i id_bits = _mm256_set1_epi32((int)(UINT32_MAX >> (TAG_BITS * tags)));
    size_t found = 0;
    for (int i = 0; i < count; i++) {
        const __m256i barred = _mm256_set1_epi32((int)lists[i].barred);
        const uint32_t *at = lists[i].entries;
        for (int left = (int)lists[i].count; left > 0; left -= 8, at += 8) {
            __m256i eight = _mm256_loadu_si256((const __m256i *)at);
            __m256i drop = _mm256_srlv_epi32(barred, _mm256_srli_epi32(eight, 32 - TAG_BITS));
            if (tags > 1) {
                __m256i second = _mm256_srli_epi32(_mm256_slli_epi32(eight, TAG_BITS), 32 - TAG_BITS);
                drop |= _mm256_srlv_epi32(barred, second);
            }
            __m256i real = _mm256_cmpgt_epi32(_mm256_set1_epi32(left), POSITIONS_256);
            __m256i kept = _mm256_andnot_si256(_mm256_slli_epi32(drop, 31), real);
            size_t byte = (size_t)_mm256_movemask_ps(_mm256_castsi256_ps(kept));
            __m256i order = *(const __m256i *)set_bits_32[byte];
            _mm256_storeu_si256((__m256i *)(out + found), _mm256_permutevar8x32_epi32(eight & id_bits, order));
            found += _mm_popcnt_u64(byte);
        }
    }
    return found;
}

AVX2 static ptrdiff_t gather_avx2(const List *lists, int count, int tags, int32_t *out) {
    if (tags) {
        /* A constant number of tags gives each case a loop of its own. */
        if (tags == 1) return gather_tagged(lists, count, 1, out);
        return gather_tagged(lists, count, 2, out);
    }
    size_t found = 0;
    for (int i = 0; i < count; i++) {
        for (size_t at = 0; at < lists[i].count; at += 32)
            for (size_t eight = at; eight < at + 32; eight += 8)
                _mm256_storeu_si256((__m256i *)(out + found + eight),
                                    _mm256_loadu_si256((const __m256i *)(lists[i].entries + eight)));
        found += lists[i].count;
    }
    return found;
}

/* ---- What sort.h needs ---- */

AVX2 INLINE __m256i lowest_avx2(__m256i a, __m256i b) { return _mm256_min_epi32(a, b); }
AVX2 INLINE __m256i highest_avx2(__m256i a, __m256i b) { return _mm256_max_epi32(a, b); }

AVX2 INLINE __m256i padded_avx2(const int32_t *ids, int count) {
    __m256i real = _mm256_cmpgt_epi32(_mm256_set1_epi32(count), POSITIONS_256);
    return _mm256_blendv_epi8(_mm256_set1_epi32(INT32_MAX), _mm256_loadu_si256((const __m256i *)ids), real);
}

AVX2 INLINE __m256i swapped_avx2(__m256i v, int x) {
    if (x == 1) return _mm256_shuffle_epi32(v, 0xB1);
    if (x == 2) return _mm256_shuffle_epi32(v, 0x4E);
    if (x == 3) return _mm256_shuffle_epi32(v, 0x1B);
    if (x == 4) return _mm256_permute2x128_si256(v, v, 1);
    return _mm256_permutevar8x32_epi32(v, POSITIONS_256 ^ _mm256_set1_epi32(x));
}

AVX2 INLINE __m256i blend_avx2(__m256i low, __m256i high, int x) {
    if (x < 2) return _mm256_blend_epi32(low, high, 0xAA);
    if (x < 4) return _mm256_blend_epi32(low, high, 0xCC);
    return _mm256_blend_epi32(low, high, 0xF0);
}

AVX2 INLINE void store_columns_avx2(const __m256i *v, int32_t *ids, int vectors) {
    __m256i low[2], high[2];
    UNROLLED for (int i = 0; i < 2; i++) {
        low[i] = _mm256_unpacklo_epi32(v[2 * i], v[2 * i + 1]);
        high[i] = _mm256_unpackhi_epi32(v[2 * i], v[2 * i + 1]);
    }
    __m256i columns[4] = {_mm256_unpacklo_epi64(low[0], low[1]), _mm256_unpackhi_epi64(low[0], low[1]),
                          _mm256_unpacklo_epi64(high[0], high[1]), _mm256_unpackhi_epi64(high[0], high[1])};
    UNROLLED for (int i = 0; i < 4; i++) {
        _mm_storeu_si128((__m128i *)(ids + i * vectors), _mm256_castsi256_si128(columns[i]));
        _mm_storeu_si128((__m128i *)(ids + (i + 4) * vectors), _mm256_extracti128_si256(columns[i], 1));
    }
}

#define TARGET AVX2
#define V __m256i
#define WIDTH 8
#define OWN(name) name##_avx2
#include "sort.h"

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

static int use_avx2(VectorSteps *steps) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("popcnt")) return 0;
    fill_bit_tables();
    *steps = (VectorSteps){match_avx2, count_avx2, collect_avx2, gather_avx2, sort_avx2, MAX_SORTED};
    return 1;
}

static int use_avx512(VectorSteps *steps) {
    if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512vbmi2") ||
        !__builtin_cpu_supports("avx512vpopcntdq") || !use_avx2(steps))
        return 0;
    *steps = (VectorSteps){match_avx512, count_avx512, collect_avx512, gather_avx2, sort_avx2, MAX_SORTED};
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
