"""Chooses a file's reader or writer by its ending, unless a format is named."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import Any, BinaryIO

from fastpuzzle.errors import InputError
from fastpuzzle.racks.answers import Question
from fastpuzzle.racks.files import plain
from fastpuzzle.racks.files.records import RackRecords, Trimmer
from fastpuzzle.racks.files.writer import Writer
from fastpuzzle.racks.index import RackIndex
from fastpuzzle.runtime.extras import require
from fastpuzzle.text.decoding import name_of
from fastpuzzle.text.writing import check_ending, output_file

_FORMATS = {
    "csv": "csv",
    "tsv": "csv",
    "parquet": "parquet",
    "pq": "parquet",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "json": "json",
}


def read_racks(
    path: str,
    named: str | None,
    encoding: str | None,
    column: str | None,
    blank_chars: str | None,
    output_format: str,
) -> Iterator[RackRecords]:
    """`blank_chars` is None if the user has named none."""
    ending = _ending(path.lower().removesuffix(".zip"))
    if ending in ("xls", "xlsx", "ods"):
        raise InputError(f"{name_of(path)}: spreadsheet files are not supported. Use .csv instead.")
    default = "csv" if column else "text"
    form = named or _FORMATS.get(ending, default)
    carry = output_format != "text"
    trimmer = Trimmer(blank_chars)
    if form == "parquet" or (path != "-" and os.path.isdir(path) and not named):
        from fastpuzzle.racks.files.parquet import read_parquet

        return read_parquet(path, column, carry)
    if form == "csv":
        from fastpuzzle.racks.files.delimited import read_table

        return read_table(path, encoding, trimmer, column, _delimiter(ending))
    if form in ("jsonl", "json"):
        from fastpuzzle.racks.files.jsonlines import read_objects

        return read_objects(path, encoding, trimmer, column, carry)
    return plain.read_lines(path, encoding, trimmer)


def output_format(path: str | None, named: str | None) -> str:
    if named:
        return named
    if path is None:
        return "text"
    advice = "Use .txt, .json, .jsonl, .csv, .tsv or .parquet, or name a --format."
    check_ending(path.lower().removesuffix(".gz"), _FORMATS, advice, shown=path)
    form = _FORMATS.get(_ending(path), "text")
    if form == "parquet" and path.lower().endswith(".gz"):
        raise InputError(f"{name_of(path)}: Parquet is compressed already. Leave out the .gz.")
    return form


@contextmanager
def open_output(path: str | None, form: str) -> Iterator[BinaryIO]:
    with output_file(path) as uncompressed, _compressed(uncompressed, path) as file:
        if form == "parquet":
            require("pyarrow.parquet", "arrow")
            if file.isatty():
                raise InputError("Parquet is no text for a terminal. Name a file with -o.")
        if form == "json":
            from fastpuzzle.racks.files.json_writer import as_one_array

            with as_one_array(file) as array:
                yield array
        else:
            yield file


@contextmanager
def open_writer(
    path: str | None, form: str, index: RackIndex, question: Question, for_a_person: bool
) -> Iterator[Writer]:
    searcher = index._searcher
    with open_output(path, form) as file:
        writer: Writer
        if form == "parquet":
            from fastpuzzle.racks.files.parquet_writer import ParquetWriter

            writer = ParquetWriter(file, searcher, question)
        elif form == "csv":
            from fastpuzzle.racks.files.table_writer import TableWriter

            writer = TableWriter(file, searcher, question, delimiter_of(path))
        elif form in ("jsonl", "json"):
            from fastpuzzle.racks.files.json_writer import ObjectWriter

            writer = ObjectWriter(file, searcher, question)
        elif for_a_person:
            writer = plain.PrettyWriter(file, searcher, question)
        else:
            writer = plain.LineWriter(file, searcher, question)
        with closing(writer):
            yield writer


def _ending(path: str | None) -> str:
    _, dot, ending = (path or "").lower().removesuffix(".gz").rpartition(".")
    return ending if dot else ""


def _delimiter(ending: str) -> str:
    return "\t" if ending == "tsv" else ","


def delimiter_of(path: str | None) -> str:
    return _delimiter(_ending(path))


def _compressed(file: BinaryIO, path: str | None) -> AbstractContextManager[Any]:
    if not (path or "").lower().endswith(".gz"):
        return nullcontext(file)
    import gzip

    # Higher levels would take many times as long as the search.
    return gzip.GzipFile("", "wb", compresslevel=1, fileobj=file)


def size_of(path: str | None) -> int:
    """The bytes of a file or of a folder's files, or 0 if that is not known."""
    if path is None or path == "-":
        return 0
    files = [path]
    for folder, _, names in os.walk(path):
        files += [os.path.join(folder, name) for name in names]
    return sum(os.path.getsize(file) for file in files if os.path.isfile(file))
