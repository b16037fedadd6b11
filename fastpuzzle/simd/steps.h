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
    MAX_SORTED = 4096, /* the most ids that sort.h takes */
    TAG_BITS = 5,
    SLACK = 64
};

typedef struct {
    const uint64_t *planes[LENGTH_PLANES + 10 * ADDER_TILES];
    int digits, adders;
} Sum;

typedef struct {
    const uint32_t *entries;
    uint32_t count, barred;
} List;

typedef struct {
    void (*match)(const Sum *sum, ptrdiff_t first, const int32_t *bundles, int count, uint64_t *matched);
    ptrdiff_t (*count)(const uint64_t *matched, int count);
    ptrdiff_t (*collect)(const uint64_t *matched, const int32_t *bundles, int count, const int32_t *ids,
                         int32_t *out);
    ptrdiff_t (*gather)(const List *lists, int count, int tags, int32_t *out);
    void (*sort)(int32_t *ids, int count);
    int most_sorted;
} VectorSteps;
