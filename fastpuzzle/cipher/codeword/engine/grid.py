"""Finds the words of a grid, in which 0 is a black square."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

Rows: TypeAlias = tuple[tuple[int, ...], ...]
Square: TypeAlias = tuple[int, int]
"""A row and a column."""


def runs(line: Sequence[int]) -> Sequence[range]:
    """The positions of each run of white squares in a row or a column."""
    return _runs(bytes(map(bool, line)))


# The patterns of a setter have the same few lines again and again.
@lru_cache(4096)
def _runs(is_white: bytes) -> Sequence[range]:
    return tuple(range(*run.span()) for run in re.finditer(b"\x01+", is_white))


def word_squares(grid: Sequence[Sequence[int]]) -> Iterator[list[Square]]:
    """The squares of each run of two or more, across and then down."""
    for row, line in enumerate(grid):
        for run in runs(line):
            if len(run) > 1:
                yield [(row, column) for column in run]
    for column, line in enumerate(zip(*grid, strict=True)):
        for run in runs(line):
            if len(run) > 1:
                yield [(row, column) for row in run]


def grid_words(grid: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    for squares in word_squares(grid):
        yield [grid[row][column] for row, column in squares]
