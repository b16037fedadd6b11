"""Reads racks from Parquet: one file, or a folder of parts."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.racks.files.records import RackRecords, find_column, no_column
from fastpuzzle.runtime.extras import require
from fastpuzzle.text.decoding import name_of
from fastpuzzle.tiles.arrow_columns import string_column

pa = require("pyarrow", "arrow")
pq = require("pyarrow.parquet", "arrow")

_RECORDS_AT_ONCE = 1 << 17
_BYTES_AT_ONCE = 1 << 24


class _Part(NamedTuple):
    path: str
    metadata: Any
    names: list[str]
    read: Callable[[list[str], int], Iterator[Any]]
    """Gives batches of some columns, with the whole input's types, and at most so many records."""


def read_parquet(path: str, wanted: str | None, carry: bool) -> Iterator[RackRecords]:
    """Read a file or a folder. The other columns are read only to `carry` them to the output."""
    if path == "-":
        raise InputError("Parquet cannot be read from standard input. Name its file.")
    source = name_of(path)
    with _as_input_error(source):
        schema, parts = _open(path, "ns")
        if carry and _has_far_times(path, schema, parts):
            schema, parts = _open(path, "us")
    at = 0 if len(schema) == 1 and not wanted else find_column(schema.names, wanted)
    if at is None:
        raise no_column(source, wanted, f"it has {quoted(', '.join(schema.names))}")
    for part in parts:
        if schema.names[at] not in part.names:
            raise InputError(f"{name_of(part.path)} lacks the column {quoted(schema.names[at])}.")
    if not carry:
        schema = pa.schema([schema.field(at)])
        at = 0
    empty = [pa.nulls(0, field.type) for field in schema]
    try:
        string_column(empty[at])
    except TypeError as error:
        raise InputError(f"{source}, column {quoted(schema.names[at])}: {error}.") from None
    for part in parts:
        with _as_input_error(name_of(part.path)):
            first = 1
            for batch in _batches(part, schema.names):
                place = partial(_row_of, name_of(part.path), first)
                size = os.path.getsize(part.path) * batch.num_rows // part.metadata.num_rows
                yield RackRecords(schema.names, batch.columns, at, place, schema, size=size)
                first += batch.num_rows
    yield RackRecords(schema.names, empty, at, str, schema)


def _row_of(source: str, first: int, position: int) -> str:
    return f"{source}, row {first + position}"


@contextmanager
def _as_input_error(source: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        if isinstance(error, OSError) and error.filename is not None:
            raise
        raise InputError(f"{source} is not a whole Parquet file: {error}") from None


def _open(path: str, time_unit: str) -> tuple[Any, list[_Part]]:
    """The input's schema and its parts. INT96 timestamps get the `time_unit`."""
    if not os.path.isdir(path):
        with _opened_file(path, time_unit) as file:
            read = partial(_read_file, path, time_unit)
            return file.schema_arrow, [_Part(path, file.metadata, file.schema_arrow.names, read)]
    from fastpuzzle.racks.files.parquet_folders import columns_of, open_dataset

    dataset = open_dataset(path, time_unit)
    parts = []
    for fragment in dataset.get_fragments():
        as_written = os.path.join(path, os.path.relpath(fragment.path, path))
        read = partial(_read_fragment, fragment, dataset.schema)
        parts.append(_Part(as_written, fragment.metadata, columns_of(fragment), read))
    return dataset.schema, parts


@contextmanager
def _opened_file(path: str, time_unit: str) -> Iterator[Any]:
    with open(path, "rb") as stream:  # Arrow would take some names for addresses.
        yield pq.ParquetFile(
            stream, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit=time_unit
        )


def _read_file(path: str, time_unit: str, names: list[str], size: int) -> Iterator[Any]:
    with _opened_file(path, time_unit) as file:
        columns = None if names == file.schema_arrow.names else names
        yield from file.iter_batches(size, columns=columns, use_threads=False)


def _read_fragment(fragment: Any, schema: Any, names: list[str], size: int) -> Iterator[Any]:
    # A dataset reads ahead without any bound, so it is given one row group at a time.
    for group in fragment.split_by_row_group():
        yield from group.to_batches(schema, columns=names, batch_size=size, use_threads=False)


def _batches(part: _Part, names: list[str]) -> Iterator[Any]:
    groups = map(part.metadata.row_group, range(part.metadata.num_row_groups))
    record_bytes = max((g.total_byte_size // max(g.num_rows, 1) for g in groups), default=0)
    record_bytes += 8 * part.metadata.num_columns + 1
    if part.metadata.num_rows:
        yield from part.read(names, min(_RECORDS_AT_ONCE, _BYTES_AT_ONCE // record_bytes + 1))


def _has_far_times(path: str, schema: Any, parts: list[_Part]) -> bool:
    """Whether an INT96 timestamp is before 1678 or after 2262, where nanoseconds would wrap."""
    leaves = (leaf for part in parts for leaf in part.metadata.schema)
    names = list({leaf.path.split(".")[0] for leaf in leaves if leaf.physical_type == "INT96"})
    if not names:
        return False
    _, coarse_parts = _open(path, "us")
    try:
        for part in coarse_parts:
            for batch in _batches(part, names):
                batch.cast(pa.schema(map(schema.field, batch.schema.names)))
    except (pa.ArrowException, KeyError):
        return True
    return False
