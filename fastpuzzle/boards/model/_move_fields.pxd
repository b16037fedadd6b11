cimport cython
from libc.stdint cimport int32_t, int8_t, uint8_t

from fastpuzzle.boards.model._move cimport MoveData, PackedMove
from fastpuzzle.boards.model._rules cimport EMPTY, MAX_BOARD_SIDE, CodedRules

cdef enum:
    MAX_TILE_BYTES = 100
    # Each tile may have a ? and two parentheses, and a square comes first.
    MAX_TEXT_BYTES = MAX_BOARD_SIDE * (MAX_TILE_BYTES + 3) + 8

cdef struct TileText:
    int size
    bint is_capital
    bint is_small  # and has no ? yet to show that it is a blank
    char utf8[MAX_TILE_BYTES]


# Each `write_` method writes at most MAX_TEXT_BYTES, and returns the end of its text.
@cython.final
cdef class MoveWriter:
    cdef int blank
    cdef TileText cells[EMPTY]
    cdef TileText kinds[EMPTY]

    cpdef text(self, PackedMove move)
    cpdef square(self, PackedMove move)
    cpdef spelling(self, PackedMove move)
    cpdef tiles(self, PackedMove move)
    cdef char* write_move(self, const MoveData* move, char* out) noexcept nogil
    cdef char* write_spelling(self, const MoveData* move, char* out) noexcept nogil
    cdef char* write_tiles(self, const MoveData* move, char* out) noexcept nogil
    cdef char* write_rack(self, const uint8_t* rack, int width, char* out) noexcept nogil


cdef char* write_square(const MoveData* move, char* out) noexcept nogil


cdef inline str decoded(const char* start, const char* end):
    return start[:end - start].decode("utf-8")


@cython.final
cdef class TextColumn:
    cdef int8_t[::1] text
    cdef int32_t[::1] offsets
    cdef uint8_t[::1] validity
    cdef Py_ssize_t count

    cdef char* next_text(self) except NULL nogil
    cdef void end_text(self, const char* end) noexcept nogil
    cdef void add_null(self) noexcept nogil


cdef class BaseContext:
    cdef readonly object notation
    cdef MoveWriter writer

    cdef object word(self, PackedMove move)
    cdef object cross_words(self, PackedMove move)
    cdef object leave(self, PackedMove move)
    cdef object equity(self, PackedMove move, object score)


cdef class MoveContext(BaseContext):
    cdef CodedRules rules
    cdef bytes cells, rack

    cdef str spell(self, const uint8_t* cells, int length)
