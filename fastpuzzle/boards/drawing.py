"""Draws a board. Premiums are labelled and new tiles framed, so that it also reads in grey."""

import string
from collections.abc import Mapping

from fastpuzzle.boards.rules import (
    LETTER_FACTORS,
    WORD_FACTORS,
    Rules,
    square_name,
)
from fastpuzzle.boards.search._packed import AS_BLANK, EMPTY
from fastpuzzle.text import svg

_SIDE, _MARGIN = 34, 24
_FILLS = {
    ".": "#f7f7f4",
    "d": "#dcecf7",
    "t": "#b3d5ee",
    "q": "#8fbfe4",
    "D": "#fadfdc",
    "T": "#f3b9b2",
    "Q": "#ea968c",
}
_TILE, _NEW_TILE, _LABEL, _GRID = "#e9c879", "#fff3b0", "#4a4a4a", "#c4c4c4"


def premium_label(premium: str) -> str:
    if premium in LETTER_FACTORS:
        return f"{LETTER_FACTORS[premium]}L"
    return f"{WORD_FACTORS[premium]}W" if premium in WORD_FACTORS else ""


def draw_board(rules: Rules, cells: bytes, new_tiles: Mapping[int, int]) -> svg.Picture:
    height, width = rules._coded.height, rules._coded.width
    shapes = [svg.rectangle(_MARGIN, _MARGIN, width * _SIDE, height * _SIDE, _GRID)]
    for column, letter in enumerate(string.ascii_uppercase[:width]):
        shapes.append(svg.text(_MARGIN + (column + 0.5) * _SIDE, _MARGIN / 2, 12, letter))
    for row in range(height):
        shapes.append(svg.text(_MARGIN / 2, _MARGIN + (row + 0.5) * _SIDE, 12, str(row + 1)))
    for square, cell in enumerate(cells):
        row, column = divmod(square, width)
        premium, is_new = rules.premiums[row][column], square in new_tiles
        if is_new or cell != EMPTY:
            inside = _tile(rules, new_tiles.get(square, cell), is_new)
        else:
            label = "★" if square_name(row, column) == rules.start else premium_label(premium)
            inside = [svg.rectangle(0.5, 0.5, _SIDE - 1, _SIDE - 1, _FILLS[premium])]
            inside += [svg.text(_SIDE / 2, _SIDE / 2, 11, label, _LABEL)] * bool(label)
        shapes.append(svg.moved(_MARGIN + column * _SIDE, _MARGIN + row * _SIDE, inside))
    edge = _MARGIN + _MARGIN / 3
    return svg.Picture("Board", width * _SIDE + edge, height * _SIDE + edge, shapes)


def _tile(rules: Rules, cell: int, is_new: bool) -> list[str]:
    """A blank has a ring and no value."""
    faces, code, middle = rules._faces, cell % AS_BLANK, _SIDE / 2
    edge = 3 if is_new else 1
    shapes = [svg.square(edge / 2, edge / 2, _SIDE - edge, _NEW_TILE if is_new else _TILE, edge)]
    if cell & AS_BLANK:
        size = svg.fitting_size(faces.capitals[code], _SIDE - 4, 16)
        ring = f'<circle cx="{middle:g}" cy="{middle:g}" r="12" fill="none" stroke="{svg.INK}"/>'
        return [*shapes, ring, svg.text(middle, middle, size, faces.capitals[code], bold=True)]
    capital, value = faces.capitals[code], str(rules.tile_set.values[faces.tiles[code]])
    size = svg.fitting_size(capital, _SIDE - 2, 18)
    return [
        *shapes,
        svg.text(middle - 2, middle - 2, size, capital, bold=True),
        svg.text(_SIDE - 4, _SIDE - 7.5, 8, value, anchor="end"),
    ]
