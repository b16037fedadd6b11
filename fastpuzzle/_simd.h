/* AVX2 and AVX-512 forms of the four vector steps of a rack search, and CPU detection.
 * _core.pyx holds the portable forms, and says what each step does. */
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    void (*match)(const uint64_t **planes, int digits, int groups, ptrdiff_t first,
                  ptrdiff_t lanes, uint64_t *matched);
    ptrdiff_t (*count)(const uint64_t *matched, ptrdiff_t lanes);
    ptrdiff_t (*collect)(const uint64_t *matched, ptrdiff_t lanes, const int32_t *ids, int32_t *out);
    void (*sort)(int32_t *ids, int count);
} VectorSteps;

enum { LENGTH_PLANES = 7, GROUP = 7, STRIP_LANES = 1024, MAX_SORTED = 512, SLACK = 64 };

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define AVX512 \
    __attribute__((target("avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512vbmi2,avx512vpopcntdq")))
#define INLINE static inline __attribute__((always_inline))

/* The adder network of `match_portable` over vectors V. Constant `digits` and `groups` let the
 * compiler keep it all in registers. */
#define DEFINE_MATCH(name, TARGET, V, SUM, CARRY)                                                 \
    TARGET INLINE void name##_fixed(const uint64_t *const *planes, int digits, int groups,        \
                                    ptrdiff_t first, ptrdiff_t lanes, uint64_t *matched) {        \
        const uint64_t *from[LENGTH_PLANES + 10 * GROUP];                                         \
        for (int p = 0; p < LENGTH_PLANES + groups * GROUP; p++) from[p] = planes[p] + first;     \
        for (ptrdiff_t at = 0; at < lanes; at += sizeof(V) / 8) {                                 \
            V total[LENGTH_PLANES], zero = {0}, overflow = zero;                                  \
            for (int d = 0; d < digits; d++) total[d] = *(const V *)(from[d] + at);               \
            for (int g = 0; g < groups; g++) {                                                    \
                V t[GROUP], carry = zero;                                                         \
                for (int i = 0; i < GROUP; i++)                                                   \
                    t[i] = *(const V *)(from[LENGTH_PLANES + g * GROUP + i] + at);                \
                V a = SUM(t[0], t[1], t[2]), a2 = CARRY(t[0], t[1], t[2]);                        \
                V b = SUM(t[3], t[4], t[5]), b2 = CARRY(t[3], t[4], t[5]), c2 = CARRY(a, b, t[6]); \
                V part[LENGTH_PLANES] = {SUM(a, b, t[6]), SUM(a2, b2, c2), CARRY(a2, b2, c2)};    \
                for (int d = 0; d < digits; d++) {                                                \
                    V digit = total[d];                                                           \
                    total[d] = SUM(digit, part[d], carry);                                        \
                    carry = CARRY(digit, part[d], carry);                                         \
                }                                                                                 \
                overflow |= carry;                                                                \
            }                                                                                     \
            memcpy(matched + at, &overflow, sizeof overflow);                                     \
        }                                                                                         \
    }                                                                                             \
    TARGET static void name(const uint64_t **planes, int digits, int groups,                      \
                            ptrdiff_t first, ptrdiff_t lanes, uint64_t *matched) {                \
        if (digits == 3) name##_fixed(planes, 3, 1, first, lanes, matched);                       \
        else if (digits == 4) name##_fixed(planes, 4, 2, first, lanes, matched);                  \
        else name##_fixed(planes, LENGTH_PLANES, groups, first, lanes, matched);                  \
    }

/* ---- AVX2 ---- */

#define SUM_256(a, b, c) ((a) ^ (b) ^ (c))
#define CARRY_256(a, b, c) (((a) & (b)) | (((a) ^ (b)) & (c)))
DEFINE_MATCH(match_avx2, AVX2, __m256i, SUM_256, CARRY_256)

AVX2 static ptrdiff_t count_avx2(const uint64_t *matched, ptrdiff_t lanes) {
    ptrdiff_t count = 0;
    for (ptrdiff_t at = 0; at < lanes; at += 8)
        for (int i = 0; i < 8; i++) count += _mm_popcnt_u64(matched[at + i]);
    return count;
}

/* For each byte, the positions of its set bits. */
static uint8_t set_bits[256][8];

AVX2 static ptrdiff_t collect_avx2(const uint64_t *matched, ptrdiff_t lanes, const int32_t *ids,
                                   int32_t *out) {
    const uint8_t *bytes = (const uint8_t *)matched;
    uint16_t busy[STRIP_LANES * 8 + 8];
    ptrdiff_t busy_count = 0, count = 0;
    __m128i base = _mm_setzero_si128();
    for (ptrdiff_t at = 0; at < lanes; at += 4) {
        __m256i piece = _mm256_loadu_si256((const __m256i *)(matched + at));
        uint32_t mask = ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(piece, _mm256_setzero_si256()));
        for (int i = 0; i < 4; i++, mask >>= 8) {
            __m128i steps = _mm_cvtepu8_epi16(_mm_loadl_epi64((const __m128i *)set_bits[mask & 255]));
            _mm_storeu_si128((__m128i *)(busy + busy_count), _mm_add_epi16(base, steps));
            busy_count += _mm_popcnt_u32(mask & 255);
            base = _mm_add_epi16(base, _mm_set1_epi16(8));
        }
    }
    for (ptrdiff_t i = 0; i < busy_count; i++) {
        unsigned byte = bytes[busy[i]];
        __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)set_bits[byte]));
        __m256i eight = _mm256_load_si256((const __m256i *)(ids + 8 * busy[i]));
        _mm256_storeu_si256((__m256i *)(out + count), _mm256_permutevar8x32_epi32(eight, order));
        count += _mm_popcnt_u32(byte);
    }
    return count;
}

