"""Reads racks from JSON Lines, or from an array in JSON."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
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
_ARRAY_START = re.compile(r'\s*\[\s*(?:["{\]]|null\b)')  # but not the rack [ch]oo


class _Objects(NamedTuple):
    records: list[dict[str, Any]]
    place: Callable[[int], str]
    """How a message refers to the record at a position."""


def read_objects(
    path: str, encoding: str | None, trimmer: Trimmer, wanted: str | None, carry: bool
) -> Iterator[RackRecords]:
    """Read JSON Lines or an array. To `carry` the other keys, a first pass finds them all."""
    source = decoding.name_of(path)
    chunks = (chunk for chunk in _chunks(path, encoding, wanted) if chunk.records)
    first = next(chunks, _Objects([], partial(_line_of, source, [])))
    can_reread = carry and path != "-" and os.path.isfile(path)
    types = _types(_chunks(path, encoding, wanted) if can_reread else [first], source)
    names = list(types) or ["rack"]
    at = find_column(names, wanted) if types else 0
    if at is None:
        raise no_column(source, wanted, f"it has {quoted(', '.join(names))}")
    if not carry:
        names = [names[at]]
        at = 0
    for records, place in chain([first], chunks):
        for position, record in enumerate(records):
            if not isinstance(record.get(names[at]), str | None):
                raise InputError(f"{place(position)}: a rack must be a string or null.")
            if carry and not _has_known_types(record, types):
                raise InputError(
                    f"{place(position)} has a key or a type that the first lines lack. "
                    "Name the file with -i, so that it can be read twice."
                )
        columns = [[record.get(name, ABSENT) for record in records] for name in names]
        columns[at] = trimmer.trimmed([record.get(names[at]) or "" for record in records], place)
        yield RackRecords(names, columns, at, place, json_types=[types[name] for name in names])


def _chunks(path: str, encoding: str | None, wanted: str | None) -> Iterator[_Objects]:
    """An item that is only a rack stands for an object with that rack. A line needs no quotes."""
    source = decoding.name_of(path)
    read = decoding.read_chunks(path, encoding, INPUT_ENCODING_FLAG, longest_line=MAX_RECORD)
    sample, chunks = take_sample(read)

    def as_object(item: Any) -> dict[str, Any]:
        return item if isinstance(item, dict) else {wanted or "rack": item}

    if _ARRAY_START.match(sample):
        text = decoding.join_chunks((text for _, text in chunks), source, MAX_RECORD)
        with placed(source):
            items = parse_json(text, load_json)
        yield _Objects(list(map(as_object, items)), lambda at: f"{source}, item {at + 1}")
        return
    for first, text in chunks:
        records = []
        numbers = []
        for number, line in enumerate(text.split("\n"), first):
            start = line.lstrip()[:1]
            if start in ("", "#"):
                continue
            try:
                records.append(as_object(parse_json(line, load_json) if start in '{"' else line))
            except InputError as error:
                raise InputError(
                    f"{at_line(source, number)}: {error} Put each object on a line of its own, or "
                    "all in one array."
                ) from None
            numbers.append(number)
        yield _Objects(records, partial(_line_of, source, numbers))


def _line_of(source: str, numbers: list[int], position: int) -> str:
    return at_line(source, numbers[position])


def _types(chunks: Iterable[_Objects], source: str) -> dict[str, set[type]]:
    types: dict[str, set[type]] = defaultdict(lambda: {type(None)})
    for objects in chunks:
        for record in objects.records:
            for key, value in record.items():
                types[key].add(_type(value))
        if len(types) > MAX_KEYS:
            raise InputError(f"{source} is past the limit of {MAX_KEYS:,} different keys.")
    return types


def _has_known_types(record: dict[str, Any], types: dict[str, set[type]]) -> bool:
    return all(key in types and _type(value) in types[key] for key, value in record.items())


def _type(value: Any) -> type:
    """The value's type. A whole number past 64 bits is an `object`, as no column can hold it."""
    if type(value) is int and abs(value) > 2**53:
        return object if abs(value) >= 2**63 else LongInt
    return type(value)


class LongInt(int):
    """The type of a whole number that fits 64 bits, but not a float."""

    __slots__ = ()
