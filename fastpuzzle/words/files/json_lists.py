"""Reads a word list in JSON or JSON Lines, or an array in a program's code."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain, islice
from typing import Any

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.text.literals import read_literal
from fastpuzzle.text.table_reader import SAMPLE_LINES
from fastpuzzle.text.values import parse_json
from fastpuzzle.words.files.columns import (
    MOST,
    Record,
    WantedColumn,
    are_labels,
    cell_at,
    has_headings,
    have_sorted_letters,
    is_most,
    is_word,
    named_column,
    number_columns,
    several_columns,
    word_column,
)
from fastpuzzle.words.files.counts import EntryCounts

_MAX_ITEMS = 10_000_000  # in code, which unlike JSON is read an item at a time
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
    if any(isinstance(item, dict) for item in value):
        return _from_records(value, wanted, counter)
    first, *others = records = [_cells(_as_list(item)) for item in value] or [[]]
    names = [name for name in (wanted, counter and counter.column) if isinstance(name, str)]
    is_named = any(name != "all" for name in names)
    numbers = number_columns(others[:SAMPLE_LINES])
    if is_named or ((numbers or wanted != "all") and has_headings(first, numbers)):
        return _from_table(first, others, wanted, counter)
    return _from_table([], records, wanted, counter)


def _from_records(
    items: list[Any], wanted: WantedColumn, counter: EntryCounts | None
) -> Iterable[str]:
    objects = [item if isinstance(item, dict) else {"word": item} for item in items]
    header = list(dict.fromkeys(chain.from_iterable(objects[:SAMPLE_LINES])))
    return _from_table(header, [_cells(map(item.get, header)) for item in objects], wanted, counter)


def _parse(text: str) -> Any:
    first, _, rest = text.strip().partition("\n")
    is_whole = first[0] + first.rstrip()[-1] in ("{}", "[]")
    if is_whole and rest.lstrip().startswith(first[0]):  # JSON Lines
        lines = filter(str.strip, text.split("\n"))
        return parse_json(f"[{','.join(lines)}]")
    return read_literal(text, _MAX_ITEMS)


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
    inner = list(chain.from_iterable(map(_as_list, value.values())))
    has_word_keys = is_most(list(map(is_word, islice(value, SAMPLE_LINES))))
    # Records may stand under their ids, or in groups such as "easy" and "hard".
    has_records = inner and all(isinstance(item, dict) for item in inner) and wanted not in (1, 2)
    if has_records and (isinstance(inner[0].get("word"), str) or not has_word_keys):
        return _from_records(inner, wanted, counter)
    if counter:
        return _from_table([], [_cells(pair) for pair in value.items()], wanted or 1, counter)
    if wanted not in (None, 1, 2, "all"):
        raise InputError(f"the JSON object has no array called {quoted(str(wanted))}.")
    wanted = wanted or _column_of(dict(islice(value.items(), SAMPLE_LINES)))
    keys = [] if wanted == 2 else _strings(value)
    return chain(keys, *([] if wanted == 1 else map(_inner_strings, value.values())))


def _column_of(sample: dict[str, Any]) -> int:
    """Whether an object's words are its keys, 1, or stand under them, 2."""
    holders = [key for key, item in sample.items() if isinstance(item, list | dict)]
    names = ""
    if 0 < len(holders) <= _KEYS_OF_A_WRAPPER:
        names = f"one of the keys {quoted(', '.join(holders))}, "
    if _is_nested(sample):
        raise InputError(
            "the JSON is nested, as a trie is. Save the words as one array, or choose with "
            f"column= (--word-column): {names}1 for the outer keys, or 2 for the inner ones."
        )
    if not is_most(list(map(is_word, sample))) or have_sorted_letters(list(sample)):
        return 2 if any(map(_inner_strings, sample.values())) else 1
    under = {key: _inner_strings(item) for key, item in sample.items() if type(item) is not dict}
    cells = list(chain.from_iterable(under.values()))
    if is_most(list(map(is_word, cells))) and not are_labels(cells):
        example = next([key, *found[:9]] for key, found in under.items() if found)
        raise several_columns(example, names)
    return 1


def _is_nested(sample: dict[str, Any]) -> bool:
    """Whether the objects under the keys may hold words, and do not just describe one each."""
    objects = [item for item in sample.values() if isinstance(item, dict)]
    if not objects:
        return False
    if all(len(key) == 1 for key in sample) or any("words" in item for item in objects):
        return True
    uses = Counter(chain.from_iterable(objects))
    # A field is in most objects, or is a label such as "noun", or has a definition.
    are_fields = []
    for key, item in chain.from_iterable(map(dict.items, objects)):
        is_usual = len(key) > 1 and uses[key] > MOST * len(objects) > MOST
        are_fields.append(is_usual or not is_word(key) or " " in "".join(_inner_strings(item)))
    return bool(uses) and not is_most(are_fields) and not are_labels(list(uses.elements()))


def _inner_strings(item: Any) -> list[str]:
    """The keys of an object, or else the strings in some arrays, however deep."""
    if isinstance(item, list):
        inner = (each for each in item if not isinstance(each, dict))
        return list(chain.from_iterable(map(_inner_strings, inner)))
    return _strings(item if isinstance(item, dict) else [item])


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
    """With its exponent, a float's point cannot be taken to part thousands."""
    forms = {str: "", int: "d", float: ".17e"}
    return _strings(
        format(item, forms[type(item)]) if type(item) in forms else "" for item in items
    )
