"""Carries racks from the input, through an index, to the output, in bounded memory."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import InputError
from fastpuzzle.racks._many_racks import IdBuffer
from fastpuzzle.racks.batch_search import BatchSearch
from fastpuzzle.racks.files.cells import as_strings
from fastpuzzle.racks.files.records import Answers, RackRecords
from fastpuzzle.racks.files.writer import Writer
from fastpuzzle.racks.filters import Filters
from fastpuzzle.racks.results import Matches, Play
from fastpuzzle.racks.searcher import NO_LIMIT, Searcher
from fastpuzzle.racks.tables.cache import Scoring
from fastpuzzle.runtime import threads
from fastpuzzle.tiles.batch import BadRacks, Batch, as_batch

_MOST_WORDS_AT_ONCE = 1 << 23
_PLAYS_AT_ONCE = 1 << 16
_PLAYS_IN_A_ROW = 2_000  # a guess, for a rack


class Question(NamedTuple):
    """What to say of each rack: its plays; its best play, its count or both; or else its words."""

    filters: Filters
    scoring: Scoring | None
    counted: bool
    ordered: bool
    top: int
    """How many plays to list, or 0 if those are not wanted."""
    row: str | None


class Stream:
    def __init__(
        self, searcher: Searcher, question: Question, writer: Writer, workers: int
    ) -> None:
        self._searcher, self._question = searcher, question
        self._writer, self._workers = writer, workers
        self._found = IdBuffer()

    def run(self, source: Iterable[RackRecords], size: int, errors: str) -> Iterator[int]:
        """Write every answer, and yield after each write how many racks it held.

        The `size` of the input in bytes, if it is known, lets tables be built before they are due.
        """
        done = 0
        with BadRacks(errors) as bad:
            for records in source:
                batch = as_batch(records.racks)
                size = max(size - records.size, 0)
                later = batch.size * size // records.size if records.size else 0
                batch = batch._replace(place=records.place, first=done, later=later)
                for part, answers in self._answers(records, batch, bad):
                    self._writer.write(part, answers)
                    yield len(part.racks)
                done += batch.size
                self._writer.file.flush()

    def _answers(
        self, records: RackRecords, batch: Batch, bad: BadRacks
    ) -> Iterator[tuple[RackRecords, Answers]]:
        searcher, workers = self._searcher, self._workers
        filters, scoring, counted, ordered, top, row = self._question
        # The first pass raises at, or notes, the bad racks.
        quiet = BadRacks("ignore")
        if scoring and not top:
            best = searcher.best(batch, filters, workers, bad, scoring)
            counts = searcher.count(batch, filters, workers, quiet) if counted else None
            yield records, Answers(counts=counts, best=best)
            return
        counts = searcher.count(batch, filters, workers, bad)
        if counted:
            yield records, Answers(counts=counts)
            return
        if scoring:
            most = np.minimum(counts if row is None else counts + _PLAYS_IN_A_ROW, top)
            for part in map(records.part, _parts(most + 1, _PLAYS_AT_ONCE)):
                plays = [self._plays(rack, scoring) for rack in as_strings(part.racks)]
                yield part, Answers(plays=plays)
            return
        for at in _parts(counts, self._writer.words_at_once * threads.thread_count(workers)):
            part = records.part(at)
            racks = as_batch(part.racks)._replace(later=batch.later + batch.size - at.stop)
            self._found.clear()
            run = BatchSearch(searcher.filtered(filters), racks, workers, quiet)
            offsets = run.search_into(self._found, ordered, int(counts[at].sum()), NO_LIMIT)
            ids = self._found.array[: self._found.size]
            yield part, Answers(words=Matches(searcher.lexicon, ids, offsets))

    def _plays(self, rack: str, scoring: Scoring) -> list[Play]:
        filters, _, _, _, top, row = self._question
        if row is not None:
            self._searcher.row(row)
        try:
            return self._searcher.plays(rack, filters, row, scoring.bingo_bonus, top)
        except InputError:
            return []  # With the row read, only a bad rack is left, which has been noted.


def _parts(counts: NDArray[np.int64], words: int) -> Iterator[slice]:
    """One or more runs of racks, each with few enough words to hold at once."""
    totals, start, words = np.cumsum(counts), 0, min(words, _MOST_WORDS_AT_ONCE)
    while start < len(counts) and totals[-1] - totals[start] > words:
        stop = int(np.searchsorted(totals, totals[start] + words, "right"))
        yield slice(start, stop)
        start = stop
    yield slice(start, len(counts))
