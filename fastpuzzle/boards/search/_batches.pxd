cimport cython
from libc.stdint cimport uint8_t

from fastpuzzle.boards.model._rules cimport CodedRules


@cython.final
cdef class RackBatch:
    cdef CodedRules rules
    cdef const uint8_t[::1] boards
    cdef Py_ssize_t board_step  # from one rack's board to the next
    cdef const uint8_t[:, ::1] racks
    cdef int width  # of a padded rack

    cdef inline const uint8_t* board(self, Py_ssize_t i) noexcept nogil:
        return &self.boards[i * self.board_step]

    cdef inline const uint8_t* rack(self, Py_ssize_t i) noexcept nogil:
        return &self.racks[i, 0]
