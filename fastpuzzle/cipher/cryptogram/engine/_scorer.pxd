from libc.stdint cimport int64_t, uint8_t


cdef class KeyScorer:
    cdef int alphabet
    cdef int64_t cost

    cdef float evaluate(self, const uint8_t* key, float threshold) noexcept nogil
