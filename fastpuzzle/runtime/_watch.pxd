cimport cython
from libc.stdint cimport int64_t


@cython.final
cdef class Watch:
    cdef int64_t credit  # nanoseconds of work until the next poll
    cdef double deadline
    cdef object timeout

    cdef int poll(self) except -1 nogil

    cdef inline int spend(self, int64_t nanoseconds) except -1 nogil:
        self.credit -= nanoseconds
        if self.credit < 0:
            return self.poll()
        return 0
