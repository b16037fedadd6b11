/* The types that the portable steps in _steps.pyx share with the vector ones. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* _steps.pxd says what these and the types mean. */
enum {
    LENGTH_PLANES = 7,
    ADDER_TILES = 7,
    BUNDLE_LANES = 8,
    SECTION_BUNDLES = 512,
    STEP_BUNDLES = 64,
    BLOCK_WORDS = 32,
    SMALL_TILES = 9,
    LINES_FOR_A_BLOCK = 2,
    PAIR_WORDS = 64,
    FEW_KEYS = 64,
    SLACK = 64
};

typedef struct {
    const uint64_t *planes[LENGTH_PLANES + 10 * ADDER_TILES];
    int digits, adders;
} Sum;

typedef struct {
    const uint32_t *needs, *tiles[SMALL_TILES];
    const uint16_t *offsets;
    const int32_t *bases;
    ptrdiff_t blocks;
    int digits;
} SmallShelf;

static inline ptrdiff_t shared_bytes(const SmallShelf *shelf) {
    return shelf->blocks * (2 * BLOCK_WORDS + 4 + 4 * shelf->digits);
}

typedef struct {
    void (*match)(const Sum *sum, ptrdiff_t first, const int32_t *bundles, int count, uint64_t *matched);
    ptrdiff_t (*count)(const uint64_t *matched, int count);
    ptrdiff_t (*collect)(const uint64_t *matched, const int32_t *bundles, int count, const int32_t *ids,
                         int32_t *out);
    ptrdiff_t (*list_small)(const SmallShelf *shelf, const SmallShelf *later, int32_t *out);
    ptrdiff_t (*score_small)(const SmallShelf *shelf, const SmallShelf *later, const uint8_t *values,
                             ptrdiff_t top, uint8_t *scores, int32_t *slots);
    void (*place_few)(const int32_t *keys, int count, int32_t *places);
} VectorSteps;
