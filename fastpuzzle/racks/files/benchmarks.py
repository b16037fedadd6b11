"""The benchmarks of `fastpuzzle profile`, for pytest-benchmark. They need a `workload` fixture."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from fastpuzzle.errors import InputError
from fastpuzzle.racks.files.records import RackRecords
from fastpuzzle.racks.files.stream import batches_of
from fastpuzzle.racks.index import RackIndex
from fastpuzzle.tiles.batch import BadRacks, text_at
from fastpuzzle.tiles.tile_set import TileSet

MOST_RACKS = 1_000_000
GROUP = "your list and racks"
_DRAWN_RACKS = 10_000
_SINGLE_CALLS = 10_000
_WARM_UP_RACKS = 2_000_000  # By then an index has built nearly all that it will.
_MOST_WARM_UP_ROUNDS = 1_000
_ROUNDS = 5


@dataclass(frozen=True)
class Workload:
    index: RackIndex
    racks: list[str]
    options: dict[str, Any]
    """The filters and the workers"""
    scoring: dict[str, Any]
    top: int


def racks_of(
    index: RackIndex, source: Iterable[RackRecords] | None, errors: str = "raise"
) -> list[str]:
    """The first racks of a file, less any bad ones that are to be ignored; or else drawn ones."""
    if source is None:
        tiles = index.tile_set or TileSet.named("english")
        blank = index._searcher.alphabet.notation.blank
        return [rack.replace("?", blank) for rack in tiles.draw(_DRAWN_RACKS, seed=0).tolist()]
    racks: list[str] = []
    with BadRacks(errors) as bad:
        for _, batch in batches_of(source, 0):
            for position in islice(range(batch.size), MOST_RACKS - len(racks)):
                try:
                    rack = text_at(batch.column, position)
                    index._searcher.alphabet.parser.codes_of(rack)
                    racks.append(rack)
                except (InputError, UnicodeError) as error:
                    bad.note(1, batch.first + position, f"{batch.place(position)}: {error}")
            if len(racks) == MOST_RACKS:
                break
    if not racks:
        raise InputError("The file has no racks to time.")
    return racks


def usual_order(index: RackIndex) -> str:
    return "score" if index._searcher.alphabet.has_values else "length"


def _time(benchmark: Any, name: str, job: Callable[[], Any], racks: int, warm: bool = True) -> Any:
    benchmark.group = GROUP
    benchmark.extra_info.update(contender=f"fastpuzzle {name}", items=racks)
    warm_up = min(_WARM_UP_RACKS // racks, _MOST_WARM_UP_ROUNDS) if warm else 0
    return benchmark.pedantic(job, rounds=_ROUNDS, warmup_rounds=warm_up)


def _counts(workload: Workload) -> Any:
    return workload.index.count(workload.racks, **workload.options)


def test_new_index(benchmark: Any, workload: Workload) -> None:
    """Making an index, and its first search, which builds what that needs."""
    index, racks, options = workload.index, workload.racks, workload.options
    lexicon, keywords = index._inputs()

    def job() -> Any:
        return RackIndex(lexicon, **keywords).search(racks, **options)

    found = _time(benchmark, "new index and search", job, len(racks), warm=False)
    assert np.array_equal(found.counts, _counts(workload))


def test_search(benchmark: Any, workload: Workload) -> None:
    index, racks, options = workload.index, workload.racks, workload.options
    found = _time(benchmark, "search", lambda: index.search(racks, **options), len(racks))
    assert np.array_equal(found.counts, _counts(workload))


def test_count(benchmark: Any, workload: Workload) -> None:
    index, racks, options = workload.index, workload.racks, workload.options
    counts = _time(benchmark, "count", lambda: index.count(racks, **options), len(racks))
    assert counts.sum() == index.tally(racks, **options).sum()


def test_best(benchmark: Any, workload: Workload) -> None:
    index, racks, options = workload.index, workload.racks, workload.options | workload.scoring
    best = _time(benchmark, "best", lambda: index.best(racks, **options), len(racks))
    assert np.array_equal(best.ids >= 0, _counts(workload) > 0)


def test_rank(benchmark: Any, workload: Workload) -> None:
    racks, top, options = workload.racks, workload.top, workload.options | workload.scoring

    def job() -> Any:
        return workload.index.rank(racks, top=top, **options)

    plays = _time(benchmark, f"rank, top {top}", job, len(racks))
    assert np.array_equal(np.diff(plays.offsets), np.minimum(_counts(workload), float(top)))


def test_tally(benchmark: Any, workload: Workload) -> None:
    index, racks, options = workload.index, workload.racks, workload.options
    totals = _time(benchmark, "tally", lambda: index.tally(racks, **options), len(racks))
    assert totals.sum() == _counts(workload).sum()


def test_words(benchmark: Any, workload: Workload) -> None:
    """One call for each rack, which makes its words as strings."""
    racks = workload.racks[:_SINGLE_CALLS]
    filters = {name: value for name, value in workload.options.items() if name != "workers"}

    def job() -> list[int]:
        return [len(workload.index.words(rack, **filters)) for rack in racks]

    job()
    counts = _time(benchmark, "words", job, len(racks), warm=False)
    assert counts == _counts(workload)[: len(racks)].tolist()


def summary(results: Iterable[Any]) -> list[str]:
    """A line for each of pytest-benchmark's results, with its best time for one rack."""
    lines = []
    for result in results:
        if result.stats:
            seconds = result.stats.min / result.extra_info["items"]
            name = result.extra_info["contender"].removeprefix("fastpuzzle ")
            lines.append(f"{name:24}{seconds * 1e6:12,.3f} µs{1 / seconds:16,.0f} racks a second")
    return lines
