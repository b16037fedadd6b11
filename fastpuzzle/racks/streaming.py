"""Turns a stream of Arrow batches with racks into one with their answers too."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.racks.answers import Answers, answer_in_parts, checked_question
from fastpuzzle.racks.engine.batch_search import check_total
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
_REPEATED_BYTES_AT_ONCE = 1 << 25  # of the input's columns, in the rows of plays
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
    schema = _output_schema(source.schema, result)

    def batches() -> Iterator[Any]:
        listed = 0
        with bad:
            for rows, first, later in _bounded(source):
                racks = as_batch(rows.column(position))._replace(
                    place=partial(_place, first), first=first, later=later
                )
                at_once = _WORDS_AT_ONCE
                if result == "plays":
                    rows = rows.cast(pa.schema(list(schema)[: rows.num_columns]))
                    at_once = min(at_once, _REPEATED_BYTES_AT_ONCE * len(rows) // (rows.nbytes + 1))
                for at, answers in answer_in_parts(searcher, question, racks, bad, at_once):
                    listing = answers.plays or answers.words
                    listed += 0 if listing is None else len(listing.ids)
                    check_total(listed, limit)
                    carried = rows[at]
                    if answers.plays is not None:
                        carried = carried.take(arrow_numbers(run_numbers(answers.plays.offsets)))
                    columns = carried.columns + answer_columns(searcher, answers)
                    yield from pa.Table.from_arrays(columns, schema=schema).to_batches()

    return pa.RecordBatchReader.from_batches(schema, batches())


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
            f"{type(table).__name__}"
        )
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
            f"{quoted(', '.join(schema.names))}. Name the racks' with column=."
        )
    string_column(pa.nulls(0, schema.types[positions[0]]))  # This raises unless it has strings.
    return positions[0]


def _output_schema(schema: Any, result: str) -> Any:
    added = _ADDED_FIELDS[result]
    for field in added:
        if field.name in schema.names:
            raise InputError(f"The table already has a column {field.name!r}. Rename or drop it.")
    carried = map(_without_views, schema) if result == "plays" else schema
    return pa.schema([*carried, *added], schema.metadata)


def _without_views(field: Any) -> Any:
    """Arrow cannot repeat the rows of string views, which are what polars hands over."""
    kind = field.type
    if pa.types.is_string_view(kind):
        kind = pa.large_string()
    elif pa.types.is_binary_view(kind):
        kind = pa.large_binary()
    elif pa.types.is_struct(kind):
        kind = pa.struct(map(_without_views, kind))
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
