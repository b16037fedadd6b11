"""A codeword and its key in the plain forms that searching, explaining and setting work on."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from fastpuzzle.cipher.codeword.engine._numbering import Numbering
from fastpuzzle.cipher.codeword.engine.grid import Rows
from fastpuzzle.cipher.hints import MAX_CIPHER_WORDS, add_hint, hint_pairs
from fastpuzzle.errors import InputError
from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_WORD_LENGTH
from fastpuzzle.text.letters import as_written


class EncodedPuzzle:
    """`numbering` gives each number a symbol, and `symbols` has the words as strings of those."""

    __slots__ = ("alphabet", "grid", "hints", "numbering", "symbols")

    def __init__(self, words: Iterable[Iterable[int]], hints: Mapping[int, str] | None) -> None:
        self.numbering = Numbering()
        self.symbols = self.numbering.encode(words, "word", MAX_CIPHER_WORDS, MAX_WORD_LENGTH, 1)
        if not self.symbols:
            raise InputError("The puzzle has no words.")
        self.grid: Rows | None = None
        self.alphabet = ""
        """The letters that a setter chose from, if those are known."""
        self.hints = checked_hints(hints)
        for number in self.hints:
            self.numbering.add(number)

    @property
    def words(self) -> Rows:
        return self.numbering.decode(self.symbols)

    @property
    def numbers(self) -> list[int]:
        """The numbers of the squares and of the hints, in order."""
        return sorted(self.numbering.numbers())

    def set_grid(self, grid: Rows) -> None:
        """Keep the grid, and give a symbol to any of its numbers that is in no word."""
        self.grid = grid
        for number in dict.fromkeys(chain(*grid)):
            if number != 0:
                self.numbering.add(number)


class Key(NamedTuple):
    letters: dict[int, str]
    unknown: tuple[int, ...]
    """The positions of the words that the list lacks."""
    respelt: dict[str, str]
    """The list's spelling of the words that have final forms."""

    def spell(self, words: Rows) -> tuple[str, ...]:
        plain = ("".join([self.letters.get(number, "?") for number in word]) for word in words)
        return tuple(self.respelt.get(word) or as_written(word) for word in plain)


def checked_hints(hints: Mapping[int, str] | None) -> dict[int, str]:
    checked: dict[int, str] = {}
    for number, letter in hint_pairs(hints):
        add_hint(checked, options.whole_number("A hint's number", number, 1, 2**63 - 1), letter)
    return checked
