"""Carries racks from the input, through an index, to the output, in bounded memory."""

from collections.abc import Iterable, Iterator
from queue import SimpleQueue

from fastpuzzle.racks.answers import Answers, answer_in_parts, cut_by_size
from fastpuzzle.racks.engine.batch_search import BatchSearch
from fastpuzzle.racks.engine.buffer import WordBuffer
from fastpuzzle.racks.files.records import RackRecords
from fastpuzzle.racks.files.writer import TextWriter, Writer
from fastpuzzle.racks.results import Matches
from fastpuzzle.runtime import threads
from fastpuzzle.tiles.batch import BadRacks, Batch, as_batch

_PARTS_FOR_A_THREAD = 4  # A thread's parts are this many times larger, to spend less under the GIL.
_WORDS_FOR_A_PLAY = 4  # A play takes as much room in the output as about so many words.


class Stream:
    def __init__(self, writer: Writer) -> None:
        self._searcher = writer.searcher
        self._question = writer.question
        self._writer = writer
        self._found = WordBuffer()
        self._spare_writers: SimpleQueue[tuple[TextWriter, WordBuffer]] = SimpleQueue()

    def run(self, source: Iterable[RackRecords], size: int, errors: str) -> Iterator[int]:
        """Write every answer, and yield after each write how many racks it held.

        The `size` of the input in bytes, if it is known, lets tables be built before they are due.
        """
        with BadRacks(errors) as bad:
            for records, batch in batches_of(source, size):
                yield from self._answer(records, batch, bad)
                self._writer.file.flush()

    def _answer(self, records: RackRecords, batch: Batch, bad: BadRacks) -> Iterator[int]:
        writer = self._writer
        if self._question.wants_words and isinstance(writer, TextWriter):
            yield from self._write_words(records, batch, bad, writer)
            return
        at_once = writer.words_at_once // (1 if self._question.top is None else _WORDS_FOR_A_PLAY)
        for at, answers in answer_in_parts(self._searcher, self._question, batch, bad, at_once):
            is_whole = at.stop - at.start == batch.size
            writer.write(records if is_whole else records.part(at), answers)
            yield at.stop - at.start

    def _write_words(
        self, records: RackRecords, batch: Batch, bad: BadRacks, writer: TextWriter
    ) -> Iterator[int]:
        """Each thread both finds a part's words and spells them out, in buffers that it reuses."""
        thread_count = threads.thread_count(self._question.workers)
        if thread_count == 1:
            yield from self._find_and_write(records, batch, bad, writer, self._found)
            return

        def write_part(at: slice, own_writer: Writer, found: WordBuffer) -> int:
            part, racks = records.part(at), batch.part(at)
            return sum(self._find_and_write(part, racks, BadRacks("ignore"), own_writer, found))

        def spell_out(at: slice) -> tuple[int, list[bytes]]:
            own_writer, found = self._spare_writers.get()
            try:
                return write_part(at, own_writer, found), own_writer.take_queued()
            finally:
                self._spare_writers.put((own_writer, found))

        # A thread's text waits in memory for its turn, so the counts must say how much it may take.
        counts = self._searcher.count(batch, self._question.filters, thread_count, bad)
        parts = list(cut_by_size(counts, _PARTS_FOR_A_THREAD * writer.words_at_once))
        if self._spare_writers.empty():
            # This writes the header, which must be out before the writer is copied.
            yield write_part(parts.pop(0), writer, self._found)
        while self._spare_writers.qsize() < min(thread_count, max(len(parts), 1)):
            self._spare_writers.put((writer.worker_writer(), WordBuffer()))
        with threads.in_order(spell_out, parts, thread_count, ahead=2) as texts:
            for size, pieces in texts:
                writer.file.writelines(pieces)
                yield size

    def _find_and_write(
        self, records: RackRecords, batch: Batch, bad: BadRacks, writer: Writer, found: WordBuffer
    ) -> Iterator[int]:
        search = BatchSearch(self._searcher.filtered(self._question.filters), batch, 1, bad)
        for at, ids, offsets in search.parts(self._question.ordered, writer.words_at_once, found):
            matches = Matches(self._searcher.lexicon, ids, offsets)
            writer.write(records.part(at), Answers(words=matches))
            yield at.stop - at.start


def batches_of(source: Iterable[RackRecords], size: int) -> Iterator[tuple[RackRecords, Batch]]:
    """Each part's racks, with their place in an input of `size` bytes."""
    done = 0
    for records in source:
        batch = as_batch(records.racks)
        size = max(size - records.size, 0)
        later = batch.size * size // records.size if records.size else 0
        yield records, batch._replace(place=records.place, first=done, later=later)
        done += batch.size
