"""Draws a codeword, with whatever letters are known, above its key."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from fastpuzzle.cipher.codeword.grid import Rows, word_squares
from fastpuzzle.text import svg

_CELL = 36
_MARGIN = 10


def draw(
    grid: Rows | None,
    words: Rows,
    numbers: Sequence[int],
    hints: Collection[int],
    key: Mapping[int, str],
    unknown: Collection[int],
) -> str:
    """`key` has capitals. Hinted ones are red, and the words at `unknown` are tinted."""
    rows = grid or words
    svg.check_size(sum(map(len, rows)))
    row_height = _CELL if grid else _CELL + 8
    listed = ([(r, c) for c in range(len(word))] for r, word in enumerate(words))
    squares = word_squares(grid) if grid else listed
    tinted = {square for i, word in enumerate(squares) if i in unknown for square in word}
    columns = max(*map(len, rows), min(13, len(numbers)))

    def cell(column: int, y: float, number: int, fill: str) -> Iterator[str]:
        x = _MARGIN + column * _CELL
        yield svg.square(x, y, _CELL, fill if number else svg.INK)
        if number:
            yield svg.text(x + 2 + 2.7 * len(str(number)), y + 7, 9, str(number))
        if number in key:
            colour = svg.ACCENT if number in hints else svg.INK
            yield svg.text(x + _CELL / 2 + 1, y + _CELL / 2 + 4, 20, key[number], colour)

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
