"""Move: tiles laid on a board, or exchanged."""

import re
from typing import Any, NamedTuple, Self

from fastpuzzle.boards.model._move import PLACEMENT, PLAYED_THROUGH, PackedMove
from fastpuzzle.boards.model.cell_notation import SQUARE_TEXT, CellNotation, cell_notation
from fastpuzzle.boards.model.rules import Rules
from fastpuzzle.stored import Value
from fastpuzzle.text.letters import normalize
from fastpuzzle.tiles.tile_set import TileSet

JSON_KEYS = (
    *("word", "spelling", "square", "row", "column", "across"),
    *("score", "tiles", "leave", "cross_words", "equity"),
)
_FORMAT_1_INPUTS = 10


class MoveContext:
    """The board and the rack that some moves were made for. The rack is None if it is unknown.

    It has no word list and no leaves, so words are spelt as their tiles are.
    """

    __slots__ = ("cells", "notation", "rack", "rules")

    def __init__(self, rules: Rules, cells: bytes, rack: bytes | None) -> None:
        self.rules = rules
        self.notation = rules._notation
        self.cells = cells
        self.rack = rack

    def spell(self, codes: bytes) -> str:
        return self.notation.word_of(codes)

    def word(self, move: PackedMove) -> str | None:
        return self.spell(move.word) if move.kind == PLACEMENT else None

    def cross_words(self, move: PackedMove) -> tuple[str, ...]:
        return tuple(map(self.spell, move.cross_words(self.rules._coded, self.cells)))

    def leave(self, move: PackedMove) -> str | None:
        kinds = None if self.rack is None else move.leave(self.rack, self.notation.blank)
        return None if kinds is None else self.notation.writer.rack(kinds)

    def equity(self, move: PackedMove, score: int) -> float | None:
        return None


class _StoredContext(NamedTuple):
    """What one move's context said when the move was pickled."""

    notation: CellNotation
    stored_word: str | None
    stored_cross_words: tuple[str, ...]
    stored_leave: str | None
    stored_equity: float | None

    def word(self, move: PackedMove) -> str | None:
        return self.stored_word

    def cross_words(self, move: PackedMove) -> tuple[str, ...]:
        return self.stored_cross_words

    def leave(self, move: PackedMove) -> str | None:
        return self.stored_leave

    def equity(self, move: PackedMove, score: int) -> float | None:
        return self.stored_equity


class Move(Value):
    """A move with its score. Equal moves lay the same tiles on the same squares.

    An exchange has None for its word and its place.
    """

    __slots__ = ("_context", "_packed", "_score")
    _stored_as = "Move", 2

    def __init__(
        self, packed: PackedMove, score: int, context: MoveContext | _StoredContext
    ) -> None:
        """Most moves are never looked at, so each attribute is worked out when it is read."""
        self._packed = packed
        self._score = score
        self._context = context

    def _inputs(self) -> tuple[Any, ...]:
        details = self.word, self.cross_words, self.leave, self.equity
        return self._score, self._context.notation.tile_set, bytes(self._packed), *details

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        if len(inputs) == _FORMAT_1_INPUTS:
            inputs = _from_format_1(*inputs)
        score, tile_set, data, *details = inputs
        context = _StoredContext(cell_notation(tile_set), *details)
        return cls(PackedMove.from_bytes(data), score, context)

    def _identity(self) -> tuple[Any, ...]:
        if self._packed.kind != PLACEMENT:
            return (self.tiles,)
        # Tiles are compared as text, since their codes depend on the set.
        rows, columns, cells = zip(*self._packed.laid(), strict=True)
        return rows, columns, *self._context.notation.written(cells)

    @property
    def word(self) -> str | None:
        """The main word, as the list spells it."""
        return self._context.word(self._packed)

    @property
    def spelling(self) -> str | None:
        """The main word's tiles, with blanks in lower case."""
        if self._packed.kind != PLACEMENT:
            return None
        return self._context.notation.writer.spelling(self._packed)

    @property
    def square(self) -> str | None:
        """The main word's first square: "8D" across, or "D8" down."""
        if self._packed.kind != PLACEMENT:
            return None
        return self._context.notation.writer.square(self._packed)

    @property
    def row(self) -> int | None:
        """That square's row, from 0."""
        return self._packed.row if self._packed.kind == PLACEMENT else None

    @property
    def column(self) -> int | None:
        """That square's column, from 0."""
        return self._packed.column if self._packed.kind == PLACEMENT else None

    @property
    def across(self) -> bool | None:
        """Whether the main word runs across, and not down."""
        return self._packed.across if self._packed.kind == PLACEMENT else None

    @property
    def score(self) -> int:
        """The points for all its words, with any bonus."""
        return self._score

    @property
    def tiles(self) -> str:
        """The tiles that it takes from the rack, as rack text."""
        return self._context.notation.writer.tiles(self._packed)

    @property
    def leave(self) -> str | None:
        """The tiles that stay on the rack, or None if there was no rack."""
        return self._context.leave(self._packed)

    @property
    def cross_words(self) -> tuple[str, ...]:
        """The other words that it makes, in board order."""
        return self._context.cross_words(self._packed)

    @property
    def equity(self) -> float | None:
        """The score plus the leave's value, or None without a rack or leaves that suit."""
        return self._context.equity(self._packed, self._score)

    def __str__(self) -> str:
        return self._context.notation.writer.text(self._packed)

    def __repr__(self) -> str:
        return f"<Move {self}, {self._score}>"


def _from_format_1(*inputs: Any) -> tuple[Any, ...]:
    """Format 1 has only text, and no tile set, so the move gets a set of just its own tiles."""
    score, text, tiles, leave, equity, laid, word, spelling, place, cross_words = inputs
    texts = re.findall(SQUARE_TEXT, spelling or "")
    on_rack = re.findall(r"\[[^\]]+\]|[^?]", tiles)
    # Only Turkish tiles have İ or ı, and among those I is the capital of ı.
    is_turkic = any(letter in text + tiles for letter in "İı")
    letters = {normalize(tile.strip("?[]"), is_turkic) for tile in [*texts, *on_rack]}
    letters.add("ı" if is_turkic else "a")
    tile_set = TileSet(dict.fromkeys(letters, (0, 0)))
    notation = cell_notation(tile_set)
    if place is None:
        packed = PackedMove.exchange(notation.read_rack(tiles), notation.blank)
    else:
        row, column, across = place
        laid_at = {(r - row) + (c - column) for r, c, _ in laid}
        cells = bytearray()
        for at, tile in enumerate(texts):
            [cell] = notation.read(tile)
            cells.append(cell if at in laid_at else cell + PLAYED_THROUGH)
        packed = PackedMove.placement(row, column, across, bytes(cells))
    return score, tile_set, bytes(packed), word, cross_words, leave, equity
