"""Draws a board. Premiums are labelled and new tiles framed, so that it also reads in grey."""

import string
from collections.abc import Mapping

from fastpuzzle.boards.model._rules import AS_BLANK, EMPTY
from fastpuzzle.boards.model.rules import (
    LETTER_FACTORS,
    WORD_FACTORS,
    Rules,
    square_name,
)
from fastpuzzle.text import svg

_SIDE = 34
_MARGIN = 24
_FILLS = {
    ".": "#f7f7f4",
    "d": "#dcecf7",
    "t": "#b3d5ee",
    "q": "#8fbfe4",
    "D": "#fadfdc",
    "T": "#f3b9b2",
    "Q": "#ea968c",
}
_TILE = "#e9c879"
_NEW_TILE = "#fff3b0"
_LABEL = "#4a4a4a"
_GRID = "#c4c4c4"


def premium_label(premium: str) -> str:
    if premium in LETTER_FACTORS:
        return f"{LETTER_FACTORS[premium]}L"
    return f"{WORD_FACTORS[premium]}W" if premium in WORD_FACTORS else ""


def draw_board(rules: Rules, cells: bytes, new_tiles: Mapping[tuple[int, int], int]) -> svg.Picture:
    """`new_tiles` has a move's cells by their row and column."""
    height, width = rules._coded.height, rules._coded.width
    shapes = [svg.rectangle(_MARGIN, _MARGIN, width * _SIDE, height * _SIDE, _GRID)]
    for column, letter in enumerate(string.ascii_uppercase[:width]):
        shapes.append(svg.text(_MARGIN + (column + 0.5) * _SIDE, _MARGIN / 2, 12, letter))
    for row in range(height):
        shapes.append(svg.text(_MARGIN / 2, _MARGIN + (row + 0.5) * _SIDE, 12, str(row + 1)))
    for square, cell in enumerate(cells):
        row, column = divmod(square, width)
        if (row, column) in new_tiles:
            inside = _tile(rules, new_tiles[row, column], is_new=True)
        elif cell != EMPTY:
            inside = _tile(rules, cell, is_new=False)
        else:
            inside = _empty_square(rules, row, column)
        shapes.append(svg.moved(_MARGIN + column * _SIDE, _MARGIN + row * _SIDE, inside))
    edge = _MARGIN + _MARGIN / 3
    return svg.Picture("Board", width * _SIDE + edge, height * _SIDE + edge, shapes)


def _empty_square(rules: Rules, row: int, column: int) -> list[str]:
    premium = rules.premiums[row][column]
    shapes = [svg.rectangle(0.5, 0.5, _SIDE - 1, _SIDE - 1, _FILLS[premium])]
    label = "★" if square_name(row, column) == rules.start else premium_label(premium)
    if label:
        shapes.append(svg.text(_SIDE / 2, _SIDE / 2, 11, label, _LABEL))
    return shapes


def _tile(rules: Rules, cell: int, is_new: bool) -> list[str]:
    """A blank has a ring and no value."""
    capital = rules._notation.capitals[cell % AS_BLANK]
    middle = _SIDE / 2
    edge = 3 if is_new else 1
    shapes = [svg.square(edge / 2, edge / 2, _SIDE - edge, _NEW_TILE if is_new else _TILE, edge)]
    if cell & AS_BLANK:
        size = svg.fitting_size(capital, _SIDE - 4, 16)
        ring = f'<circle cx="{middle:g}" cy="{middle:g}" r="12" fill="none" stroke="{svg.INK}"/>'
        return [*shapes, ring, svg.text(middle, middle, size, capital, bold=True)]
    value = str(rules.tile_set.values[rules._notation.tiles[cell]])
    size = svg.fitting_size(capital, _SIDE - 2, 18)
    return [
        *shapes,
        svg.text(middle - 2, middle - 2, size, capital, bold=True),
        svg.text(_SIDE - 4, _SIDE - 7.5, 8, value, anchor="end"),
    ]
