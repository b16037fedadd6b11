/* The few operations on 128-bit vectors that NEON and SSE4.1 spell in different ways. The steps in
 * rack_128.h and board_128.h are written once over these, and over the compiler's own operators.
 * So they can be timed on x86, and they serve every 64-bit ARM processor. */
#pragma once
#include <stdint.h>
#include <string.h>

#include "networks.h"

#if defined(__GNUC__) && !defined(_WIN32) && (defined(__x86_64__) || defined(__AARCH64EL__))
#define HAS_VECTOR_128

typedef uint8_t u8x16 __attribute__((vector_size(16)));
typedef int8_t i8x16 __attribute__((vector_size(16)));
typedef uint16_t u16x8 __attribute__((vector_size(16)));
typedef int32_t i32x4 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));
typedef uint64_t u64x2 __attribute__((vector_size(16), may_alias));
typedef float f32x4 __attribute__((vector_size(16)));

/* Each operation is a macro, so that its two forms stand side by side.
 *   pick_bytes(table, i)   the table's byte at each index, which must be below 16
 *   widen_bytes(v)         the first eight bytes, as 16-bit lanes
 *   high_halves(a, b)      the top 16 bits of each of eight 32-bit lanes
 *   widen_low(v)           the first four 16-bit lanes, as 32-bit ones; widen_high has the others
 *   bits_of_*(mask)        a bit for each lane of a comparison's result */
#if defined(__x86_64__)
#include <smmintrin.h>

#define NAME_128 "sse4.1"
#define VECTOR_128 __attribute__((target("sse4.1")))
#define has_vector_128() __builtin_cpu_supports("sse4.1")

#define max_u16(a, b) (u16x8) _mm_max_epu16((__m128i)(a), (__m128i)(b))
#define min_u8(a, b) (u8x16) _mm_min_epu8((__m128i)(a), (__m128i)(b))
#define max_u8(a, b) (u8x16) _mm_max_epu8((__m128i)(a), (__m128i)(b))
#define min_f32(a, b) (f32x4) _mm_min_ps((__m128)(a), (__m128)(b))
#define pick_bytes(table, i) (u8x16) _mm_shuffle_epi8((__m128i)(table), (__m128i)(i))
#define widen_bytes(v) (u16x8) _mm_cvtepu8_epi16((__m128i)(v))
#define high_halves(a, b) (u16x8) _mm_packus_epi32((__m128i)((a) >> 16), (__m128i)((b) >> 16))
#define widen_low(v) (i32x4) _mm_cvtepu16_epi32((__m128i)(v))
#define widen_high(v) (i32x4) _mm_unpackhi_epi16((__m128i)(v), _mm_setzero_si128())
#define bits_of_8_bytes(mask) (_mm_movemask_epi8((__m128i)(mask)) & 255)
#define bits_of_u8(mask) _mm_movemask_epi8((__m128i)(mask))
#define bits_of_u16(mask) _mm_movemask_epi8(_mm_packs_epi16((__m128i)(mask), _mm_setzero_si128()))
#define bits_of_i32(mask) _mm_movemask_ps((__m128)(mask))
#define highest_u16(v) (uint16_t) ~_mm_cvtsi128_si32(_mm_minpos_epu16((__m128i) ~(v)))

#else
#include <arm_neon.h>

#define NAME_128 "neon"
#define VECTOR_128
#define has_vector_128() 1

#define max_u16(a, b) (u16x8) vmaxq_u16((uint16x8_t)(a), (uint16x8_t)(b))
#define min_u8(a, b) (u8x16) vminq_u8((uint8x16_t)(a), (uint8x16_t)(b))
#define max_u8(a, b) (u8x16) vmaxq_u8((uint8x16_t)(a), (uint8x16_t)(b))
#define min_f32(a, b) (f32x4) vminq_f32((float32x4_t)(a), (float32x4_t)(b))
#define pick_bytes(table, i) (u8x16) vqtbl1q_u8((uint8x16_t)(table), (uint8x16_t)(i))
#define widen_bytes(v) (u16x8) vmovl_u8(vget_low_u8((uint8x16_t)(v)))
#define high_halves(a, b) (u16x8) vuzp2q_u16((uint16x8_t)(a), (uint16x8_t)(b))
#define widen_low(v) (i32x4) vmovl_u16(vget_low_u16((uint16x8_t)(v)))
#define widen_high(v) (i32x4) vmovl_high_u16((uint16x8_t)(v))
#define bits_of_8_bytes(mask) vaddv_u8(vget_low_u8((uint8x16_t)(mask)) & (uint8x8_t){POWERS_OF_2})
#define bits_of_u8(mask)                                                                               \
    (bits_of_8_bytes(mask) | vaddv_u8(vget_high_u8((uint8x16_t)(mask)) & (uint8x8_t){POWERS_OF_2}) << 8)
#define bits_of_u16(mask) vaddvq_u16((uint16x8_t)(mask) & (uint16x8_t){POWERS_OF_2})
#define bits_of_i32(mask) vaddvq_u32((uint32x4_t)(mask) & (uint32x4_t){1, 2, 4, 8})
#define highest_u16(v) vmaxvq_u16((uint16x8_t)(v))
#endif

#define POWERS_OF_2 1, 2, 4, 8, 16, 32, 64, 128

#if defined(__clang__)
#define shuffle_i32(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define shuffle_i32(a, b, ...) __builtin_shuffle(a, b, (i32x4){__VA_ARGS__})
#endif

VECTOR_128 INLINE u8x16 load_128(const void *from) {
    u8x16 v;
    memcpy(&v, from, sizeof(v));
    return v;
}

/* Eight bytes, and then zeros. */
VECTOR_128 INLINE u8x16 load_64(const void *from) {
    uint64_t low;
    memcpy(&low, from, sizeof(low));
    return (u8x16)(u64x2){low, 0};
}

VECTOR_128 INLINE void store_128(void *to, u8x16 v) { memcpy(to, &v, sizeof(v)); }
#endif
