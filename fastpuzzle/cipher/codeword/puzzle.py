"""Codeword: a validated number cipher."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self, TypeAlias

from fastpuzzle.cipher.codeword._numbering import Numbering
from fastpuzzle.cipher.codeword.drawing import draw
from fastpuzzle.cipher.codeword.grid import Rows, word_squares
from fastpuzzle.cipher.hints import (
    MAX_CIPHER_WORDS,
    add_hint,
    hint_pairs,
    hints_for_list,
    small_hints,
)
from fastpuzzle.errors import InputError, counted
from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_WORD_LENGTH
from fastpuzzle.runtime.options import MAX_SIDE
from fastpuzzle.stored import Value
from fastpuzzle.text import decoding, svg
from fastpuzzle.text.letters import upper

Hints: TypeAlias = Mapping[int, str] | None
Layout: TypeAlias = Literal["grid", "words"] | None

MAX_TEXT = 1 << 24


class Codeword(Value, svg.Drawn):
    """A puzzle in which each positive number stands for one letter.

    Args:
        words: The numbers of each word.
        hints: The letters of some numbers, such as {5: "f"}.

    Raises:
        InputError: A word is empty, the hints disagree, or the puzzle is past a limit.

    >>> Codeword([[1, 2, 2], [2, 3]], hints={1: "T"}).hints
    {1: 't'}
    """

    __slots__ = ("_encoded", "_grid", "_hints", "_numbering")
    _stored_as = "Codeword", 1

    def __init__(self, words: Iterable[Iterable[int]], *, hints: Hints = None) -> None:
        self._numbering = Numbering()
        self._encoded = self._numbering.encode(words, "word", MAX_CIPHER_WORDS, MAX_WORD_LENGTH, 1)
        if not self._encoded:
            raise InputError("The puzzle has no words.")
        self._grid: Rows | None = None
        self._hints = _checked_hints(hints)
        for number in self._hints:
            self._numbering.add(number)

    @property
    def words(self) -> Rows:
        """Each word's numbers. A grid's words come across, and then down."""
        return self._numbering.decode(self._encoded)

    @property
    def grid(self) -> Rows | None:
        """The rows, with 0 for a black square, or None for a list of words."""
        return self._grid

    @property
    def hints(self) -> dict[int, str]:
        """The given letter of some numbers, as a new dict."""
        return small_hints(self._hints)

    @classmethod
    def from_grid(cls, rows: Iterable[Iterable[int]], *, hints: Hints = None) -> Self:
        """Make a puzzle from a grid, whose words are its runs of two squares or more.

        Args:
            rows: The numbers of each row, with 0 for a black square.
            hints: The letters of some numbers, such as {5: "f"}.

        Returns:
            The Codeword.

        Raises:
            InputError: The rows differ in length, or hold no word.

        >>> Codeword.from_grid([[1, 2], [3, 0]]).words
        ((1, 2), (1, 3))
        """
        numbering = Numbering()
        grid = numbering.decode(numbering.encode(rows, "row", MAX_SIDE, MAX_SIDE, 0))
        for number, row in enumerate(grid, 1):
            if len(row) != len(grid[0]):
                raise InputError(
                    f"Row {number} has {counted(len(row), 'cell')}, but row 1 has {len(grid[0])}."
                )
        words = ([grid[r][c] for r, c in squares] for squares in word_squares(grid))
        puzzle = cls(words, hints=hints)
        puzzle._grid = grid
        for number in numbering.numbers():
            puzzle._numbering.add(number)
        return puzzle

    @classmethod
    def parse(cls, text: str, *, layout: Layout = None, hints: Hints = None) -> Self:
        """Read a puzzle from text.

        Args:
            text: A grid, or a word on each line, with any hints such as 5=F.
            layout: "grid" or "words", if the rows could be either.
            hints: Letters to add to those in the text.

        Returns:
            The Codeword.

        Raises:
            InputError: The text is malformed or in doubt. The message names the line.
        """
        return cls._from_text(decoding.clean(text, MAX_TEXT), "", layout, hints)

    @classmethod
    def from_file(
        cls, path: decoding.FilePath, *, layout: Layout = None, hints: Hints = None
    ) -> Self:
        """Read a puzzle from a file.

        Args:
            path: A file in a form that `parse` takes, or "-" for standard input.
            layout: "grid" or "words", if the rows could be either.
            hints: Letters to add to those in the text.

        Returns:
            The Codeword.

        Raises:
            InputError: The text is malformed or in doubt. The message names the line.
            OSError: The file cannot be opened.
        """
        text = decoding.read_text(path, MAX_TEXT)
        return cls._from_text(text, decoding.name_of(path), layout, hints)

    @classmethod
    def _from_text(cls, text: str, source: str, layout: Layout, hints: Hints) -> Self:
        from fastpuzzle.cipher.codeword.text import read_codeword

        if layout is not None:
            options.one_of("layout", layout, ("grid", "words"))
        rows, is_grid, all_hints = read_codeword(text, source, layout, _checked_hints(hints))
        with decoding.placed(source):
            return (cls.from_grid if is_grid else cls)(rows, hints=all_hints)

    def _inputs(self) -> tuple[Any, ...]:
        layout = "grid" if self._grid else "words"
        return layout, self._grid or self.words, tuple(sorted(self._hints.items()))

    def _identity(self) -> tuple[Any, ...]:
        return *self._inputs()[:2], frozenset(self.hints.items())

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        layout, rows, hints = inputs
        return (cls.from_grid if layout == "grid" else cls)(rows, hints=dict(hints))

    def _draw(self) -> str:
        return draw(
            self._grid, self.words, numbers_of(self), self._hints, _capitals(self._hints), ()
        )

    def __repr__(self) -> str:
        shape = f"{len(self._grid)}x{len(self._grid[0])} grid, " if self._grid else ""
        return (
            f"<Codeword: {shape}{counted(len(self._encoded), 'word')}, "
            f"{counted(len(numbers_of(self)), 'number')}, {counted(len(self._hints), 'hint')}>"
        )


def encoding_of(puzzle: Codeword) -> tuple[Numbering, tuple[bytes, ...]]:
    """The symbol of each number, and the words as strings of symbols, for a kernel."""
    return puzzle._numbering, puzzle._encoded  # noqa: SLF001


def hints_of(puzzle: Codeword, turkic: bool) -> dict[int, str]:
    return hints_for_list(puzzle._hints, turkic)  # noqa: SLF001


def _capitals(hints: Mapping[int, str]) -> dict[int, str]:
    return {number: upper(letter) for number, letter in hints.items()}


def numbers_of(puzzle: Codeword) -> list[int]:
    """The numbers of the squares and of the hints, in order."""
    return sorted(encoding_of(puzzle)[0].numbers())


def _checked_hints(hints: Hints) -> dict[int, str]:
    checked: dict[int, str] = {}
    for number, letter in hint_pairs(hints):
        add_hint(checked, options.whole_number("A hint's number", number, 1, 2**63 - 1), letter)
    return checked
