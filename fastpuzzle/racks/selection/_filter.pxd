cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from fastpuzzle.tiles._rack cimport TILE_CODES
from fastpuzzle.words._coded cimport CodedWords
from fastpuzzle.words._packed cimport PackedWords


@cython.final
cdef class Glob:
    cdef const uint64_t[::1] places
    cdef uint64_t before_star, last_place
    cdef bint leading_star

    cdef bint matches(self, PackedWords words, int32_t word) noexcept nogil


@cython.final
cdef class WordFilter:
    cdef PackedWords packed
    cdef CodedWords coded
    cdef Glob glob
    cdef int min_length, max_length
    cdef readonly bint use_all
    cdef uint64_t barred
    cdef uint8_t needed[TILE_CODES]
    cdef int needed_count

    cdef bint has_tiles(self, int32_t word) noexcept nogil
    cdef Py_ssize_t keep(self, int32_t* ids, Py_ssize_t count, int rack_size) noexcept nogil
