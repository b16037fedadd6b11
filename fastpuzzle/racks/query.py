"""One choice of filters, and how a batch is cut into pieces and shared among threads."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fastpuzzle import threads
from fastpuzzle._words import PackedWords
from fastpuzzle.errors import InputError
from fastpuzzle.racks._filter import WordFilter
from fastpuzzle.racks._parse import Racks
from fastpuzzle.racks._search import Finder, IdBuffer
from fastpuzzle.racks.alphabet import Alphabet
from fastpuzzle.racks.batch import BadRacks, Batch
from fastpuzzle.racks.catalog import Catalog

PIECE = 8192
"""The most racks that one call of a kernel takes."""

RACKS_TO_REPAY_CATALOG = 2_000
"""From this many racks on, a filter gets a catalog of just its words."""

_SAMPLES = 16
_SAMPLE_SIZE = 16
_IDS_PER_PIECE = 1 << 18
_PIECES_PER_THREAD = 8


class Query:
    """At first a filter sifts what the index's catalog finds. Once it is much used, it has its own."""

    def __init__(
        self,
        alphabet: Alphabet,
        packed: PackedWords,
        catalog: Catalog,
        word_filter: WordFilter | None,
        wildcards: bool,
    ) -> None:
        self._alphabet = alphabet
        self._wildcards = wildcards
        self._sifting = word_filter
        self._racks_seen = 0
        self._new_finder = partial(
            Finder, parser=alphabet.parser, packed=packed, wildcards=wildcards
        )
        self.finder = self._new_finder(catalog, word_filter)

    def count(self, batch: Batch, workers: int, bad: BadRacks) -> NDArray[np.int64]:
        counts = np.empty(batch.size, np.int64)
        self._each_piece(batch, workers, bad, lambda racks, at: self.finder.count(racks, counts[at]))
        return counts

    def search(
        self, batch: Batch, workers: int, bad: BadRacks, ordered: bool, max_matches: int
    ) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The ids of all the racks' words, and where each rack's start."""
        expected = self._estimate(batch)
        if expected > max_matches:
            expected = self._total(batch, workers, bad.errors, max_matches)
        found = IdBuffer(min(expected + expected // 4, max_matches) + _IDS_PER_PIECE)
        offsets = np.zeros(batch.size + 1, np.int64)
        counts = offsets[1:]

        def fill(buffer: IdBuffer, racks: Racks, at: slice) -> None:
            self.finder.search(racks, ordered, buffer, counts[at], max_matches)
            if buffer.size > max_matches:
                raise _too_many(max_matches)

        pieces = _cut(batch.size, _IDS_PER_PIECE * batch.size // max(expected, 1))
        if min(workers, len(pieces)) <= 1:
            self._each_piece(batch, 1, bad, partial(fill, found))
        else:
            self._search_in_waves(batch, pieces, workers, bad, fill, found, max_matches)
        np.cumsum(counts, out=counts)
        return found.finish(), offsets

    def _search_in_waves(
        self,
        batch: Batch,
        pieces: Sequence[slice],
        workers: int,
        bad: BadRacks,
        fill: Callable[[IdBuffer, Racks, slice], None],
        found: IdBuffer,
        max_matches: int,
    ) -> None:
        """A piece's place is known only once those before it are done, so it waits in a buffer."""
        # Short waves keep the buffers small beside the result.
        width = min(workers * _PIECES_PER_THREAD, max(workers, len(pieces) // 2))
        buffers = [IdBuffer() for _ in range(width)]

        def search_piece(task: tuple[slice, IdBuffer]) -> None:
            at, buffer = task
            self._run(batch, at, bad, partial(fill, buffer))

        def move(task: tuple[NDArray[np.int32], IdBuffer]) -> None:
            place, buffer = task
            place[:] = buffer.array[: buffer.size]
            buffer.clear()

        with threads.pool(min(workers, width)) as run:
            for first in range(0, len(pieces), width):
                run(search_piece, list(zip(pieces[first : first + width], buffers, strict=False)))
                ends = np.cumsum([buffer.size for buffer in buffers])
                if found.size + ends[-1] > max_matches:
                    raise _too_many(max_matches)
                places = np.split(found.extend(ends[-1]), ends[:-1])
                run(move, list(zip(places, buffers, strict=True)))

    def _estimate(self, batch: Batch) -> int:
        """About how many words a batch has, from a few runs of racks spread over it."""
        sampled = _SAMPLES * _SAMPLE_SIZE
        if batch.size < 4 * sampled:
            return 0
        racks = Racks(self._alphabet.parser, sampled, self._wildcards, True)
        for sample in range(_SAMPLES):
            start = batch.size * (2 * sample + 1) // (2 * _SAMPLES)
            batch.read(racks, start, start + _SAMPLE_SIZE)
        counts = np.empty(sampled, np.int64)
        self.finder.count(racks, counts)
        return int(counts.sum()) * batch.size // sampled

    def _total(self, batch: Batch, workers: int, errors: str, max_matches: int) -> int:
        """Count before anything is stored, so that a search that is too large fails quickly."""
        totals: list[int] = []

        def add(racks: Racks, _: slice) -> None:
            counts = np.empty(len(racks), np.int64)
            self.finder.count(racks, counts)
            totals.append(int(counts.sum()))
            if sum(totals) > max_matches:
                raise _too_many(max_matches)

        self._each_piece(batch, workers, BadRacks(errors), add)
        return sum(totals)

    def _each_piece(
        self, batch: Batch, workers: int, bad: BadRacks, job: Callable[[Racks, slice], None]
    ) -> None:
        longest = PIECE if workers == 1 else max(256, batch.size // (workers * _PIECES_PER_THREAD))
        pieces = _cut(batch.size, longest)
        with threads.pool(min(workers, len(pieces))) as run:
            run(lambda at: self._run(batch, at, bad, job), pieces)

    def _run(
        self, batch: Batch, at: slice, bad: BadRacks, job: Callable[[Racks, slice], None]
    ) -> None:
        """Parse a piece and hand it to `job`."""
        racks = Racks(self._alphabet.parser, at.stop - at.start, self._wildcards, bad.ignore)
        batch.read(racks, at.start, at.stop)
        if racks.bad_count:
            position = at.start + racks.first_bad
            message = f"{batch.place(position)}: {racks.problem}"
            bad.note(racks.bad_count, batch.first + position, message)
        self._expect(racks, batch.size - at.start)
        job(racks, at)

    def _expect(self, racks: Racks, racks_ahead: int) -> None:
        if self._sifting and self._racks_seen + racks_ahead >= RACKS_TO_REPAY_CATALOG:
            with threads.building():
                if self._sifting:
                    self.finder = self._new_finder(Catalog(self._alphabet.words, self._sifting), None)
                    self._sifting = None
        self._racks_seen += len(racks)
        self.finder.catalog.expect(racks, racks_ahead / len(racks))


def _cut(size: int, longest: int) -> list[slice]:
    step = min(max(longest, 1), PIECE)
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]


def _too_many(max_matches: int) -> InputError:
    return InputError(
        f"The racks make more than max_matches={max_matches:,} words. "
        "Use count() if their number is enough, or search in smaller batches."
    )
