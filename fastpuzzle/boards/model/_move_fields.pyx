"""Turns a packed move into text, and into a Move's attributes.

Moves and racks are written in UTF-8: one at a time as a str, or many as a column for Arrow.
Each cell's text is looked up in a table, so a move costs a few copies.

Each attribute of a Move is worked out when it is read.
What the packed form cannot say, such as the leave, comes from a context that many moves share.
Programs read these attributes of millions of moves, so they are compiled.
"""

cimport cython
from libc.stdint cimport INT32_MAX
from libc.string cimport memcpy

from fastpuzzle.boards.model._move cimport PLACEMENT, PLAYED_THROUGH, cross_word, take_tiles
from fastpuzzle.boards.model._rules cimport (
    AS_BLANK, MAX_BOARD_SIDE, MAX_RACK_SIZE, NO_TILE, sort_rack,
)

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


cdef class MoveView:
    cdef readonly PackedMove _packed
    cdef readonly BaseContext _context
    cdef object _score

    def __cinit__(self, PackedMove packed not None, score, BaseContext context not None):
        self._packed = packed
        self._score = score
        self._context = context

    @property
    def word(self):
        """The main word, as the list spells it."""
        return self._context.word(self._packed)

    @property
    def spelling(self):
        """The main word's tiles, with blanks in lower case."""
        return self._context.writer.spelling(self._packed)

    @property
    def square(self):
        """The main word's first square: "8D" across, or "D8" down."""
        return self._context.writer.square(self._packed)

    @property
    def row(self):
        """That square's row, from 0."""
        return self._packed.row if self._packed.data.kind == PLACEMENT else None

    @property
    def column(self):
        """That square's column, from 0."""
        return self._packed.column if self._packed.data.kind == PLACEMENT else None

    @property
    def across(self):
        """Whether the main word runs across, and not down."""
        return self._packed.across if self._packed.data.kind == PLACEMENT else None

    @property
    def score(self):
        """The points for all its words, with any bonus."""
        return self._score

    @property
    def tiles(self):
        """The tiles that it takes from the rack, as rack text."""
        return self._context.writer.tiles(self._packed)

    @property
    def leave(self):
        """The tiles that stay on the rack, or None if there was no rack."""
        return self._context.leave(self._packed)

    @property
    def cross_words(self):
        """The other words that it makes, in board order."""
        return self._context.cross_words(self._packed)

    @property
    def equity(self):
        """The score plus the leave's value, or None without a rack or leaves that suit."""
        return self._context.equity(self._packed, self._score)

    def __str__(self):
        return self._context.writer.text(self._packed)


cdef class BaseContext:
    """It knows only how tiles are written."""

    def __init__(self, notation):
        self.notation = notation
        self.writer = notation.writer

    cdef object word(self, PackedMove move):
        return None

    cdef object cross_words(self, PackedMove move):
        return ()

    cdef object leave(self, PackedMove move):
        return None

    cdef object equity(self, PackedMove move, object score):
        return None


@cython.final
cdef class StoredContext(BaseContext):
    """What one move's context said when the move was pickled."""

    cdef object stored_word, stored_cross_words, stored_leave, stored_equity

    def __init__(self, notation, word, cross_words, leave, equity):
        BaseContext.__init__(self, notation)
        self.stored_word = word
        self.stored_cross_words = cross_words
        self.stored_leave = leave
        self.stored_equity = equity

    cdef object word(self, PackedMove move):
        return self.stored_word

    cdef object cross_words(self, PackedMove move):
        return self.stored_cross_words

    cdef object leave(self, PackedMove move):
        return self.stored_leave

    cdef object equity(self, PackedMove move, object score):
        return self.stored_equity


cdef class MoveContext(BaseContext):
    """The board and the rack that some moves were made for. The rack is None if it is unknown.

    It has no word list and no leaves, so words are spelt as their tiles are.
    """

    def __init__(self, rules, bytes cells not None, bytes rack):
        BaseContext.__init__(self, rules._notation)
        self.rules = rules._coded
        self.rules.check_board(cells)
        if rack is not None:
            self.rules.check_rack(rack)
        self.cells = cells
        self.rack = rack

    cdef object word(self, PackedMove move):
        if move.data.kind != PLACEMENT:
            return None
        return self.spell(move.data.cells, move.data.length)

    cdef object cross_words(self, PackedMove move):
        cdef uint8_t word[MAX_BOARD_SIDE]
        cdef int at, length
        move.check_fit(self.rules, self.cells)
        words = []
        for at in range(move.data.length):
            length = cross_word(&move.data, at, self.rules, self.cells, word)
            if length:
                words.append(self.spell(word, length))
        return tuple(words)

    cdef object leave(self, PackedMove move):
        cdef uint8_t tiles[MAX_RACK_SIZE]
        cdef char out[MAX_TEXT_BYTES]
        if self.rack is None:
            return None
        cdef int size = sort_rack(self.rack, len(self.rack), tiles)
        size = take_tiles(&move.data, self.rules.blank, tiles, size)
        return decoded(out, self.writer.write_rack(tiles, size, out))

    cdef str spell(self, const uint8_t* cells, int length):
        return self.notation.word_of([cell % AS_BLANK for cell in <bytes>cells[:length]])
