"""Each instruction-set path beside a compiled trie walk. They take turns, to share slow spells."""

import time

import numpy as np
import pytest
import pyximport
from test_racks_speed import racks

import fastpuzzle as fp
from fastpuzzle.simd import _steps

BATCH = {0: 60_000, 1: 12_000, 2: 3_000}


@pytest.fixture(scope="module")
def trie_walk(tmp_path_factory):
    importers = pyximport.install(build_dir=str(tmp_path_factory.mktemp("trie")))
    import trie_walk

    pyximport.uninstall(*importers)
    return trie_walk


@pytest.mark.parametrize("blanks", BATCH)
def test_times_the_trie(trie_walk, report, blanks):
    index, batch = fp.RackIndex(), racks(blanks)[: BATCH[blanks]]
    many = racks(blanks) * (400_000 // len(racks(blanks)))
    for _ in range(3):
        index.count(many), index.best(many), index.search(many[:100_000], ordered=False)
    expected = index.search(batch)
    arrays = (
        *trie_walk.build(index.lexicon),
        np.array(batch, "S7").view(np.uint8).reshape(-1, 7),
        np.zeros(2 * len(expected.ids), np.int32),
        np.zeros(len(batch) + 1, np.int64),
    )
    jobs = {
        "trie": lambda: trie_walk.search(*arrays),
        "search": lambda: index.search(batch),
        "unordered": lambda: index.search(batch, ordered=False),
        "count": lambda: index.count(batch),
        "best": lambda: index.best(batch),
    }
    for path in filter(_steps.use_instruction_set, _steps.INSTRUCTION_SETS):
        best = dict.fromkeys(jobs, float("inf"))
        for name, job in [*jobs.items()] * 4:
            start = time.perf_counter()
            job()
            best[name] = min(best[name], time.perf_counter() - start)
        found = index.search(batch)
        assert np.array_equal(arrays[-1], found.offsets)
        assert np.array_equal(arrays[-2][: len(found.ids)], found.ids)
        trie = best.pop("trie")
        ratios = "".join(f"{name:>11}{trie / took:6.1f}" for name, took in best.items())
        report(
            "times the trie",
            f"{path:9}{blanks} blanks{ratios}   trie {trie / len(batch) * 1e6:.1f} µs",
        )
