from libc.stdint cimport uint8_t

# A tile is a code below MAX_LETTERS, or one of the two after it.
cdef enum:
    BLANK = 64
    UNPLAYABLE = 65
    TILE_CODES = 66

cdef struct Rack:
    const uint8_t* tiles
    int size
    int blanks
