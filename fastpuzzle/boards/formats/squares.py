"""Turns the text of each square into a board's cells."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from fastpuzzle.boards.model._rules import EMPTY
from fastpuzzle.boards.model.rules import Rules, square_name
from fastpuzzle.errors import InputError, counted, quoted

FILLERS = frozenset({"", *".-_·"})
"""What always stands for an empty square."""
_PLAIN = "."  # as a premium
_SMALLEST_LIKELY_BOARD = 5  # Fewer rows are more likely only the ones that have tiles.
_MAY_BE_A_TILE = re.compile(r".*(?:[*?]|[^\W\d_])")
_PREMIUM_NAME = re.compile("(?i)[234dtq][lw]s?")


class Row(NamedTuple):
    place: str
    """How a message refers to it."""
    squares: list[str]


def check_shape(rows: Sequence[Row], rules: Rules, source: str, advice: str) -> None:
    height, width = rules._coded.height, rules._coded.width
    widths = {len(row.squares) for row in rows}
    if len(widths) == 1 and len(rows) != height and widths != {width}:
        if widths == {len(rows)} and len(rows) >= _SMALLEST_LIKELY_BOARD:
            advice = "For another board, pass rules= (--rules)."
        raise InputError(
            f"{source or 'The text'} has {len(rows)} by {widths.pop()} squares, but the board has "
            f"{height} by {width}. {advice}"
        )
    for row in rows:
        if len(row.squares) != width:
            if long_tiles := [tile for tile in rules._notation.capitals if len(tile) > 1]:
                advice += f" Write a tile of several letters as [{long_tiles[0]}]."
            raise InputError(
                f"{row.place}: the row has {counted(len(row.squares), 'square')}, but the board's "
                f"have {width}. {advice}"
            )
    if len(rows) != height:
        raise InputError(
            f"{source or 'The text'} has {counted(len(rows), 'row')}, but the board has {height}. "
            "Write the empty rows too; a spreadsheet saves them if the last square has a dot."
        )


def read_squares(
    rows: Sequence[Row], rules: Rules, has_marks: bool
) -> tuple[bytes, list[InputError]]:
    """The cells of rows that have the board's shape, and an error for each square that is wrong.

    A small letter is a blank. With `has_marks`, an empty square may show its premium.
    """
    tiles: dict[str, int] = {}
    problems: dict[str, str] = {}
    for text in {text for row in rows for text in row.squares} - FILLERS:
        try:
            [tiles[text], *others] = rules._notation.read(text)
            if others:
                del tiles[text]
                problems[text] = f"{quoted(text)} is two tiles, so it needs two squares."
        except InputError as error:
            problems[text] = str(error)
    usual = _usual_marks(rows, rules, tiles)
    cells = bytearray()
    errors = []
    for number, (row, premiums) in enumerate(zip(rows, rules.premiums, strict=True)):
        for column, (text, premium) in enumerate(zip(row.squares, premiums, strict=True)):
            cells.append(tiles.get(text, EMPTY))
            if text not in problems:
                continue
            name = square_name(number, column)
            # The start square often has a star, which no other square has.
            is_star = name == rules.start and not tiles
            if not (has_marks and (is_star or _is_mark(text, premium, usual))):
                errors.append(InputError(f"{row.place}, square {name}: {problems[text]}"))
    return bytes(cells), errors


def _usual_marks(rows: Sequence[Row], rules: Rules, tiles: dict[str, int]) -> dict[str, str]:
    """For each premium, the text that most of its empty squares show, if several agree."""
    shown: dict[str, Counter[str]] = defaultdict(Counter)
    for row, premiums in zip(rows, rules.premiums, strict=True):
        for text, premium in zip(row.squares, premiums, strict=True):
            if text not in tiles:
                shown[premium][text] += 1
    usual = {}
    for premium, counts in shown.items():
        [(text, count)] = counts.most_common(1)
        if count > 1 and 2 * count > counts.total():
            usual[premium] = text
    return usual


def _is_mark(text: str, premium: str, usual: dict[str, str]) -> bool:
    """Whether a text that is no tile stands for an empty square."""
    if text in (usual.get(premium), usual.get(_PLAIN)):
        return True
    if premium == _PLAIN:
        return False
    # A lone * or a foreign letter is more likely a tile that we cannot read.
    return bool(_PREMIUM_NAME.fullmatch(text)) or not _MAY_BE_A_TILE.match(text)
