"""The cells of any column as text."""

import json
import math
from collections.abc import Callable
from functools import partial
from typing import Any

from fastpuzzle.racks.files.records import ABSENT
from fastpuzzle.text.escaping import printable_json

_ENDLESS = 2**31 - 1, 2**63 - 1  # what DuckDB and PostgreSQL store for an infinite date or time


def as_strings(column: Any) -> list[str]:
    """A column of strings, or any Arrow array. A null is an empty cell."""
    if isinstance(column, list):
        return column
    try:
        return list(map(_as_text, _cells(column)))
    except (OverflowError, ValueError):
        return [_arrow_text(column[record : record + 1]) for record in range(len(column))]


def as_json_values(column: Any) -> list[Any]:
    """A list of JSON values, or any Arrow array. What JSON has no type for becomes text."""
    if isinstance(column, list):
        return column
    try:
        return list(map(_as_json_value, _cells(column)))
    except (OverflowError, ValueError):
        is_valid = column.is_valid().to_pylist()
        return [
            text if has else None for text, has in zip(as_strings(column), is_valid, strict=True)
        ]


def _cells(column: Any) -> list[Any]:
    """Python's times have no nanoseconds, so a time that has some is given as text."""
    cells: list[Any] = column.to_pylist()
    if str(column.type) == "time64[ns]":
        for at, text in enumerate(column.cast("string").to_pylist()):
            if text is not None and not text.endswith("000"):
                cells[at] = text
    return cells


def _as_json_value(cell: Any) -> Any:
    if isinstance(cell, list | tuple):
        return list(map(_as_json_value, cell))
    if isinstance(cell, dict):
        return {key: _as_json_value(value) for key, value in cell.items()}
    is_plain = isinstance(cell, str | int | None) or (
        isinstance(cell, float) and math.isfinite(cell)
    )
    return cell if is_plain else _as_text(cell)


def json_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or value is ABSENT:
        return ""
    return dumped(value, _plain_json)


class _OutOfRange:
    """A number such as 1e999 or 1e-999, which a float would turn into infinity or 0."""

    def __init__(self, text: str) -> None:
        self.text = text


def _number(text: str) -> float | _OutOfRange:
    number = float(text)
    if math.isinf(number):
        return _OutOfRange(text)
    if number == 0:
        mantissa, _, _ = text.lower().partition("e")
        if float(mantissa) != 0:
            return _OutOfRange(text)
    return number


load_json = json.JSONDecoder(parse_float=_number).decode
_plain_json = partial(json.dumps, ensure_ascii=False)


def dumped(value: Any, dump: Callable[[Any], str] = printable_json) -> str:
    """The JSON text of a value from `load_json`. A number out of range keeps its own text."""
    try:
        return dump(value)
    except TypeError:
        if isinstance(value, _OutOfRange):
            return value.text
        if isinstance(value, list):
            return "[" + ", ".join(dumped(item, dump) for item in value) + "]"
        return "{" + ", ".join(f"{dump(k)}: {dumped(v, dump)}" for k, v in value.items()) + "}"


def _as_text(cell: Any) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return "" if cell is None else str(cell)


def _arrow_text(one: Any) -> str:
    """The text of a one-cell Arrow array, even for a date or a time outside Python's range."""
    try:
        return _as_text(one[0].as_py())
    except (OverflowError, ValueError):
        stored = getattr(one[0], "value", None)
        if isinstance(stored, int) and abs(stored) in _ENDLESS:
            return "infinity" if stored > 0 else "-infinity"
        in_brackets = " ".join(one.to_string(window=1 << 30).split())
        return in_brackets[1:-1].strip()
