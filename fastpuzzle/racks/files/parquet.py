"""Racks in Parquet: a file or a folder of parts in, and one file out."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.racks.files._lines import renumber
from fastpuzzle.racks.files.cells import json_text
from fastpuzzle.racks.files.jsonlines import LongInt
from fastpuzzle.racks.files.parquet_folders import Parts, find_parts, joint_schema, with_partition
from fastpuzzle.racks.files.records import (
    ABSENT,
    PLAY_FIELDS,
    Answers,
    RackRecords,
    carried_names,
    fields_of,
    find_column,
    no_column,
)
from fastpuzzle.racks.files.writer import Writer
from fastpuzzle.racks.results import Matches
from fastpuzzle.racks.searcher import Searcher
from fastpuzzle.runtime.extras import require
from fastpuzzle.text.decoding import name_of
from fastpuzzle.tiles.arrow_columns import string_column
from fastpuzzle.words.lexicon import word_array

pa = require("pyarrow", "arrow")
pq = require("pyarrow.parquet", "arrow")

_RECORDS_AT_ONCE = 1 << 17
_BYTES_AT_ONCE = 1 << 24
# These list the input's columns, so their readers would not see the answers.
_FOREIGN_SCHEMAS = re.compile(rb"org\.apache\.spark\.sql\.parquet\.row|(parquet\.)?avro\.schema")
_PLAY_TYPES = pa.string(), pa.int32(), pa.string(), pa.string(), pa.int32()
_PLAYS = pa.large_list(pa.struct(zip(PLAY_FIELDS, _PLAY_TYPES, strict=True)))
_WORD_LEAF = "words.list.element"


def read_parquet(path: str, wanted: str | None, carry: bool) -> Iterator[RackRecords]:
    """Read a file or a folder. The other columns are read only to `carry` them to the output."""
    if path == "-":
        raise InputError("Parquet cannot be read from standard input. Name its file.")
    source = name_of(path)
    parts = find_parts(Path(path))
    time_unit = "us" if carry and any(map(_has_far_times, parts)) else "ns"
    schemas = _schemas(parts, time_unit)
    schema = joint_schema(schemas, source)
    at = 0 if len(schema) == 1 and not wanted else find_column(schema.names, wanted)
    if at is None:
        raise no_column(source, wanted, f"it has {quoted(', '.join(schema.names))}")
    for part, own in zip(parts, schemas, strict=True):
        if schema.names[at] not in own.names:
            raise InputError(f"{name_of(part)} lacks the column {quoted(schema.names[at])}.")
    if not carry:
        schema = pa.schema([schema.field(at)])
        at = 0
    empty = [pa.nulls(0, field.type) for field in schema]
    try:
        string_column(empty[at])
    except TypeError as error:
        raise InputError(f"{source}, column {quoted(schema.names[at])}: {error}.") from None
    for part, partition in parts.items():
        with _opened(part, time_unit) as file:
            first = 1
            for batch in _batches(file, None if carry else schema.names):

                def place(position: int, first: int = first, part: Path = part) -> str:
                    return f"{name_of(part)}, row {first + position}"

                columns = _columns(batch, schema, partition)
                size = part.stat().st_size * batch.num_rows // file.metadata.num_rows
                yield RackRecords(schema.names, columns, at, place, schema, size=size)
                first += batch.num_rows
    yield RackRecords(schema.names, empty, at, str, schema)


@contextmanager
def _opened(path: Path, time_unit: str) -> Iterator[Any]:
    with path.open("rb") as stream:  # Arrow would take some names for addresses.
        try:
            yield pq.ParquetFile(
                stream, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit=time_unit
            )
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{name_of(path)} is not a whole Parquet file: {error}") from None


def _has_far_times(path: Path) -> bool:
    """Whether an INT96 timestamp is before 1678 or after 2262, where nanoseconds would wrap."""
    with _opened(path, "us") as coarse, _opened(path, "ns") as fine:
        names = [leaf.path.split(".")[0] for leaf in coarse.schema if leaf.physical_type == "INT96"]
        if not names:
            return False
        for batch in _batches(coarse, names):
            try:
                batch.cast(pa.schema(map(fine.schema_arrow.field, batch.schema.names)))
            except (pa.ArrowException, KeyError):
                return True
    return False


def _schemas(parts: Parts, time_unit: str) -> list[Any]:
    """The schema of each part, with the columns that its folders give."""
    schemas = []
    for part, partition in parts.items():
        with _opened(part, time_unit) as file:
            schemas.append(with_partition(file.schema_arrow, partition))
    return schemas


def _batches(file: Any, names: list[str] | None) -> Iterator[Any]:
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    record_bytes = max((g.total_byte_size // max(g.num_rows, 1) for g in groups), default=0)
    record_bytes += 8 * len(file.schema) + 1
    records = min(_RECORDS_AT_ONCE, _BYTES_AT_ONCE // record_bytes + 1)
    if file.metadata.num_rows:
        yield from file.iter_batches(records, columns=names, use_threads=False)


def _columns(batch: Any, schema: Any, partition: dict[str, str | None]) -> list[Any]:
    if batch.schema.equals(schema):
        return list(batch.columns)
    columns = []
    for field in schema:
        if field.name in batch.schema.names:
            columns.append(batch[field.name].cast(field.type))
        else:
            cell = pa.scalar(partition.get(field.name), field.type)
            columns.append(pa.repeat(cell, batch.num_rows))
    return columns


class ParquetWriter(Writer):
    words_at_once = 1 << 22  # Each write is a row group, which should not be small.

    def __init__(self, file: BinaryIO, searcher: Searcher) -> None:
        super().__init__(file, searcher)
        self._writer: Any = None

    def write(self, records: RackRecords, answers: Answers) -> None:
        columns = list(records.with_all_columns().columns)
        if records.schema is None:
            types: Any = records.json_types or [{str}] * len(columns)
            columns = list(map(_as_arrow, columns, types))
        words, counts, best, plays = answers
        if plays is not None:
            columns.append(pa.array([list(map(fields_of, found)) for found in plays], _PLAYS))
        if words is not None:
            columns.append(_word_lists(words))
        if counts is not None:
            columns.append(pa.array(counts))
        if best is not None:
            columns += [best.to_arrow()["word"], pa.array(best.scores)]
        if self._writer is None:
            schema = _output_schema(records, answers, [column.type for column in columns])
            self._start(schema, has_words=words is not None)
        if len(records.racks):
            self._writer.write_table(pa.Table.from_arrays(columns, schema=self._writer.schema))

    def _start(self, schema: Any, has_words: bool) -> None:
        self._writer = pq.ParquetWriter(
            self.file,
            schema,
            # Racks hardly repeat, so a dictionary of them would only cost time.
            use_dictionary=[*(name for name in schema.names if name != "rack"), _WORD_LEAF],
            # Packed ids do not compress.
            compression=dict.fromkeys(schema.names[:-1], "snappy") if has_words else "snappy",
            write_batch_size=1 << 14,
            write_statistics=schema.names,
            dictionary_pagesize_limit=1 << 30 if has_words else None,
            store_schema=not has_words,
        )
        if has_words:
            # The words are handed over as ids, but are to be read back as plain strings.
            plain = pa.large_list(word_array(self.searcher.lexicon).type)
            stored = schema.set(len(schema) - 1, pa.field("words", plain)).serialize()
            metadata = {**(schema.metadata or {}), b"ARROW:schema": base64.b64encode(stored)}
            self._writer.add_key_value_metadata(metadata)

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()
        super().close()


def _word_lists(matches: Matches) -> Any:
    """Lists over a dictionary of just the words that occur, which Parquet stores as it is."""
    used, positions = renumber(matches.ids, len(matches.lexicon))
    words = word_array(matches.lexicon).take(used)
    coded = pa.DictionaryArray.from_arrays(positions, words, safe=False)
    return pa.LargeListArray.from_arrays(matches.offsets, coded)


def _as_arrow(cells: list[Any], types: set[type]) -> Any:
    """Values that no one Arrow type holds exactly are written as their JSON text."""
    values = [None if cell is ABSENT else cell for cell in cells]
    holders: list[tuple[set[type], Any]] = [
        ({str}, pa.string()),
        ({bool}, pa.bool_()),
        ({int, LongInt}, pa.int64()),
        ({int, float}, pa.float64()),
    ]
    try:
        for held, kind in holders:
            if (types - {type(None)}) <= held:
                return pa.array(values, kind)
        return pa.array([None if v is None else json_text(v) for v in values], pa.string())
    except UnicodeError:
        raise InputError("A cell is not Unicode text, which Parquet needs.") from None


def _output_schema(records: RackRecords, answers: Answers, types: list[Any]) -> Any:
    """The input's fields keep their metadata, from which pandas and polars restore their types."""
    names = carried_names(records, answers.names)
    fields = list(map(pa.field, names + answers.names, types))
    if records.schema is None:
        return pa.schema(fields)
    for position, (field, name) in enumerate(zip(records.schema, names, strict=True)):
        fields[position] = field.with_name(name)
    given = records.schema.metadata or {}
    metadata = {key: value for key, value in given.items() if not _FOREIGN_SCHEMAS.match(key)}
    if b"pandas" in metadata and names != records.names:
        new_names = dict(zip(records.names, names, strict=True))
        metadata[b"pandas"] = _renamed(metadata[b"pandas"], new_names)
    return pa.schema(fields, metadata)


def _renamed(pandas_metadata: bytes, names: dict[str, str]) -> bytes:
    described = json.loads(pandas_metadata)
    for column in described.get("columns", []):
        old = column.get("field_name")
        new = names.get(old, old)
        if new != old:
            column.update(name=new, field_name=new)
    described["index_columns"] = [
        names.get(index, index) if isinstance(index, str) else index
        for index in described.get("index_columns", [])
    ]
    return json.dumps(described).encode()
