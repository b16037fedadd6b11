"""Carries racks from the input, through an index, to the output, in bounded memory."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.racks.batch import BadRacks, Batch, as_batch
from fastpuzzle.racks.engine import NO_LIMIT, Engine, Scoring
from fastpuzzle.racks.files.rows import Answers, RackRows
from fastpuzzle.racks.files.writer import Writer
from fastpuzzle.racks.filters import Filters

_WORDS_AT_ONCE = 1 << 20


class Question(NamedTuple):
    """What to say of each rack: its best play, its count, both, or else its words."""

    filters: Filters
    best: Scoring | None
    counted: bool
    ordered: bool


def stream(
    engine: Engine,
    question: Question,
    source: Iterable[RackRows],
    writer: Writer,
    workers: int,
    errors: str,
) -> Iterator[int]:
    """Write every answer, and yield after each write how many racks it held."""
    done = 0
    with BadRacks(errors) as bad:
        for rows in source:
            batch = as_batch(rows.racks)._replace(place=rows.place, first=done)
            for part, answer in _answers(engine, question, rows, batch, workers, bad):
                writer.write(part, answer)
                yield len(part.racks)
            done += batch.size
            writer.file.flush()


def _answers(
    engine: Engine, question: Question, rows: RackRows, batch: Batch, workers: int, bad: BadRacks
) -> Iterator[tuple[RackRows, Answers]]:
    filters = question.filters
    if question.best or question.counted:
        best = question.best and engine.best(batch, filters, workers, bad, question.best)
        # Bad racks are noted only once.
        bad = bad if best is None else BadRacks("ignore")
        counts = engine.count(batch, filters, workers, bad) if question.counted else None
        yield rows, Answers(counts=counts, best=best)
        return
    counts = engine.count(batch, filters, workers, bad)
    for part in map(rows.part, _parts(counts)):
        # The count has already raised at, or noted, the bad racks.
        racks, quiet = as_batch(part.racks), BadRacks("ignore")
        found = engine.search(racks, filters, workers, quiet, question.ordered, NO_LIMIT)
        yield part, Answers(words=found)


def _parts(counts: NDArray[np.int64]) -> Iterator[slice]:
    """One or more runs of racks, each with few enough words to hold at once."""
    totals, start = np.cumsum(counts), 0
    while start < len(counts) and totals[-1] - totals[start] > _WORDS_AT_ONCE:
        stop = int(np.searchsorted(totals, totals[start] + _WORDS_AT_ONCE, "right"))
        yield slice(start, stop)
        start = stop
    yield slice(start, None)
