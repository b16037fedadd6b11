from libc.stddef cimport ptrdiff_t
from libc.stdint cimport int32_t, uint64_t


cdef extern from "simd/steps.h" nogil:
    enum:
        LENGTH_PLANES  # binary digits of minus a word's length
        ADDER_TILES  # tiles added in one go
        BUNDLE_LANES
        SECTION_BUNDLES  # as many as one bundle of outlines stands for
        STEP_BUNDLES  # the most that one step takes, which keeps its stack small
        MAX_SORTED
        SLACK  # a step may read and write this many ids past the last one

    # The length planes and then the tiles' planes, in whole adders, to add in `digits` digits.
    ctypedef struct Sum:
        const uint64_t** planes
        int digits
        int adders

    ctypedef struct VectorSteps:
        void (*match)(const Sum*, ptrdiff_t, const int32_t*, int, uint64_t*) noexcept nogil
        ptrdiff_t (*count)(const uint64_t*, int) noexcept nogil
        ptrdiff_t (*collect)(
            const uint64_t*, const int32_t*, int, const int32_t*, int32_t*
        ) noexcept nogil
        void (*sort)(int32_t*, int) noexcept nogil


cdef VectorSteps steps
