/* AVX2 and AVX-512 forms of the four vector steps of a rack search, and CPU detection.
 * _steps.pyx holds the portable forms, and says what each step does. */
#pragma once
#include <string.h>

#include "_steps.h"

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,popcnt")))
#define AVX512 __attribute__((target("popcnt,avx512f,avx512bw,avx512vbmi2,avx512vpopcntdq")))
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

/* The adder network of `match_lane` over vectors V. Constant `digits` and `groups` let the compiler
 * keep it all in registers. */
#define DEFINE_MATCH(name, TARGET, V, SUM, CARRY)                                                   \
    TARGET INLINE void name##_fixed(const Sum *sum, int digits, int groups, ptrdiff_t first,        \
                                    const int32_t *blocks, int count, uint64_t *matched) {         \
        enum { PER_BLOCK = BLOCK_LANES * 8 / sizeof(V) };                                           \
        const V *from[LENGTH_PLANES + 10 * GROUP];                                                  \
        for (int p = 0; p < LENGTH_PLANES + groups * GROUP; p++)                                    \
            from[p] = (const V *)(sum->planes[p] + first);                                          \
        for (size_t v = 0; v < (size_t)count * PER_BLOCK; v++) {                                    \
            size_t at = (size_t)blocks[v / PER_BLOCK] * PER_BLOCK + v % PER_BLOCK;                  \
            V total[LENGTH_PLANES], zero = {0}, overflow = zero;                                    \
            for (int d = 0; d < digits; d++) total[d] = from[d][at];                                \
            for (int g = 0; g < groups; g++) {                                                      \
                V t[GROUP], carry = zero;                                                           \
                for (int i = 0; i < GROUP; i++) t[i] = from[LENGTH_PLANES + g * GROUP + i][at];     \
                V a = SUM(t[0], t[1], t[2]), a2 = CARRY(t[0], t[1], t[2]);                          \
                V b = SUM(t[3], t[4], t[5]), b2 = CARRY(t[3], t[4], t[5]), c2 = CARRY(a, b, t[6]);  \
                V part[LENGTH_PLANES] = {SUM(a, b, t[6]), SUM(a2, b2, c2), CARRY(a2, b2, c2)};      \
                for (int d = 0; d < digits; d++) {                                                  \
                    V digit = total[d];                                                             \
                    total[d] = SUM(digit, part[d], carry);                                          \
                    carry = CARRY(digit, part[d], carry);                                           \
                }                                                                                   \
                overflow |= carry;                                                                  \
            }                                                                                       \
            memcpy(matched + v * (sizeof(V) / 8), &overflow, sizeof(V));                            \
        }                                                                                           \
    }                                                                                               \
    TARGET static void name(const Sum *sum, ptrdiff_t first, const int32_t *blocks, int count,     \
                            uint64_t *matched) {                                                    \
        if (sum->digits == 3) name##_fixed(sum, 3, 1, first, blocks, count, matched);               \
        else if (sum->digits == 4) name##_fixed(sum, 4, 2, first, blocks, count, matched);          \
        else name##_fixed(sum, LENGTH_PLANES, sum->groups, first, blocks, count, matched);          \
    }

/* A bitonic sorting network over vectors of WIDTH ids, in the form whose comparisons all face one
 * way. Padding then never moves, so any number of vectors will do. MIX(v, x) compares each id with
 * the one at its position xor x. */
