cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from fastpuzzle._steps cimport Sum

# A tile is a code below MAX_LETTERS, or one of the two after it.
cdef enum:
    MAX_LETTERS = 64
    BLANK = 64
    UNPLAYABLE = 65
    TILE_CODES = 66
    MAX_TILES = 64
    BLOCK_WORDS = 512

cdef struct Rack:
    const uint8_t* tiles
    int size
    int blanks

cdef struct Planes:
    const uint64_t* bits
    const int32_t* ids
    Py_ssize_t words
    Py_ssize_t strips
    Py_ssize_t outline  # the lane at which each plane's outline starts
    Py_ssize_t lanes
    int longest
    int32_t first[TILE_CODES]  # the plane of words with the tile once; twice comes next
    uint8_t depth[TILE_CODES]  # how many planes the tile has


@cython.final
cdef class CodedWords:
    cdef readonly object lengths
    cdef object arrays
    cdef const uint8_t* codes
    cdef const uint32_t* starts
    cdef const uint8_t* sizes
    cdef Py_ssize_t count

    cdef int check_ids(self, const int32_t[::1] ids) except -1


@cython.final
cdef class Shelf:
    cdef Planes planes
    cdef object arrays


cdef void choose_planes(const Planes* planes, const Rack* rack, Sum* addends) noexcept nogil
cdef int choose_blocks(
    const Planes* planes, const Sum* addends, Py_ssize_t strip, int32_t* blocks
) noexcept nogil
cdef Py_ssize_t room_needed(const Planes* planes) noexcept nogil
cdef Py_ssize_t scan(const Planes* planes, const Rack* rack, int32_t* out) noexcept nogil
