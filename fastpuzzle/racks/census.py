"""Exact odds for a word list, from every rack that a bag can give."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.racks.batch import BadRacks, as_batch
from fastpuzzle.racks.filters import Filters
from fastpuzzle.racks.index import RackIndex, engine_of

_RACKS_AT_ONCE = 1 << 17
_RICHEST = 5
_SAMPLE_STEP = 101


def take_census(
    index: RackIndex,
    racks: NDArray[np.str_],
    ways: NDArray[np.int64],
    bingo_bonus: int,
    workers: int,
    filters: Filters,
    advance: Callable[[int], None],
) -> dict[str, Any]:
    """Chances and means weigh each rack by its draws. A bingo plays every tile."""
    counts = np.empty(len(racks), np.int64)
    totals: Counter[str] = Counter()
    engine, bad = engine_of(index), BadRacks("raise")
    scoring = engine.scoring("score", bingo_bonus)
    for start in range(0, len(racks), _RACKS_AT_ONCE):
        at = slice(start, start + _RACKS_AT_ONCE)
        batch = as_batch(racks[at])._replace(later=max(len(racks) - at.stop, 0))
        counts[at] = engine.count(batch, filters, workers, bad)
        bingos = engine.count(batch, filters._replace(use_all=True), workers, bad)
        best = engine.best(batch, filters, workers, bad, scoring)
        totals["bingo"] += int(ways[at] @ (bingos > 0))
        totals["score"] += _weighted(best.scores, ways[at])
        advance(len(bingos))

    draws_with = np.zeros(counts.max() + 1, np.int64)  # by the number of words
    np.add.at(draws_with, counts, ways)
    draws, wordless = int(draws_with.sum()), int(draws_with[0])
    # 0, 1, 2 to 3, 4 to 7, and so on.
    starts = [0, *(2**power for power in range(int(counts.max()).bit_length()))]
    return {
        "racks": len(racks),
        "draws": draws,
        "bingo_draws": totals["bingo"],
        "bingo_chance": totals["bingo"] / draws,
        "wordless_racks": int((counts == 0).sum()),
        "wordless_draws": wordless,
        "wordless_chance": wordless / draws,
        "mean_words": _weighted(np.arange(len(draws_with)), draws_with) / draws,
        "mean_best_score": totals["score"] / draws,
        "richest": _richest(racks, counts, True),
        "richest_without_blanks": _richest(racks, counts, False),
        "histogram": [
            {"from": low, "to": high, "draws": int(draws_with[low : high + 1].sum())}
            for low, high in ((low, max(2 * low - 1, 0)) for low in starts)
        ],
    }


def _richest(
    racks: NDArray[np.str_], counts: NDArray[np.int64], with_blanks: bool
) -> list[dict[str, Any]]:
    if not with_blanks:
        counts = counts * (np.char.find(racks, "?") < 0)
    # The counts of a sample set a bar that the richest racks must reach.
    sample = np.sort(counts[::_SAMPLE_STEP])
    leaders = np.flatnonzero(counts >= max(sample[-_RICHEST] if len(sample) >= _RICHEST else 0, 1))
    top = leaders[np.argsort(-counts[leaders], kind="stable")[:_RICHEST]]
    return [{"rack": str(racks[i]), "words": int(counts[i])} for i in top]


def _weighted(values: NDArray[Any], ways: NDArray[np.int64]) -> int:
    """The exact sum of products, which may not fit 64 bits. Values are below 2**24."""
    if int(ways.sum()) < 2**39:
        return int(ways @ values)
    limbs = [(ways >> shift & 0xFFFF) * values for shift in range(0, 64, 16)]
    return sum(int(limb.sum()) << 16 * position for position, limb in enumerate(limbs))
