cimport cython

from fastpuzzle.boards.search._keys cimport NO_MOVE, Found
from fastpuzzle.runtime._watch cimport Watch


cdef enum:
    ALL_MOVES = 0  # as `top`


@cython.final
cdef class Ranking:
    cdef Found* found
    cdef Py_ssize_t count, capacity, top
    cdef Py_ssize_t most  # More moves than this are an error, and do not fill the memory.
    cdef double floor  # the equity that a move needs to be kept
    cdef Watch watch

    cdef void start(self, Py_ssize_t top) noexcept nogil
    cdef int add(self, Found move) except -1 nogil
    cdef int finish(self) except -1 nogil
    cdef void release(self) noexcept nogil

    cdef inline Found first(self) noexcept nogil:
        return self.found[0] if self.count else Found(0, 0, NO_MOVE)
