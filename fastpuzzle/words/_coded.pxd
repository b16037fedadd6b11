cimport cython
from libc.stdint cimport int32_t, uint32_t, uint8_t


@cython.final
cdef class CodedWords:
    cdef readonly object lengths  # `sizes` as a NumPy array
    cdef object arrays  # keeps the memory of `codes` and `starts` alive
    cdef const uint8_t* codes  # of all the words, one after another
    cdef const uint32_t* starts  # of each word in `codes`, and then the end
    cdef const uint8_t* sizes
    cdef Py_ssize_t count

    cdef int check_ids(self, const int32_t[::1] ids) except -1
    cdef object letter_uses(self, const int32_t[::1] ids)
