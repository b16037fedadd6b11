"""`fastpuzzle racks`: carries racks from the input, through the index, to the output."""

import argparse
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.cli import rack_input, rack_output
from fastpuzzle.cli.common import load_lexicon, output_file
from fastpuzzle.cli.progress import Progress
from fastpuzzle.cli.rack_input import Block
from fastpuzzle.cli.rack_output import Answer, Writer
from fastpuzzle.errors import InputError, warn
from fastpuzzle.racks.batch import BadRacks, as_batch
from fastpuzzle.racks.index import RackIndex
from fastpuzzle.racks.query import Query, Run
from fastpuzzle.racks.results import BestPlays, Matches

_WORDS_AT_ONCE = 1 << 20
_FORMATS = {
    "csv": "csv",
    "tsv": "csv",
    "parquet": "parquet",
    "pq": "parquet",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "json": "jsonl",
}


def run(options: argparse.Namespace, filters: dict[str, Any]) -> None:
    form = options.format or _FORMATS.get(_ending(options.output), "text")
    for path in options.input, options.output:
        if _ending(path) in ("xls", "xlsx", "ods"):
            raise InputError(f"{path}: spreadsheet files are not supported. Use .csv instead.")
    if len(options.racks) > 2 and all(len(rack) == 1 for rack in options.racks):
        warn(f"Each argument is a rack. For one rack, write {''.join(options.racks)!r}.")
    blocks = _blocks(options, carry=form in ("csv", "parquet"))
    lexicon = load_lexicon(options)
    index = RackIndex(lexicon, tile_set=options.tile_set, blank_chars=options.blank_chars)
    query = index._query(*filters.values())
    with (
        BadRacks(options.errors) as bad,
        output_file(options.output) as plain,
        _compressed(plain, options.output) as file,
        closing(_writer(file, form, options, index)) as writer,
        Progress("racks", beside=file) as progress,
    ):
        for block in blocks:
            for part, answer in _answers(index, query, block, progress.done, bad, options):
                writer.write(part, answer)
                progress.advance(len(part.racks))
            file.flush()


def _ending(path: str | None) -> str:
    _, dot, ending = (path or "").lower().removesuffix(".gz").rpartition(".")
    return ending if dot else ""


def _compressed(file: BinaryIO, path: str | None) -> AbstractContextManager[Any]:
    if not (path or "").lower().endswith(".gz"):
        return nullcontext(file)
    import gzip

    # Higher levels would take many times as long as the search.
    return gzip.GzipFile("", "wb", compresslevel=1, fileobj=file)


def _blocks(options: argparse.Namespace, carry: bool) -> Iterator[Block]:
    if options.racks:
        return rack_input.from_arguments(options.racks)
    path, encoding, blanks = options.input, options.input_encoding, options.blank_chars
    form = options.input_format or _FORMATS.get(_ending(path), "csv" if options.column else "text")
    if form == "parquet":
        return rack_input.from_parquet(path, options.column, carry)
    if form == "csv":
        return rack_input.from_csv(path, encoding, blanks, options.column)
    return rack_input.from_text(path, encoding, blanks)


def _writer(file: BinaryIO, form: str, options: argparse.Namespace, index: RackIndex) -> Writer:
    if form == "parquet":
        if file.isatty():
            raise InputError("Parquet is no text for a terminal. Name a file with -o.")
        return rack_output.ParquetWriter(file)
    if form == "csv":
        return rack_output.CsvWriter(file, "\t" if _ending(options.output) == "tsv" else ",")
    if form == "jsonl":
        return rack_output.JsonWriter(file)
    if options.racks:
        return rack_output.PersonWriter(file, index._alphabet.words.lengths)
    return Writer(file)


def _answers(
    index: RackIndex,
    query: Query,
    block: Block,
    racks_before: int,
    bad: BadRacks,
    options: argparse.Namespace,
) -> Iterator[tuple[Block, Answer]]:
    batch = as_batch(block.racks)._replace(place=block.place, first=racks_before)
    whole = Run(query, batch, options.workers, bad)
    if options.best:
        plays = whole.best(*index._scoring(options.by or "score", options.bingo_bonus or 0))
        yield block, BestPlays(index.lexicon, *plays)
    elif options.count:
        yield block, whole.count()
    else:
        for rows in _parts(whole.count()):
            part = block.part(rows)
            # The count has already raised at, or noted, the bad racks.
            again = Run(query, as_batch(part.racks), options.workers, BadRacks("ignore"))
            yield part, Matches(index.lexicon, *again.search(not options.unordered, 2**60))


def _parts(counts: NDArray[np.int64]) -> Iterator[slice]:
    """One or more runs of racks, each with few enough words to hold at once."""
    totals, start = np.cumsum(counts), 0
    while start < len(counts) and totals[-1] - totals[start] > _WORDS_AT_ONCE:
        stop = int(np.searchsorted(totals, totals[start] + _WORDS_AT_ONCE, "right"))
        yield slice(start, stop)
        start = stop
    yield slice(start, None)
