"""The one normaliser of words, racks, patterns and hints."""

import re
import unicodedata
from collections.abc import Mapping

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.runtime._limits import MAX_LETTERS

_FINAL_SIGMA = re.compile(r"(?<=[^\W\d_])σ(?![^\W\d_])")  # the end of "οδοσ"


def normalize(text: str) -> str:
    """Lower case and NFC, with one character for each letter and one form of sigma."""
    if text.isascii():
        return text.lower()
    # Lower-casing İ leaves a stray dot above, and can make pairs that compose.
    lower = unicodedata.normalize("NFC", text).lower().replace("i\u0307", "i")
    return unicodedata.normalize("NFC", lower).replace("ς", "σ").replace("ŀ", "l·")


def as_written(normal: str) -> str:
    """Normalised words as a lexicon spells them: a Greek word ends in ς."""
    return _FINAL_SIGMA.sub("ς", normal) if "σ" in normal else normal


def upper(normal: str) -> str:
    """Upper case that keeps one character for each letter, so ß does not become SS."""
    if normal.isascii():
        return normal.upper()
    capitals = (letter.upper() for letter in normal.replace("ß", "ẞ"))
    return "".join(
        capital if len(capital) == 1 else letter
        for letter, capital in zip(normal, capitals, strict=True)
    )


def is_letter(character: str) -> bool:
    """The dot of the Catalan l·l counts as one."""
    return character.isalpha() or character == "·"


def letters_of(characters: str) -> str:
    """The different letters among a lexicon's characters, if a solver can take so many."""
    letters = "".join(sorted(set(characters.replace("ς", "σ"))))
    if len(letters) > MAX_LETTERS:
        raise InputError(
            f"The word list has {len(letters)} different letters, past the limit of {MAX_LETTERS}. "
            f"Remove the words with foreign ones; the last are {quoted(letters[MAX_LETTERS:])}."
        )
    return letters


def letter_table(codes: Mapping[str, int]) -> bytearray:
    """The codes by code point, for a kernel, with 255 for other characters."""
    table = bytearray(b"\xff") * max(256, max(map(ord, codes), default=0) + 1)
    for character, code in codes.items():
        table[ord(character)] = code
    if "σ" in codes:
        table[ord("ς")] = codes["σ"]
    return table
