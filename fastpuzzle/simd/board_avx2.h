/* AVX2 forms of the vector steps of a board search. _board_steps.pyx holds the portable forms, and
 * says what each step does. */
#pragma once
#include "board_steps.h"

/* On Windows, MSVC lacks these extensions, and GCC does not align its stack for AVX. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#include <immintrin.h>

#define STEP __attribute__((target("avx2"))) static
#define HELPER __attribute__((target("avx2"), always_inline)) static inline

HELPER __m256i load(const void *from) { return _mm256_loadu_si256((const __m256i *)from); }
HELPER __m128i load_half(const void *from) { return _mm_loadu_si128((const __m128i *)from); }
HELPER void store(void *to, __m256i lanes) { _mm256_storeu_si256((__m256i *)to, lanes); }
HELPER __m256i zero_lanes(__m256i x) { return _mm256_cmpeq_epi16(x, _mm256_setzero_si256()); }

/* The highest of 16 lanes. The processor has an instruction only for the lowest. */
HELPER int highest_lane(__m256i x) {
    __m128i half = _mm_max_epu16(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1));
    return (uint16_t)~_mm_cvtsi128_si32(_mm_minpos_epu16(~half));
}

/* Two bits for each lane that equals the value. */
HELPER uint32_t lanes_equal(__m256i x, int value) {
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi16(x, _mm256_set1_epi16((short)value)));
}

/* Look 16 bytes up in a table of 32, and widen them. */
HELPER __m256i look_up(const uint8_t *table, __m128i index) {
    __m128i low = _mm_shuffle_epi8(load_half(table), index);
    __m128i high = _mm_shuffle_epi8(load_half(table + 16), index);
    return _mm256_cvtepu8_epi16(_mm_blendv_epi8(low, high, _mm_slli_epi16(index, 3)));
}

STEP void tabulate_avx2(const PartArrays *parts, int first, int count, uint8_t *values,
                        uint8_t *totals) {
    const __m256i bytes = _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202020202020202,
                                             0x0303030303030303);
    const __m256i bits = _mm256_set1_epi64x((long long)0x8040201008040201);
    __m256i top_values = _mm256_setzero_si256(), top_totals = top_values;
    for (int i = first; i < first + count; i++) {
        __m256i spread = _mm256_shuffle_epi8(_mm256_set1_epi32((int)parts->classes[i]), bytes);
        __m256i has_class = _mm256_cmpeq_epi8(spread & bits, bits);
        __m256i value = _mm256_set1_epi8((char)parts->value_byte[i]);
        __m256i total = _mm256_set1_epi8((char)parts->total_byte[i]);
        top_values = _mm256_max_epu8(top_values, value & has_class);
        top_totals = _mm256_max_epu8(top_totals, total & has_class);
    }
    store(values, top_values);
    store(totals, top_totals);
}

HELPER void rate_gaps_avx2(const GapLine *line, const RackTables *rack, SlotBounds *bounds, int id) {
    __m256i one = _mm256_set1_epi16(1);
    __m256i top = _mm256_setzero_si256();
    if (rack->has_blank) top = ~zero_lanes(load(line->allowed[0]) | load(line->allowed[1])) & one;
    for (int i = 0; i < rack->letter_count; i++) {
        int letter = rack->letters[i];
        __m256i bit = _mm256_set1_epi16((short)(1 << (letter % 16)));
        __m256i is_barred = zero_lanes(load(line->allowed[letter / 16]) & bit);
        __m256i value = _mm256_set1_epi16((short)(rack->letter_values[i] + 1));
        top = _mm256_max_epu16(top, ~is_barred & value);
    }
    __m256i value = _mm256_subs_epu16(top, one);
    __m256i extra = _mm256_mullo_epi16(value, load(line->letter_extra));
    __m256i crossing = _mm256_mullo_epi16(value, load(line->cross_factor));
    store(bounds->is_open[id], ~zero_lanes(top));
    store(bounds->in_word[id], _mm256_add_epi16(extra, load(line->before + 1)));
    store(bounds->crossing[id], _mm256_add_epi16(crossing, load(line->cross_base)));
}

