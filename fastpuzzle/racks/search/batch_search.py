"""Cuts a batch into chunks, and shares them among threads."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import InputError
from fastpuzzle.racks.search._many_racks import Chunk, IdBuffer
from fastpuzzle.racks.search.filtered_search import FilteredSearch
from fastpuzzle.racks.selection._best_play import Scorer
from fastpuzzle.racks.tables.cache import Need, Scoring
from fastpuzzle.runtime import threads
from fastpuzzle.tiles._parse import Racks
from fastpuzzle.tiles.batch import BadRacks, Batch

CHUNK = 16_384
"""The most racks that one call of a kernel takes."""

_SAMPLES = 8
_SAMPLE_SIZE = 16
_IDS_PER_CHUNK = 1 << 21
_CHUNKS_PER_THREAD = 8
_WORDS_FOR_A_RACK = 8  # of a task's own totals, which then cost less than its racks do
_TASKS_FOR_A_THREAD = 4  # in one round of a tally
_SCANNED_SHARE = 0.1  # A chunk is counted first only if at most this share of it needs a scan.
_COUNTS = Need("counts")

Job: TypeAlias = Callable[[Chunk, slice], None]


class BatchSearch:
    """One call's pass over a batch."""

    def __init__(self, search: FilteredSearch, batch: Batch, workers: int, bad: BadRacks) -> None:
        self._search = search
        self._batch = batch
        self._bad = bad
        self._threads = threads.thread_count(workers)

    def count(self) -> NDArray[np.int64]:
        counts = np.empty(self._batch.size, np.int64)
        self._each_chunk(_COUNTS, lambda chunk, at: chunk.count(counts[at]))
        return counts

    def best(self, scorer: Scorer, scoring: Scoring) -> NDArray[np.int32]:
        """Three arrays: each rack's best word, its score and its length."""
        plays = np.empty((3, self._batch.size), np.int32)

        def find_best(chunk: Chunk, at: slice) -> None:
            chunk.best(scorer, scoring.bingo_bonus, scoring.by_length, plays[:, at])

        self._each_chunk(Need("best", scoring=scoring), find_best)
        return plays

    def tally(self, weights: NDArray[Any] | None, words: int) -> NDArray[Any]:
        """Each task has its own totals, and a size that does not depend on the threads.

        So floats are always added in the same order.
        """
        size = self._batch.size
        step = CHUNK * (words // (_WORDS_FOR_A_RACK * CHUNK) + 1)
        totals = np.zeros(words, np.int64 if weights is None else weights.dtype)
        # A task's counts fit 32 bits, and then take half as much of the processor's cache.
        ones = np.ones(CHUNK, np.int32)

        def add_up(first: int) -> NDArray[Any]:
            own = np.zeros(words, ones.dtype if weights is None else weights.dtype)
            for start in range(first, min(first + step, size), CHUNK):
                at = slice(start, min(start + CHUNK, size))
                chunk = self._chunk(self._parse(at), at, Need("lists"))
                chunk.tally(ones[: at.stop - start] if weights is None else weights[at], own)
            return own

        firsts = range(0, size, step)
        in_a_round = self._threads * _TASKS_FOR_A_THREAD if self._threads > 1 else 1
        with threads.pool(min(self._threads, len(firsts))) as run:
            for task in range(0, len(firsts), in_a_round):
                for own in run(add_up, firsts[task : task + in_a_round]):
                    totals += own
        return totals

    def search(self, ordered: bool, limit: int) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The ids of all the racks' words, and the offsets. Over `limit` words are an error."""
        expected = self._estimate()
        if expected > limit:
            recount = BatchSearch(
                self._search, self._batch, self._threads, BadRacks(self._bad.errors)
            )
            expected = recount._total(limit)
        found = IdBuffer(min(expected + expected // 3, limit) + _IDS_PER_CHUNK // 8)
        offsets = self.search_into(found, ordered, expected, limit)
        return found.finish(), offsets

    def search_into(
        self, found: IdBuffer, ordered: bool, expected: int, limit: int
    ) -> NDArray[np.int64]:
        """Put about `expected` ids into an empty buffer, and return each rack's offset."""
        offsets = np.zeros(self._batch.size + 1, np.int64)
        counts = offsets[1:]

        need = Need("lists", ordered)
        chunks = self._cut(_IDS_PER_CHUNK * self._batch.size // max(expected, 1))
        if self._threads == 1 or len(chunks) <= 1:
            for at in self._cut(CHUNK):
                chunk = self._chunk(self._parse(at), at, need)
                chunk.search(ordered, found, counts[at], limit)
                _check_total(found.size, limit)
        else:
            self._search_in_place(chunks, need, found, counts, limit)
        np.cumsum(counts, out=counts)
        return offsets

    def _search_in_place(
        self,
        chunks: list[slice],
        need: Need,
        found: IdBuffer,
        counts: NDArray[np.int64],
        limit: int,
    ) -> None:
        """Count first, so that each thread knows where its words go.

        A scan costs nearly as much to count as to search, so such a chunk's words wait in a buffer.
        """
        totals: list[int] = []

        def count(at: slice) -> Racks | IdBuffer:
            racks = self._parse(at)
            chunk = self._chunk(racks, at, _COUNTS)
            source: Racks | IdBuffer
            if chunk.scanned_racks() <= _SCANNED_SHARE * len(racks):
                source = racks
                chunk.count(counts[at])
                totals.append(int(counts[at].sum()))
            else:
                source = IdBuffer(_IDS_PER_CHUNK)
                self._chunk(racks, at, need).search(need.ordered, source, counts[at], limit)
                totals.append(source.size)
            _check_total(sum(totals), limit)
            return source

        def write(position: int) -> None:
            source = sources.pop(position)
            place = places[position]
            if isinstance(source, IdBuffer):
                place[:] = source.array[: source.size]
            else:
                self._chunk(source, chunks[position], need).search_in_place(need.ordered, place)

        with threads.pool(min(self._threads, len(chunks))) as run:
            sources = dict(enumerate(run(count, chunks)))
            ends = np.cumsum(np.add.reduceat(counts, [at.start for at in chunks]))
            places = np.split(found.extend(ends[-1]), ends[:-1])
            run(write, range(len(chunks)))

    def _estimate(self) -> int:
        """About how many words the batch has, from a few runs of racks spread over it."""
        size = self._batch.size
        sampled = _SAMPLES * _SAMPLE_SIZE
        if size < 8 * sampled:
            return 0
        racks = self._search.new_racks(sampled, keep_going=True)
        for sample in range(_SAMPLES):
            start = size * (2 * sample + 1) // (2 * _SAMPLES)
            self._batch.read(racks, start, start + _SAMPLE_SIZE)
        counts = np.empty(sampled, np.int64)
        self._search.chunk(racks, _COUNTS._replace(ordered=True), 0).count(counts)
        return int(counts.sum()) * size // sampled

    def _total(self, limit: int) -> int:
        """Count before anything is stored, so that a search that is too large fails quickly."""
        totals: list[int] = []

        def add(chunk: Chunk, at: slice) -> None:
            counts = np.empty(at.stop - at.start, np.int64)
            chunk.count(counts)
            totals.append(int(counts.sum()))
            _check_total(sum(totals), limit)

        self._each_chunk(_COUNTS, add)
        return sum(totals)

    def _cut(self, longest: int) -> list[slice]:
        size = self._batch.size
        if self._threads > 1:
            longest = min(longest, max(256, size // (self._threads * _CHUNKS_PER_THREAD)))
        step = min(max(longest, 1), CHUNK)
        return [slice(start, min(start + step, size)) for start in range(0, size, step)]

    def _each_chunk(self, need: Need, job: Job) -> None:
        def run_job(at: slice) -> None:
            chunk = self._chunk(self._parse(at), at, need)
            job(chunk, at)

        chunks = self._cut(CHUNK)
        with threads.pool(min(self._threads, len(chunks))) as run:
            run(run_job, chunks)

    def _parse(self, at: slice) -> Racks:
        batch = self._batch
        racks = self._search.new_racks(at.stop - at.start, keep_going=self._bad.ignore)
        batch.read(racks, at.start, at.stop)
        if racks.bad_count:
            position = at.start + racks.first_bad
            message = f"{batch.place(position)}: {racks.problem}"
            self._bad.note(racks.bad_count, batch.first + position, message)
        return racks

    def _chunk(self, racks: Racks, at: slice, need: Need) -> Chunk:
        racks_ahead = self._batch.size - at.stop + self._batch.later
        return self._search.chunk(racks, need, racks_ahead)


def _check_total(words: int, max_matches: int) -> None:
    if words > max_matches:
        raise InputError(
            f"The racks make more than max_matches={max_matches:,} words. "
            "Use count() if their number is enough, or search in smaller batches."
        )
