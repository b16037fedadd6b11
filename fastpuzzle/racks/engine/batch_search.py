"""Cuts a batch into chunks, and shares them among threads."""

from collections.abc import Callable, Iterator
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import InputError
from fastpuzzle.racks.engine._ranking import Ranker
from fastpuzzle.racks.engine._search import Chunk, Finder
from fastpuzzle.racks.engine._selection import Scorer
from fastpuzzle.racks.engine.buffer import WordBuffer
from fastpuzzle.racks.engine.cache import LISTS_IN_ORDER, Need, Scoring
from fastpuzzle.runtime import threads
from fastpuzzle.tiles.batch import BadRacks, Batch

CHUNK = 16_384
"""The most racks that one call of a kernel takes."""

_SAMPLES = 8
_SAMPLE_SIZE = 16
_IDS_FOR_A_TASK = 1 << 19
_CHUNKS_PER_THREAD = 8
_WORDS_FOR_A_RACK = 8  # A tally's task has a rack for so many words, to be worth its own totals.

Job: TypeAlias = Callable[[Chunk, slice], None]


class Part(NamedTuple):
    """The words of the racks `at` some positions of a batch."""

    at: slice
    ids: NDArray[np.int32]
    offsets: NDArray[np.int64]


class Ranked(NamedTuple):
    """The plays of many racks, end to end. Those of rack i end at `offsets[i + 1]`."""

    ids: NDArray[np.int32]
    scores: NDArray[np.int32]
    lengths: NDArray[np.int32]
    offsets: NDArray[np.int64]
    starts: NDArray[np.int32] | None = None
    """Their first squares, if they are in a row of a board."""


class _Listing(NamedTuple):
    """What is listed of each rack: its words or, with rankers, the best of its plays."""

    need: Need
    limit: int
    """More than this in all is an error."""
    new_ranker: Callable[[], Ranker | None] = lambda: None
    top: int | None = None

    def new_buffer(self, capacity: int) -> WordBuffer:
        return WordBuffer(capacity, 1 if self.top is None else 3)

    def total(self, counts: NDArray[np.int64]) -> int:
        return int((counts if self.top is None else np.minimum(counts, self.top)).sum())


