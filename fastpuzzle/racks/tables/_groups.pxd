cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from fastpuzzle.simd._steps cimport BLOCK_WORDS, SMALL_TILES, SmallShelf, steps
from fastpuzzle.tiles._rack cimport TILE_CODES, Rack

cpdef enum:
    MAX_GROUPS = 16

cdef enum:
    NIBBLE_BYTES = 8
    LINE_BYTES = 64
    HEADER_BYTES = 48

# A shelf starts on a cache line, with this header. Then come the offsets of its words, the base of
# each block, the planes of the words' needs, and those of the letters.
cdef struct Header:
    uint32_t blocks
    uint16_t first_plane[MAX_GROUPS]

cdef struct Letter:
    # Adding these up gives, in nibble g, how many of a rack's tiles are in groups 0 to g.
    uint64_t nibbles
    uint8_t group, place
    uint8_t group_size  # 0 for a blank, and for a tile that no word has

cdef struct Groups:
    Letter letters[TILE_CODES]
    uint32_t number_parts[NIBBLE_BYTES][256]  # what each byte of the nibbles adds to the number
    int digits  # the binary digits of a word's need
    const uint8_t* memory
    const uint32_t* starts  # Shelf i has the cache lines from starts[i] to starts[i + 1].
    const uint32_t* zeros  # a plane for the tiles that have none
    const int32_t* ids  # the id of each word, if the shelves number them otherwise; or NULL
    Py_ssize_t most_words  # on one shelf

cdef struct Span:
    const uint8_t* start
    const uint8_t* end


@cython.final
cdef class GroupShelves:
    cdef Groups groups
    cdef object arrays
    cdef readonly Py_ssize_t nbytes


cdef inline Span find_shelf(const Groups* groups, const Rack* rack) noexcept nogil:
    """The memory of a rack's shelf. The rack must have the size and blanks of these shelves."""
    cdef uint64_t nibbles = 0
    cdef uint32_t number = 0
    cdef int i
    for i in range(rack.size):
        nibbles += groups.letters[rack.tiles[i]].nibbles
    for i in range(NIBBLE_BYTES):
        number += groups.number_parts[i][(nibbles >> (8 * i)) & 255]
    return Span(
        groups.memory + <size_t>groups.starts[number] * LINE_BYTES,
        groups.memory + <size_t>groups.starts[number + 1] * LINE_BYTES,
    )


cdef inline Py_ssize_t list_shelf(
    const Groups* groups, const Rack* rack, const uint8_t* shelf, Span ahead, int32_t* out
) noexcept nogil:
    """Write the ids of a rack's words in order, and count them. Meanwhile, prefetch `ahead`."""
    cdef const Header* header = <const Header*>shelf
    cdef const Letter* letter
    cdef const uint32_t* bits
    cdef uint8_t copies[TILE_CODES]
    cdef SmallShelf small
    cdef Py_ssize_t i, plane, found, tiles = 0
    small.blocks = header.blocks
    small.digits = groups.digits
    small.offsets = <const uint16_t*>(shelf + HEADER_BYTES)
    small.bases = <const int32_t*>(small.offsets + BLOCK_WORDS * small.blocks)
    small.needs = <const uint32_t*>(small.bases + small.blocks)
    small.ahead = ahead.start
    small.ahead_end = ahead.end
    memset(copies, 0, sizeof(copies))
    for i in range(SMALL_TILES):
        small.tiles[i] = groups.zeros
    for i in range(rack.size):
        letter = &groups.letters[rack.tiles[i]]
        plane = header.first_plane[letter.group] + letter.place
        plane += copies[rack.tiles[i]] * letter.group_size
        copies[rack.tiles[i]] += 1
        bits = small.needs + plane * small.blocks
        small.tiles[tiles] = bits if letter.group_size else groups.zeros
        tiles += letter.group_size != 0
    found = steps.list_small(&small, out)
    if groups.ids:
        for i in range(found):
            out[i] = groups.ids[out[i]]
    return found
