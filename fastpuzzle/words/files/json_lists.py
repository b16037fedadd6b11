"""Reads a word list in JSON or JSON Lines."""

from collections.abc import Collection, Iterable
from itertools import chain, islice
from typing import Any

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.text.values import parse_json
from fastpuzzle.words.files.columns import (
    MOST,
    WORD_HEADINGS,
    Record,
    WantedColumn,
    cell_at,
    choose_column,
    is_word,
)
from fastpuzzle.words.files.counts import EntryCounts
from fastpuzzle.words.files.tables import warn_of_doubt

_SAMPLE_RECORDS = 2_000
_KEYS_OF_A_WRAPPER = 12
_LABELS = (
    *("about", "author", "comment", "count", "data", "date", "description", "dictionary"),
    *("entries", "id", "items", "lang", "language", "length", "licence", "license", "list", "name"),
    *("results", "size", "source", "status", "title", "total", "type", "version", "wordlist"),
)
_SHORTEST_LIST = 10  # of words, as against the definitions of one


def json_entries(
    text: str, wanted: WantedColumn, source: str, counter: EntryCounts | None
) -> Iterable[str]:
    """The items of an array or the keys of an object. An array of records is a table."""
    value = _parse(text)
    if isinstance(value, dict):
        key = _wrapping_key(value, wanted)
        if key is None:
            if counter:
                return _counted_keys(value, counter)
            return _from_object(value, wanted, source)
        value = value[key]
        if str(wanted).lower() == key.lower():
            wanted = None  # It named the list, and not a column of it.
    if isinstance(value, dict) and all(map(str.isdecimal, value)):
        value = list(value.values())  # as pandas writes a column
    if isinstance(value, dict):
        return _counted_keys(value, counter) if counter else _strings(value)
    if not counter and all(isinstance(item, str) for item in value):
        return _strings(value)
    if all(isinstance(item, dict) for item in value):
        headings = list(dict.fromkeys(chain.from_iterable(value[:_SAMPLE_RECORDS])))
        records = [_cells(map(item.get, headings)) for item in value]
        return _from_table([headings, *records], 1, wanted, source, counter)
    records = [_cells(_as_list(item)) for item in value]
    return _from_table(records, 0, wanted, source, counter)


def _parse(text: str) -> Any:
    if _is_json_lines(text):
        lines = filter(str.strip, text.split("\n"))
        return parse_json(f"[{','.join(lines)}]")
    return parse_json(text)


def _is_json_lines(text: str) -> bool:
    """Whether the first line is a whole object or array, and the next starts another."""
    first, _, rest = text.strip().partition("\n")
    if not rest:
        return False
    opening, closing = first[0], first.rstrip()[-1]
    return opening + closing in ("{}", "[]") and rest.lstrip().startswith(opening)


def _wrapping_key(value: dict[str, Any], wanted: WantedColumn) -> str | None:
    """The key under which the words are, if the keys are not the words themselves."""
    holders = [key for key, item in value.items() if isinstance(item, list | dict)]
    names = [wanted.lower()] if isinstance(wanted, str) else WORD_HEADINGS
    is_small = len(value) <= _KEYS_OF_A_WRAPPER
    for key in holders:
        if key.lower() in names and (wanted or (is_small and _holds_entries(value[key]))):
            return key
    if is_small and len(holders) == 1 and wanted != 1 and _wraps(value, holders[0]):
        return holders[0]
    has_choice = len(holders) > 1 if is_small else len(holders) > 0
    if wanted is None and has_choice:
        longest = max(len(value[key]) for key in holders)
        if longest >= max(len(value), _SHORTEST_LIST):
            raise InputError(
                f"the JSON has several lists: {quoted(', '.join(holders))}. "
                "Name one with column= (--word-column), or pass 2 for them all."
            )
    return None


def _holds_entries(items: Collection[Any]) -> bool:
    """Whether these are words or records, and not the senses of one word."""
    sample = list(islice(items, _SAMPLE_RECORDS))
    phrases = sum(isinstance(item, str) and " " in item for item in sample)
    return phrases <= MOST * len(sample)


def _wraps(value: dict[str, Any], key: str) -> bool:
    """Whether a small object describes its one list, and is no dictionary with a list in it."""
    others = [other for other in value if other != key]
    labels = sum(other.lower() in _LABELS or not is_word(other) for other in others)
    is_long = len(value[key]) >= _SHORTEST_LIST and _holds_entries(value[key])
    return is_long or key.lower() in _LABELS or labels >= MOST * len(others)


def _from_object(value: dict[str, Any], wanted: WantedColumn, source: str) -> Iterable[str]:
    """The keys are column 1, and the values column 2."""
    if wanted is None and all(map(str.isdecimal, value)):
        wanted = 2
    if wanted not in (None, 1, 2, "all"):
        raise InputError(f"the JSON object has no array called {quoted(str(wanted))}.")
    inside = [_strings(_as_list(item)) for item in value.values()]
    sample = list(chain.from_iterable(inside[:_SAMPLE_RECORDS]))
    if wanted is None and sample and all(map(is_word, sample)):
        first_key = next(iter(value))
        warn_of_doubt(source, "the keys, as column 1", [first_key, *sample[:9]])
    if wanted == 2:
        return chain.from_iterable(inside)
    if wanted == "all":
        return chain(_strings(value), *inside)
    return _strings(value)


def _counted_keys(value: dict[str, Any], counter: EntryCounts) -> list[str]:
    if counter.column != 2:
        raise InputError("the counts in a JSON object are its values, which are column 2.")
    for word, count in value.items():
        entry, cell = _cells([word, count])
        counter.add(entry, cell)
    return counter.entries


def _from_table(
    records: list[Record],
    headers: int,
    wanted: WantedColumn,
    source: str,
    counter: EntryCounts | None,
) -> Iterable[str]:
    """`headers` is how many of the records are known to be headers: 0 or 1."""
    choice = choose_column(records[:_SAMPLE_RECORDS], wanted, has_delimiter=True)
    first_entry = headers if choice.header is None else choice.header + 1
    body = records[first_entry:]
    if choice.position is None and not counter:
        return chain.from_iterable(body)
    if choice.header is None and headers and wanted is None:
        choice = choose_column(body[:_SAMPLE_RECORDS], None, has_delimiter=True)
    position = choice.position or 0
    if choice.doubtful:
        warn_of_doubt(source, f"column {position + 1}", body[0])
    if not counter:
        return (cell_at(record, position) for record in body)
    count_at, count_header = counter.locate(records)
    if count_header is not None:
        body = records[count_header + 1 :]
    for record in body:
        counter.add(cell_at(record, position), cell_at(record, count_at))
    return counter.entries


def _as_list(item: Any) -> list[Any]:
    return item if isinstance(item, list) else [item]


def _strings(items: Iterable[Any]) -> list[str]:
    return [item.strip().replace("\n", " ") for item in items if isinstance(item, str)]


def _cells(items: Iterable[Any]) -> Record:
    return _strings(str(item) if type(item) in (str, int, float) else "" for item in items)
