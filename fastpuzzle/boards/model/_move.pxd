cimport cython
from libc.stdint cimport uint8_t

from fastpuzzle.boards.model._rules cimport AS_BLANK, MAX_BOARD_SIDE, NO_TILE, CodedRules


# Pickles hold these numbers and the bytes of a MoveData, so neither may change.
cpdef enum:
    PLACEMENT = 0
    EXCHANGE = 1
    PASS = 2

cpdef enum:
    PLAYED_THROUGH = 128  # added to the cell of a tile that was on the board before the move


cdef struct MoveData:
    uint8_t kind
    uint8_t down, row, column  # of the main word, from its first square
    uint8_t length  # how many cells are in use
    uint8_t tile_count  # how many of those come from the rack
    # The main word. An exchange has its tiles here, in the order of their kinds.
    uint8_t cells[MAX_BOARD_SIDE]


@cython.final
cdef class PackedMove:
    cdef MoveData data

    cdef int check_fit(self, CodedRules rules, bytes cells) except -1


cdef PackedMove packed(const MoveData* move)

cdef bint fits(const MoveData* move, CodedRules rules, const uint8_t* board) noexcept nogil
cdef int cross_word(
    const MoveData* move, int at, CodedRules rules, const uint8_t* board, uint8_t* word
) noexcept nogil


cdef inline int square_of(const MoveData* move, int at, int width) noexcept nogil:
    """Where a cell of the main word lies on the board."""
    return move.row * width + move.column + at * (width if move.down else 1)


cdef inline void lay_tiles(const MoveData* move, int width, uint8_t* board) noexcept nogil:
    cdef int at
    if move.kind == PLACEMENT:
        for at in range(move.length):
            board[square_of(move, at, width)] = move.cells[at] % PLAYED_THROUGH


cdef inline void set_to_pass(MoveData* move) noexcept nogil:
    move.kind = PASS
    move.down = 0
    move.row = 0
    move.column = 0
    move.length = 0
    move.tile_count = 0


cdef inline void add_exchanged(MoveData* move, int kind, int blank) noexcept nogil:
    move.cells[move.length] = AS_BLANK if kind == blank else kind
    move.length += 1
    move.tile_count += 1


cdef inline int take_tiles(const MoveData* move, int blank, uint8_t* rack, int size) noexcept nogil:
    """Take a move's tiles from a rack, whose order is kept.

    Returns how many are left, or -1 if the rack lacks one.
    """
    cdef int at, i, kind
    for at in range(move.length):
        if move.cells[at] & PLAYED_THROUGH:
            continue
        kind = blank if move.cells[at] & AS_BLANK else move.cells[at]
        i = 0
        while i < size and rack[i] != kind:
            i += 1
        if i == size:
            return -1
        size -= 1
        while i < size:
            rack[i] = rack[i + 1]
            i += 1
        rack[size] = NO_TILE
    return size