AVX2 static void sort_avx2(int32_t *ids, int count) {
    int32_t values[MAX_SORTED + 32], ranks[MAX_SORTED + 32];
    for (int at = 0; at < count; at += 32) memcpy(values + at, ids + at, 32 * sizeof *ids);
    for (int at = 0; at < count; at += 32) {
        __m256i held[4], below[4] = {{0}};
        memcpy(held, values + at, sizeof held);
        for (int i = 0; i < count; i++)
            for (int v = 0; v < 4; v++)
                below[v] = _mm256_sub_epi32(below[v], _mm256_cmpgt_epi32(held[v], _mm256_set1_epi32(values[i])));
        memcpy(ranks + at, below, sizeof below);
    }
    for (int i = 0; i < count; i++) ids[ranks[i]] = values[i];
}

/* ---- AVX-512 ---- */

#define SUM_512(a, b, c) _mm512_ternarylogic_epi64(a, b, c, 0x96)
#define CARRY_512(a, b, c) _mm512_ternarylogic_epi64(a, b, c, 0xE8)
DEFINE_MATCH(match_avx512, AVX512, __m512i, SUM_512, CARRY_512)

AVX512 static ptrdiff_t count_avx512(const uint64_t *matched, ptrdiff_t lanes) {
    __m512i counts = _mm512_setzero_si512();
    for (ptrdiff_t at = 0; at < lanes; at += 8)
        counts = _mm512_add_epi64(counts, _mm512_popcnt_epi64(_mm512_loadu_si512(matched + at)));
    return _mm512_reduce_add_epi64(counts);
}

AVX512 static ptrdiff_t collect_avx512(const uint64_t *matched, ptrdiff_t lanes, const int32_t *ids,
                                       int32_t *out) {
    uint32_t busy[STRIP_LANES * 2 + 16], busy_bits[STRIP_LANES * 2 + 16];
    ptrdiff_t busy_count = 0, count = 0;
    const __m256i steps = _mm256_set_epi64x(0x1F1E1D1C1B1A1918, 0x1716151413121110, 0x0F0E0D0C0B0A0908, 0x0706050403020100);
    __m512i starts = _mm512_slli_epi32(_mm512_cvtepu8_epi32(_mm256_castsi256_si128(steps)), 5);
    for (ptrdiff_t at = 0; at < lanes; at += 8) {
        __m512i pieces = _mm512_loadu_si512(matched + at);
        __mmask16 mask = _mm512_test_epi32_mask(pieces, pieces);
        _mm512_storeu_si512(busy + busy_count, _mm512_mask_compress_epi32(starts, mask, starts));
        _mm512_storeu_si512(busy_bits + busy_count, _mm512_mask_compress_epi32(pieces, mask, pieces));
        busy_count += _mm_popcnt_u32(mask);
        starts = _mm512_add_epi32(starts, _mm512_set1_epi32(512));
    }
    for (ptrdiff_t i = 0; i < busy_count; i++) {
        __m512i low = _mm512_load_si512(ids + busy[i]), high = _mm512_load_si512(ids + busy[i] + 16);
        __m256i order = _mm256_mask_compress_epi8(steps, busy_bits[i], steps);
        int found = _mm_popcnt_u32(busy_bits[i]);
        __m512i front = _mm512_cvtepu8_epi32(_mm256_castsi256_si128(order));
        _mm512_storeu_si512(out + count, _mm512_permutex2var_epi32(low, front, high));
        if (found > 16) {
            __m512i back = _mm512_cvtepu8_epi32(_mm256_extracti128_si256(order, 1));
            _mm512_storeu_si512(out + count + 16, _mm512_permutex2var_epi32(low, back, high));
        }
        count += found;
    }
    return count;
}

static int use_avx2(VectorSteps *steps) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return 0;
    for (int byte = 0; byte < 256; byte++)
        for (int bit = 0, found = 0; bit < 8; bit++)
            if (byte >> bit & 1) set_bits[byte][found++] = (uint8_t)bit;
    *steps = (VectorSteps){match_avx2, count_avx2, collect_avx2, sort_avx2};
    return 1;
}

static int use_avx512(VectorSteps *steps) {
    if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512vl") ||
        !__builtin_cpu_supports("avx512vbmi2") || !__builtin_cpu_supports("avx512vpopcntdq"))
        return 0;
    *steps = (VectorSteps){match_avx512, count_avx512, collect_avx512, sort_avx2};
    return 1;
}

#else
static int use_avx2(VectorSteps *steps) { return (void)steps, 0; }
static int use_avx512(VectorSteps *steps) { return (void)steps, 0; }
#endif