#define DEFINE_SORT(name, TARGET, V, WIDTH, PADDED, SWAPPED, MIX, MIN, MAX)                         \
    TARGET INLINE V name##_settle(V v, int first_step) {                                            \
        UNROLLED for (int step = first_step; step; step /= 2) v = MIX(v, step);                     \
        return v;                                                                                   \
    }                                                                                               \
    TARGET INLINE void name##_merge(V *v, int vectors, int run) {                                   \
        UNROLLED for (int i = 0; i < vectors; i++) {                                                \
            int other = i ^ (2 * run - 1);                                                          \
            if (other < i || other >= vectors) continue;                                            \
            V reversed = SWAPPED(v[other], WIDTH - 1);                                              \
            v[other] = SWAPPED(MAX(v[i], reversed), WIDTH - 1), v[i] = MIN(v[i], reversed);         \
        }                                                                                           \
        UNROLLED for (int step = run / 2; step; step /= 2)                                          \
            UNROLLED for (int i = 0; i < vectors; i++) {                                            \
                if (i & step || i + step >= vectors) continue;                                      \
                V low = MIN(v[i], v[i + step]);                                                     \
                v[i + step] = MAX(v[i], v[i + step]), v[i] = low;                                   \
            }                                                                                       \
        UNROLLED for (int i = 0; i < vectors; i++) v[i] = name##_settle(v[i], WIDTH / 2);           \
    }                                                                                               \
    TARGET INLINE void name##_fixed(int32_t *ids, int count, int vectors) {                         \
        V v[MAX_SORTED / WIDTH];                                                                    \
        UNROLLED for (int i = 0; i < vectors; i++) {                                                \
            v[i] = PADDED(ids + i * WIDTH, count - i * WIDTH);                                      \
            UNROLLED for (int run = 1; run < WIDTH; run *= 2)                                       \
                v[i] = name##_settle(MIX(v[i], 2 * run - 1), run / 2);                              \
        }                                                                                           \
        if (vectors > 1) name##_merge(v, vectors, 1);                                               \
        if (vectors > 2) name##_merge(v, vectors, 2);                                               \
        if (vectors > 4) name##_merge(v, vectors, 4);                                               \
        for (int run = 8; run < vectors; run *= 2) name##_merge(v, vectors, run);                   \
        UNROLLED for (int i = 0; i < vectors; i++) memcpy(ids + i * WIDTH, v + i, sizeof(V));       \
    }                                                                                               \
    TARGET static void name(int32_t *ids, int count) {                                              \
        if (count <= 2 * WIDTH) name##_fixed(ids, count, 2);                                        \
        else if (count <= 4 * WIDTH) name##_fixed(ids, count, 4);                                   \
        else if (count <= 6 * WIDTH) name##_fixed(ids, count, 6);                                   \
        else if (count <= 8 * WIDTH) name##_fixed(ids, count, 8);                                   \
        else if (count <= 12 * WIDTH) name##_fixed(ids, count, 12);                                 \
        else name##_fixed(ids, count, (count + WIDTH - 1) / WIDTH);                                 \
    }

/* ---- AVX2 ---- */

#define POSITIONS_256 _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)
#define SUM_256(a, b, c) ((a) ^ (b) ^ (c))
#define CARRY_256(a, b, c) (((a) & (b)) | (((a) ^ (b)) & (c)))

AVX2 INLINE __m256i padded_256(const int32_t *ids, int count) {
    __m256i real = _mm256_cmpgt_epi32(_mm256_set1_epi32(count), POSITIONS_256);
    return _mm256_blendv_epi8(_mm256_set1_epi32(INT32_MAX), _mm256_loadu_si256((const __m256i *)ids), real);
}

AVX2 INLINE __m256i swapped_256(__m256i v, int x) {
    return x == 1   ? _mm256_shuffle_epi32(v, 0xB1)
           : x == 2 ? _mm256_shuffle_epi32(v, 0x4E)
           : x == 3 ? _mm256_shuffle_epi32(v, 0x1B)
           : x == 4 ? _mm256_permute2x128_si256(v, v, 1)
                    : _mm256_permutevar8x32_epi32(v, POSITIONS_256 ^ _mm256_set1_epi32(x));
}

AVX2 INLINE __m256i mix_256(__m256i v, int x) {
    __m256i low = _mm256_min_epi32(v, swapped_256(v, x)), high = _mm256_max_epi32(v, swapped_256(v, x));
    return x < 2   ? _mm256_blend_epi32(low, high, 0xAA)
           : x < 4 ? _mm256_blend_epi32(low, high, 0xCC)
                   : _mm256_blend_epi32(low, high, 0xF0);
}

DEFINE_MATCH(match_avx2, AVX2, __m256i, SUM_256, CARRY_256)
DEFINE_SORT(sort_avx2, AVX2, __m256i, 8, padded_256, swapped_256, mix_256, _mm256_min_epi32, _mm256_max_epi32)

AVX2 static ptrdiff_t count_avx2(const uint64_t *matched, int count) {
    ptrdiff_t found = 0;
    for (int at = 0; at < count * BLOCK_LANES; at += BLOCK_LANES)
        for (int i = 0; i < BLOCK_LANES; i++) found += _mm_popcnt_u64(matched[at + i]);
    return found;
}

/* For each byte, the positions of its set bits, in three widths. */
static uint8_t set_bits_8[256][8];
static _Alignas(16) uint16_t set_bits_16[256][8];
static _Alignas(32) uint32_t set_bits_32[256][8];

/* Write `base` plus the position of each set bit of a byte, and some junk after them. */
AVX2 INLINE void list_bits(uint16_t *out, size_t byte, int base) {
    __m128i positions = *(const __m128i *)set_bits_16[byte];
    _mm_storeu_si128((__m128i *)out, _mm_add_epi16(_mm_set1_epi16((short)base), positions));
}

AVX2 INLINE size_t idle_lanes(const uint64_t *four) {
    __m256i idle = _mm256_cmpeq_epi64(_mm256_loadu_si256((const __m256i *)four), _mm256_setzero_si256());
    return (size_t)_mm256_movemask_pd(_mm256_castsi256_pd(idle));
}

