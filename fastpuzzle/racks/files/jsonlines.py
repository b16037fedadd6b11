"""Racks in JSON Lines, in and out."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from json.encoder import encode_basestring, encode_basestring_ascii
from typing import Any, BinaryIO

from fastpuzzle.errors import InputError, at_line, quoted
from fastpuzzle.racks.files.cells import as_strings, dumped, load_json
from fastpuzzle.racks.files.records import (
    ABSENT,
    INPUT_ENCODING_FLAG,
    Answers,
    RackRecords,
    carried_names,
    fields_of,
    find_column,
    no_column,
    trimmed,
)
from fastpuzzle.racks.files.writer import LineStyle, TextWriter
from fastpuzzle.racks.searcher import Searcher
from fastpuzzle.text import decoding
from fastpuzzle.text.csv_records import MAX_RECORD
from fastpuzzle.text.escaping import printable_json
from fastpuzzle.text.values import parse_json

MAX_KEYS = 1_000
_Objects = dict[int, dict[str, Any]]
"""JSON objects by their line numbers."""


def read_objects(
    path: str, encoding: str | None, blank_chars: str, wanted: str | None, carry: bool
) -> Iterator[RackRecords]:
    """Read JSON Lines. To `carry` the other keys to the output, a first pass finds them all."""
    source = decoding.name_of(path)
    chunks = filter(None, _chunks(path, encoding, wanted))
    first = next(chunks, {})
    can_reread = carry and path != "-" and os.path.isfile(path)
    types = _types(_chunks(path, encoding, wanted) if can_reread else [first], source)
    names = list(types) or ["rack"]
    at = find_column(names, wanted) if types else 0
    if at is None:
        raise no_column(source, wanted, f"it has {quoted(', '.join(names))}")
    if not carry:
        names = [names[at]]
        at = 0
    for objects in chain([first], chunks):
        for number, record in objects.items():
            if not isinstance(record.get(names[at]), str | None):
                raise InputError(f"{at_line(source, number)}: a rack must be a string or null.")
            if carry and not _has_known_types(record, types):
                raise InputError(
                    f"{at_line(source, number)} has a key or a type that the first lines lack. "
                    "Name the file with -i, so that it can be read twice."
                )
        records = objects.values()
        columns = [[record.get(name, ABSENT) for record in records] for name in names]
        racks = [record.get(names[at]) or "" for record in records]
        columns[at] = trimmed(racks, blank_chars)

        def place(position: int, objects: _Objects = objects) -> str:
            return at_line(source, list(objects)[position])

        yield RackRecords(names, columns, at, place, json_types=[types[name] for name in names])


def _chunks(path: str, encoding: str | None, wanted: str | None) -> Iterator[_Objects]:
    """A line that is only a rack, in quotes or not, stands for an object with that rack."""
    read = decoding.read_chunks(path, encoding, INPUT_ENCODING_FLAG, longest_line=MAX_RECORD)
    for first, text in read:
        objects = {}
        for number, line in enumerate(text.split("\n"), first):
            start = line.lstrip()[:1]
            if start in ("", "#"):
                continue
            try:
                if start == "[":
                    raise InputError("put each object on a line of its own, not in an array.")
                value = parse_json(line, load_json) if start in '{"' else line
            except InputError as error:
                raise InputError(f"{at_line(decoding.name_of(path), number)}: {error}") from None
            objects[number] = value if isinstance(value, dict) else {wanted or "rack": value}
        yield objects


def _types(chunks: Iterable[_Objects], source: str) -> dict[str, set[type]]:
    types: dict[str, set[type]] = defaultdict(lambda: {type(None)})
    for objects in chunks:
        for record in objects.values():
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


class ObjectWriter(TextWriter):
    """An object for each rack. Other columns are carried only if they came from JSON."""

    def __init__(self, file: BinaryIO, searcher: Searcher) -> None:
        # Words are letters, so they need no escapes.
        style = LineStyle(
            before=lambda name: f', "{name}": ',
            end=b"}\n",
            words=(b'["', b'", "', b'"]', b"[]"),
            word=(b'"', b"", b'"', b"null"),
        )
        super().__init__(file, searcher, style)
        self._names: list[str] = []

    def write(self, records: RackRecords, answers: Answers) -> None:
        if records.json_types and len(records.names) > 1:
            if not self._names:
                self._names = carried_names(records, answers.names)
            starts = list(map(self._open_object, zip(*records.columns, strict=True)))
            opening = ""
        else:
            racks = as_strings(records.racks)
            quote = encode_basestring if "".join(racks).isprintable() else _quoted
            starts = list(map(quote, racks))
            opening = '{"rack": '
        if answers.plays is None:
            self.write_lines(starts, answers, opening.encode())
            return
        for start, plays in zip(starts, answers.plays, strict=True):
            listed = printable_json(list(map(fields_of, plays)))
            self.file.write(f'{opening}{start}, "plays": {listed}}}\n'.encode())

    def _open_object(self, record: tuple[Any, ...]) -> str:
        """The record as JSON without its closing brace, so that the answers can follow."""
        cells = zip(self._names, record, strict=True)
        return dumped({name: cell for name, cell in cells if cell is not ABSENT})[:-1]


def _quoted(rack: str) -> str:
    return encode_basestring(rack) if rack.isprintable() else encode_basestring_ascii(rack)
