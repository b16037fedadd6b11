"""Reads JSON and TOML, and numbers as programs save them."""

import json
import re
from collections.abc import Callable
from decimal import Decimal
from itertools import accumulate
from typing import Any

from fastpuzzle.errors import InputError

MAX_NESTING = 50
MAX_DOTS = 1_000
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_DECIMAL = re.compile(r"-?[0-9]{1,20}\.[0-9]{0,20}(?:[eE]\+?[0-9]{1,2})?")  # "7.0" or "1.2e+01"


def parse_json(text: str, decode: Callable[[str], Any] = json.loads) -> Any:
    """The value, if it is not nested so deeply that reading it could overflow the stack."""
    if text.count("[") + text.count("{") > MAX_NESTING:
        brackets = re.sub(r"[^\[\]{}]+", "", _JSON_STRING.sub("", text))
        depths = accumulate(1 if bracket in "[{" else -1 for bracket in brackets)
        if any(depth > MAX_NESTING for depth in depths):
            raise InputError(f"the JSON is nested past the limit of {MAX_NESTING} levels.")
    try:
        return decode(text)
    except ValueError as error:
        raise InputError(f"the JSON is malformed: {error}.") from None


def parse_toml(text: str, advice: str) -> dict[str, Any]:
    import tomllib

    # tomllib needs memory in the square of a dotted key's length.
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") > MAX_DOTS:
            raise InputError(f"line {number} is past the limit of {MAX_DOTS:,} dots.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{error}. {advice}") from None


def without_decimals(cell: str) -> str:
    """A whole number that was saved as a float, such as "7.0", as "7". Other cells stay."""
    if "." in cell and _DECIMAL.fullmatch(cell):
        number = Decimal(cell)
        if number == int(number):
            return str(int(number))
    return cell
