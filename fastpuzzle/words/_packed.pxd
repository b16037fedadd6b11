cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t


@cython.final
cdef class PackedWords:
    cdef readonly bytes text
    cdef readonly object offsets
    cdef public object arrow_copy  # kept by whoever first hands the words to Arrow
    cdef const uint8_t* data
    cdef const uint32_t* starts
    cdef Py_ssize_t size
    cdef bint is_ascii
    cdef dict cache  # added to but never replaced, as other threads may be reading

    cdef str string(self, Py_ssize_t word)
    cdef list strings(self, const int32_t* ids, Py_ssize_t count)


cdef inline uint32_t next_character(const uint8_t** cursor) noexcept nogil:
    """Decode one character of valid UTF-8, and step past it."""
    cdef const uint8_t* at = cursor[0]
    cdef uint32_t character = at[0]
    cdef int size = 1, i
    if character >= 0x80:
        size = 2 + (character >= 0xE0) + (character >= 0xF0)
        character &= 0x7F >> size
        for i in range(1, size):
            character = character << 6 | at[i] & 0x3F
    cursor[0] = at + size
    return character


cdef inline Py_ssize_t count_lines(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    """Compilers vectorise this, unlike `bytes.count`."""
    cdef Py_ssize_t i, count = 0
    cdef uint8_t some
    while size > 0:
        some = 0
        for i in range(min(size, 128)):
            some += text[i] == c'\n'
        count, text, size = count + some, text + min(size, 128), size - 128
    return count
