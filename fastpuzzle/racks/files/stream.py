"""Carries racks from the input, through an index, to the output, in bounded memory."""

from collections.abc import Iterable, Iterator
from queue import SimpleQueue
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import InputError
from fastpuzzle.racks.engine._search import IdBuffer
from fastpuzzle.racks.engine.batch_search import BatchSearch
from fastpuzzle.racks.engine.cache import Scoring
from fastpuzzle.racks.engine.filters import Filters
from fastpuzzle.racks.files.cells import as_strings
from fastpuzzle.racks.files.records import Answers, RackRecords
from fastpuzzle.racks.files.writer import TextWriter, Writer
from fastpuzzle.racks.results import Matches, Play
from fastpuzzle.racks.searcher import NO_LIMIT, Searcher
from fastpuzzle.runtime import threads
from fastpuzzle.tiles.batch import BadRacks, Batch, as_batch

_MOST_WORDS_AT_ONCE = 1 << 23
_PARTS_FOR_A_THREAD = 4  # A thread's parts are this many times larger, to spend less under the GIL.
_PLAYS_AT_ONCE = 1 << 16
_PLAYS_IN_A_ROW = 2_000  # a guess at how many more plays a rack has in a row of a board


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
        self._searcher = searcher
        self._question = question
        self._writer = writer
        self._workers = workers
        self._found = IdBuffer()
        self._spare_writers: SimpleQueue[tuple[TextWriter, IdBuffer]] = SimpleQueue()

    def run(self, source: Iterable[RackRecords], size: int, errors: str) -> Iterator[int]:
        """Write every answer, and yield after each write how many racks it held.

        The `size` of the input in bytes, if it is known, lets tables be built before they are due.
        """
        with BadRacks(errors) as bad:
            for records, batch in batches_of(source, size):
                yield from self._answer(records, batch, bad)
                self._writer.file.flush()

    def _answer(self, records: RackRecords, batch: Batch, bad: BadRacks) -> Iterator[int]:
        searcher = self._searcher
        workers = self._workers
        write = self._writer.write
        filters, scoring, counted, _, top, row = self._question
        # Only the first pass over the batch reports its bad racks.
        if scoring and not top:
            best = searcher.best(batch, filters, workers, bad, scoring)
            counts = None
            if counted:
                counts = searcher.count(batch, filters, workers, BadRacks("ignore"))
            write(records, Answers(counts=counts, best=best))
            yield batch.size
            return
        if not counted and not scoring:
            yield from self._write_words(records, batch, bad)
            return
        counts = searcher.count(batch, filters, workers, bad)
        if not scoring:
            write(records, Answers(counts=counts))
            yield batch.size
            return
        expected = counts if row is None else counts + _PLAYS_IN_A_ROW
        for at in _parts(np.minimum(expected, top) + 1, _PLAYS_AT_ONCE):
            part = records.part(at)
            plays = [self._plays(rack, scoring) for rack in as_strings(part.racks)]
            write(part, Answers(plays=plays))
            yield len(part.racks)

    def _write_words(self, records: RackRecords, batch: Batch, bad: BadRacks) -> Iterator[int]:
        """With text, each thread both finds a part's words and spells them out."""
        writer = self._writer
        thread_count = threads.thread_count(self._workers)
        if not isinstance(writer, TextWriter):
            yield from self._write_row_groups(records, batch, bad)
            return
        if thread_count == 1:
            yield from self._find_and_write(records, batch, bad, writer, self._found)
            return

        def write_part(at: slice, own_writer: Writer, found: IdBuffer) -> int:
            part = records.part(at)
            racks = as_batch(part.racks)._replace(later=batch.later + batch.size - at.stop)
            return sum(self._find_and_write(part, racks, BadRacks("ignore"), own_writer, found))

        def spell_out(at: slice) -> tuple[int, list[bytes]]:
            own_writer, found = self._spare_writers.get()
            try:
                return write_part(at, own_writer, found), own_writer.take_queued()
            finally:
                self._spare_writers.put((own_writer, found))

        # A thread's text waits in memory for its turn, so the counts must say how much it may take.
        counts = self._searcher.count(batch, self._question.filters, thread_count, bad)
        parts = list(_parts(counts, _PARTS_FOR_A_THREAD * writer.words_at_once))
        if self._spare_writers.empty():
            # This writes the header, which must be out before the writer is copied.
            yield write_part(parts.pop(0), writer, self._found)
        while self._spare_writers.qsize() < min(thread_count, max(len(parts), 1)):
            self._spare_writers.put((writer.worker_writer(), IdBuffer()))
        with threads.in_order(spell_out, parts, thread_count, ahead=2) as texts:
            for size, pieces in texts:
                writer.file.writelines(pieces)
                yield size

    def _write_row_groups(self, records: RackRecords, batch: Batch, bad: BadRacks) -> Iterator[int]:
        """Count first, so that each write is as large as the writer likes."""
        filters, ordered = self._question.filters, self._question.ordered
        counts = self._searcher.count(batch, filters, self._workers, bad)
        for at in _parts(counts, self._writer.words_at_once):
            part = records.part(at)
            racks = as_batch(part.racks)._replace(later=batch.later + batch.size - at.stop)
            matches = self._searcher.search(
                racks, filters, self._workers, BadRacks("ignore"), ordered, NO_LIMIT
            )
            self._writer.write(part, Answers(words=matches))
            yield racks.size

    def _find_and_write(
        self, records: RackRecords, batch: Batch, bad: BadRacks, writer: Writer, found: IdBuffer
    ) -> Iterator[int]:
        search = BatchSearch(self._searcher.filtered(self._question.filters), batch, 1, bad)
        for at, ids, offsets in search.parts(self._question.ordered, writer.words_at_once, found):
            matches = Matches(self._searcher.lexicon, ids, offsets)
            writer.write(records.part(at), Answers(words=matches))
            yield at.stop - at.start

    def _plays(self, rack: str, scoring: Scoring) -> list[Play]:
        question = self._question
        if question.row is not None:
            self._searcher.row(question.row)  # A bad row must raise here, outside the `try`.
        try:
            return self._searcher.plays(
                rack, question.filters, question.row, scoring.bingo_bonus, question.top
            )
        except InputError:
            return []  # a bad rack, which has been reported already


def batches_of(source: Iterable[RackRecords], size: int) -> Iterator[tuple[RackRecords, Batch]]:
    """Each part's racks, with their place in an input of `size` bytes."""
    done = 0
    for records in source:
        batch = as_batch(records.racks)
        size = max(size - records.size, 0)
        later = batch.size * size // records.size if records.size else 0
        yield records, batch._replace(place=records.place, first=done, later=later)
        done += batch.size


def _parts(counts: NDArray[np.int64], words: int) -> Iterator[slice]:
    """One or more runs of racks, each with few enough words to hold at once."""
    totals = np.cumsum(counts)
    words = min(words, _MOST_WORDS_AT_ONCE)
    start = 0
    while start < len(counts) and totals[-1] - totals[start] > words:
        stop = int(np.searchsorted(totals, totals[start] + words, "right"))
        yield slice(start, stop)
        start = stop
    yield slice(start, len(counts))