/* Narrows down without a branch: to the busy lanes, then their busy bytes, then those bytes' ids. */
AVX2 static ptrdiff_t collect_avx2(const uint64_t *matched, const int32_t *blocks, int count,
                                   const int32_t *ids, int32_t *out) {
    enum { LANES = STRIP_BLOCKS * BLOCK_LANES };
    uint16_t lanes[LANES], lane_places[LANES], byte_places[8 * LANES];
    uint8_t bytes[8 * LANES];
    size_t lane_count = 0, byte_count = 0, found = 0;
    for (int b = 0; b < count; b++) {
        const uint64_t *block = matched + b * BLOCK_LANES;
        size_t busy = 255 ^ (idle_lanes(block) | idle_lanes(block + 4) << 4);
        list_bits(lanes + lane_count, busy, b * BLOCK_LANES);
        list_bits(lane_places + lane_count, busy, blocks[b] * BLOCK_LANES);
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
        __m256i eight = ((const __m256i *)ids)[byte_places[i]], order = *(const __m256i *)set_bits_32[byte];
        _mm256_storeu_si256((__m256i *)(out + found), _mm256_permutevar8x32_epi32(eight, order));
        found += _mm_popcnt_u64(byte);
    }
    return found;
}

/* ---- AVX-512 ---- */

#define POSITIONS_512 _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define SUM_512(a, b, c) _mm512_ternarylogic_epi64(a, b, c, 0x96)
#define CARRY_512(a, b, c) _mm512_ternarylogic_epi64(a, b, c, 0xE8)

AVX512 INLINE __m512i padded_512(const int32_t *ids, int count) {
    __mmask16 real = _mm512_cmpgt_epi32_mask(_mm512_set1_epi32(count), POSITIONS_512);
    return _mm512_mask_loadu_epi32(_mm512_set1_epi32(INT32_MAX), real, ids);
}

AVX512 INLINE __m512i swapped_512(__m512i v, int x) {
    return x == 1   ? _mm512_shuffle_epi32(v, 0xB1)
           : x == 2 ? _mm512_shuffle_epi32(v, 0x4E)
           : x == 3 ? _mm512_shuffle_epi32(v, 0x1B)
                    : _mm512_permutexvar_epi32(POSITIONS_512 ^ _mm512_set1_epi32(x), v);
}

AVX512 INLINE __m512i mix_512(__m512i v, int x) {
    __mmask16 upper = x < 2 ? 0xAAAA : x < 4 ? 0xCCCC : x < 8 ? 0xF0F0 : 0xFF00;
    return _mm512_mask_max_epi32(_mm512_min_epi32(v, swapped_512(v, x)), upper, v, swapped_512(v, x));
}

DEFINE_MATCH(match_avx512, AVX512, __m512i, SUM_512, CARRY_512)
DEFINE_SORT(sort_avx512, AVX512, __m512i, 16, padded_512, swapped_512, mix_512, _mm512_min_epi32, _mm512_max_epi32)

AVX512 static ptrdiff_t count_avx512(const uint64_t *matched, int count) {
    __m512i found = _mm512_setzero_si512();
    for (int at = 0; at < count * BLOCK_LANES; at += BLOCK_LANES)
        found = _mm512_add_epi64(found, _mm512_popcnt_epi64(_mm512_loadu_si512(matched + at)));
    return _mm512_reduce_add_epi64(found);
}

AVX512 static ptrdiff_t collect_avx512(const uint64_t *matched, const int32_t *blocks, int count,
                                       const int32_t *ids, int32_t *out) {
    uint16_t busy[STRIP_BLOCKS * 32 + 32], masks[STRIP_BLOCKS * 32 + 32];
    size_t busy_count = 0, found = 0;
    __m256i half = _mm512_cvtepi32_epi16(POSITIONS_512);
    __m512i steps = _mm512_inserti64x4(_mm512_castsi256_si512(half), half | _mm256_set1_epi16(16), 1);
    for (int b = 0; b < count; b++) {
        __m512i pieces = _mm512_loadu_si512(matched + b * BLOCK_LANES);
        __m512i places = steps | _mm512_set1_epi16((short)(blocks[b] * 32));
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
    for (int byte = 0; byte < 256; byte++)
        for (uint8_t bit = 0, found = 0; bit < 8; bit++) {
            set_bits_32[byte][found] = set_bits_16[byte][found] = set_bits_8[byte][found] = bit;
            found += byte >> bit & 1;
        }
    *steps = (VectorSteps){match_avx2, count_avx2, collect_avx2, sort_avx2};
    return 1;
}

static int use_avx512(VectorSteps *steps) {
    if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512vbmi2") ||
        !__builtin_cpu_supports("avx512vpopcntdq"))
        return 0;
    *steps = (VectorSteps){match_avx512, count_avx512, collect_avx512, sort_avx512};
    return 1;
}

#else
static int use_avx2(VectorSteps *steps) { return (void)steps, 0; }
static int use_avx512(VectorSteps *steps) { return (void)steps, 0; }
#endif
