"""`fastpuzzle racks`: carries racks from the input, through the index, to the output."""

import argparse
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

import fastpuzzle
from fastpuzzle import threads
from fastpuzzle.cli import rack_input, rack_output
from fastpuzzle.cli.common import load_lexicon, output_file
from fastpuzzle.cli.progress import Progress
from fastpuzzle.racks.batch import BadRacks, as_batch
from fastpuzzle.racks.query import Run

_WORDS_AT_ONCE = 1 << 20
_FORMATS_BY_ENDING = {"jsonl": "jsonl", "ndjson": "jsonl", "json": "jsonl"}


def run(options: argparse.Namespace) -> None:
    index = fastpuzzle.RackIndex(load_lexicon(options), blank_chars=options.blank_chars)
    query = index._query(
        options.min_length,
        options.max_length,
        options.use_all,
        not options.no_wildcards,
        options.pattern,
    )
    workers = threads.thread_count(options.workers)
    ending = (options.output or "").rpartition(".")[2].lower()
    if (options.format or _FORMATS_BY_ENDING.get(ending)) == "jsonl":
        write = rack_output.write_jsonl
    elif options.racks:
        write = partial(rack_output.write_for_a_person, index=index)
    else:
        write = rack_output.write_text
    if options.racks:
        blocks = rack_input.from_arguments(options.racks)
    else:
        blocks = rack_input.from_text(options.input, options.input_encoding, options.blank_chars)

    with (
        BadRacks(options.errors) as bad,
        output_file(options.output) as file,
        Progress("racks", beside=file) as progress,
    ):
        for block in blocks:
            batch = as_batch(block.racks)._replace(place=block.place, first=progress.done)
            for part in _parts(Run(query, batch, workers, bad).count()):
                racks = block.racks[part]
                search = Run(query, as_batch(racks), workers, BadRacks("ignore")).search
                found = search(not options.unordered, 2**60)
                write(file, racks, fastpuzzle.Matches(index.lexicon, *found))
                progress.advance(len(racks))
            file.flush()


def _parts(counts: NDArray[np.int64]) -> Iterator[slice]:
    """Runs of racks whose words are few enough to hold at once."""
    totals, start = np.cumsum(counts), 0
    while start < len(counts):
        stop = int(np.searchsorted(totals, totals[start] + _WORDS_AT_ONCE, "right"))
        yield slice(start, stop)
        start = stop
