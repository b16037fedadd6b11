"""Which tiles there are, and how words and rack text turn into their codes."""

import re

from fastpuzzle._core import CodedWords
from fastpuzzle.errors import InputError, quoted
from fastpuzzle.letters import is_letter, letter_table, letters_of, normalize
from fastpuzzle.lexicon import Lexicon
from fastpuzzle.racks._parse import CODES, MAX_RACK_TILES, RackParser

_LONGEST_TEXT = 4096
_TOKEN = re.compile(r".", re.DOTALL)


class Alphabet:
    """The tiles of one index. `spell_out` defines rack text; `parser` hurries its usual forms."""

    def __init__(self, lexicon: Lexicon, blank_chars: str) -> None:
        if odd := [sign for sign in blank_chars if is_letter(sign) or sign in "[]\r\n"]:
            raise InputError(
                f"{quoted(odd[0])} cannot be a blank. Give blank_chars= (--blank-chars) "
                "signs such as ? or a space, and no letters or square brackets."
            )
        self.blank_chars = blank_chars
        self.characters = lexicon._packed.characters()
        self.tiles = letters_of(self.characters)
        self._codes = {tile: code for code, tile in enumerate(self.tiles)}
        self.words = CodedWords(lexicon._packed.text, letter_table(self._codes))
        self.parser = RackParser(self._rack_table(), self.spell_out)

    def _rack_table(self) -> bytearray:
        signs = dict.fromkeys(" \t,", CODES["separator"])
        signs |= dict.fromkeys(self.blank_chars, CODES["blank"])
        letters = {*self.characters, *self.tiles, *"abcdefghijklmnopqrstuvwxyz"}
        for character in letters | {letter.upper() for letter in letters}:
            if len(character) == 1 and len(letter := normalize(character)) == 1:
                signs[character] = self._codes.get(letter, CODES["unplayable"])
        return letter_table(signs)

    def spell_out(self, text: str) -> bytes:
        """The codes of a rack's tiles."""
        if len(text) > _LONGEST_TEXT:
            raise _too_long(text)
        tokens = _TOKEN.findall(normalize(text))
        gaps = [t not in self.blank_chars and (t.isspace() or t == ",") for t in tokens]
        codes = [
            self._code(token, text) for token, gap in zip(tokens, gaps, strict=True) if not gap
        ]
        shape = "".join(" " if gap else "t" for gap in gaps)
        if any(gaps) and not re.fullmatch("t( +t)+", shape):
            raise _stray_gap(text)
        if len(codes) > MAX_RACK_TILES:
            raise _too_long(text)
        return bytes(codes)

    def _code(self, token: str, text: str) -> int:
        if token in self._codes:
            return self._codes[token]
        if token in normalize(self.blank_chars):
            return CODES["blank"]
        if is_letter(token):
            return CODES["unplayable"]
        raise InputError(f"{quoted(token)} in rack {quoted(text)} is not a tile. {self._blanks()}")

    def _blanks(self) -> str:
        *others, last = [
            s if s.isprintable() and s != " " else repr(s) for s in self.blank_chars or " "
        ]
        if not self.blank_chars:
            return "No sign is a blank, as blank_chars is empty."
        return f"Write a blank as {', '.join(others)}{' or ' if others else ''}{last}."


def _too_long(text: str) -> InputError:
    return InputError(f"rack {quoted(text)} is past the limit of {MAX_RACK_TILES} tiles.")


def _stray_gap(text: str) -> InputError:
    if not any(map(str.isspace, text)):
        return InputError(f"rack {quoted(text)} has a stray comma. Set all tiles apart, or none.")
    return InputError(
        f"rack {quoted(text)} has a stray space. Set all tiles apart, or none; "
        """if a space is a blank, pass blank_chars=" " (--blank-chars ' ')."""
    )
