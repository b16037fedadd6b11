cimport cython
from libc.stdint cimport int32_t, uint64_t, uint8_t

from fastpuzzle.simd._steps cimport Sum
from fastpuzzle.tiles._rack cimport TILE_CODES, Rack

cdef enum:
    BUNDLE_WORDS = 512

cdef struct Planes:
    const uint64_t* bits
    const int32_t* ids
    Py_ssize_t words
    Py_ssize_t sections
    Py_ssize_t outline  # the lane at which each plane's outline starts
    Py_ssize_t lanes
    int longest
    int32_t first[TILE_CODES]  # the plane "has this tile"; the next is "has it twice", and so on
    uint8_t depth[TILE_CODES]  # how many planes the tile has


@cython.final
cdef class Shelf:
    cdef Planes planes
    cdef object arrays
    cdef readonly Py_ssize_t nbytes


cdef void choose_planes(const Planes* planes, const Rack* rack, Sum* addends) noexcept nogil
cdef int choose_bundles(
    const Planes* planes, const Sum* addends, Py_ssize_t section, int32_t* bundles
) noexcept nogil
cdef Py_ssize_t room_needed(const Planes* planes) noexcept nogil
cdef Py_ssize_t scan(const Planes* planes, const Rack* rack, int32_t* out) noexcept nogil
