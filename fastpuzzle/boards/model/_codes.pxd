from libc.stdint cimport uint8_t


cpdef enum:
    MAX_BOARD_SIDE = 26
    MAX_SQUARES = 26 * 26
    MAX_RACK_SIZE = 9
    # A board is a cell for each square, row by row. A cell is a tile's code, plus AS_BLANK if a
    # blank stands for that tile, or else it is EMPTY.
    AS_BLANK = 64
    EMPTY = 128
    # A rack is the kinds of its tiles, padded with NO_TILE. A kind is a tile's code, and the blank
    # is the kind after the last letter.
    NO_TILE = 255


cdef inline int sort_rack(const uint8_t* rack, int width, uint8_t* in_order) noexcept nogil:
    """Copy a rack in order, and count its tiles. No branch depends on the tiles."""
    cdef int i, j
    cdef int size = 0
    cdef uint8_t moving, other
    for i in range(width):
        moving = rack[i]
        size += moving != NO_TILE
        for j in range(i):
            other = in_order[j]
            in_order[j] = min(other, moving)
            moving = max(other, moving)
        in_order[i] = moving
    return size
