"""Splits the rows of a printed grid in which a space is an empty square.

Padding and indentation look just like such squares, and would move every tile. So the rows are
read only if column headings stand above the squares, or if each row is exactly as wide as they are.
"""

import re
import string
from itertools import islice

Span = tuple[int, int]

_LONGEST_ROW_OF_ABC = 4  # On a board this narrow, "ABCD" may well be a row and no heading.
_TOKEN = re.compile(r"[^\s|]+")
_HEADING = re.compile("[0-9] (?= )|[^ ]+")  # pandas pads a number of one digit on its right.


def is_heading(squares: list[str], width: int) -> bool:
    """Whether these are the columns' letters, or their numbers from 0 or 1."""
    shown = [square.upper() for square in squares if square]
    numbers = list(map(str, range(width + 1)))
    if shown == list(string.ascii_uppercase[:width]):
        return width > _LONGEST_ROW_OF_ABC or len(squares) != width
    return width > 1 and shown in (numbers[:-1], numbers[1:], numbers[1:-1])


def heading_spans(text: str, width: int) -> list[Span]:
    """Where each column's heading stands in its line, if the text has just `width` of them."""
    for line in text.split("\n"):
        tokens = list(islice(_HEADING.finditer(line), width + 1))
        headings = [token[0].strip() for token in tokens]
        has_more = len(tokens) > width and is_heading(headings, width + 1)
        if len(tokens) >= width and is_heading(headings[:width], width) and not has_more:
            return [token.span() for token in tokens[:width]]
        if width > _LONGEST_ROW_OF_ABC and line.strip().upper() == string.ascii_uppercase[:width]:
            first = len(line) - len(line.lstrip())
            return [(at, at + 1) for at in range(first, first + width)]
    return []


def under_headings(columns: list[Span], line: str, start: int) -> list[str]:
    """The squares of a line, from the position where its row number ends, or 0."""
    end = columns[-1][1]
    # Editors drop the spaces at a line's end, but then only a number shows it to be a row.
    if start > columns[0][0] or (len(line) < end and not start):
        return []
    beside = line[end:]
    if beside.strip() and not beside.startswith(("  ", "\t", "|", " |")):
        return []
    if end - columns[0][0] == len(columns):  # Each square is one character.
        before, inside = line[start : columns[0][0]], line[columns[0][0] : end].ljust(len(columns))
        return [] if before.strip(" |") else [square.strip() for square in inside]
    squares = [""] * len(columns)
    for token in _TOKEN.finditer(line, start, end):
        under = [
            at
            for at, (left, right) in enumerate(columns)
            if token.start() < right and left < token.end()
        ]
        if len(under) != 1:
            return []
        squares[under[0]] += token[0]
    return squares


def of_exact_width(length: int, offset: int, width: int, line: str, start: int) -> list[str]:
    """The squares of a line that has `length` characters after its number, or between bars.

    A square is each character, or else every other one from the `offset`.
    """
    inside = line[start:]
    if inside.lstrip().startswith("|") and inside.count("|") > 1:
        inside = inside.split("|")[1]
    elif start and length == width:
        inside = inside[1:] if inside.startswith(" ") else ""  # the gap after the number
    if len(inside) != length or "\t" in inside or "|" in inside:
        return []
    if length > width and inside[1 - offset :: 2].strip():
        return []
    return [square.strip() for square in (inside[offset::2] if length > width else inside)]


def exact_widths(width: int) -> list[tuple[int, int]]:
    """Each length and offset for `of_exact_width` that leaves room for no further square."""
    return [(width, 0), (2 * width - 1, 0), (2 * width, 0), (2 * width, 1), (2 * width + 1, 1)]
