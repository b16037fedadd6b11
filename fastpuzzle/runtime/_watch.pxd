cimport cython
from libc.stdint cimport int64_t


@cython.final
cdef class Watch:
    cdef int64_t credit
    cdef double deadline
    cdef object timeout

    cdef int poll(self) except -1 nogil

    cdef inline int spend(self, int64_t nanoseconds) except -1 nogil:
        self.credit -= nanoseconds
        return self.poll() if self.credit < 0 else 0
