"""Reads a word list in JSON or JSON Lines, or an array in a program's code."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain, islice
from typing import Any

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.text.literals import read_literal
from fastpuzzle.text.table_reader import SAMPLE_LINES
from fastpuzzle.text.values import parse_json
from fastpuzzle.words.entries import MAX_ENTRIES
from fastpuzzle.words.files.columns import (
    MOST,
    Record,
    WantedColumn,
    are_labels,
    cell_at,
    have_sorted_letters,
    is_most,
    is_word,
    named_column,
    several_columns,
    word_column,
)
from fastpuzzle.words.files.counts import EntryCounts

_KEYS_OF_A_WRAPPER = 12
_LABELS = (
    *("about", "author", "comment", "count", "data", "date", "description", "dictionary"),
    *("entries", "id", "items", "lang", "language", "length", "licence", "license", "list", "name"),
    *("results", "size", "source", "status", "title", "total", "type", "version", "wordlist"),
)
_SHORTEST_LIST = 10  # of words, as against the definitions of one


def literal_entries(text: str, wanted: WantedColumn, counter: EntryCounts | None) -> Iterable[str]:
    """The items of an array or the keys of an object. An array of records is a table."""
    value = _parse(text)
    if isinstance(value, dict) and (key := _wrapping_key(value, wanted)) is not None:
        value = value[key]
        if str(wanted).lower() == key.lower():
            wanted = None  # It named the list, and not a column of it.
    if isinstance(value, dict):
        return _from_object(value, wanted, counter)
    if not counter and not any(isinstance(item, list | dict) for item in value):
        return _strings(value)
    if all(isinstance(item, dict) for item in value):
        header = list(dict.fromkeys(chain.from_iterable(value[:SAMPLE_LINES])))
        return _from_table(
            header, [_cells(map(item.get, header)) for item in value], wanted, counter
        )
    records = [_cells(_as_list(item)) for item in value]
    if any(
        isinstance(name, str) and name != "all" for name in (wanted, counter and counter.column)
    ):
        return _from_table(records[0], records[1:], wanted, counter)
    return _from_table([], records, wanted, counter)


def _parse(text: str) -> Any:
    first, _, rest = text.strip().partition("\n")
    is_whole = first[0] + first.rstrip()[-1] in ("{}", "[]")
    if is_whole and rest.lstrip().startswith(first[0]):  # JSON Lines
        return parse_json(f"[{','.join(filter(str.strip, text.split(chr(10))))}]")
    return read_literal(text, MAX_ENTRIES)


def _wrapping_key(value: dict[str, Any], wanted: WantedColumn) -> str | None:
    """The key under which the words are, if the keys are not the words themselves."""
    holders = [key for key, item in value.items() if isinstance(item, list | dict)]
    names = [wanted.lower()] if isinstance(wanted, str) else ["word", "words"]
    is_small = len(value) <= _KEYS_OF_A_WRAPPER
    for key in holders:
        if key.lower() in names and (wanted or (is_small and _holds_entries(value[key]))):
            return key
    if is_small and len(holders) == 1 and wanted != 1 and _wraps(value, holders[0]):
        return holders[0]
    return None


def _holds_entries(items: Collection[Any]) -> bool:
    """Whether these are words or records, and not the senses of one word."""
    sample = islice(items, SAMPLE_LINES)
    return not is_most([isinstance(item, str) and " " in item for item in sample])


def _wraps(value: dict[str, Any], key: str) -> bool:
    """Whether a small object describes its one list, and is no dictionary with a list in it."""
    others = [other for other in value if other != key]
    labels = sum(other.lower() in _LABELS or not is_word(other) for other in others)
    is_long = len(value[key]) >= _SHORTEST_LIST and _holds_entries(value[key])
    return is_long or key.lower() in _LABELS or labels >= MOST * len(others)


def _from_object(
    value: dict[str, Any], wanted: WantedColumn, counter: EntryCounts | None
) -> Iterable[str]:
    """The keys are column 1, and all that stands under them column 2."""
    if counter:
        return _from_table([], [_cells(pair) for pair in value.items()], wanted or 1, counter)
    if wanted not in (None, 1, 2, "all"):
        raise InputError(f"the JSON object has no array called {quoted(str(wanted))}.")
    wanted = wanted or _column_of(dict(islice(value.items(), SAMPLE_LINES)))
    keys = [] if wanted == 2 else _strings(value)
    inner = [] if wanted == 1 else map(_inner_strings, value.values())
    return chain(keys, *inner)


def _column_of(sample: dict[str, Any]) -> int:
    """Whether an object's words are its keys, 1, or stand under them, 2."""
    objects = [item for item in sample.values() if isinstance(item, dict)]
    uses = Counter(chain.from_iterable(objects))
    # The objects under words have the same fields. Those of a trie have letters or other words.
    fields = [len(key) > 1 and uses[key] > MOST * len(objects) for key in chain(*objects)]
    is_trie = objects and all(len(key) == 1 for key in sample)
    if is_trie or (fields and not is_most(fields) and is_most(list(map(is_word, uses)))):
        raise InputError(
            "the JSON is nested like a trie, or in groups. Save the words as one array, or "
            "choose with column= (--word-column): 1 for the outer keys, or 2 for the inner ones."
        )
    if not is_most(list(map(is_word, sample))) or have_sorted_letters(list(sample)):
        return 2 if any(map(_inner_strings, sample.values())) else 1
    for item in sample.values():
        if isinstance(item, list) and any(isinstance(inner, list) for inner in item):
            raise InputError("the JSON has nested arrays under its keys. Name one with column=.")
    under = {key: _strings(_as_list(item)) for key, item in sample.items()}
    cells = list(chain.from_iterable(under.values()))
    if is_most(list(map(is_word, cells))) and not are_labels(cells):
        raise several_columns(next([key, *found[:9]] for key, found in under.items() if found))
    return 1


def _inner_strings(item: Any) -> list[str]:
    return _strings(item if isinstance(item, dict) else _as_list(item))


def _from_table(
    header: Record, records: list[Record], wanted: WantedColumn, counter: EntryCounts | None
) -> Iterable[str]:
    position = word_column(wanted, header, records[:SAMPLE_LINES])
    if position is None:
        if counter:
            raise InputError('frequencies need one column of words, not "all".')
        return chain.from_iterable(records)
    if not counter:
        return (cell_at(record, position) for record in records)
    count_at = named_column(counter.column, header, records)
    for record in records:
        counter.add(cell_at(record, position), cell_at(record, count_at))
    return counter.entries


def _as_list(item: Any) -> list[Any]:
    return item if isinstance(item, list) else [item]


def _strings(items: Iterable[Any]) -> list[str]:
    """The strings among some values. A name in code, such as `True`, has a type of its own."""
    return [item.strip().replace("\n", " ") for item in items if type(item) is str]


def _cells(items: Iterable[Any]) -> Record:
    return _strings(str(item) if type(item) in (str, int, float) else "" for item in items)
