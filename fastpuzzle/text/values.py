"""Reads JSON, and numbers as programs save them."""

import json
import re
from decimal import Decimal
from itertools import accumulate
from typing import Any

from fastpuzzle.errors import InputError

MAX_NESTING = 50
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_DECIMAL = re.compile(r"-?[0-9]{1,20}\.[0-9]{0,20}(?:[eE]\+?[0-9]{1,2})?")  # "7.0" or "1.2e+01"


def parse_json(text: str) -> Any:
    """The value, if it is not nested so deeply that reading it could overflow the stack."""
    if text.count("[") + text.count("{") > MAX_NESTING:
        brackets = re.sub(r"[^\[\]{}]+", "", _JSON_STRING.sub("", text))
        if any(d > MAX_NESTING for d in accumulate(1 if b in "[{" else -1 for b in brackets)):
            raise InputError(f"the JSON is nested past the limit of {MAX_NESTING} levels.")
    try:
        return json.loads(text)
    except ValueError as error:
        raise InputError(f"the JSON is malformed: {error}.") from None


def without_decimals(cell: str) -> str:
    """A whole number that was saved as a float, such as "7.0", as "7". Other cells stay."""
    if "." in cell and _DECIMAL.fullmatch(cell) and Decimal(cell) == int(Decimal(cell)):
        return str(int(Decimal(cell)))
    return cell
