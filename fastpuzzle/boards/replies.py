"""Replies: exact odds over every rack that an opponent may hold."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.board import Board, kinds_on
from fastpuzzle.boards.search import routes
from fastpuzzle.boards.search._packed import FOUND, NO_TILE
from fastpuzzle.errors import InputError, counted
from fastpuzzle.runtime import options, threads
from fastpuzzle.stored import Value
from fastpuzzle.text import svg
from fastpuzzle.text.histogram import Bar, draw_histogram
from fastpuzzle.tiles.tile_set import distinct_racks, left_in_bag

KEYS = "racks draws mean_score bingo_chance histogram"
_MOST_BARS = 14
_SHARE_IN_LAST_BAR = 0.002  # The rarest high scores share it.


class Replies(Value, svg.Drawn):
    """Exact odds of the top score that a reply makes. Each rack weighs as much as its draws."""

    __slots__ = ("_bingo_draws", "_histogram", "_racks")
    _stored_as = "Replies", 1

    def __init__(
        self, racks: int, bingo_draws: int, histogram: tuple[tuple[int, int], ...]
    ) -> None:
        self._racks, self._bingo_draws, self._histogram = racks, bingo_draws, histogram

    def _inputs(self) -> tuple[Any, ...]:
        return self._racks, self._bingo_draws, self._histogram

    @property
    def racks(self) -> int:
        """How many distinct racks there are."""
        return self._racks

    @property
    def draws(self) -> int:
        """How many equally likely draws there are."""
        return sum(draws for _, draws in self._histogram)

    @property
    def mean_score(self) -> float:
        """The top score of a draw, on average."""
        return sum(score * draws for score, draws in self._histogram) / self.draws

    @property
    def bingo_chance(self) -> float:
        """The chance that some move lays a full rack."""
        return self._bingo_draws / self.draws

    @property
    def histogram(self) -> dict[int, int]:
        """The draws that have each top score, as a new dict."""
        return dict(self._histogram)

    def chance(self, at_least: int) -> float:
        """The odds of a high reply.

        Args:
            at_least: A score.

        Returns:
            The chance that the top score is that or more.
        """
        least = options.whole_number("at_least", at_least)
        return sum(draws for score, draws in self._histogram if score >= least) / self.draws

    def _draw(self) -> svg.Picture:
        summary = f"Bingo {self.bingo_chance:.2%}, and {self.mean_score:,.1f} points on average"
        return draw_histogram(bars_of(self), "The top score of a reply", "Score", summary)

    def __repr__(self) -> str:
        return (
            f"<Replies of {counted(self._racks, 'rack')}: mean {self.mean_score:.1f}, "
            f"bingo {self.bingo_chance:.2%}>"
        )


def bars_of(replies: Replies) -> list[Bar]:
    """The histogram in a few round bands."""
    histogram = replies.histogram
    scores, below = list(histogram), np.cumsum(list(histogram.values()))
    usual = scores[int(np.argmax(below >= (1 - _SHARE_IN_LAST_BAR) * replies.draws))]
    widths = (digit * 10**power for power in range(13) for digit in (1, 2, 5))
    width = next(width for width in widths if usual // width < _MOST_BARS)
    draws: Counter[int] = Counter()
    for score, count in histogram.items():
        draws[min(score, usual) // width] += count
    highs = [(band + 1) * width - 1 for band in range(usual // width + 1)]
    highs[-1] = max(highs[-1], scores[-1])
    return [(band * width, high, draws[band]) for band, high in enumerate(highs)]


def count_replies(
    searches: routes.Searches, board: Board, seen: str, keep: str, workers: int
) -> Replies:
    size = board.rules.rack_size
    counts, kept = left_in_bag(board.rules.tile_set, keep, seen, kinds_on(board))
    if len(kept) > size:
        raise InputError(f"keep has {counted(len(kept), 'tile')}, but a rack only {size}.")
    racks, ways = distinct_racks(counts, min(size - len(kept), sum(counts)))
    if kept or not racks.size:
        racks = np.hstack([racks, np.full((len(racks), len(kept) or 1), kept or NO_TILE, np.uint8)])

    def histogram(goal: routes.Goal) -> Counter[int]:
        """A rack without a move counts under -1."""
        route = routes.route_for(searches, board._cells, racks, goal, workers)

        def count(at: slice) -> dict[int, int]:
            route(racks[at], found := np.empty(at.stop - at.start, FOUND))
            return _draws_by_score(found["score"] - (found["move"] == 0), ways[at])

        pieces, total = routes.chunks(len(racks), workers), Counter[int]()
        with threads.pool(min(workers, len(pieces))) as run:
            for part in run(count, pieces):
                total.update(part)
        return total

    scores, bingos = histogram(routes.Goal()), histogram(routes.Goal(fewest_tiles=size))
    scores[0] += scores.pop(-1, 0)
    return Replies(len(racks), bingos.total() - bingos[-1], tuple(sorted((+scores).items())))


def _draws_by_score(scores: NDArray[np.int64], ways: NDArray[np.int64]) -> dict[int, int]:
    if scores.max() < len(scores):
        distinct, positions = np.arange(-1, scores.max() + 1), scores + 1
    else:
        distinct, positions = np.unique(scores, return_inverse=True)
    draws = np.zeros(len(distinct), np.int64)
    np.add.at(draws, positions, ways)
    return dict(zip(distinct.tolist(), draws.tolist(), strict=True))
