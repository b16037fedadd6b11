"""Draws a codeword, with whatever letters are known, above its key."""

from collections.abc import Collection, Iterator, Mapping
from itertools import groupby

from fastpuzzle import svg
from fastpuzzle.cipher.codeword import Codeword, Rows
from fastpuzzle.letters import upper

_CELL = 36
_MARGIN = 10


def draw(puzzle: Codeword, key: Mapping[int, str], unknown: Collection[int]) -> str:
    """Hinted letters are red, and the words at the positions `unknown` are tinted."""
    rows = puzzle._grid or puzzle._words
    svg.check_size(sum(map(len, rows)))
    row_height = _CELL if puzzle._grid else _CELL + 8
    tinted = {cell for i, word in enumerate(_word_cells(puzzle)) if i in unknown for cell in word}
    numbers = puzzle._numbers
    columns = max(*map(len, rows), min(13, len(numbers)))

    def cell(column: int, y: float, number: int, fill: str) -> Iterator[str]:
        x = _MARGIN + column * _CELL
        yield svg.square(x, y, _CELL, fill if number else svg.INK)
        if number:
            yield svg.text(x + 2 + 2.7 * len(str(number)), y + 7, 9, str(number))
        if number in key:
            colour = svg.ACCENT if number in puzzle._hints else svg.INK
            yield svg.text(x + _CELL / 2 + 1, y + _CELL / 2 + 4, 20, upper(key[number]), colour)

    shapes: list[str] = []
    for r, row in enumerate(rows):
        for c, number in enumerate(row):
            shapes += cell(
                c, _MARGIN + r * row_height, number, svg.TINT if (r, c) in tinted else svg.PAPER
            )
    key_top = _MARGIN + len(rows) * row_height + _CELL // 2
    for i, number in enumerate(numbers):
        shapes += cell(i % columns, key_top + i // columns * _CELL, number, svg.PAPER)
    height = key_top + -(-len(numbers) // columns) * _CELL + _MARGIN
    return svg.document(2 * _MARGIN + columns * _CELL, height, "Codeword", shapes)


def _word_cells(puzzle: Codeword) -> list[list[tuple[int, int]]]:
    """The row and column of each word's cells."""
    if not puzzle._grid:
        return [[(r, c) for c in range(len(word))] for r, word in enumerate(puzzle._words)]
    across = [[(r, c) for c in run] for r, run in _runs(puzzle._grid)]
    down = [[(r, c) for r in run] for c, run in _runs(tuple(zip(*puzzle._grid, strict=True)))]
    return across + down


def _runs(lines: Rows) -> Iterator[tuple[int, list[int]]]:
    for at, line in enumerate(lines):
        for white, cells in groupby(enumerate(line), lambda cell: cell[1] > 0):
            run = [position for position, _ in cells]
            if white and len(run) > 1:
                yield at, run
