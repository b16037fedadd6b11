"""Turns a stream of Arrow batches with racks into one with their answers too."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.racks.answers import Answers, answer_in_parts, checked_question
from fastpuzzle.racks.pandas_ranges import RangeColumn, ranges_as_columns
from fastpuzzle.racks.results import score_column
from fastpuzzle.racks.searcher import NO_LIMIT, Searcher
from fastpuzzle.runtime import options
from fastpuzzle.runtime.arrays import run_numbers
from fastpuzzle.runtime.arrow import arrow_numbers
from fastpuzzle.runtime.extras import require
from fastpuzzle.tiles.arrow_columns import string_column
from fastpuzzle.tiles.batch import BadRacks, as_batch
from fastpuzzle.words.arrow_words import word_column

pa = require("pyarrow", "arrow")

_RACKS_AT_ONCE = 1 << 17
_WORDS_AT_ONCE = 1 << 20
_REPEATED_BYTES_AT_ONCE = 1 << 26  # of the input's columns, in the rows of plays
_WORD_AND_SCORE = [pa.field("word", pa.string()), pa.field("score", pa.int32())]
_ADDED_FIELDS = {
    "words": [pa.field("words", pa.large_list(pa.string()))],
    "count": [pa.field("count", pa.int64())],
    "best": _WORD_AND_SCORE,
    "plays": _WORD_AND_SCORE,
}


def stream_answers(
    index: Any, table: Any, column: str, result: str, given: Mapping[str, Any]
) -> Any:
    """All is checked now, and the racks are read only as the reader is."""
    searcher = index._searcher
    question = checked_question(index, result, given)
    limit = options.whole_number("max_matches", given.get("max_matches", NO_LIMIT))
    bad = BadRacks(given.get("errors", "raise"))
    source = _as_reader(table)
    position = _rack_column(source.schema, options.instance("column", column, str))
    carried, ranges = (
        _repeatable(table, source.schema) if result == "plays" else (source.schema, [])
    )
    schema = _output_schema(carried, result)

    def batches() -> Iterator[Any]:
        listed = 0
        with bad:
            for rows, first, later in _bounded(source):
                racks = as_batch(_racks_in(rows.column(position)))
                racks = racks._replace(place=partial(_place, first), first=first, later=later)
                if result == "plays":
                    rows = _with_schema(rows, carried, ranges, first)
                for at, answers in answer_in_parts(searcher, question, racks, bad, _WORDS_AT_ONCE):
                    listing = answers.plays or answers.words
                    listed += 0 if listing is None else len(listing.ids)
                    if listed > limit:
                        raise InputError(f"The racks make more than max_matches={limit:,} words.")
                    added = answer_columns(searcher, answers)
                    for own, among_added in _beside(rows[at], answers):
                        columns = own.columns + [column[among_added] for column in added]
                        yield from pa.Table.from_arrays(columns, schema=schema).to_batches()

    return pa.RecordBatchReader.from_batches(schema, batches())


def _beside(rows: Any, answers: Answers) -> Iterator[tuple[Any, slice]]:
    """The input's rows that go beside some of the answers, and which those are."""
    if answers.plays is None:
        yield rows, slice(None)
        return
    owners = run_numbers(answers.plays.offsets)
    pending = [slice(0, len(owners))] if len(owners) else []
    while pending:
        at = pending.pop()
        if at.stop - at.start > 1 and _repeated_bytes(rows, owners[at]) > _REPEATED_BYTES_AT_ONCE:
            middle = (at.start + at.stop) // 2
            pending += [slice(middle, at.stop), slice(at.start, middle)]
        else:
            yield rows.take(arrow_numbers(owners[at])), at


def _repeated_bytes(rows: Any, owners: NDArray[np.int64]) -> int:
    """At most how large the rows at these rising positions are. They share any dictionary."""
    columns = rows[owners[0] : owners[-1] + 1].columns
    size = sum(getattr(column, "indices", column).nbytes for column in columns)
    return int(size * np.bincount(owners - owners[0]).max())


def answer_columns(searcher: Searcher, answers: Answers) -> list[Any]:
    """The Arrow columns of some answers. Plays have a row each."""
    words, counts, best, plays = answers
    columns = []
    if words is not None:
        strings = word_column(searcher.lexicon, words.ids)
        strings = strings.chunk(0) if strings.num_chunks == 1 else strings.combine_chunks()
        columns.append(pa.LargeListArray.from_arrays(arrow_numbers(words.offsets), strings))
    if counts is not None:
        columns.append(arrow_numbers(counts))
    for scored in best, plays:
        if scored is not None:
            columns.append(word_column(searcher.lexicon, scored.ids))
            columns.append(score_column(scored.scores, searcher.alphabet.has_values))
    return columns


