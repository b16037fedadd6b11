"""Writes racks and their answers as one Parquet file."""

import base64
import json
import re
from typing import Any, BinaryIO

from fastpuzzle.errors import InputError
from fastpuzzle.racks.answers import Answers, Question
from fastpuzzle.racks.engine.batch_search import Ranked
from fastpuzzle.racks.files._lines import renumber
from fastpuzzle.racks.files.cells import json_text
from fastpuzzle.racks.files.jsonlines import LongInt
from fastpuzzle.racks.files.records import (
    ABSENT,
    RackRecords,
    carried_names,
)
from fastpuzzle.racks.files.writer import Writer
from fastpuzzle.racks.results import PLAY_FIELDS, Matches
from fastpuzzle.racks.searcher import Searcher
from fastpuzzle.racks.streaming import answer_columns
from fastpuzzle.runtime.arrays import Texts
from fastpuzzle.runtime.arrow import arrow_numbers, arrow_strings, arrow_texts
from fastpuzzle.runtime.extras import require
from fastpuzzle.words.arrow_words import word_array

pa = require("pyarrow", "arrow")
pq = require("pyarrow.parquet", "arrow")

# These list the input's columns, so their readers would not see the answers.
_FOREIGN_SCHEMAS = re.compile(rb"org\.apache\.spark\.sql\.parquet\.row|(parquet\.)?avro\.schema")
_WORD_LEAF = "words.list.element"


class ParquetWriter(Writer):
    words_at_once = 1 << 22  # Each write is a row group, which should not be small.

    def __init__(self, file: BinaryIO, searcher: Searcher, question: Question) -> None:
        super().__init__(file, searcher, question)
        self._writer: Any = None

    def write(self, records: RackRecords, answers: Answers) -> None:
        columns = list(records.with_all_columns().columns)
        if records.schema is None:
            types: Any = records.json_types or [{str}] * len(columns)
            columns = list(map(_as_arrow, columns, types))
        if answers.plays is not None:
            columns.append(self._play_lists(records, answers.plays))
        elif answers.words is not None:
            columns.append(_word_lists(answers.words))
        else:
            columns += answer_columns(self.searcher, answers)
        if self._writer is None:
            schema = _output_schema(records, answers, [column.type for column in columns])
            self._start(schema, has_words=answers.words is not None)
        if len(records.racks):
            self._writer.write_table(pa.Table.from_arrays(columns, schema=self._writer.schema))

    def _play_lists(self, records: RackRecords, plays: Ranked) -> Any:
        fields = []
        for column in self.play_columns(records, plays):
            if column is None:
                fields.append(pa.nulls(len(plays.ids), pa.int32()))
            else:
                fields.append(
                    arrow_texts(column) if isinstance(column, Texts) else arrow_numbers(column)
                )
        structs = pa.StructArray.from_arrays(fields, PLAY_FIELDS)
        return pa.LargeListArray.from_arrays(arrow_numbers(plays.offsets), structs)

    def _start(self, schema: Any, has_words: bool) -> None:
        self._writer = pq.ParquetWriter(
            self.file,
            schema,
            # Racks hardly repeat, so a dictionary of them would only cost time.
            use_dictionary=[*(name for name in schema.names if name != "rack"), _WORD_LEAF],
            # Packed ids do not compress.
            compression=dict.fromkeys(schema.names[:-1], "snappy") if has_words else "snappy",
            write_batch_size=1 << 14,
            # The least and the greatest of racks or words in no order rule nothing out.
            write_statistics=[name for name in schema.names if name not in ("rack", "word")],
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
    words = word_array(matches.lexicon).take(arrow_numbers(used))
    coded = pa.DictionaryArray.from_arrays(arrow_numbers(positions), words, safe=False)
    return pa.LargeListArray.from_arrays(arrow_numbers(matches.offsets), coded)


def _as_arrow(cells: list[Any], types: set[type]) -> Any:
    """Values that no one Arrow type holds exactly are written as their JSON text."""
    values: list[Any] = [None if cell is ABSENT else cell for cell in cells]
    holders: list[tuple[set[type], Any]] = [
        ({str}, pa.string()),
        ({bool}, pa.bool_()),
        ({int, LongInt}, pa.int64()),
        ({int, float}, pa.float64()),
    ]
    try:
        if types == {str} and None not in values:
            return arrow_strings(values)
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
