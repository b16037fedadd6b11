from libc.stdint cimport int64_t, uint8_t


cdef class Judge:
    cdef int alphabet
    cdef int64_t cost

    cdef float rate(self, const uint8_t* key, float bar) noexcept nogil