def _place(first: int, position: int) -> str:
    return f"racks[{first + position}]"


def _as_reader(table: Any) -> Any:
    if isinstance(table, pa.RecordBatchReader):
        return table  # Through the C interface, its errors would lose their types.
    if not hasattr(type(table), "__arrow_c_stream__"):
        raise TypeError(
            "table must be a data frame, a DuckDB relation, or an Arrow table or reader, not "
            f"{type(table).__name__}. Call collect() on a lazy frame, and scanner().to_reader() on "
            "a dataset."
        )
    if type(table).__module__.startswith("polars") and hasattr(table, "schema"):
        for name, kind in table.schema.items():
            if kind.is_object():  # polars would hand over their addresses.
                raise TypeError(f"Arrow cannot carry the Python objects in column {quoted(name)}")
    try:
        return pa.RecordBatchReader.from_stream(table)
    except pa.ArrowInvalid as error:
        raise TypeError(f"table must be a whole table that Arrow can take: {error}") from None


def _rack_column(schema: Any, name: str) -> int:
    positions: list[int] = schema.get_all_field_indices(name)
    if len(positions) != 1:
        how_many = "more than one" if positions else "no"
        raise InputError(
            f"The table has {how_many} column {quoted(name)}. It has "
            f"{quoted(', '.join(schema.names))}. Pass the name of the racks' column as column=."
        )
    kind = schema.types[positions[0]]
    if not pa.types.is_floating(kind.value_type if pa.types.is_dictionary(kind) else kind):
        string_column(pa.nulls(0, kind))  # It raises unless they are strings.
    return positions[0]


def _racks_in(column: Any) -> Any:
    """pandas keeps a column without any rack as floats."""
    return pa.nulls(len(column)) if column.null_count == len(column) else column


def _output_schema(carried: Any, result: str) -> Any:
    added = _ADDED_FIELDS[result]
    for field in added:
        if field.name in carried.names:
            raise InputError(f"The table already has a column {field.name!r}. Rename or drop it.")
    return pa.schema([*carried, *added], carried.metadata)


def _repeatable(table: Any, schema: Any) -> tuple[Any, list[RangeColumn]]:
    """The schema for rows that get repeated, and the pandas ranges that become its last columns."""
    ranges, metadata = ranges_as_columns(table, schema, taken=[*schema.names, "word", "score"])
    fields = [_without_views(_without_runs(field)) for field in schema]
    fields += [pa.field(column.name, pa.int64()) for column in ranges]
    return pa.schema(fields, metadata), ranges


def _with_schema(rows: Any, repeatable: Any, ranges: list[RangeColumn], first: int) -> Any:
    """The rows from position `first` on, with the types and the ranges of `_repeatable`."""
    for column in ranges:
        rows = rows.append_column(column.name, column.cells(first, first + len(rows)))
    for position, field in enumerate(rows.schema):
        if pa.types.is_run_end_encoded(field.type):
            decoded = require("pyarrow.compute", "arrow").run_end_decode(rows.column(position))
            rows = rows.set_column(position, field.name, decoded)
    return rows.cast(repeatable)


def _without_runs(field: Any) -> Any:
    """Arrow cannot repeat the rows of a run-end encoded column."""
    is_runs = pa.types.is_run_end_encoded(field.type)
    return field.with_type(field.type.value_type) if is_runs else field


def _without_views(field: Any) -> Any:
    """Arrow cannot repeat the rows of string views, which are what polars hands over."""
    kind = field.type
    if pa.types.is_string_view(kind):
        kind = pa.large_string()
    elif pa.types.is_binary_view(kind):
        kind = pa.large_binary()
    elif pa.types.is_struct(kind):
        kind = pa.struct(map(_without_views, kind))
    elif pa.types.is_map(kind):
        kind = pa.map_(_without_views(kind.key_field), _without_views(kind.item_field))
    elif pa.types.is_fixed_size_list(kind):
        kind = pa.list_(_without_views(kind.value_field), kind.list_size)
    elif pa.types.is_list(kind):
        kind = pa.list_(_without_views(kind.value_field))
    elif pa.types.is_large_list(kind):
        kind = pa.large_list(_without_views(kind.value_field))
    return field.with_type(kind)


def _bounded(source: Any) -> Iterator[tuple[Any, int, int]]:
    """Short batches, each with how many rows came before it, and how many are known to follow."""
    first = 0
    for batch in source:
        for start in range(0, len(batch), _RACKS_AT_ONCE):
            rows = batch.slice(start, _RACKS_AT_ONCE)
            yield rows, first, len(batch) - start - len(rows)
            first += len(rows)
