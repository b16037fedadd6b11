"""Draws a grid of blocks: a puzzle to print, or an answer with a badge on each turned block."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from itertools import chain

from fastpuzzle.blocks.grid import Symbol
from fastpuzzle.blocks.solving import Turns
from fastpuzzle.text import svg

_CELL = 36
_GAP = 22
_BADGE = 13
_ARC = 7
_LINE = 18


def draw(
    grid: Sequence[Sequence[Symbol]], block: int, turns: Turns | None = None, question: str = ""
) -> svg.Picture:
    across = len(grid) // block
    pitch = block * _CELL + _GAP
    longest = max(len(str(symbol)) for symbol in chain.from_iterable(grid))
    font = min(20, 48 / longest)
    shapes = []
    for number in range(across**2):
        down, right = divmod(number, across)
        left, top = _GAP + right * pitch, _GAP + down * pitch
        turn = 0 if turns is None else int(turns[down, right])
        for i in range(block):
            for j in range(block):
                x, y = left + j * _CELL, top + i * _CELL
                symbol = str(grid[down * block + i][right * block + j])
                shapes.append(svg.square(x, y, _CELL, svg.TINT if turn else svg.PAPER, 0.5))
                shapes.append(svg.text(x + _CELL / 2, y + _CELL / 2, font, symbol))
        shapes.append(svg.square(left, top, block * _CELL, "none", 2))
        label = str(number + 1)
        shapes.append(svg.text(left + 3 * len(label), top - 7, 10, label))
        if turn:
            shapes += _badge(left + block * _CELL + 2, top - 2, turn)
    side = _GAP + across * pitch
    lines = textwrap.wrap(question, max(side // 7, 12))
    shapes += [svg.text(side / 2, side + at * _LINE, 13, line) for at, line in enumerate(lines)]
    return svg.Picture("Rotating blocks", side, side + len(lines) * _LINE, shapes)


def with_empty_grid(puzzle: svg.Picture, side: int, across: int) -> svg.Picture:
    """A puzzle above a grid to write its answer in, which has `across` blocks in a row."""
    cell = _CELL * 0.8
    block = cell * side / across
    shapes = []
    for row in range(side):
        for column in range(side):
            shapes.append(svg.square(column * cell, row * cell, cell, svg.PAPER, 0.5))
    for row in range(across):
        for column in range(across):
            shapes.append(svg.square(column * block, row * block, block, "none", 2))
    below = svg.moved((puzzle.width - side * cell) / 2, puzzle.height + _GAP / 2, shapes)
    return puzzle._replace(
        height=puzzle.height + side * cell + _GAP, shapes=[*puzzle.shapes, below]
    )


def _badge(x: float, y: float, turn: int) -> Iterator[str]:
    """A dark disc with an arrow for a quarter turn, and a light one with "180°" for a half turn."""
    fill = svg.PAPER if turn == 2 else svg.ACCENT
    edge = f'stroke="{svg.ACCENT}" stroke-width="1.5"'
    yield f'<circle cx="{x:g}" cy="{y:g}" r="{_BADGE}" fill="{fill}" {edge}/>'
    if turn == 2:
        yield svg.text(x + 0.5, y, 10, "180°", bold=True)
        return
    is_clockwise = turn == 1
    sign = 1 if is_clockwise else -1
    start = -sign * math.pi / 3
    end = sign * (math.pi / 3 - 0.35)

    def point(angle: float, radius: float = _ARC) -> str:
        # The arc is moved down, to stand in the middle of its badge.
        return f"{x + radius * math.sin(angle):.1f},{y + 3.5 - radius * math.cos(angle):.1f}"

    head = " ".join([point(end, _ARC - 4), point(end, _ARC + 4), point(end + sign * 0.8, _ARC + 1)])
    arc = f"M{point(start)} A{_ARC},{_ARC} 0 0 {int(is_clockwise)} {point(end)}"
    yield f'<path d="{arc}" fill="none" stroke="{svg.PAPER}" stroke-width="2"/>'
    yield f'<polygon points="{head}" fill="{svg.PAPER}"/>'