class BatchSearch:
    """One call's pass over a batch."""

    def __init__(self, finder: Finder, batch: Batch, workers: int, bad: BadRacks) -> None:
        self._finder = finder
        self._batch = batch
        self._bad = bad
        self._threads = threads.thread_count(workers)

    def count(self) -> NDArray[np.int64]:
        counts = np.empty(self._batch.size, np.int64)
        self._each_chunk(Need("counts"), lambda chunk, at: chunk.count(counts[at]))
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
        # A task's counts fit a narrow type, and then take less of the processor's cache.
        ones = np.ones(CHUNK, np.min_scalar_type(step))

        def add_up(first: int) -> NDArray[Any]:
            own = np.zeros(words, ones.dtype if weights is None else weights.dtype)
            for start in range(first, min(first + step, size), CHUNK):
                at = slice(start, min(start + CHUNK, size))
                chunk = self._chunk(at, Need("lists"))
                chunk.tally(ones[: at.stop - start] if weights is None else weights[at], own)
            return own

        with threads.in_order(add_up, range(0, size, step), self._threads) as parts:
            for own in parts:
                totals += own
        return totals

    def search(self, ordered: bool, limit: int) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The ids of all the racks' words, and the offsets. Over `limit` words are an error."""
        [ids], offsets = self._list(_Listing(Need("lists", ordered), limit))
        return ids, offsets

    def rank(self, new_ranker: Callable[[], Ranker], limit: int) -> Ranked:
        """Over `limit` plays are an error."""
        listing = _Listing(LISTS_IN_ORDER, limit, new_ranker, new_ranker().top)
        [ids, scores, lengths], offsets = self._list(listing)
        return Ranked(ids, scores, lengths, offsets)

    def parts(self, ordered: bool, words: int, found: WordBuffer) -> Iterator[Part]:
        """The words of a few racks at a time, about so many `words`, in a buffer that is reused."""
        for at in self._cut(CHUNK) or [slice(0, 0)]:
            chunk = self._chunk(at, Need("lists", ordered))
            counts = np.empty(len(chunk), np.int64)
            first = 0
            while True:
                found.size = 0
                stop = chunk.search(found, counts, first, words)
                offsets = np.zeros(stop - first + 1, np.int64)
                np.cumsum(counts[first:stop], out=offsets[1:])
                yield Part(slice(at.start + first, at.start + stop), found.filled[0], offsets)
                if stop == len(chunk):
                    break
                first = stop

    def _list(self, listing: _Listing) -> tuple[list[NDArray[np.int32]], NDArray[np.int64]]:
        limit = listing.limit
        expected = self._estimate(listing)
        if expected > limit:
            recount = BatchSearch(
                self._finder, self._batch, self._threads, BadRacks(self._bad.errors)
            )
            expected = recount._total(listing)
        found = listing.new_buffer(min(expected + expected // 3, limit) + _IDS_FOR_A_TASK)
        offsets = np.zeros(self._batch.size + 1, np.int64)
        counts = offsets[1:]
        tasks = self._cut(_IDS_FOR_A_TASK * self._batch.size // max(expected, 1))
        if self._threads > 1 and len(tasks) > 1:
            self._list_on_threads(tasks, listing, found, counts)
        else:
            for at in self._cut(CHUNK):
                self._list_chunk(at, listing, found, counts)
                check_total(found.size, limit)
        np.cumsum(counts, out=counts)
        return found.finish(), offsets

    def _list_chunk(
        self, at: slice, listing: _Listing, found: WordBuffer, counts: NDArray[np.int64]
    ) -> None:
        chunk = self._chunk(at, listing.need)
        chunk.search(found, counts[at], 0, listing.limit, listing.new_ranker())

    def _list_on_threads(
        self, tasks: list[slice], listing: _Listing, found: WordBuffer, counts: NDArray[np.int64]
    ) -> None:
        """Each task lists its words in a spare buffer, and copies them once it knows their place.

        It learns that from the task before it, and tells the next one before it copies.
        """
        thread_count = min(self._threads, len(tasks))
        spare: SimpleQueue[WordBuffer] = SimpleQueue()
        for _ in range(thread_count):
            spare.put(listing.new_buffer(2 * _IDS_FOR_A_TASK))
        starts: list[SimpleQueue[int]] = [SimpleQueue() for _ in range(len(tasks) + 1)]
        starts[0].put(0)

        def search(task: int) -> list[NDArray[np.int32]] | int:
            """Returns how many words it has put in place. If they do not fit, returns them."""
            own = spare.get()
            try:
                own.size = 0
                self._list_chunk(tasks[task], listing, own, counts)
                start = threads.wait_for(starts[task])
                end = start + own.size
                check_total(end, listing.limit)
                starts[task + 1].put(end)
                if end > found.capacity:
                    return [column.copy() for column in own.filled]
                found.write(start, own.filled)
                return own.size
            finally:
                spare.put(own)

        for outcome in threads.run_all(search, range(len(tasks)), thread_count):
            if isinstance(outcome, int):
                found.size += outcome
            else:
                found.reserve(len(outcome[0]))
                found.write(found.size, outcome)
                found.size += len(outcome[0])

    def _estimate(self, listing: _Listing) -> int:
        """About how many words the batch lists, from a few runs of racks spread over it."""
        size = self._batch.size
        sampled = _SAMPLES * _SAMPLE_SIZE
        if size < 8 * sampled:
            return 0
        racks = self._finder.new_racks(sampled, keep_going=True)
        for sample in range(_SAMPLES):
            start = size * (2 * sample + 1) // (2 * _SAMPLES)
            self._batch.read(racks, start, start + _SAMPLE_SIZE)
        counts = np.empty(sampled, np.int64)
        Chunk(racks, *self._finder.cache.routes(racks.shapes(), LISTS_IN_ORDER, 0)).count(counts)
        return listing.total(counts) * size // sampled

    def _total(self, listing: _Listing) -> int:
        """Count before anything is stored, so that a search that is too large fails quickly."""
        totals: list[int] = []

        def add(chunk: Chunk, at: slice) -> None:
            counts = np.empty(at.stop - at.start, np.int64)
            chunk.count(counts)
            totals.append(listing.total(counts))
            check_total(sum(totals), listing.limit)

        self._each_chunk(listing.need, add)
        return sum(totals)

    def _cut(self, longest: int) -> list[slice]:
        size = self._batch.size
        if self._threads > 1:
            longest = min(longest, max(256, size // (self._threads * _CHUNKS_PER_THREAD)))
        step = min(max(longest, 1), CHUNK)
        return [slice(start, min(start + step, size)) for start in range(0, size, step)]

    def _each_chunk(self, need: Need, job: Job) -> None:
        threads.run_all(lambda at: job(self._chunk(at, need), at), self._cut(CHUNK), self._threads)

    def _chunk(self, at: slice, need: Need) -> Chunk:
        """Some racks with their routes, after building what they and those ahead will pay for."""
        batch = self._batch
        racks = self._finder.new_racks(at.stop - at.start, keep_going=self._bad.ignore)
        batch.read(racks, at.start, at.stop)
        if racks.bad_count:
            position = at.start + racks.first_bad
            message = f"{batch.place(position)}: {racks.problem}"
            self._bad.note(racks.bad_count, batch.first + position, message)
        chunks_ahead = (batch.size - at.stop + batch.later) / max(len(racks), 1)
        return Chunk(racks, *self._finder.cache.routes(racks.shapes(), need, chunks_ahead))


def check_total(words: int, max_matches: int) -> None:
    if words > max_matches:
        raise InputError(
            f"The racks make more than max_matches={max_matches:,} words. "
            "Ask for fewer with top= or a filter, count() them, or stream() them a part at a time."
        )
