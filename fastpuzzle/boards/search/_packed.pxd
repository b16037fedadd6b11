from libc.stdint cimport int64_t, uint64_t


cpdef enum:
    MAX_BOARD_SIDE = 26
    MAX_RACK_SIZE = 9
    # A cell holds a tile's code, perhaps plus AS_BLANK, or else EMPTY.
    AS_BLANK = 64
    EMPTY = 128
    # A rack is its tiles' codes, with the blank after the last letter, and then NO_TILE.
    NO_TILE = 255


# A move is packed into 64 bits, so that of two with one score the smaller comes first. 0 is no
# move. These are the fields' lowest bits. The four below them all count the tiles that are laid.
# Pickles hold packed moves, so the fields may never change.
cpdef enum:
    BLANKS_AT = 4  # a bit for each laid tile; in an exchange, for each tile of the sorted rack
    BLANK_COUNT_AT = 13
    WORD_AT = 17
    LENGTH_AT = 41
    COLUMN_AT = 46
    ROW_AT = 51
    DOWN_AT = 56
    EXCHANGE_AT = 57


cdef struct Found:
    double equity
    int64_t score
    uint64_t move


cdef inline int field(uint64_t move, int start, int stop) noexcept nogil:
    return move >> start & (1 << stop - start) - 1


cdef inline bint goes_before(const Found* a, const Found* b) noexcept nogil:
    if a.equity != b.equity:
        return a.equity > b.equity
    return a.score > b.score if a.score != b.score else a.move < b.move
