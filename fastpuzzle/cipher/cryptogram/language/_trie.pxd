cimport cython
from libc.stdint cimport int32_t, uint64_t

from fastpuzzle.runtime._bits cimport count_bits

cdef struct Prefix:
    uint64_t letters  # a bit for each letter that can follow
    int32_t children  # the first of them; the others come in order
    int32_t words[2]  # the likeliest that end here, such as "its" and "it's", or NO_WORD
    float mass  # the log probability of all the words that start so


@cython.final
cdef class WordTrie:
    cdef const Prefix* prefixes
    cdef object memory
    cdef readonly int alphabet


cdef inline int32_t child_of(const Prefix* prefix, int letter) noexcept nogil:
    return prefix.children + count_bits(prefix.letters & ((1ULL << letter) - 1))
