"""Codeword: a validated number cipher."""

from collections.abc import Iterable, Mapping
from itertools import chain, groupby
from typing import Any, Literal, Self, TypeAlias

from fastpuzzle import options, svg, textfile
from fastpuzzle._words import MAX_WORD_LENGTH
from fastpuzzle.cipher._rows import Numbering
from fastpuzzle.cipher.hints import MAX_CIPHER_WORDS, add_hint, hint_pairs
from fastpuzzle.errors import InputError, counted
from fastpuzzle.options import MAX_SIDE
from fastpuzzle.stored import Value

Rows: TypeAlias = tuple[tuple[int, ...], ...]
Hints: TypeAlias = Mapping[int, str] | None
Layout: TypeAlias = Literal["grid", "words"] | None

MAX_TEXT = 1 << 24


class Codeword(Value, svg.Drawn):
    """Words in which each positive number stands for one letter. `hints` gives some letters."""

    __slots__ = ("_encoded", "_grid", "_hints", "_numbering")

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
    def _words(self) -> Rows:
        return self._numbering.decode(self._encoded)

    @property
    def _numbers(self) -> list[int]:
        return sorted(self._numbering.numbers())

    @classmethod
    def from_grid(cls, rows: Iterable[Iterable[int]], *, hints: Hints = None) -> Self:
        """A grid with 0 for black. The words are its runs of two cells or more."""
        numbering = Numbering()
        grid = numbering.decode(numbering.encode(rows, "row", MAX_SIDE, MAX_SIDE, 0))
        for number, row in enumerate(grid, 1):
            if len(row) != len(grid[0]):
                raise InputError(
                    f"Row {number} has {counted(len(row), 'cell')}, but row 1 has {len(grid[0])}."
                )
        lines = chain(grid, zip(*grid, strict=True))
        runs = (tuple(run) for line in lines for white, run in groupby(line, bool) if white)
        puzzle = cls((run for run in runs if len(run) > 1), hints=hints)
        puzzle._grid = grid
        for number in numbering.numbers():
            puzzle._numbering.add(number)
        return puzzle

    @classmethod
    def parse(cls, text: str, *, layout: Layout = None, hints: Hints = None) -> Self:
        """Read a grid, or a word on each line, with hint lines such as `5=F`."""
        return cls._from_text(textfile.clean(text, MAX_TEXT), "", layout, hints)

    @classmethod
    def from_file(
        cls, path: textfile.FilePath, *, layout: Layout = None, hints: Hints = None
    ) -> Self:
        """Read a file in the form that `parse` takes."""
        text = textfile.read_text(path, MAX_TEXT)
        return cls._from_text(text, textfile.name_of(path), layout, hints)

    @classmethod
    def _from_text(cls, text: str, source: str, layout: Layout, hints: Hints) -> Self:
        from fastpuzzle.cipher.codeword_text import read_codeword

        if layout is not None:
            options.one_of("layout", layout, ("grid", "words"))
        rows, is_grid, all_hints = read_codeword(text, source, layout, _checked_hints(hints))
        with textfile.placed(source):
            return (cls.from_grid if is_grid else cls)(rows, hints=all_hints)

    def _inputs(self) -> tuple[Any, ...]:
        layout = "grid" if self._grid else "words"
        return layout, self._grid or self._words, tuple(sorted(self._hints.items()))

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        layout, rows, hints = inputs
        return (cls.from_grid if layout == "grid" else cls)(rows, hints=dict(hints))

    def _draw(self) -> str:
        from fastpuzzle.cipher.drawing import draw

        return draw(self, self._hints, ())

    def __repr__(self) -> str:
        shape = f"{len(self._grid)}x{len(self._grid[0])} grid, " if self._grid else ""
        return (
            f"<Codeword: {shape}{counted(len(self._encoded), 'word')}, "
            f"{counted(len(self._numbers), 'number')}, {counted(len(self._hints), 'hint')}>"
        )


def _checked_hints(hints: Hints) -> dict[int, str]:
    checked: dict[int, str] = {}
    for number, letter in hint_pairs(hints):
        add_hint(checked, options.whole_number("A hint's number", number, 1, 2**63 - 1), letter)
    return checked
