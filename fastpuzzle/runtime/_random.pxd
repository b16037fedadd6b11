from libc.stdint cimport uint64_t


cdef inline uint64_t mix_bits(uint64_t z) noexcept nogil:
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL
    return z ^ (z >> 31)


cdef inline uint64_t random_below(uint64_t* state, uint64_t bound) noexcept nogil:
    """SplitMix64, for bounds far below 2**32. NumPy's streams may change, and a seed must last."""
    state[0] += 0x9E3779B97F4A7C15ULL
    # Scaling the top 32 bits to the bound needs no division.
    return ((mix_bits(state[0]) >> 32) * bound) >> 32
