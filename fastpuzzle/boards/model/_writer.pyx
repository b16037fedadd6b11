"""Writes moves and racks in UTF-8: one at a time as a str, or many as a column for Arrow.

Each cell's text is looked up in a table, so a move costs a few copies.
"""

cimport cython
from libc.stdint cimport INT32_MAX
from libc.string cimport memcpy

from fastpuzzle.boards.model._codes cimport AS_BLANK, NO_TILE
from fastpuzzle.boards.model._move cimport PLACEMENT, PLAYED_THROUGH

import numpy as np

from fastpuzzle.runtime.extras import require


@cython.final
cdef class MoveWriter:
    """`cells` has the text of each cell with a tile, and `kinds` each kind's rack text."""

    def __init__(self, dict cells not None, list kinds not None):
        if not 0 <= min(cells) <= max(cells) < EMPTY or len(kinds) > EMPTY:
            raise ValueError("not the texts of tiles")
        self.blank = len(kinds) - 1
        for cell, text in cells.items():
            set_text(&self.cells[<int>cell], text)
        for kind, text in enumerate(kinds):
            set_text(&self.kinds[<int>kind], text)

    cpdef text(self, PackedMove move):
        """As in "E3 JAVE(LI)N", "-QV" or "-"."""
        cdef char out[MAX_TEXT_BYTES]
        return decoded(out, self.write_move(&move.data, out))

    cpdef square(self, PackedMove move):
        cdef char out[MAX_TEXT_BYTES]
        if move.data.kind != PLACEMENT:
            return None
        return decoded(out, write_square(&move.data, out))

    cpdef spelling(self, PackedMove move):
        cdef char out[MAX_TEXT_BYTES]
        if move.data.kind != PLACEMENT:
            return None
        return decoded(out, self.write_spelling(&move.data, out))

    cpdef tiles(self, PackedMove move):
        """What it takes from the rack, as rack text."""
        cdef char out[MAX_TEXT_BYTES]
        return decoded(out, self.write_tiles(&move.data, out))

    def rack(self, bytes kinds not None):
        cdef char out[MAX_TEXT_BYTES]
        if len(kinds) > MAX_BOARD_SIDE:
            raise ValueError("the rack is too long")
        return decoded(out, self.write_rack(kinds, len(kinds), out))

    cdef char* write_move(self, const MoveData* move, char* out) noexcept nogil:
        cdef int at
        cdef const TileText* tile
        if move.kind != PLACEMENT:
            out = put(out, c'-')
            for at in range(move.length):
                if move.cells[at] & AS_BLANK:
                    out = put(out, c'?')
                else:
                    out = put_tile(out, &self.cells[move.cells[at] % PLAYED_THROUGH])
            return out
        # Small letters show blanks only beside a capital.
        cdef bint has_capital = False
        for at in range(move.length):
            has_capital |= self.cells[move.cells[at] % PLAYED_THROUGH].is_capital
        cdef bint is_in_parentheses = False
        cdef bint is_old
        out = put(write_square(move, out), c' ')
        for at in range(move.length):
            is_old = move.cells[at] >= PLAYED_THROUGH
            if is_old != is_in_parentheses:
                out = put(out, c'(' if is_old else c')')
                is_in_parentheses = is_old
            tile = &self.cells[move.cells[at] % PLAYED_THROUGH]
            if tile.is_small and not has_capital:
                out = put(out, c'?')
            out = put_tile(out, tile)
        if is_in_parentheses:
            out = put(out, c')')
        return out

    cdef char* write_spelling(self, const MoveData* move, char* out) noexcept nogil:
        cdef int at
        for at in range(move.length):
            out = put_tile(out, &self.cells[move.cells[at] % PLAYED_THROUGH])
        return out

    cdef char* write_tiles(self, const MoveData* move, char* out) noexcept nogil:
        cdef int at, cell
        for at in range(move.length):
            cell = move.cells[at]
            if not cell & PLAYED_THROUGH:
                out = put_tile(out, &self.kinds[self.blank if cell & AS_BLANK else cell])
        return out

    cdef char* write_rack(self, const uint8_t* rack, int width, char* out) noexcept nogil:
        cdef int i
        for i in range(width):
            if rack[i] != NO_TILE:
                out = put_tile(out, &self.kinds[rack[i] % EMPTY])
        return out


cdef char* write_square(const MoveData* move, char* out) noexcept nogil:
    """A move across has its row first."""
    cdef int number = move.row + 1
    if move.down:
        out = put(out, c'A' + move.column)
    if number >= 10:
        out = put(out, c'0' + number // 10)
    out = put(out, c'0' + number % 10)
    if not move.down:
        out = put(out, c'A' + move.column)
    return out


cdef inline char* put(char* out, char sign) noexcept nogil:
    out[0] = sign
    return out + 1


cdef inline char* put_tile(char* out, const TileText* tile) noexcept nogil:
    # A copy of fixed size needs no call, and nearly every tile fits it.
    if tile.size <= 8:
        memcpy(out, tile.utf8, 8)
    else:
        memcpy(out, tile.utf8, tile.size)
    return out + tile.size


cdef int set_text(TileText* tile, str text) except -1:
    cdef bytes utf8 = text.encode()
    if len(utf8) > MAX_TILE_BYTES:
        raise ValueError("a tile's text is too long")
    tile.size = len(utf8)
    tile.is_capital = text.isupper()
    tile.is_small = text.islower() and not text.startswith("?")
    memcpy(tile.utf8, <const char*>utf8, tile.size)
    return 0


@cython.final
cdef class TextColumn:
    """Up to `rows` texts, in Arrow's layout. Write each at `next_text()`, and then end it."""

    def __init__(self, Py_ssize_t rows):
        if not 0 <= rows < INT32_MAX // MAX_TEXT_BYTES:
            raise ValueError("too many rows for offsets of 32 bits")
        self.text = np.empty(12 * rows + MAX_TEXT_BYTES, np.int8)
        self.offsets = np.zeros(rows + 1, np.int32)
        self.validity = np.zeros(rows // 8 + 1, np.uint8)

    def to_arrow(self):
        pa = require("pyarrow", "arrow")
        text = self.text.base[:self.offsets[self.count]].copy()
        buffers = [pa.py_buffer(array) for array in (self.validity.base, self.offsets.base, text)]
        return pa.Array.from_buffers(pa.string(), self.count, buffers)

    cdef char* next_text(self) except NULL nogil:
        cdef Py_ssize_t size = self.offsets[self.count]
        if size + MAX_TEXT_BYTES > self.text.shape[0]:
            with gil:
                self.text = np.concatenate([self.text.base, self.text.base])
        return <char*>&self.text[size]

    cdef void end_text(self, const char* end) noexcept nogil:
        self.validity[self.count // 8] |= 1 << (self.count % 8)
        self.count += 1
        self.offsets[self.count] = end - <const char*>&self.text[0]

    cdef void add_null(self) noexcept nogil:
        self.offsets[self.count + 1] = self.offsets[self.count]
        self.count += 1
