"""Draws a cryptogram to print, with a line above each letter to write on, and an alphabet."""

import string
import textwrap
from collections.abc import Mapping

from fastpuzzle.text import svg

_COLUMNS = 30
_PITCH = 20
_LINE = 54
_MARGIN = 10
_BOX = 23
_WIDTH = _COLUMNS * _PITCH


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
    top = len(lines) * _LINE + _MARGIN
    alphabet = _alphabet("".join(lines))
    shapes += _strip(alphabet, given, top)
    return svg.Picture("Cryptogram", 2 * _MARGIN + _WIDTH, top + 2 * _BOX + _MARGIN, shapes)


def _alphabet(capitals: str) -> str:
    signs = set(filter(str.isalpha, capitals))
    usual = string.ascii_uppercase if signs.intersection(string.ascii_uppercase) else ""
    return usual + "".join(sorted(signs.difference(usual)))


def _strip(alphabet: str, given: Mapping[str, str], top: float) -> list[str]:
    """A box to write in above each sign."""
    side = min(_BOX, _WIDTH / max(len(alphabet), 1))
    left = _MARGIN + (_WIDTH - side * len(alphabet)) / 2
    shapes = []
    for column, sign in enumerate(alphabet):
        x = left + column * side
        shapes.append(svg.square(x, top, side, svg.PAPER, 0.5))
        shapes.append(svg.text(x + side / 2, top + side * 1.45, side * 0.55, sign))
        if sign in given:
            shapes.append(
                svg.text(x + side / 2, top + side / 2, side * 0.7, given[sign], bold=True)
            )
    return shapes
