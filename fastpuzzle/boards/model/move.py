"""Move: tiles laid on a board, or exchanged."""

import re
from functools import cache
from typing import Any, Self

from fastpuzzle import data as bundled
from fastpuzzle.boards.model._move import PLACEMENT, PLAYED_THROUGH, PackedMove
from fastpuzzle.boards.model._move_fields import MoveView, StoredContext
from fastpuzzle.boards.model.cell_notation import SQUARE_TEXT, cell_notation
from fastpuzzle.errors import InputError
from fastpuzzle.stored import Value
from fastpuzzle.text.letters import normalize
from fastpuzzle.tiles.tile_set import TileSet

_FORMAT_1_INPUTS = 10


class Move(Value, MoveView):
    """A move with its score. Equal moves lay the same tiles on the same squares.

    An exchange has None for its word and its place.
    """

    __slots__ = ()
    _stored_as = "Move", 2

    def _inputs(self) -> tuple[Any, ...]:
        details = self.word, self.cross_words, self.leave, self.equity
        return self.score, self._context.notation.tile_set, bytes(self._packed), *details

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        if len(inputs) == _FORMAT_1_INPUTS:
            inputs = _from_format_1(*inputs)
        score, tile_set, data, *details = inputs
        notation = cell_notation(tile_set)
        packed = PackedMove.from_bytes(data)
        if max(packed.word, default=0) >= notation.blank:
            raise InputError("This saved Move is damaged: it has a tile that its set lacks.")
        return cls(packed, score, StoredContext(notation, *details))

    def _identity(self) -> tuple[Any, ...]:
        if self._packed.kind != PLACEMENT:
            return (self.tiles,)
        # Tiles are compared as text, since their codes depend on the set.
        rows, columns, cells = zip(*self._packed.laid(), strict=True)
        return rows, columns, *self._context.notation.written(cells)

    def to_dict(self) -> dict[str, Any]:
        """Give the fields as plain values, as the command prints them in JSON.

        Returns:
            A new dict.
        """
        place = "square", "row", "column", "across"
        names = "word", "spelling", *place, "score", "tiles", "leave", "cross_words", "equity"
        fields = {name: getattr(self, name) for name in names}
        return fields | {"cross_words": list(self.cross_words)}

    def __repr__(self) -> str:
        return f"<Move {self}, {self.score}>"


def _from_format_1(*inputs: Any) -> tuple[Any, ...]:
    """Format 1 has only text, and no tile set, so the move gets one that has its tiles."""
    score, text, tiles, leave, equity, laid, word, spelling, place, cross_words = inputs
    texts = re.findall(SQUARE_TEXT, spelling or "")
    on_rack = re.findall(r"\[[^\]]+\]|[^?]", tiles)
    # Only Turkish tiles have İ or ı, and among those I is the capital of ı.
    is_turkic = any(letter in text + tiles for letter in "İı")
    letters = {normalize(tile.strip("?[]"), is_turkic) for tile in [*texts, *on_rack]}
    if is_turkic:
        letters.add("ı")
    tile_set = _set_with(frozenset(letters), is_turkic)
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


def _set_with(letters: frozenset[str], is_turkic: bool) -> TileSet:
    """A bundled set if one will do, so that many moves share its notation."""
    for tile_set, tiles in _bundled_sets():
        if letters <= tiles and ("ı" in tiles) == is_turkic:
            return tile_set
    return TileSet(dict.fromkeys(letters, (0, 0)))


@cache
def _bundled_sets() -> list[tuple[TileSet, set[str]]]:
    sets = map(TileSet.named, ["english", *bundled.names("tile-sets")])
    return [(tile_set, set(tile_set.counts)) for tile_set in sets]
