"""How the tiles on a board are written and read: E, the blank e or ?E, and [CH]."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from fastpuzzle.boards.model._move_fields import MoveWriter
from fastpuzzle.boards.model._rules import AS_BLANK, EMPTY
from fastpuzzle.errors import InputError, quoted
from fastpuzzle.text.letters import as_written, is_letter, normalize, upper
from fastpuzzle.tiles.notation import BLANK, in_a_rack
from fastpuzzle.tiles.tile_set import TileSet, notation_of, spellings_of

SQUARE_TEXT = r"\??(?:\[[^\[\]]{1,16}\]|\S)"
"""Matches the text of one square."""


class CellNotation:
    """The text of one tile set's cells and kinds, which _rules.pxd defines."""

    def __init__(self, tile_set: TileSet) -> None:
        self.tile_set = tile_set
        self._notation = notation_of(tile_set)
        self.tiles = self._notation.tiles
        self.blank = len(self.tiles)
        self.capitals = [upper(tile, self._notation.turkic) for tile in self.tiles]
        texts = {}
        for code, (tile, capital) in enumerate(zip(self.tiles, self.capitals, strict=True)):
            texts[code] = in_a_rack(capital)
            # In a script without capitals, only a ? can show a blank.
            mark = "?" if capital == tile else ""
            texts[code + AS_BLANK] = mark + in_a_rack(tile)
        self._spellings = spellings_of(tile_set)
        self.writer = MoveWriter(texts, self._spellings)
        self._texts = {EMPTY: ".", **texts}
        self._cells = {text: cell for cell, text in self._texts.items()}
        long_tiles = [tile for tile in {*self.tiles, *self.capitals} if len(tile) > 1]
        longest_first = "".join(f"{tile}|" for tile in sorted(long_tiles, key=len, reverse=True))
        bare = [form for tile in self._notation.bare_tiles for form in (tile, tile.upper())]
        self.square_pattern = re.compile("".join(rf"\??{tile}|" for tile in bare) + SQUARE_TEXT)
        self._in_a_word = re.compile(rf"(?s)\??(?:{longest_first}\[[^\[\]]{{1,16}}\]|.)")

    def written(self, cells: Iterable[int]) -> list[str]:
        return [self._texts[cell] for cell in cells]

    def unmistakable(self, cells: Iterable[int]) -> list[str]:
        """As `written`, but with ? before small letters that no capital shows to be blanks."""
        texts = self.written(cells)
        if any(text.isupper() for text in texts):
            return texts
        return [f"?{text}" if text.islower() and text[0] != "?" else text for text in texts]

    def read_rack(self, text: str) -> bytes:
        """The kinds of its tiles."""
        return self._notation.spell_out(text).replace(bytes([BLANK]), bytes([self.blank]))

    def kind(self, cell: int) -> int:
        return self.blank if cell & AS_BLANK else cell

    def rack_text(self, kinds: Iterable[int]) -> str:
        return "".join([self._spellings[kind] for kind in kinds])

    def in_capitals(self, kinds: Iterable[int]) -> str:
        """Rack text as players write it."""
        return "".join(self._texts[kind] if kind < self.blank else "?" for kind in kinds)

    def word_of(self, codes: Iterable[int]) -> str:
        return as_written("".join(self.tiles[code] for code in codes))

    def split_word(self, text: str) -> list[str]:
        """Each tile's text, by longest match where the brackets are left out."""
        return self._in_a_word.findall(unicodedata.normalize("NFC", text))

    def is_tile(self, text: str) -> bool:
        try:
            return len(self.read(text)) == 1
        except InputError:
            return False

    def read(self, text: str, small_is_blank: bool = True) -> list[int]:
        """The cells of a tile's text: one, or for a letter such as ß, two."""
        if small_is_blank and text in self._cells:
            return [self._cells[text]]
        letters = text.removeprefix("?").strip("[]")
        normal = normalize(letters, self._notation.turkic)
        codes = self._notation.letter_codes(in_a_rack(normal)) if normal else []
        if not codes:
            raise InputError(f"{quoted(text)} is not a tile. {_advice(letters)}")
        if text[0] == "?" or (small_is_blank and letters.islower()):
            return [code + AS_BLANK for code in codes]
        return codes


@lru_cache(32)
def cell_notation(tile_set: TileSet) -> CellNotation:
    return CellNotation(tile_set)


def _advice(letters: str) -> str:
    if re.fullmatch("(?i)[234dtq][lw]s?", letters):
        return "The board has no premium there. For another board, pass rules= (--rules)."
    if letters and all(map(is_letter, letters)):
        return "For other tiles, pass rules= with their tile_set= (--tile-set)."
    return "Write a blank as its letter in lower case, and an empty square as a dot."
