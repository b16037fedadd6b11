/* The steps of a board search that gain from 128-bit vectors, for NEON and SSE4.1. Compilers
 * vectorise the other portable steps well enough. _board_steps.pyx says what each step does. */
#pragma once
#include "board_steps.h"
#include "vector_128.h"

#ifdef HAS_VECTOR_128

VECTOR_128 INLINE u16x8 load_lanes(const uint16_t *from) { return (u16x8)load_128(from); }
VECTOR_128 INLINE void store_lanes(uint16_t *to, u16x8 lanes) { store_128(to, (u8x16)lanes); }

/* A line has two vectors of gaps, and `at` is the first gap of one. */
VECTOR_128 INLINE void rate_gaps_128(const GapLine *line, const RackTables *rack, SlotBounds *bounds,
                                     int id, int at) {
    u16x8 allowed[2] = {load_lanes(line->allowed[0] + at), load_lanes(line->allowed[1] + at)};
    u16x8 top = (u16x8)((allowed[0] | allowed[1]) != 0) & (uint16_t)rack->has_blank;
    for (int i = 0; i < rack->letter_count; i++) {
        int letter = rack->letters[i];
        u16x8 is_barred = (u16x8)((allowed[letter / 16] & (uint16_t)(1 << (letter % 16))) == 0);
        top = max_u16(top, ~is_barred & (uint16_t)(rack->letter_values[i] + 1));
    }
    u16x8 is_open = (u16x8)(top != 0);
    u16x8 value = (top - 1) & is_open;
    store_lanes(bounds->is_open[id] + at, is_open);
    store_lanes(bounds->in_word[id] + at,
                value * load_lanes(line->letter_extra + at) + load_lanes(line->before + at + 1));
    store_lanes(bounds->crossing[id] + at,
                value * load_lanes(line->cross_factor + at) + load_lanes(line->cross_base + at));
}

/* Looks 16 bytes up in a table of 32. */
VECTOR_128 INLINE u8x16 look_up_128(const uint8_t *table, u8x16 index) {
    u8x16 is_high = (u8x16)((i8x16)index > 15);
    u8x16 low = pick_bytes(load_128(table), index & 15);
    u8x16 high = pick_bytes(load_128(table + 16), index & 15);
    return (low & ~is_high) | (high & is_high);
}

/* What a slot's class gives, for each size less 1 and each first gap */
typedef struct {
    u8x16 values[VECTOR_TILES], totals[VECTOR_TILES], is_crowded[VECTOR_TILES];
} SlotClasses;

VECTOR_128 INLINE void classify_128(const GapLine *line, const RackTables *rack, SlotClasses *found) {
    const u8x16 zero = {0};
    u8x16 runs = load_128(line->run);
    for (int k = 0; k < rack->size; k++) {
        runs = min_u8(runs + load_128(line->run + k + 1), zero + RUN_OF_SEVERAL);
        u8x16 classes = max_u8(runs, zero + (RUN_OF_A_LETTER - 1)) - (RUN_OF_A_LETTER - 1);
        found->values[k] = look_up_128(rack->values[k], classes);
        found->totals[k] = look_up_128(rack->totals[k], classes);
        found->is_crowded[k] = (u8x16)(classes == CLASSES - 1);
    }
}

VECTOR_128 INLINE u16x8 widened(const u8x16 *bytes, int at) {
    return widen_bytes(load_64((const uint8_t *)bytes + at));
}

/* Returns the highest bounds of the slots that are not crowded. */
VECTOR_128 INLINE u16x8 bound_slots_128(const GapLine *line, const RackTables *rack,
                                        const SlotClasses *classes, SlotBounds *bounds, int id,
                                        int at) {
    u16x8 crossing = {0}, highest = {0}, word_factor = crossing + 1;
    u16x8 in_word = load_lanes(line->before + at), ends = load_lanes(line->ends + at);
    for (int k = 0; k < rack->size; k++) {
        in_word += load_lanes(bounds->in_word[id] + at + k);
        crossing += load_lanes(bounds->crossing[id] + at + k);
        word_factor *= load_lanes(line->word_factor + at + k);
        ends &= load_lanes(bounds->is_open[id] + at + k);
        u16x8 value = widened(classes->values + k, at), total = widened(classes->totals + k, at);
        u16x8 bound = (in_word + value) * word_factor + total - value + crossing + rack->bonus[k];
        bound &= ~(u16x8)((total == 0) | ((ends & load_lanes(line->end_bit + at + k + 1)) == 0));
        u16x8 is_uncrowded = (u16x8)(widened(classes->is_crowded + k, at) == 0);
        store_lanes(bounds->crowded[k][id] + at, bound & ~is_uncrowded);
        store_lanes(bounds->slots[id][k] + at, bound & is_uncrowded);
        highest = max_u16(highest, bound & is_uncrowded);
    }
    return highest;
}

VECTOR_128 static void bound_lines_128(const GapLine *lines, uint32_t which, const RackTables *rack,
                                       SlotBounds *bounds) {
    /* Two passes, since loading at an offset what was only just stored would stall. */
    for (uint32_t rest = which; rest; rest &= rest - 1) {
        int id = __builtin_ctz(rest);
        rate_gaps_128(lines + id, rack, bounds, id, 0);
        rate_gaps_128(lines + id, rack, bounds, id, 8);
    }
    for (uint32_t rest = which; rest; rest &= rest - 1) {
        int id = __builtin_ctz(rest);
        SlotClasses classes;
        classify_128(lines + id, rack, &classes);
        u16x8 front = bound_slots_128(lines + id, rack, &classes, bounds, id, 0);
        u16x8 back = bound_slots_128(lines + id, rack, &classes, bounds, id, 8);
        bounds->lines[id] = highest_u16(max_u16(front, back));
    }
}

VECTOR_128 INLINE f32x4 load_floats(const float *from) { return (f32x4)load_128(from); }

VECTOR_128 static uint64_t test_parts_128(const PartArrays *parts, int first, int count,
                                          const PartTest *test) {
    const f32x4 most_extra = (f32x4){0} + test->most_extra;
    uint64_t passed = 0;
    for (int i = 0; i < count; i += 4) {
        int at = first + i;
        u32x4 letters = (u32x4)load_128(parts->letters + at);
        i32x4 fails = (((u32x4)load_128(parts->classes + at) & test->class_bit) == 0) |
                      ((letters & test->first_letters) == 0) | ((letters & test->last_letters) == 0);
        f32x4 extra = load_floats(parts->highest + at) * test->top_extra +
                      load_floats(parts->second + at) * test->other_extra;
        f32x4 bound = min_f32(extra, most_extra) + load_floats(parts->value + at) * test->word_factor +
                      load_floats(parts->leave + at);
        passed |= (uint64_t)bits_of_i32((bound >= test->least) & ~fails) << i;
    }
    return passed & ((1ULL << count) - 1);
}

/* The other steps must be set already. */
static void use_board_128(BoardSteps *steps) {
    if (!has_vector_128()) return;
    steps->bound_lines = bound_lines_128;
    steps->test_parts = test_parts_128;
}

#else
static void use_board_128(BoardSteps *steps) { (void)steps; }
#endif
