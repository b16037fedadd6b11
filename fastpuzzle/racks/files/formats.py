"""Chooses a file's reader or writer by its ending, unless a format is named."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import Any, BinaryIO

from fastpuzzle.errors import InputError
from fastpuzzle.racks.engine import Engine
from fastpuzzle.racks.files import readers, writers
from fastpuzzle.text.writing import output_file

_FORMATS = {
    "csv": "csv",
    "tsv": "csv",
    "parquet": "parquet",
    "pq": "parquet",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "json": "jsonl",
}


def format_of(path: str | None, named: str | None, default: str) -> str:
    if _ending(path) in ("xls", "xlsx", "ods"):
        raise InputError(f"{path}: spreadsheet files are not supported. Use .csv instead.")
    return named or _FORMATS.get(_ending(path), default)


def read_racks(
    path: str,
    named: str | None,
    encoding: str | None,
    column: str | None,
    blank_chars: str,
    carry: bool,
) -> Iterator[readers.RackRows]:
    """`carry` says whether the columns beside the racks will be written."""
    form = format_of(path, named, "csv" if column else "text")
    if form == "parquet":
        return readers.from_parquet(path, column, carry)
    if form == "csv":
        return readers.from_csv(path, encoding, blank_chars, column)
    return readers.from_text(path, encoding, blank_chars)


@contextmanager
def open_writer(
    path: str | None, form: str, engine: Engine, for_a_person: bool
) -> Iterator[writers.Writer]:
    with output_file(path) as plain, _compressed(plain, path) as file:
        writer = writers.Writer(file)
        if form == "parquet":
            if file.isatty():
                raise InputError("Parquet is no text for a terminal. Name a file with -o.")
            writer = writers.ParquetWriter(file)
        elif form == "csv":
            writer = writers.CsvWriter(file, "\t" if _ending(path) == "tsv" else ",")
        elif form == "jsonl":
            writer = writers.JsonWriter(file)
        elif for_a_person:
            writer = writers.PersonWriter(file, engine.alphabet.words.lengths)
        with closing(writer):
            yield writer


def _ending(path: str | None) -> str:
    _, dot, ending = (path or "").lower().removesuffix(".gz").rpartition(".")
    return ending if dot else ""


def _compressed(file: BinaryIO, path: str | None) -> AbstractContextManager[Any]:
    if not (path or "").lower().endswith(".gz"):
        return nullcontext(file)
    import gzip

    # Higher levels would take many times as long as the search.
    return gzip.GzipFile("", "wb", compresslevel=1, fileobj=file)
