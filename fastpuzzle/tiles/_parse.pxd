cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint8_t

from fastpuzzle.runtime._limits cimport MAX_RACK_TILES
from fastpuzzle.tiles._rack cimport BLANK, Rack


cpdef enum:
    # A rack's shape is its size and its blanks: none, one, two, or more.
    BLANK_KINDS = 4
    SHAPES = 65 * 4


cdef inline int shape_of(const Rack* rack) noexcept nogil:
    return rack.size * BLANK_KINDS + min(rack.blanks, BLANK_KINDS - 1)


@cython.final
cdef class RackParser:
    cdef const uint8_t[::1] codes
    cdef const uint32_t[:, ::1] bracketed
    cdef const uint8_t[::1] bracketed_codes
    cdef object spell_out

    cdef uint8_t read_bracketed(
        self, const uint32_t* text, Py_ssize_t length, Py_ssize_t* at
    ) noexcept nogil
    cdef int read(self, const uint32_t* text, Py_ssize_t length, uint8_t* tiles) noexcept nogil
    cdef int read_utf8(self, const uint8_t* text, Py_ssize_t length, uint8_t* tiles) noexcept nogil
    cdef int read_str(self, str text, uint8_t* tiles) except -1


@cython.final
cdef class Racks:
    cdef uint8_t[::1] tiles
    cdef int32_t[::1] starts
    cdef uint8_t[::1] blanks
    cdef Py_ssize_t count
    cdef Py_ssize_t of_shape[SHAPES]  # how many racks have each shape
    cdef RackParser parser
    cdef bint wildcards, keep_going
    cdef readonly Py_ssize_t bad_count, first_bad
    cdef readonly object problem

    cdef int check_room(self, Py_ssize_t count) except -1
    cdef inline uint8_t* next_tiles(self) noexcept nogil
    cdef inline void add(self, int size) noexcept nogil
    cdef int add_str(self, str text) except -1
    cdef int add_bad(self, problem) except -1

    cdef inline Rack rack(self, Py_ssize_t i) noexcept nogil:
        cdef int size = self.starts[i + 1] - self.starts[i]
        return Rack(&self.tiles[self.starts[i]], size, self.blanks[i])


cdef inline Rack make_rack(uint8_t* tiles, int size, bint wildcards) noexcept nogil:
    """Count the blanks or, without `wildcards`, remove them from `tiles`."""
    cdef int kept = 0, blanks = 0
    cdef int i
    if wildcards:
        for i in range(size):
            blanks += tiles[i] == BLANK
        return Rack(tiles, size, blanks)
    # Without a branch: a blank is copied too, and the next tile overwrites it.
    for i in range(size):
        tiles[kept] = tiles[i]
        kept += tiles[i] != BLANK
    return Rack(tiles, kept, 0)
