cimport cython
from libc.stdint cimport int32_t, uint8_t

from fastpuzzle.racks.engine._ranking cimport Ranker
from fastpuzzle.racks.engine._routes cimport Route
from fastpuzzle.racks.engine._selection cimport WordFilter
from fastpuzzle.tiles._parse cimport SHAPES, RackParser
from fastpuzzle.tiles._rack cimport Rack
from fastpuzzle.words._packed cimport PackedWords


@cython.final
cdef class WordIds:
    cdef int32_t* ids
    cdef Py_ssize_t count

    cdef bytes as_bytes(self)


@cython.final
cdef class Finder:
    cdef readonly object cache
    cdef WordFilter word_filter
    # Typed as a list, this would be read without the lock that a build with no GIL needs.
    cdef object entries
    cdef RackParser parser
    cdef PackedWords packed
    cdef bint wildcards
    cdef uint8_t calls[SHAPES]

    cdef int read(self, text, uint8_t* tiles) except -1
    cdef WordIds find_text(self, text, bint pays)
    cdef object choose_route(self, const Rack* rack, bint pays, Route* route, bint* is_filtered)
    cdef WordIds find(self, Rack rack, bint pays)
    cdef Py_ssize_t rank(self, Rack rack, Ranker ranker) except -1
