"""Draws a cryptogram to print, with a line above each letter to write on."""

import textwrap
from collections.abc import Mapping

from fastpuzzle.text import svg

_COLUMNS = 30
_PITCH = 20
_LINE = 54
_MARGIN = 10


def draw(text: str, given: Mapping[str, str]) -> svg.Picture:
    """`given` has the plain capitals of some cipher capitals."""
    lines = textwrap.wrap(text.upper(), _COLUMNS)
    shapes = []
    for row, line in enumerate(lines):
        for column, sign in enumerate(line):
            x, y = _MARGIN + (column + 0.5) * _PITCH, (row + 0.6) * _LINE
            if sign.isalpha():
                shapes.append(svg.line(x - 0.4 * _PITCH, y, x + 0.4 * _PITCH, y))
            if sign != " ":
                shapes.append(svg.text(x, y + 11, 15, sign))
            if sign in given:
                shapes.append(svg.text(x, y - 10, 17, given[sign], bold=True))
    return svg.Picture(
        "Cryptogram", 2 * _MARGIN + _COLUMNS * _PITCH, len(lines) * _LINE + _MARGIN, shapes
    )
