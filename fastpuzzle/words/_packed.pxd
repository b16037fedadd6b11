cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, uint32_t, uint8_t


@cython.final
cdef class PackedWords:
    cdef readonly bytes text
    cdef readonly object offsets
    cdef public object arrow_copy  # the words as an Arrow array, cached by `word_array`
    cdef const uint8_t* data
    cdef const uint32_t* starts
    cdef Py_ssize_t size
    cdef bint is_ascii
    cdef dict cache  # added to but never replaced, as other threads may be reading
    cdef PyObject** shared  # the str of each word that a rack has made, or NULL
    cdef Py_ssize_t shared_count

    cdef str string(self, Py_ssize_t word)
    cdef list shared_strings(self, const int32_t* ids, Py_ssize_t count)
    cdef str first_string(self, Py_ssize_t word)


cdef inline uint32_t next_character(const uint8_t** cursor) noexcept nogil:
    """Decode one character of valid UTF-8, and step past it."""
    cdef const uint8_t* at = cursor[0]
    cdef uint32_t character = at[0]
    cdef int size = 1
    cdef int i
    if character >= 0x80:
        size = 2 + (character >= 0xE0) + (character >= 0xF0)
        character &= 0x7F >> size
        for i in range(1, size):
            character = (character << 6) | (at[i] & 0x3F)
    cursor[0] = at + size
    return character


cdef inline Py_ssize_t count_lines(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    """Compilers vectorise this, unlike `bytes.count`."""
    cdef Py_ssize_t count = 0
    cdef Py_ssize_t i, block_size
    cdef uint8_t in_block  # a byte, so that a vector holds many of these counters
    while size > 0:
        block_size = min(size, 128)
        in_block = 0
        for i in range(block_size):
            in_block += text[i] == c'\n'
        count += in_block
        text += block_size
        size -= block_size
    return count
