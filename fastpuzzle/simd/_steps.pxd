from libc.stddef cimport ptrdiff_t
from libc.stdint cimport int32_t, uint32_t, uint64_t


cdef extern from "simd/steps.h" nogil:
    enum:
        LENGTH_PLANES  # binary digits of minus a word's length
        ADDER_TILES  # tiles added in one go
        BUNDLE_LANES
        SECTION_BUNDLES  # the bundles whose outlines fill one bundle
        STEP_BUNDLES  # the most that one step takes, which keeps its stack small
        TAG_BITS
        SLACK  # a step may read and write this many ids past the last one

    # The planes to add: those of the lengths, then ADDER_TILES tiles' planes for each adder.
    # The sum has `digits` binary digits.
    ctypedef struct Sum:
        const uint64_t** planes
        int digits
        int adders

    # An entry has up to two tags in its top bits, and a word id in the rest. It is dropped if
    # bit number `tag` of `barred` is set, for any of its tags.
    ctypedef struct List:
        const uint32_t* entries
        uint32_t count
        uint32_t barred

    ctypedef struct VectorSteps:
        void (*match)(const Sum*, ptrdiff_t, const int32_t*, int, uint64_t*) noexcept nogil
        ptrdiff_t (*count)(const uint64_t*, int) noexcept nogil
        ptrdiff_t (*collect)(
            const uint64_t*, const int32_t*, int, const int32_t*, int32_t*
        ) noexcept nogil
        ptrdiff_t (*gather)(const List*, int, int, int32_t*) noexcept nogil
        void (*sort)(int32_t*, int) noexcept nogil
        int most_sorted


cdef VectorSteps steps

cdef void sort_ids(int32_t* ids, Py_ssize_t count) noexcept nogil
