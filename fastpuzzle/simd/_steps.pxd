from libc.stddef cimport ptrdiff_t
from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t, uint8_t


cdef extern from "simd/steps.h" nogil:
    enum:
        LENGTH_PLANES  # binary digits of minus a word's length
        ADDER_TILES  # tiles added in one go
        BUNDLE_LANES
        SECTION_BUNDLES  # the bundles whose outlines fill one bundle
        STEP_BUNDLES  # the most that one step takes, which keeps its stack small
        BLOCK_WORDS  # of a small shelf
        SMALL_TILES  # the most that a small shelf adds
        LINES_FOR_A_BLOCK  # the cache lines that are prefetched while a block is written
        PAIR_WORDS  # in two blocks
        FEW_KEYS  # the most that `place_few` takes
        SLACK  # a step may read and write this many ids past the last one

    # The planes to add: those of the lengths, then ADDER_TILES tiles' planes for each adder.
    # The sum has `digits` binary digits.
    ctypedef struct Sum:
        const uint64_t** planes
        int digits
        int adders

    # A rack's group shelf, in which a plane has 32 bits for each block. `needs` has `digits` planes
    # one after another. With three digits only the first ADDER_TILES of `tiles` count.
    ctypedef struct SmallShelf:
        const uint32_t* needs
        const uint32_t** tiles
        const uint16_t* offsets
        const int32_t* bases
        ptrdiff_t blocks
        int digits

    # The bytes from a shelf's offsets to the end of its needs, which any rack reads
    ptrdiff_t shared_bytes(const SmallShelf*) noexcept

    ctypedef struct VectorSteps:
        void (*match)(const Sum*, ptrdiff_t, const int32_t*, int, uint64_t*) noexcept nogil
        ptrdiff_t (*count)(const uint64_t*, int) noexcept nogil
        ptrdiff_t (*collect)(
            const uint64_t*, const int32_t*, int, const int32_t*, int32_t*
        ) noexcept nogil
        ptrdiff_t (*list_small)(const SmallShelf*, const SmallShelf*, int32_t*) noexcept nogil
        ptrdiff_t (*score_small)(
            const SmallShelf*, const SmallShelf*, const uint8_t*, ptrdiff_t, uint8_t*, int32_t*
        ) noexcept nogil
        void (*place_few)(const int32_t*, int, int32_t*) noexcept nogil


cdef VectorSteps steps
