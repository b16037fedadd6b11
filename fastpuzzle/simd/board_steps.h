/* The types that the portable steps in _board_steps.pyx share with the vector ones.
 * _board_steps.pxd says what each field holds. */
#pragma once
#include <stdint.h>

enum {
    GAP_LANES = 16,
    PADDED_LANES = 24,
    VECTOR_LINES = 32,
    VECTOR_TILES = 7,
    CLASSES = 32,
    PADDED_PARTS = 136,
    BOUND_OFFSET = 64,
    RUN_OF_A_LETTER = 33,
    RUN_OF_SEVERAL = 63,
    WORD_HEADER = 8
};

typedef struct {
    uint16_t before[PADDED_LANES], word_factor[PADDED_LANES], end_bit[PADDED_LANES];
    uint16_t letter_extra[GAP_LANES], cross_base[GAP_LANES], cross_factor[GAP_LANES];
    uint16_t ends[GAP_LANES], allowed[2][GAP_LANES];
    uint8_t run[PADDED_LANES], square[PADDED_LANES];
    uint32_t square_letters[GAP_LANES];
    uint32_t restricted;
} GapLine;

typedef struct {
    uint8_t values[VECTOR_TILES][CLASSES], totals[VECTOR_TILES][CLASSES];
    uint16_t bonus[VECTOR_TILES], letters[VECTOR_TILES], letter_values[VECTOR_TILES];
    int size, letter_count, has_blank;
} RackTables;

typedef struct {
    uint32_t classes[PADDED_PARTS], letters[PADDED_PARTS];
    float value[PADDED_PARTS], highest[PADDED_PARTS], second[PADDED_PARTS], leave[PADDED_PARTS];
    uint8_t value_byte[PADDED_PARTS], total_byte[PADDED_PARTS];
} PartArrays;

typedef struct {
    uint16_t slots[VECTOR_LINES][VECTOR_TILES][GAP_LANES];
    uint16_t lines[VECTOR_LINES];
    uint16_t crowded[VECTOR_TILES][VECTOR_LINES][GAP_LANES];
    uint16_t in_word[VECTOR_LINES][PADDED_LANES], crossing[VECTOR_LINES][PADDED_LANES];
    uint16_t is_open[VECTOR_LINES][PADDED_LANES];
} SlotBounds;

typedef struct {
    int line, first, size, bound;
} GapSlot;

typedef struct {
    uint32_t class_bit, first_letters, last_letters;
    float word_factor, top_extra, other_extra, most_extra, least;
} PartTest;

typedef struct {
    const uint8_t *word;
    const void *part;
} Candidate;

typedef struct {
    void (*tabulate)(const PartArrays *parts, int first, int count, uint8_t *values,
                     uint8_t *totals);
    void (*bound_lines)(const GapLine *lines, uint32_t which, const RackTables *rack,
                        SlotBounds *bounds);
    GapSlot (*pop_slot)(SlotBounds *bounds, int rack_size);
    void (*mark_crowded)(const SlotBounds *bounds, uint32_t which, int size, uint16_t least,
                         uint16_t *firsts);
    uint64_t (*test_parts)(const PartArrays *parts, int first, int count, const PartTest *test);
    int (*fit_words)(const Candidate *words, int count, const uint32_t *square_letters, int length,
                     Candidate *fitting);
} BoardSteps;
