"""Finds a board's rows in JSON, or in a list or an array as Python prints it."""

import re
from collections.abc import Sequence
from typing import Any

from fastpuzzle.boards.model._rules import MAX_BOARD_SIDE
from fastpuzzle.errors import InputError, quoted
from fastpuzzle.text import decoding
from fastpuzzle.text.literals import read_literal

Size = tuple[int, int]
"""A board's height and width."""

_FLAT_START = re.compile(r"\s*+\[\s*+(?:null|0)\s*+,")
_PYTHON_START = re.compile(r"\s*+(?:array)?[\[({][\[(\s,0]*+(?:'|None\b|nan\b)")
_FORM = "an array of rows, each a string or an array of cells"


def is_json(text: str) -> bool:
    return any(start.match(text) for start in (decoding.JSON_START, _FLAT_START, _PYTHON_START))


def json_rows(text: str, sizes: Sequence[Size]) -> list[Any]:
    """Each row, as a text or a list of cells."""
    value = read_literal(text)
    while isinstance(value, dict):
        value = _board_in(value, sizes)
    if not isinstance(value, list):
        raise InputError(f"the JSON must be {_FORM}.")
    rows = _in_rows(value, sizes)
    cells = [cell for row in rows if isinstance(row, list) for cell in row]
    if any(isinstance(item, dict) for item in [*rows, *cells]):
        raise InputError(
            "the JSON has objects for its squares, and programs differ in how those give a place "
            f"or a blank. Save {_FORM}, with a letter for each tile."
        )
    if len(rows) > 2 * MAX_BOARD_SIDE and not cells:
        height, width = sizes[0]
        raise InputError(f"the JSON has {len(rows)} cells, but the board has {height * width}.")
    if not all(isinstance(row, str | list) for row in rows):
        raise InputError(f"the JSON must be {_FORM}.")
    return rows


def _board_in(value: dict[str, Any], sizes: Sequence[Size]) -> Any:
    """What is under "board", or else the only array, or else the only one of a board's size."""
    if isinstance(value.get("board"), list | dict):
        return value["board"]
    keys = [key for key, item in value.items() if isinstance(item, list)]
    if len(keys) > 1:
        keys = [key for key in keys if _has_a_size(_in_rows(value[key], sizes), sizes)]
        if not keys:
            raise InputError("no array in the JSON has the board's size.")
    if len(keys) > 1:
        raise InputError(
            f"both {quoted(keys[0])} and {quoted(keys[1])} in the JSON have the board's size. "
            'Call the right one "board".'
        )
    return value[keys[0]] if keys else None


def _in_rows(items: list[Any], sizes: Sequence[Size]) -> list[Any]:
    """A flat array of cells is cut into rows, and any other stays."""
    for height, width in sizes:
        if len(items) == height * width and not any(isinstance(item, list) for item in items):
            return [items[start : start + width] for start in range(0, len(items), width)]
    return items


def _has_a_size(rows: list[Any], sizes: Sequence[Size]) -> bool:
    """A row's text may be longer than the row, as with [CH]."""
    shortest = min((len(row) if isinstance(row, str | list) else 0 for row in rows), default=0)
    return any(len(rows) == height and shortest >= width for height, width in sizes)