HELPER void bound_line_avx2(const GapLine *line, const RackTables *rack, SlotBounds *bounds,
                            int id) {
    __m256i one = _mm256_set1_epi16(1), word_factor = one;
    __m256i in_word = load(line->before), ends = load(line->ends);
    __m256i crossing = _mm256_setzero_si256(), highest = crossing;
    __m128i runs = load_half(line->run);
    for (int k = 0; k < rack->size; k++) {
        in_word = _mm256_add_epi16(in_word, load(bounds->in_word[id] + k));
        crossing = _mm256_add_epi16(crossing, load(bounds->crossing[id] + k));
        word_factor = _mm256_mullo_epi16(word_factor, load(line->word_factor + k));
        ends &= load(bounds->is_open[id] + k);
        runs = _mm_adds_epu8(runs, load_half(line->run + k + 1));
        __m128i classes = _mm_subs_epu8(_mm_min_epu8(runs, _mm_set1_epi8(RUN_OF_SEVERAL)),
                                        _mm_set1_epi8(RUN_OF_A_LETTER - 1));
        __m256i value = look_up(rack->values[k], classes);
        __m256i total = look_up(rack->totals[k], classes);
        __m256i bound = _mm256_mullo_epi16(_mm256_add_epi16(in_word, value), word_factor);
        bound = _mm256_add_epi16(bound, _mm256_sub_epi16(total, value));
        bound = _mm256_add_epi16(bound, crossing);
        bound = _mm256_add_epi16(bound, _mm256_set1_epi16((short)rack->bonus[k]));
        bound &= ~(zero_lanes(total) | zero_lanes(ends & load(line->end_bit + k + 1)));
        __m128i is_last_class = _mm_cmpeq_epi8(classes, _mm_set1_epi8(CLASSES - 1));
        __m256i is_crowded = _mm256_cvtepi8_epi16(is_last_class);
        store(bounds->crowded[k][id], bound & is_crowded);
        bound &= ~is_crowded;
        store(bounds->slots[id][k], bound);
        highest = _mm256_max_epu16(highest, bound);
    }
    bounds->lines[id] = (uint16_t)highest_lane(highest);
}

STEP void bound_lines_avx2(const GapLine *lines, uint32_t which, const RackTables *rack,
                           SlotBounds *bounds) {
    /* Two passes, since loading at an offset what was only just stored would stall. */
    for (uint32_t rest = which; rest; rest &= rest - 1)
        rate_gaps_avx2(lines + __builtin_ctz(rest), rack, bounds, __builtin_ctz(rest));
    for (uint32_t rest = which; rest; rest &= rest - 1)
        bound_line_avx2(lines + __builtin_ctz(rest), rack, bounds, __builtin_ctz(rest));
}

STEP GapSlot pop_slot_avx2(SlotBounds *bounds, int rack_size) {
    GapSlot best = {0, 0, 0, 0};
    __m256i low = load(bounds->lines), high = load(bounds->lines + 16);
    best.bound = highest_lane(_mm256_max_epu16(low, high));
    if (!best.bound) return best;
    uint64_t lines = lanes_equal(low, best.bound) | ((uint64_t)lanes_equal(high, best.bound) << 32);
    best.line = __builtin_ctzll(lines) / 2;
    uint16_t (*slots)[GAP_LANES] = bounds->slots[best.line];
    unsigned sizes = 0;
    for (int k = 0; k < rack_size; k++) sizes |= (lanes_equal(load(slots[k]), best.bound) != 0) << k;
    int row = __builtin_ctz(sizes);
    best.size = row + 1;
    best.first = __builtin_ctz(lanes_equal(load(slots[row]), best.bound)) / 2;
    /* Whole vectors are stored, as loading one just after a store to one lane would stall. */
    __m256i numbers = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    __m256i is_first = _mm256_cmpeq_epi16(numbers, _mm256_set1_epi16((short)best.first));
    store(slots[row], load(slots[row]) & ~is_first);
    __m256i highest = _mm256_setzero_si256();
    for (int k = 0; k < rack_size; k++) highest = _mm256_max_epu16(highest, load(slots[k]));
    bounds->lines[best.line] = (uint16_t)highest_lane(highest);
    return best;
}

