"""The transposition table: what the endgame's search has learnt of each position.

A bucket has two entries, and a new one evicts that which took less work. Most endgames are small,
and clearing a large table would take longer than solving them, so it grows as it fills.
"""

cimport cython
from libc.string cimport memset

import numpy as np

cdef enum:
    FIRST_BUCKETS = 1 << 8
    GROWTH = 4


@cython.final
cdef class Transpositions:
    def __init__(self, Watch watch not None):
        self.watch = watch
        self.clear(1)

    cdef int clear(self, Py_ssize_t most_buckets) except -1:
        self.most_buckets = max(most_buckets, 1)
        cdef Py_ssize_t count = min(self.most_buckets, <Py_ssize_t>FIRST_BUCKETS)
        if count != self.bucket_count:
            return allocate(self, count)
        memset(self.entries, 0, 2 * count * sizeof(Entry))
        self.used = 0
        return 0

    cdef int store(self, const Entry* entry) except -1 nogil:
        if self.used > self.bucket_count and self.bucket_count < self.most_buckets:
            with gil:
                grow(self)
        put(self, entry)
        return 0


cdef inline void put(Transpositions table, const Entry* entry) noexcept nogil:
    cdef Entry* place = <Entry*>table.find(entry.hashed)
    if place == NULL:
        place = &table.entries[2 * place_of(entry.hashed, table.bucket_count)]
        if place[1].work < place[0].work:
            place += 1
        table.used += place.hashed == 0
    place[0] = entry[0]


cdef int allocate(Transpositions table, Py_ssize_t bucket_count) except -1:
    cdef uint8_t[::1] memory = np.zeros(2 * bucket_count * sizeof(Entry), np.uint8)
    table.memory = memory
    table.entries = <Entry*>&memory[0]
    table.bucket_count = bucket_count
    table.used = 0
    return 0


cdef int grow(Transpositions table) except -1:
    """A timeout in here loses entries, but none becomes wrong."""
    cdef const Entry* old = table.entries
    cdef Py_ssize_t count = 2 * table.bucket_count
    cdef Py_ssize_t i
    old_memory = table.memory
    allocate(table, min(table.bucket_count * GROWTH, table.most_buckets))
    with nogil:
        for i in range(count):
            table.watch.spend(100)
            if old[i].hashed:
                put(table, &old[i])
    del old_memory
    return 0
