"""Exact odds for a word list, from every rack that a bag can give."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.racks.batch import BadRacks, as_batch
from fastpuzzle.racks.filters import Filters
from fastpuzzle.racks.index import RackIndex, engine_of

_RACKS_AT_ONCE = 1 << 18
_RICHEST = 5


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
    has_blank = np.empty(len(racks), np.bool_)
    totals: Counter[str] = Counter()
    engine, bad = engine_of(index), BadRacks("raise")
    scoring = engine.scoring("score", bingo_bonus)
    for start in range(0, len(racks), _RACKS_AT_ONCE):
        at = slice(start, start + _RACKS_AT_ONCE)
        batch = as_batch(racks[at])
        counts[at] = engine.count(batch, filters, workers, bad)
        has_blank[at] = (racks[at].view(np.uint32).reshape(len(ways[at]), -1) == ord("?")).any(1)
        bingos = engine.count(batch, filters._replace(use_all=True), workers, bad)
        best = engine.best(batch, filters, workers, bad, scoring)
        totals["bingo"] += int(ways[at][bingos > 0].sum())
        totals["words"] += _weighted(counts[at], ways[at])
        totals["score"] += _weighted(best.scores, ways[at])
        advance(len(bingos))

    def richest(words: NDArray[np.int64]) -> list[dict[str, Any]]:
        bar = np.partition(words, -min(_RICHEST, len(words)))[-min(_RICHEST, len(words))]
        leaders = np.flatnonzero(words >= max(bar, 1))
        top = leaders[np.argsort(-words[leaders], kind="stable")[:_RICHEST]]
        return [{"rack": str(racks[i]), "words": int(words[i])} for i in top]

    draws, wordless = int(ways.sum()), int(ways[counts == 0].sum())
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
        "mean_words": totals["words"] / draws,
        "mean_best_score": totals["score"] / draws,
        "richest": richest(counts),
        "richest_without_blanks": richest(counts * ~has_blank),
        "histogram": [
            {"from": low, "to": high, "draws": int(ways[(low <= counts) & (counts <= high)].sum())}
            for low, high in ((low, max(2 * low - 1, 0)) for low in starts)
        ],
    }


def _weighted(values: NDArray[Any], ways: NDArray[np.int64]) -> int:
    """The exact sum of products, which may not fit 64 bits. Values are below 2**24."""
    limbs = [(ways >> shift & 0xFFFF) * values for shift in range(0, 64, 16)]
    return sum(int(limb.sum()) << 16 * position for position, limb in enumerate(limbs))
