"""The tiles of one index: its words as tile codes, their values, and the parser of racks."""

import string

import numpy as np

from fastpuzzle.errors import counted, warn
from fastpuzzle.text.letters import normalize, upper
from fastpuzzle.tiles._parse import CODES, RackParser
from fastpuzzle.tiles.notation import BLANK, Notation, plain_letter
from fastpuzzle.tiles.tile_set import TileSet
from fastpuzzle.words.coding import choose_letters, letter_table
from fastpuzzle.words.lexicon import Lexicon

_PARSED_CHARACTERS = 1 << 16
_JAMO = range(0x1100, 0x1200)  # letters that join into one Korean syllable


class Alphabet:
    """`notation` defines what rack text means. `parser` is a compiled reader of its usual forms."""

    def __init__(
        self, lexicon: Lexicon, tile_set: TileSet | None, blank_chars: str, ignore_accents: bool
    ) -> None:
        packed = lexicon._packed
        self.tile_set = tile_set
        self.characters = "".join(packed.characters())
        if tile_set:
            tiles = list(tile_set.counts)
            fold = tile_set._fold
        else:
            plain = {c: plain_letter(normalize(c), ignore_accents) for c in self.characters}
            tiles = list(choose_letters(packed, plain, can_fold=True))
            fold = None
        self.notation = Notation(tiles, fold, blank_chars, ignore_accents, lexicon._turkic)
        self.words = self.notation.code_words(packed.text, self.characters)
        if tile_set:
            left_out = np.flatnonzero(self.words.lengths == 0)
            if len(left_out):
                warn(
                    f"Left out {counted(len(left_out), 'word')} that the tile set cannot spell, "
                    f"such as {lexicon[left_out[0]]!r}."
                )
        # English values are assumed for a list in a to z.
        self.has_values = tile_set is not None or "".join(tiles).isascii()
        self.parser = _parser(self.notation, self.characters)

    def values(self) -> list[int]:
        """What each tile scores, or an empty list if that is not known."""
        if not self.has_values:
            return []
        values = (self.tile_set or TileSet.named("english")).values
        return [values[tile] for tile in self.notation.tiles]


def _parser(notation: Notation, characters: str) -> RackParser:
    signs = dict.fromkeys(" \t,", CODES["separator"])
    signs["["] = CODES["bracket"]
    signs |= dict.fromkeys(notation.blank_chars, BLANK)
    table = letter_table(signs).ljust(_PARSED_CHARACTERS, b"\xff")

    # The Catalan q is a tile alone, and with a u after it. Racks with one go the slow way.
    needs_context = set("".join(notation.bare_tiles)) - notation.codes.keys()

    def cache_letters(text: str) -> None:
        for character in filter(str.isalpha, text):
            point = ord(character)
            if point < len(table) and point not in _JAMO:
                letter = normalize(character, notation.turkic)
                codes = notation.letter_codes(letter)
                if len(codes) == 1 and letter not in needs_context:
                    table[point] = codes[0]

    def spell_out(text: str) -> bytes:
        codes = notation.spell_out(text)
        cache_letters(text)  # so that the next rack with a new letter need not come here
        return codes

    letters = "".join([*notation.tiles, *notation.fold, characters, string.ascii_lowercase])
    cache_letters("".join({*letters, *upper(letters, notation.turkic)}))
    bracketed = {}
    for tile, code in notation.codes.items():
        for form in (tile, upper(tile, notation.turkic), tile.capitalize()):
            if normalize(form, notation.turkic) == tile:
                bracketed[form] = code
    return RackParser(table, bracketed, spell_out)
