"""Draws a grid of blocks: a puzzle to print, or an answer with an arrow on each turned block."""

import math
from collections.abc import Iterator, Sequence

from fastpuzzle.blocks.grid import Symbol
from fastpuzzle.blocks.solving import Turns
from fastpuzzle.text import svg

_CELL = 36
_GAP = 22
_BADGE = 13
_ARC = 7


def draw(grid: Sequence[Sequence[Symbol]], block: int, turns: Turns | None = None) -> str:
    across, pitch = len(grid) // block, block * _CELL + _GAP
    longest = max(len(str(symbol)) for row in grid for symbol in row)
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
        shapes.append(svg.text(left + 3 * len(str(number + 1)), top - 7, 10, str(number + 1)))
        if turn:
            shapes += _arrow(left + block * _CELL + 2, top - 2, turn)
    side = _GAP + across * pitch
    return svg.document(side, side, "Rotating blocks", shapes)


def _arrow(x: float, y: float, turn: int) -> Iterator[str]:
    """An arc through the shortest way to make the turn, with its head at the end."""
    way, quarters = (-1, 1) if turn == 3 else (1, turn)
    start, end = -way * quarters * math.pi / 3, way * quarters * math.pi / 3 - way * 0.35

    def point(angle: float, radius: float = _ARC) -> str:
        # A short arc is moved down, to stand in the middle of its badge.
        centre = y + (3.5 if quarters == 1 else 0.5)
        return f"{x + radius * math.sin(angle):.1f},{centre - radius * math.cos(angle):.1f}"

    head = " ".join([point(end, _ARC - 4), point(end, _ARC + 4), point(end + way * 0.8, _ARC + 1)])
    arc = f"M{point(start)} A{_ARC},{_ARC} 0 {int(quarters > 1)} {int(way > 0)} {point(end)}"
    yield f'<circle cx="{x:g}" cy="{y:g}" r="{_BADGE}" fill="{svg.ACCENT}"/>'
    yield f'<path d="{arc}" fill="none" stroke="{svg.PAPER}" stroke-width="2"/>'
    yield f'<polygon points="{head}" fill="{svg.PAPER}"/>'
