"""Reads a word list in JSON or JSON Lines."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.text.records import parse_json
from fastpuzzle.words.columns import WORD_HEADINGS, Column, Row, cell_at, choose_column, is_word
from fastpuzzle.words.wordtable import warn_of_doubt

_SAMPLE_ROWS = 2_000


def json_entries(text: str, wanted: Column, source: str) -> Iterable[str]:
    """The items of an array or the keys of an object. An array of records is a table."""
    value = _parse(text)
    if isinstance(value, dict):
        names = [wanted.lower()] if isinstance(wanted, str) else WORD_HEADINGS
        lists = [key for key, item in value.items() if isinstance(item, list | dict)]
        named = [key for key in lists if key.lower() in names]
        # In a dictionary, "word" is one key among many whose values are alike.
        if not named or (len(lists) == len(value) > len(WORD_HEADINGS) and wanted is None):
            return _from_object(value, wanted, source)
        value, wanted = value[named[0]], None
    if isinstance(value, dict) or all(isinstance(item, str) for item in value):
        return _strings(value)
    if all(isinstance(item, dict) for item in value):
        headings = list(dict.fromkeys(chain.from_iterable(value[:_SAMPLE_ROWS])))
        rows = [_cells(map(item.get, headings)) for item in value]
        return _from_table([headings, *rows], 1, wanted, source)
    rows = [_cells(item if isinstance(item, list) else [item]) for item in value]
    return _from_table(rows, 0, wanted, source)


def _parse(text: str) -> Any:
    first, _, rest = text.strip().partition("\n")
    if rest and first[0] + first.rstrip()[-1] in ("{}", "[]") and rest.lstrip()[0] == first[0]:
        lines = filter(str.strip, text.split("\n"))
        return parse_json(f"[{','.join(lines)}]")
    return parse_json(text)


def _from_object(value: dict[str, Any], wanted: Column, source: str) -> Iterable[str]:
    """The keys are column 1, and the values column 2."""
    if wanted not in (None, 1, 2, "all"):
        raise InputError(f"the JSON object has no array called {quoted(str(wanted))}.")
    inside = [_strings(item if isinstance(item, list) else [item]) for item in value.values()]
    sample = list(chain.from_iterable(inside[:_SAMPLE_ROWS]))
    if wanted is None and sample and all(map(is_word, sample)):
        warn_of_doubt(source, "the keys, as column 1", [next(iter(value)), *sample[:9]])
    keys = [] if wanted == 2 else _strings(value)
    return chain(keys, *inside) if wanted in (2, "all") else keys


def _from_table(rows: list[Row], headers: int, wanted: Column, source: str) -> Iterable[str]:
    position, header, doubtful = choose_column(rows[:_SAMPLE_ROWS], wanted, True)
    body = rows[headers if header is None else header + 1 :]
    if position is None:
        return chain.from_iterable(body)
    if header is None and headers and wanted is None:
        position, _, doubtful = choose_column(body[:_SAMPLE_ROWS], None, True)
    if doubtful:
        warn_of_doubt(source, f"column {(position or 0) + 1}", body[0])
    return (cell_at(row, position or 0) for row in body)


def _strings(items: Iterable[Any]) -> list[str]:
    return [item.strip().replace("\n", " ") for item in items if isinstance(item, str)]


def _cells(items: Iterable[Any]) -> Row:
    return _strings(str(item) if type(item) in (str, int, float) else "" for item in items)
