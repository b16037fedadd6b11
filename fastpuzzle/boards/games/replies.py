"""Replies: exact odds over every rack that an opponent may hold."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.engine import routes
from fastpuzzle.boards.engine._keys import FOUND, NO_MOVE
from fastpuzzle.boards.games.board import Board, kinds_on
from fastpuzzle.boards.model._rules import NO_TILE
from fastpuzzle.errors import InputError, counted
from fastpuzzle.runtime import options, threads
from fastpuzzle.stored import Value
from fastpuzzle.text import svg
from fastpuzzle.text.histogram import Bar, draw_histogram
from fastpuzzle.tiles.tile_set import counts_without, distinct_racks, kinds_in

_NO_SCORE = -1  # of a rack without a move
_MOST_BARS = 14
_SHARE_IN_LAST_BAR = 0.002  # The rarest high scores share it.


@dataclass(frozen=True, eq=False, repr=False)
class Replies(Value, svg.Drawn):
    """Exact odds of the top score that a reply makes. Each rack weighs as much as its draws.

    Attributes:
        racks: How many distinct racks there are.
    """

    __slots__ = ("_bingo_draws", "_histogram", "racks")
    _stored_as = "Replies", 1

    racks: int
    _bingo_draws: int
    _histogram: tuple[tuple[int, int], ...]

    def _inputs(self) -> tuple[Any, ...]:
        return self.racks, self._bingo_draws, self._histogram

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

    def to_dict(self) -> dict[str, Any]:
        """Give the figures as plain values, as the command prints them in JSON.

        Returns:
            A new dict.
        """
        return {
            "racks": self.racks,
            "draws": self.draws,
            "mean_score": self.mean_score,
            "bingo_chance": self.bingo_chance,
            "histogram": {str(score): draws for score, draws in self._histogram},
        }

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
            f"<Replies of {counted(self.racks, 'rack')}: mean {self.mean_score:.1f}, "
            f"bingo {self.bingo_chance:.2%}>"
        )


def bars_of(replies: Replies) -> list[Bar]:
    """The histogram in a few round bands."""
    histogram = replies.histogram
    scores = list(histogram)
    below = np.cumsum(list(histogram.values()))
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
    pool: routes.SearchPool, board: Board, seen: str, keep: str, workers: int
) -> Replies:
    racks, ways = _possible_racks(board, seen, keep)

    def histogram(goal: routes.Goal) -> Counter[int]:
        route = routes.choose_route(pool, board._cells, racks, goal, workers)

        def count(at: slice) -> dict[int, int]:
            found = np.empty(at.stop - at.start, FOUND)
            route(racks[at], found)
            scores = np.where(found["key"] == NO_MOVE, _NO_SCORE, found["score"])
            return _draws_by_score(scores, ways[at])

        pieces = routes.chunks(len(racks), workers)
        total = Counter[int]()
        for part in threads.run_all(count, pieces, workers):
            total.update(part)
        return total

    scores = histogram(routes.Goal())
    scores[0] += scores.pop(_NO_SCORE, 0)
    bingos = histogram(routes.Goal(fewest_tiles=board.rules.rack_size))
    drawn = sorted((score, draws) for score, draws in scores.items() if draws)
    return Replies(len(racks), bingos.total() - bingos[_NO_SCORE], tuple(drawn))


def _possible_racks(
    board: Board, seen: str, keep: str
) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """Each rack that the next player may hold, and its number of draws."""
    size = board.rules.rack_size
    tile_set = board.rules.tile_set
    kept = kinds_in(tile_set, "keep", keep)
    out = [*kinds_on(board), *kept, *kinds_in(tile_set, "seen", seen)]
    counts = counts_without(tile_set, out, "The board, keep and seen")
    if len(kept) > size:
        raise InputError(f"keep has {counted(len(kept), 'tile')}, but a rack only {size}.")
    racks, ways = distinct_racks(counts, min(size - len(kept), sum(counts)))
    if kept:
        racks = np.hstack([racks, np.full((len(racks), len(kept)), kept, np.uint8)])
    if racks.shape[1] == 0:
        racks = np.full((len(racks), 1), NO_TILE, np.uint8)
    return racks, ways


def _draws_by_score(scores: NDArray[np.int64], ways: NDArray[np.int64]) -> dict[int, int]:
    if scores.max() < len(scores):
        distinct = np.arange(_NO_SCORE, scores.max() + 1)
        positions = scores - _NO_SCORE
    else:
        distinct, positions = np.unique(scores, return_inverse=True)
    draws = np.zeros(len(distinct), np.int64)
    np.add.at(draws, positions, ways)
    return dict(zip(distinct.tolist(), draws.tolist(), strict=True))
