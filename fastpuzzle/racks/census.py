"""Exact odds for a word list, from every rack that a bag can give."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import counted
from fastpuzzle.racks.searcher import Searcher
from fastpuzzle.racks.selection.filters import Filters
from fastpuzzle.stored import Value
from fastpuzzle.text import svg
from fastpuzzle.text.histogram import draw_histogram
from fastpuzzle.tiles.batch import BadRacks, as_batch
from fastpuzzle.tiles.tile_set import TileSet

_RACKS_AT_ONCE = 1 << 17
_RICHEST = 5
_SAMPLE_STEP = 101

KEYS = (
    "racks draws bingo_draws bingo_chance wordless_racks wordless_draws wordless_chance "
    "mean_words mean_best_score richest richest_without_blanks histogram"
)
Ranking = tuple[tuple[str, int], ...]


class Census(Value, svg.Drawn):
    """Exact odds over every rack. Chances and means weigh each rack by its draws."""

    __slots__ = ("_bars", "_bingo_draws", "_racks", "_rankings", "_totals", "_wordless_racks")
    _stored_as = "Census", 1

    def __init__(
        self,
        racks: int,
        wordless_racks: int,
        bingo_draws: int,
        totals: tuple[int, int],
        rankings: tuple[Ranking, Ranking],
        bars: tuple[tuple[int, int, int], ...],
    ) -> None:
        self._racks, self._wordless_racks, self._bingo_draws = racks, wordless_racks, bingo_draws
        self._totals, self._rankings, self._bars = totals, rankings, bars

    def _inputs(self) -> tuple[Any, ...]:
        figures = self._racks, self._wordless_racks, self._bingo_draws
        return *figures, self._totals, self._rankings, self._bars

    @property
    def racks(self) -> int:
        """How many distinct racks there are."""
        return self._racks

    @property
    def draws(self) -> int:
        """How many equally likely draws there are."""
        return sum(draws for _, _, draws in self._bars)

    @property
    def bingo_draws(self) -> int:
        """The draws that make a word of every tile."""
        return self._bingo_draws

    @property
    def bingo_chance(self) -> float:
        """The chance of a word of every tile."""
        return self._bingo_draws / self.draws

    @property
    def wordless_racks(self) -> int:
        """The distinct racks that make no word."""
        return self._wordless_racks

    @property
    def wordless_draws(self) -> int:
        """The draws that make no word."""
        return self._bars[0][2]

    @property
    def wordless_chance(self) -> float:
        """The chance of no word."""
        return self.wordless_draws / self.draws

    @property
    def mean_words(self) -> float:
        """How many words a draw makes, on average."""
        return self._totals[0] / self.draws

    @property
    def mean_best_score(self) -> float:
        """The score of a draw's best play, on average."""
        return self._totals[1] / self.draws

    @property
    def richest(self) -> list[dict[str, Any]]:
        """The five racks with the most words, each as {"rack", "words"}."""
        return [{"rack": rack, "words": words} for rack, words in self._rankings[0]]

    @property
    def richest_without_blanks(self) -> list[dict[str, Any]]:
        """The same, among the racks without a blank."""
        return [{"rack": rack, "words": words} for rack, words in self._rankings[1]]

    @property
    def histogram(self) -> list[dict[str, int]]:
        """The draws that make 0, 1, 2 to 3, 4 to 7, ... words, each as {"from", "to", "draws"}."""
        return [{"from": low, "to": high, "draws": draws} for low, high, draws in self._bars]

    def _draw(self) -> svg.Picture:
        summary = f"Bingo {self.bingo_chance:.2%}, and {self.mean_words:,.1f} words on average"
        return draw_histogram(self._bars, "How many words a rack makes", "Words", summary)

    def __repr__(self) -> str:
        return f"<Census of {counted(self._racks, 'rack')}: bingo {self.bingo_chance:.2%}>"


class CensusTaker:
    def __init__(self, searcher: Searcher, size: int, keep: str, seen: str) -> None:
        notation = searcher.alphabet.notation
        tile_set = searcher.alphabet.tile_set or TileSet.named("english")
        as_usual = str.maketrans(dict.fromkeys(notation.blank_chars, "?"))
        keep, seen = (t.translate(as_usual) if isinstance(t, str) else t for t in (keep, seen))
        self.racks, self._ways = tile_set.all_racks(size=size, keep=keep, seen=seen)
        if "?" not in notation.blank_chars or not searcher.alphabet.has_values:
            searcher = Searcher(
                searcher.lexicon, tile_set, "?", notation.ignore_accents, searcher.max_memory
            )
        self._searcher = searcher

    def take(
        self,
        filters: Filters,
        bonus: int,
        workers: int,
        on_progress: Callable[[int], None] | None = None,
    ) -> Census:
        """The progress callback gets the number of racks in each finished batch."""
        searcher, racks, ways, bad = self._searcher, self.racks, self._ways, BadRacks("raise")
        scoring = searcher.scoring("score", bonus)
        counts, bingo_draws, total_score = np.empty(len(racks), np.int64), 0, 0
        lacks_blanks = np.char.find(racks, "?") < 0
        for start in range(0, len(racks), _RACKS_AT_ONCE):
            at = slice(start, start + _RACKS_AT_ONCE)
            batch = as_batch(racks[at])._replace(later=max(len(racks) - at.stop, 0))
            counts[at] = searcher.count(batch, filters, workers, bad)
            bingos = searcher.count(batch, filters._replace(use_all=True), workers, bad)
            best = searcher.best(batch, filters, workers, bad, scoring)
            is_whole = filters.wildcards | lacks_blanks[at]  # a blank set aside is not played
            bingo_draws += int(ways[at] @ ((bingos > 0) & is_whole))
            total_score += _weighted(best.scores, ways[at])
            if on_progress:
                on_progress(batch.size)
        draws_with = np.zeros(counts.max() + 1, np.int64)  # by the number of words
        np.add.at(draws_with, counts, ways)
        lows = [0, *(2**power for power in range(int(counts.max()).bit_length()))]
        spans = [(low, max(2 * low - 1, 0)) for low in lows]
        return Census(
            len(racks),
            int((counts == 0).sum()),
            bingo_draws,
            (_weighted(np.arange(len(draws_with)), draws_with), total_score),
            (_richest(racks, counts), _richest(racks, counts * lacks_blanks)),
            tuple((low, high, int(draws_with[low : high + 1].sum())) for low, high in spans),
        )


def _richest(racks: NDArray[np.str_], counts: NDArray[np.int64]) -> Ranking:
    # The counts of a sample set a bar that the richest racks must reach.
    sample = np.sort(counts[::_SAMPLE_STEP])
    leaders = np.flatnonzero(counts >= max(sample[-_RICHEST] if len(sample) >= _RICHEST else 0, 1))
    top = leaders[np.argsort(-counts[leaders], kind="stable")[:_RICHEST]]
    return tuple((str(racks[i]), int(counts[i])) for i in top)


def _weighted(values: NDArray[Any], ways: NDArray[np.int64]) -> int:
    """The exact sum of products, which may not fit 64 bits. Values are below 2**24."""
    if int(ways.sum()) < 2**39:
        return int(ways @ values)
    limbs = [(ways >> shift & 0xFFFF) * values for shift in range(0, 64, 16)]
    return sum(int(limb.sum()) << 16 * position for position, limb in enumerate(limbs))
