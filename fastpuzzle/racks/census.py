"""Exact odds for a word list, from every rack that a bag can give."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import counted
from fastpuzzle.racks.engine.filters import Filters
from fastpuzzle.racks.searcher import Searcher
from fastpuzzle.runtime.progress import Meter
from fastpuzzle.stored import Value
from fastpuzzle.text import svg
from fastpuzzle.text.histogram import draw_histogram
from fastpuzzle.tiles.batch import BadRacks, as_batch
from fastpuzzle.tiles.tile_set import TileSet

_RACKS_AT_ONCE = 1 << 17
_RICHEST = 5
_SAMPLE_STEP = 101

_FIGURES = (
    *("racks", "draws", "bingo_draws", "bingo_chance"),
    *("wordless_racks", "wordless_draws", "wordless_chance", "mean_words", "mean_best_score"),
    *("richest", "richest_without_blanks", "histogram"),
)
RichestRacks: TypeAlias = tuple[tuple[str, int], ...]
"""Racks with their numbers of words, the most first."""


@dataclass(frozen=True, eq=False, repr=False)
class Census(Value, svg.Drawn):
    """Exact odds over every rack. Chances and means weigh each rack by its draws.

    Attributes:
        racks: How many distinct racks there are.
        wordless_racks: The distinct racks that make no word.
        bingo_draws: The draws that make a word of every tile.
    """

    __slots__ = ("_bars", "_rankings", "_totals", "bingo_draws", "racks", "wordless_racks")
    _stored_as = "Census", 1

    racks: int
    wordless_racks: int
    bingo_draws: int
    _totals: tuple[int, int]  # the words and the best scores, each summed over all draws
    _rankings: tuple[RichestRacks, RichestRacks]  # of all racks, and of those without a blank
    _bars: tuple[tuple[int, int, int], ...]  # each bar's fewest words, most words and draws

    def _inputs(self) -> tuple[Any, ...]:
        figures = self.racks, self.wordless_racks, self.bingo_draws
        return *figures, self._totals, self._rankings, self._bars

    @property
    def draws(self) -> int:
        """How many equally likely draws there are."""
        return sum(draws for _, _, draws in self._bars)

    @property
    def bingo_chance(self) -> float:
        """The chance of a word of every tile."""
        return self.bingo_draws / self.draws

    @property
    def wordless_draws(self) -> int:
        """The draws that make no word."""
        _, _, draws = self._bars[0]
        return draws

    @property
    def wordless_chance(self) -> float:
        """The chance of no word."""
        return self.wordless_draws / self.draws

    @property
    def mean_words(self) -> float:
        """How many words a draw makes, on average."""
        total_words, _ = self._totals
        return total_words / self.draws

    @property
    def mean_best_score(self) -> float:
        """The score of a draw's best play, on average."""
        _, total_score = self._totals
        return total_score / self.draws

    @property
    def richest(self) -> list[dict[str, Any]]:
        """The five racks with the most words, each as {"rack", "words"}."""
        return [{"rack": rack, "words": words} for rack, words in self._rankings[0]]

    @property
    def richest_without_blanks(self) -> list[dict[str, Any]]:
        """Like `richest`, among the racks without a blank."""
        return [{"rack": rack, "words": words} for rack, words in self._rankings[1]]

    @property
    def histogram(self) -> list[dict[str, int]]:
        """The draws that make 0, 1, 2 to 3, 4 to 7, ... words, each as {"from", "to", "draws"}."""
        return [{"from": low, "to": high, "draws": draws} for low, high, draws in self._bars]

    def to_dict(self) -> dict[str, Any]:
        """Give the figures as plain values, as the command prints them in JSON.

        Returns:
            A new dict.
        """
        return {name: getattr(self, name) for name in _FIGURES}

    def _draw(self) -> svg.Picture:
        summary = f"Bingo {self.bingo_chance:.2%}, and {self.mean_words:,.1f} words on average"
        return draw_histogram(self._bars, "How many words a rack makes", "Words", summary)

    def __repr__(self) -> str:
        return f"<Census of {counted(self.racks, 'rack')}: bingo {self.bingo_chance:.2%}>"


class CensusTaker:
    """Every rack that a bag can give, and an index that can score them."""

    def __init__(self, searcher: Searcher, size: int, keep: str, seen: str) -> None:
        notation = searcher.alphabet.notation
        tile_set = searcher.alphabet.tile_set or TileSet.named("english")
        usual_blanks = str.maketrans(dict.fromkeys(notation.blank_chars, "?"))
        # `all_racks` reports any other type.
        if isinstance(keep, str):
            keep = keep.translate(usual_blanks)
        if isinstance(seen, str):
            seen = seen.translate(usual_blanks)
        self.racks, self._ways = tile_set.all_racks(size=size, keep=keep, seen=seen)
        if "?" not in notation.blank_chars or not searcher.alphabet.has_values:
            searcher = Searcher(
                searcher.lexicon, tile_set, "?", notation.ignore_accents, searcher.max_memory
            )
        self._searcher = searcher

    def take(self, filters: Filters, bonus: int, workers: int, meter: Meter) -> Census:
        searcher = self._searcher
        racks = self.racks
        ways = self._ways
        bad = BadRacks("raise")
        scoring = searcher.scoring("score", bonus)
        counts = np.empty(len(racks), np.int64)
        bingo_draws = 0
        total_score = 0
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
            meter.advance(batch.size)
        draws_with = np.zeros(counts.max() + 1, np.int64)  # by the number of words
        np.add.at(draws_with, counts, ways)
        total_words = _weighted(np.arange(len(draws_with)), draws_with)
        return Census(
            racks=len(racks),
            wordless_racks=int((counts == 0).sum()),
            bingo_draws=bingo_draws,
            _totals=(total_words, total_score),
            _rankings=(_richest(racks, counts), _richest(racks, np.where(lacks_blanks, counts, 0))),
            _bars=_histogram_bars(draws_with),
        )


def _histogram_bars(draws_with: NDArray[np.int64]) -> tuple[tuple[int, int, int], ...]:
    """The bars for 0, 1, 2 to 3, 4 to 7, ... words, from the draws for each number of words."""
    bars = [(0, 0, int(draws_with[0]))]
    low = 1
    while low < len(draws_with):
        high = 2 * low - 1
        bars.append((low, high, int(draws_with[low : high + 1].sum())))
        low *= 2
    return tuple(bars)


def _richest(racks: NDArray[np.str_], counts: NDArray[np.int64]) -> RichestRacks:
    # A sample gives a threshold that the richest racks must reach, which saves sorting them all.
    sample = np.sort(counts[::_SAMPLE_STEP])
    threshold = 1
    if len(sample) >= _RICHEST:
        threshold = max(sample[-_RICHEST], 1)
    leaders = np.flatnonzero(counts >= threshold)
    top = leaders[np.argsort(-counts[leaders], kind="stable")[:_RICHEST]]
    return tuple((str(racks[i]), int(counts[i])) for i in top)


def _weighted(values: NDArray[Any], ways: NDArray[np.int64]) -> int:
    """The exact sum of products, which may not fit 64 bits. Values are below 2**24."""
    if int(ways.sum()) < 2**39:
        return int(ways @ values)
    total = 0
    for shift in range(0, 64, 16):
        limb = (ways >> shift) & 0xFFFF
        total += int((limb * values).sum()) << shift
    return total
