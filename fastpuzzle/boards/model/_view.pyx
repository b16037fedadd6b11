"""The attributes of a Move, each worked out from its packed form when it is read.

What the packed form cannot say, such as the leave, comes from a context that many moves share.
Programs read these attributes of millions of moves, so they are compiled.
"""

cimport cython

from fastpuzzle.boards.model._codes cimport AS_BLANK, MAX_BOARD_SIDE, MAX_RACK_SIZE, sort_rack
from fastpuzzle.boards.model._move cimport PLACEMENT, cross_word, take_tiles
from fastpuzzle.boards.model._writer cimport MAX_TEXT_BYTES, decoded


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
