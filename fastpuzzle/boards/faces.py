"""How the tiles on a board are written and read: E, the blank e or ?E, and [CH]."""

import re
import unicodedata
from collections.abc import Iterable

from fastpuzzle.boards.search._packed import AS_BLANK, EMPTY, NO_TILE
from fastpuzzle.errors import InputError, quoted
from fastpuzzle.text.letters import as_written, is_letter, normalize, upper
from fastpuzzle.tiles.notation import BLANK, in_a_rack
from fastpuzzle.tiles.tile_set import TileSet, notation_of, spellings_of

FACE = r"\??(?:\[[^\[\]]{1,16}\]|.)"
"""One square's text"""


class Faces:
    """A cell is a tile's code, plus AS_BLANK for a blank. A kind is that code, or else `blank`."""

    def __init__(self, tile_set: TileSet) -> None:
        self._notation, self.spellings = notation_of(tile_set), spellings_of(tile_set)
        self.tiles, self.blank = self._notation.tiles, len(self._notation.tiles)
        self.capitals = [upper(tile, self._notation.turkic) for tile in self.tiles]
        self._texts = {EMPTY: "."}
        for code, (tile, capital) in enumerate(zip(self.tiles, self.capitals, strict=True)):
            self._texts[code] = in_a_rack(capital)
            self._texts[code + AS_BLANK] = "?" * (capital == tile) + in_a_rack(tile)
        self._cells = {text: cell for cell, text in self._texts.items()}
        long_tiles = [tile for tile in {*self.tiles, *self.capitals} if len(tile) > 1]
        longest_first = "".join(f"{tile}|" for tile in sorted(long_tiles, key=len, reverse=True))
        self._in_a_word = re.compile(rf"(?s)\??(?:{longest_first}\[[^\[\]]{{1,16}}\]|.)")

    def written(self, cells: Iterable[int]) -> list[str]:
        return list(map(self._texts.__getitem__, cells))

    def unmistakable(self, cells: Iterable[int]) -> list[str]:
        """As `written`, but with ? before small letters that no capital shows to be blanks."""
        texts = self.written(cells)
        if any(map(str.isupper, texts)):
            return texts
        return ["?" * (text.islower() and text[0] != "?") + text for text in texts]

    def read_rack(self, text: str) -> list[int]:
        return [self.blank if code == BLANK else code for code in self._notation.spell_out(text)]

    def kind(self, cell: int) -> int:
        return self.blank if cell & AS_BLANK else cell

    def rack_text(self, kinds: Iterable[int]) -> str:
        return "".join(self.spellings[kind] for kind in kinds if kind != NO_TILE)

    def in_capitals(self, kinds: Iterable[int]) -> str:
        """Rack text as players write it."""
        return "".join(self._texts[kind] if kind < self.blank else "?" for kind in kinds)

    def word_of(self, codes: bytes) -> str:
        return as_written("".join(self.tiles[code] for code in codes))

    def split_word(self, text: str) -> list[str]:
        """Each tile's text, by longest match where the brackets are left out."""
        return self._in_a_word.findall(unicodedata.normalize("NFC", text))

    def read(self, text: str, small_is_blank: bool = True) -> list[int]:
        """The cells of a tile's text: one, or for a letter such as ß, two."""
        if small_is_blank and text in self._cells:
            return [self._cells[text]]
        letters = text.removeprefix("?").strip("[]")
        normal = normalize(letters, self._notation.turkic)
        codes = self._notation.letter_codes(in_a_rack(normal)) if normal else []
        if not codes:
            advice = "Write a blank as its letter in lower case, and an empty square as a dot."
            if re.fullmatch("(?i)[234dtq][lw]s?", letters):
                advice = "Leave the premium squares empty."
            elif letters and all(map(is_letter, letters)):
                advice = "For other tiles, pass rules= with their tile_set= (--tile-set)."
            raise InputError(f"{quoted(text)} is not a tile. {advice}")
        is_blank = text[0] == "?" or (small_is_blank and letters.islower())
        return [code + AS_BLANK * is_blank for code in codes]