STEP void mark_crowded_avx2(const SlotBounds *bounds, uint32_t which, int size, uint16_t least,
                            uint16_t *firsts) {
    for (; which; which &= which - 1) {
        int line = __builtin_ctz(which);
        __m256i bound = load(bounds->crowded[size - 1][line]);
        __m256i reaches = zero_lanes(_mm256_subs_epu16(_mm256_set1_epi16((short)least), bound));
        __m128i high = _mm256_extracti128_si256(reaches, 1);
        __m128i bytes = _mm_packs_epi16(_mm256_castsi256_si128(reaches), high);
        firsts[line] = (uint16_t)_mm_movemask_epi8(bytes);
    }
}

HELPER __m256i lacks(const uint32_t *bits, uint32_t wanted) {
    return _mm256_cmpeq_epi32(load(bits) & _mm256_set1_epi32((int)wanted), _mm256_setzero_si256());
}

STEP uint64_t test_parts_avx2(const PartArrays *parts, int first, int count, const PartTest *test) {
    uint64_t passed = 0;
    for (int i = 0; i < count; i += 8) {
        int at = first + i;
        __m256i fails = lacks(parts->classes + at, test->class_bit) |
                        lacks(parts->letters + at, test->first_letters) |
                        lacks(parts->letters + at, test->last_letters);
        __m256 extra = _mm256_loadu_ps(parts->highest + at) * test->top_extra +
                       _mm256_loadu_ps(parts->second + at) * test->other_extra;
        __m256 bound = _mm256_min_ps(extra, _mm256_set1_ps(test->most_extra)) +
                       _mm256_loadu_ps(parts->value + at) * test->word_factor +
                       _mm256_loadu_ps(parts->leave + at);
        __m256 reaches = _mm256_cmp_ps(bound, _mm256_set1_ps(test->least), _CMP_GE_OQ);
        __m256 passes = _mm256_andnot_ps(_mm256_castsi256_ps(fails), reaches);
        passed |= (uint64_t)_mm256_movemask_ps(passes) << i;
    }
    return passed & ((1ULL << count) - 1);
}

STEP int fit_words_avx2(const Candidate *words, int count, const uint32_t *square_letters,
                        int length, Candidate *fitting) {
    __m256i numbers = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), one = _mm256_set1_epi32(1);
    __m256i low_used = _mm256_cmpgt_epi32(_mm256_set1_epi32(length), numbers);
    __m256i high_used = _mm256_cmpgt_epi32(_mm256_set1_epi32(length - 8), numbers);
    __m256i low_letters = _mm256_maskload_epi32((const int *)square_letters, low_used);
    __m256i high_letters = _mm256_maskload_epi32((const int *)square_letters + 8, high_used);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        __m128i tiles = load_half(words[i].word + WORD_HEADER);
        __m256i low = _mm256_srlv_epi32(low_letters, _mm256_cvtepu8_epi32(tiles));
        __m256i high = _mm256_srlv_epi32(high_letters, _mm256_cvtepu8_epi32(_mm_srli_si128(tiles, 8)));
        fitting[kept] = words[i];
        kept += _mm256_testc_si256((low | ~low_used) & (high | ~high_used), one);
    }
    return kept;
}

static int use_board_avx2(BoardSteps *steps) {
    if (!__builtin_cpu_supports("avx2")) return 0;
    *steps = (BoardSteps){tabulate_avx2, bound_lines_avx2, pop_slot_avx2, mark_crowded_avx2,
                          test_parts_avx2, fit_words_avx2};
    return 1;
}

#else
static int use_board_avx2(BoardSteps *steps) {
    (void)steps;
    return 0;
}
#endif
