"""Answers a batch of racks a bounded part at a time, for `stream` and for the command."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import InputError
from fastpuzzle.racks.engine.batch_search import Ranked
from fastpuzzle.racks.engine.cache import Scoring
from fastpuzzle.racks.engine.filters import Filters, checked_filters
from fastpuzzle.racks.results import BestPlays, Matches
from fastpuzzle.racks.searcher import NO_LIMIT, Searcher, checked_top
from fastpuzzle.runtime import options, threads
from fastpuzzle.tiles.batch import BadRacks, Batch, text_at

_PLAYS_IN_A_ROW = 2_000  # a guess at how many more plays a rack has in a row of a board
_SHORT_TOP = 20  # Up to this many plays a rack, parts are cut as if every rack had them all.
_OWN_OPTIONS = {
    "words": ["ordered", "max_matches"],
    "count": [],
    "best": ["by", "bingo_bonus"],
    "plays": ["top", "by", "bingo_bonus", "max_matches"],
}


class Question(NamedTuple):
    """What to say of each rack: its plays; its best play, its count or both; or else its words."""

    filters: Filters
    workers: int
    scoring: Scoring | None = None
    counted: bool = False
    ordered: bool = True
    top: int | None = None
    """How many plays to list, if those are wanted."""
    row: str | None = None

    @property
    def wants_words(self) -> bool:
        return self.scoring is None and not self.counted


class Answers(NamedTuple):
    """Either each rack's words, or its plays, or else its count, its best play, or both."""

    words: Matches | None = None
    counts: NDArray[np.int64] | None = None
    best: BestPlays | None = None
    plays: Ranked | None = None

    @property
    def names(self) -> list[str]:
        names = []
        if self.words is not None:
            names.append("words")
        if self.counts is not None:
            names.append("count")
        if self.best is not None:
            names += ["word", "score"]
        if self.plays is not None:
            names.append("plays")
        return names


def checked_question(index: Any, result: str, given: Mapping[str, Any]) -> Question:
    """The question that a RackIndex is asked by the `result` and the options of a stream."""
    searcher: Searcher = index._searcher
    options.one_of("result", result, _OWN_OPTIONS)
    known = [*_OWN_OPTIONS[result], "workers", "errors", *Filters._fields]
    for name in given:
        if name not in known:
            raise TypeError(f"result={result!r} takes no option {name!r}, only {', '.join(known)}")
    filters = checked_filters(**{name: given[name] for name in Filters._fields if name in given})
    scoring = None
    if result in ("best", "plays"):
        scoring = searcher.scoring(given.get("by", "score"), given.get("bingo_bonus", 0))
        searcher.ranker(scoring, 0)  # This raises if it needs frequencies, and there are none.
    searcher.filtered(filters)  # This raises for a malformed pattern.
    return Question(
        filters,
        threads.thread_count(given.get("workers", 1)),
        scoring,
        counted=result == "count",
        ordered=options.flag("ordered", given.get("ordered", True)),
        top=checked_top(given.get("top")) if result == "plays" else None,
    )


def answer_in_parts(
    searcher: Searcher, question: Question, batch: Batch, bad: BadRacks, words_at_once: int
) -> Iterator[tuple[slice, Answers]]:
    """One or more parts, each with about `words_at_once` words or plays at most, or one rack."""
    filters, workers, scoring, _, ordered, top, row = question
    if top is None and not question.wants_words:
        yield slice(0, batch.size), _one_for_each(searcher, question, batch, bad)
        return
    if top is not None and top <= _SHORT_TOP and row is None:
        sizes = np.full(batch.size, top, np.int64)
    else:
        sizes = searcher.count(batch, filters, workers, bad)
        bad = BadRacks("ignore")  # Only the first pass reports the bad racks.
        if top is not None:
            sizes = np.minimum(sizes + (0 if row is None else _PLAYS_IN_A_ROW), top)
    for at in cut_by_size(sizes + 1, words_at_once):
        part = batch.part(at)
        if scoring is None or top is None:
            yield at, Answers(searcher.search(part, filters, workers, bad, ordered, NO_LIMIT))
        elif row is None:
            ranked = searcher.rank(part, filters, workers, bad, scoring, top, NO_LIMIT)
            yield at, Answers(plays=ranked)
        else:
            yield at, Answers(plays=_rank_in_row(searcher, part, filters, row, scoring, top))


def cut_by_size(sizes: NDArray[np.int64], most: int) -> Iterator[slice]:
    """One or more runs of racks. After its first, a run's racks have at most that size in all."""
    totals = np.cumsum(sizes)
    start = 0
    while start < len(sizes) and totals[-1] - totals[start] > most:
        stop = int(np.searchsorted(totals, totals[start] + most, "right"))
        yield slice(start, stop)
        start = stop
    yield slice(start, len(sizes))


def _one_for_each(searcher: Searcher, question: Question, batch: Batch, bad: BadRacks) -> Answers:
    best = counts = None
    if question.scoring is not None:
        best = searcher.best(batch, question.filters, question.workers, bad, question.scoring)
        bad = BadRacks("ignore")
    if question.counted:
        counts = searcher.count(batch, question.filters, question.workers, bad)
    return Answers(counts=counts, best=best)


def _rank_in_row(
    searcher: Searcher, batch: Batch, filters: Filters, row: str, scoring: Scoring, top: int
) -> Ranked:
    """The batch's bad racks have been reported already."""
    searcher.row(row)  # A bad row must raise here, where nothing is suppressed.
    ranker = searcher.ranker(scoring, top)
    no_plays = np.empty((4, 0), np.int32)
    found = [no_plays] * (batch.size + 1)
    for position in range(batch.size):
        with suppress(InputError, UnicodeError):
            rack = text_at(batch.column, position)
            found[position + 1] = searcher.in_row(rack, filters, row, ranker)
    ids, scores, lengths, starts = np.concatenate(found, axis=1)
    offsets = np.cumsum([plays.shape[1] for plays in found], dtype=np.int64)
    return Ranked(ids, scores, lengths, offsets, starts)
