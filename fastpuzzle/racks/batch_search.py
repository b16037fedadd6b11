"""Cuts a batch into chunks, and shares them among threads."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import InputError
from fastpuzzle.racks._best_play import Scorer
from fastpuzzle.racks._many_racks import Chunk, IdBuffer
from fastpuzzle.racks.filtered_search import FilteredSearch
from fastpuzzle.racks.tables.cache import Need, Scoring
from fastpuzzle.runtime import threads
from fastpuzzle.tiles.batch import BadRacks, Batch

CHUNK = 16_384
"""The most racks that one call of a kernel takes."""

_SAMPLES = 8
_SAMPLE_SIZE = 16
_IDS_PER_CHUNK = 1 << 19
_CHUNKS_PER_THREAD = 8
_COUNTS = Need("counts")

Job: TypeAlias = Callable[[Chunk, slice], None]


class BatchSearch:
    """One call's pass over a batch."""

    def __init__(self, search: FilteredSearch, batch: Batch, workers: int, bad: BadRacks) -> None:
        self._search, self._batch, self._bad = search, batch, bad
        self._threads = threads.thread_count(workers)

    def count(self) -> NDArray[np.int64]:
        counts = np.empty(self._batch.size, np.int64)
        self._each_chunk(_COUNTS, lambda chunk, at: chunk.count(counts[at]))
        return counts

    def best(self, scorer: Scorer, scoring: Scoring) -> NDArray[np.int32]:
        """Three arrays: each rack's best word, its score and its length."""
        plays = np.empty((3, self._batch.size), np.int32)
        need = Need("best", scoring=scoring)
        self._each_chunk(need, lambda chunk, at: chunk.best(scorer, *scoring, plays[:, at]))
        return plays

    def search(self, ordered: bool, most: int) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The ids of all the racks' words, and where each rack's start."""
        expected = self._estimate()
        if expected > most:
            recount = BatchSearch(
                self._search, self._batch, self._threads, BadRacks(self._bad.errors)
            )
            expected = recount._total(most)
        found = IdBuffer(min(expected + expected // 3, most) + _IDS_PER_CHUNK // 2)
        offsets = self.search_into(found, ordered, expected, most)
        return found.finish(), offsets

    def search_into(
        self, found: IdBuffer, ordered: bool, expected: int, most: int
    ) -> NDArray[np.int64]:
        """Put about `expected` ids into an empty buffer, and return where each rack's start."""
        offsets = np.zeros(self._batch.size + 1, np.int64)
        counts = offsets[1:]

        def search(at: slice, buffer: IdBuffer) -> None:
            self._chunk(at, Need("lists", ordered)).search(ordered, buffer, counts[at], most)
            _check_total(buffer.size, most)

        chunks = self._cut(_IDS_PER_CHUNK * self._batch.size // max(expected, 1))
        if self._threads == 1 or len(chunks) <= 1:
            for at in self._cut(CHUNK):
                search(at, found)
        else:
            self._search_in_waves(chunks, search, found, most)
        np.cumsum(counts, out=counts)
        return offsets

    def _search_in_waves(
        self,
        chunks: Sequence[slice],
        search: Callable[[slice, IdBuffer], None],
        found: IdBuffer,
        most: int,
    ) -> None:
        """A chunk's place is known only once those before it are done, so it waits in a buffer."""

        def move(task: tuple[NDArray[np.int32], IdBuffer]) -> None:
            place, buffer = task
            place[:] = buffer.array[: buffer.size]
            buffer.clear()

        # Short waves keep the buffers small beside the result.
        width = min(self._threads * _CHUNKS_PER_THREAD, max(self._threads, len(chunks) // 4))
        buffers = [IdBuffer() for _ in chunks[:width]]
        with threads.pool(min(self._threads, len(buffers))) as run:
            for first in range(0, len(chunks), width):
                wave = list(zip(chunks[first : first + width], buffers, strict=False))
                run(lambda task: search(*task), wave)
                ends = np.cumsum([buffer.size for buffer in buffers]).tolist()
                _check_total(found.size + ends[-1], most)
                places = np.split(found.extend(ends[-1]), ends[:-1])
                run(move, list(zip(places, buffers, strict=True)))

    def _estimate(self) -> int:
        """About how many words the batch has, from a few runs of racks spread over it."""
        size, sampled = self._batch.size, _SAMPLES * _SAMPLE_SIZE
        if size < 8 * sampled:
            return 0
        racks = self._search.new_racks(sampled, keep_going=True)
        for sample in range(_SAMPLES):
            start = size * (2 * sample + 1) // (2 * _SAMPLES)
            self._batch.read(racks, start, start + _SAMPLE_SIZE)
        counts = np.empty(sampled, np.int64)
        self._search.chunk(racks, _COUNTS._replace(ordered=True), 0).count(counts)
        return int(counts.sum()) * size // sampled

    def _total(self, most: int) -> int:
        """Count before anything is stored, so that a search that is too large fails quickly."""
        totals: list[int] = []

        def add(chunk: Chunk, at: slice) -> None:
            counts = np.empty(at.stop - at.start, np.int64)
            chunk.count(counts)
            totals.append(int(counts.sum()))
            _check_total(sum(totals), most)

        self._each_chunk(_COUNTS, add)
        return sum(totals)

    def _cut(self, longest: int) -> list[slice]:
        size = self._batch.size
        if self._threads > 1:
            longest = min(longest, max(256, size // (self._threads * _CHUNKS_PER_THREAD)))
        step = min(max(longest, 1), CHUNK)
        return [slice(start, min(start + step, size)) for start in range(0, size, step)]

    def _each_chunk(self, need: Need, job: Job) -> None:
        chunks = self._cut(CHUNK)
        with threads.pool(min(self._threads, len(chunks))) as run:
            run(lambda at: job(self._chunk(at, need), at), chunks)

    def _chunk(self, at: slice, need: Need) -> Chunk:
        batch = self._batch
        racks = self._search.new_racks(at.stop - at.start, keep_going=self._bad.ignore)
        batch.read(racks, at.start, at.stop)
        if racks.bad_count:
            position = at.start + racks.first_bad
            message = f"{batch.place(position)}: {racks.problem}"
            self._bad.note(racks.bad_count, batch.first + position, message)
        return self._search.chunk(racks, need, batch.size - at.stop + batch.later)


def _check_total(words: int, max_matches: int) -> None:
    if words > max_matches:
        raise InputError(
            f"The racks make more than max_matches={max_matches:,} words. "
            "Use count() if their number is enough, or search in smaller batches."
        )
