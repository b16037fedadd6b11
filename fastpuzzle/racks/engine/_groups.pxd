cimport cython
from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from fastpuzzle.runtime._bits cimport prefetch
from fastpuzzle.simd._steps cimport BLOCK_WORDS, SMALL_TILES, SmallShelf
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
    const uint32_t* starts  # the cache line at which each shelf starts
    const uint32_t* zeros  # a plane for the tiles that have none
    const int32_t* ids  # the id of each word, if the shelves number them otherwise; or NULL
    Py_ssize_t most_words  # on one shelf


@cython.final
cdef class GroupShelves:
    cdef Groups groups
    cdef object arrays
    cdef readonly Py_ssize_t nbytes


cdef inline const uint8_t* find_shelf(const Groups* groups, const Rack* rack) noexcept nogil:
    """The start of a rack's shelf. The rack must have the size and blanks of these shelves."""
    cdef uint64_t nibbles = 0
    cdef uint32_t number = 0
    cdef int i
    for i in range(rack.size):
        nibbles += groups.letters[rack.tiles[i]].nibbles
    for i in range(NIBBLE_BYTES):
        number += groups.number_parts[i][(nibbles >> (8 * i)) & 255]
    return groups.memory + <size_t>groups.starts[number] * LINE_BYTES


cdef inline void open_shelf(
    const Groups* groups, const Rack* rack, const uint8_t* shelf, SmallShelf* small
) noexcept nogil:
    """Find the parts of its shelf that a rack reads, and prefetch the planes of its tiles."""
    cdef const Header* header = <const Header*>shelf
    cdef const Letter* letter
    cdef const uint32_t* needs
    cdef const uint32_t* bits
    cdef uint8_t copies[TILE_CODES]
    cdef Py_ssize_t i, plane, block, tiles = 0, blocks = header.blocks
    small.blocks = blocks
    small.digits = groups.digits
    small.offsets = <const uint16_t*>(shelf + HEADER_BYTES)
    small.bases = <const int32_t*>(small.offsets + BLOCK_WORDS * blocks)
    small.needs = needs = <const uint32_t*>(small.bases + blocks)
    memset(copies, 0, sizeof(copies))
    for i in range(SMALL_TILES):
        small.tiles[i] = groups.zeros
    for i in range(rack.size):
        letter = &groups.letters[rack.tiles[i]]
        if not letter.group_size:
            continue
        plane = header.first_plane[letter.group] + letter.place
        plane += copies[rack.tiles[i]] * letter.group_size
        copies[rack.tiles[i]] += 1
        small.tiles[tiles] = bits = needs + plane * blocks
        tiles += 1
        for block in range(0, blocks, 16):  # a cache line at a time
            prefetch(bits + block)
        prefetch(bits + blocks)
