"""Reads racks from JSON Lines, or from an array in JSON."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, repeat
from typing import Any, NamedTuple

from fastpuzzle.errors import InputError, at_line, placed, quoted
from fastpuzzle.racks.files.cells import load_json
from fastpuzzle.racks.files.records import (
    ABSENT,
    INPUT_ENCODING_FLAG,
    MAX_RECORD,
    RackRecords,
    Trimmer,
    find_column,
    no_column,
)
from fastpuzzle.text import decoding
from fastpuzzle.text.table_reader import take_sample
from fastpuzzle.text.values import parse_json

MAX_KEYS = 1_000
_LONGEST_IN_A_FLOAT = 2**53
_JSON_WORDS = "null", "true", "false", "NaN"
_ARRAY_START = re.compile(r'\s*\[\s*(?:["{\]]|null\b)')  # but not the rack [ch]oo
_FENCE = r'```++(?:[\w \t\r{}.=-]|(?<==)"[^"\n]*+")*+$'  # of Markdown, with a title but no racks
_REMARK = re.compile(rf"(?m)^[^\S\n]*+(?:#.*|//.*|{_FENCE})")
_LIST_IN_A_LIST = re.compile(r"\[[^\[\n]*+\[")  # or only two in one line


class _Objects(NamedTuple):
    records: list[dict[str, Any]]
    place: Callable[[int], str]
    """How a message refers to the record at a position."""
    bare_racks: dict[int, Any]
    """The items that are only a rack, by position. Their records are empty."""


def read_objects(
    path: str, encoding: str | None, trimmer: Trimmer, wanted: str | None, carry: bool
) -> Iterator[RackRecords]:
    """Read JSON Lines or an array. To `carry` the other keys, a first pass finds them all."""
    source = decoding.name_of(path)
    chunks = (chunk for chunk in _chunks(path, encoding) if chunk.records)
    first = next(chunks, _Objects([], partial(_line_of, source, []), {}))
    can_reread = carry and path != "-" and os.path.isfile(path)
    types = _types(_chunks(path, encoding) if can_reread else [first], source)
    has_keys = bool(types)
    rack_key = _rack_key(types, wanted, source)
    types[rack_key].add(str)
    for objects in chain([first], chunks):
        records, place, bare_racks = objects
        if not has_keys and not carry and any(records):  # Only bare racks came before.
            has_keys, rack_key = True, _rack_key(_types([objects], source), wanted, source)
        names = list(types) if carry else [rack_key]
        at = names.index(rack_key)
        columns = [_column(records, name) for name in names]
        racks = columns[at]
        for position, rack in bare_racks.items():
            racks[position] = rack
        if set(map(type, racks)) != {str}:
            racks = [_as_rack(rack, place, position) for position, rack in enumerate(racks)]
        if carry and not can_reread:
            _check_types(objects, types)
        columns[at] = trimmer.trimmed(racks, place)
        yield RackRecords(names, columns, at, place, json_types=[types[name] for name in names])


def _rack_key(keys: Iterable[str], wanted: str | None, source: str) -> str:
    names = list(keys)
    if not names:
        return wanted or "rack"
    at = find_column(names, wanted)
    if at is None:
        raise no_column(source, wanted, f"it has {quoted(', '.join(names))}")
    return names[at]


def _column(records: list[dict[str, Any]], name: str) -> list[Any]:
    return list(map(dict.get, records, repeat(name), repeat(ABSENT)))


def _as_rack(value: Any, place: Callable[[int], str], position: int) -> str:
    if value is None or value is ABSENT:
        return ""
    if not isinstance(value, str):
        raise InputError(f"{place(position)}: a rack must be a string or null.")
    return value


def _chunks(path: str, encoding: str | None) -> Iterator[_Objects]:
    """A rack on a line of its own needs no quotes."""
    source = decoding.name_of(path)
    read = decoding.read_chunks(path, encoding, INPUT_ENCODING_FLAG, longest_line=MAX_RECORD)
    sample, chunks = take_sample(read)
    if _ARRAY_START.match(_REMARK.sub("", sample)):
        text = decoding.join_chunks((text for _, text in chunks), source, MAX_RECORD)
        with placed(source):
            items = parse_json(_REMARK.sub("", text), load_json)
        yield _as_objects(items, lambda at: f"{source}, item {at + 1}")
        return
    for first, text in chunks:
        if records := _all_at_once(text):
            lines = range(first, first + len(records))
            yield _Objects(records, partial(_line_of, source, lines), {})
            continue
        items, numbers = [], []
        for number, line in enumerate(_REMARK.sub("", text).split("\n"), first):
            start = line.lstrip()[:1]
            if not start:
                continue
            is_json = start in '{"' or line.strip() in _JSON_WORDS
            try:
                items.append(parse_json(line, load_json) if is_json else line)
            except InputError as error:
                raise InputError(
                    f"{at_line(source, number)}: {error} Put each object on a line of its own, or "
                    "all in one array."
                ) from None
            numbers.append(number)
        yield _as_objects(items, partial(_line_of, source, numbers))


def _as_objects(items: list[Any], place: Callable[[int], str]) -> _Objects:
    bare_racks = {at: item for at, item in enumerate(items) if not isinstance(item, dict)}
    return _Objects([item if isinstance(item, dict) else {} for item in items], place, bare_racks)


def _all_at_once(text: str) -> list[dict[str, Any]]:
    """The objects, if each line is just one, and is not deeply nested. If not, an empty list.

    Reading the lines as one array is several times as fast as reading each.
    """
    text = text.removesuffix("\n")
    lines = text.count("\n") + 1
    is_one_a_line = text.count("{") == lines and f"}}\n{text}".count("}\n{") == lines
    if not is_one_a_line or _LIST_IN_A_LIST.search(text):
        return []
    try:
        items: list[Any] = load_json("[" + text.replace("\n", ",\n") + "]")
    except (ValueError, RecursionError):
        return []
    return items if len(items) == lines and set(map(type, items)) == {dict} else []


def _line_of(source: str, numbers: Sequence[int], position: int) -> str:
    return at_line(source, numbers[position])


def _types(chunks: Iterable[_Objects], source: str) -> dict[str, set[type]]:
    types: dict[str, set[type]] = defaultdict(lambda: {type(None)})
    for objects in chunks:
        keys = dict.fromkeys(chain.from_iterable(objects.records))
        if len(keys.keys() | types.keys()) > MAX_KEYS:
            raise InputError(f"{source} is past the limit of {MAX_KEYS:,} different keys.")
        for key in keys:
            types[key] |= _types_of(list(map(dict.get, objects.records, repeat(key))))
    return types


def _types_of(values: list[Any]) -> set[type]:
    types = set(map(type, values))
    if int not in types:
        return types
    are_short = types == {int} and max(max(values), -min(values)) <= _LONGEST_IN_A_FLOAT
    return types if are_short else set(map(_type, values))


def _check_types(objects: _Objects, known: dict[str, set[type]]) -> None:
    def are_known(records: list[dict[str, Any]]) -> bool:
        types = _types([objects._replace(records=records)], objects.place(0))
        return all(key in known and types[key] <= known[key] for key in types)

    if objects.records and not are_known(objects.records):
        position = next(at for at, record in enumerate(objects.records) if not are_known([record]))
        raise InputError(
            f"{objects.place(position)} has a key or a type that the first lines lack. "
            "Name the file with -i, so that it can be read twice."
        )


def _type(value: Any) -> type:
    """The value's type. A whole number past 64 bits is an `object`, as no column can hold it."""
    if type(value) is int and abs(value) > _LONGEST_IN_A_FLOAT:
        return object if abs(value) >= 2**63 else LongInt
    return type(value)


class LongInt(int):
    """The type of a whole number that fits 64 bits, but not a float."""

    __slots__ = ()
