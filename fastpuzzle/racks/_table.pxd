cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from fastpuzzle._core cimport Rack

cdef enum:
    TABLE_TILES = 9

cdef struct Slot:
    uint64_t key
    uint32_t start
    uint32_t count

cdef struct Table:
    const uint64_t* screen
    const Slot* slots
    const int32_t* ids
    int screen_shift
    int slot_shift


@cython.final
cdef class SubrackTable:
    cdef Table table
    cdef object arrays


cdef Py_ssize_t look_up(
    const Table* table, const Rack* rack, int32_t* out, bint leaders_only
) noexcept nogil
