"""Draws a cryptogram to print, with a line above each letter to write on."""

import textwrap

from fastpuzzle.text import svg

_COLUMNS = 30
_PITCH = 20
_LINE = 54
_MARGIN = 10


def draw(text: str) -> svg.Picture:
    lines = textwrap.wrap(text.upper(), _COLUMNS)
    shapes = []
    for row, line in enumerate(lines):
        for column, sign in enumerate(line):
            x, y = _MARGIN + (column + 0.5) * _PITCH, (row + 0.6) * _LINE
            if sign.isalpha():
                shapes.append(svg.line(x - 0.4 * _PITCH, y, x + 0.4 * _PITCH, y))
            if sign != " ":
                shapes.append(svg.text(x, y + (11 if sign.isalpha() else -7), 15, sign))
    return svg.Picture(
        "Cryptogram", 2 * _MARGIN + _COLUMNS * _PITCH, len(lines) * _LINE + _MARGIN, shapes
    )
