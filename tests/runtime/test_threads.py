"""Solvers shared between threads, used after fork, and called many times."""

import gc
import os
import platform
import signal
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import plain_racks
import pytest

import fastpuzzle as fp
from fastpuzzle.blocks.solving import turned
from fastpuzzle.boards.engine import tiled_words
from fastpuzzle.racks.engine import budget

RACKS = plain_racks.draw(6_000) + plain_racks.draw(6_000, 1, seed=1)
PUZZLE = fp.Codeword([[1, 2, 2, 3], [3, 4, 1], [5, 2, 1, 3, 4]])
QUOTATION = "Uifsf jt b mpoh spbe up uif upq pg uijt npvoubjo."
COMMON = fp.Lexicon.english("common")


OPENED = fp.Board().after("8D WINDY")


def by_parities():
    """Guessing gives up on so many turned blocks."""
    turns = np.random.default_rng(0).integers(4, size=(14, 14)).astype(np.int8)
    return fp.BlockPuzzle(turned(np.add.outer(range(28), range(28)) % 28, turns)).solve().rotated


def trained(workers):
    tiles = fp.TileSet({"a": (9, 1), "e": (9, 1), "t": (9, 2)}, blanks=1)
    rules = fp.Rules(["." * 5] * 5, tile_set=tiles, rack_size=3)
    return fp.Leaves.train(fp.Lexicon(["at", "tea", "eat"]), rules=rules, seed=1, workers=workers)


def everything(index, codewords, cryptograms, boards, workers=1):
    return [
        boards.best(fp.Board(), RACKS, workers=workers).scores.tolist(),
        boards.self_play(20, seed=1, workers=workers).scores.tolist(),
        index.count(RACKS, workers=workers).tolist(),
        index.search(RACKS, workers=workers, min_length=5).ids.tolist(),
        index.best(RACKS, workers=workers).ids.tolist(),
        index.words("retain?"),
        codewords.solve_many([PUZZLE] * 4, workers=workers),
        cryptograms.solve(QUOTATION),
        cryptograms.solve(QUOTATION[:12], spaces=False),
        index.plays("tea?", row="..s."),
        list(index.anagrams("dormitory")),
        boards.best(OPENED, RACKS, by="equity", workers=workers).scores.tolist(),
        boards.moves(OPENED, "retai??", top=3),
        fp.Codeword.generate(9, seed=1),
        by_parities(),
        trained(workers),
    ]


def fresh():
    kinds = fp.RackIndex, fp.CodewordSolver, fp.CryptogramSolver, fp.BoardSolver
    return [kind(COMMON) for kind in kinds]


def test_eight_threads_share_fresh_solvers_and_build_once(monkeypatch):
    expected, shared, barrier, built = everything(*fresh()), fresh(), threading.Barrier(8), []
    store = budget.Budget.store

    def note(self, entry, route):
        built.append((entry, route.nbytes))
        store(self, entry, route)

    monkeypatch.setattr(budget.Budget, "store", note)

    def work(_):
        barrier.wait()
        return everything(*shared)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(8))) == [expected] * 8
    assert len(set(built)) == len(built) > 3


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_use_after_a_fork_in_the_middle_of_a_build():
    used, unused = fresh(), fresh()
    expected = everything(*used, workers=2)
    holding, forked = threading.Event(), threading.Event()

    def build():
        with unused[2]._model._building.held():
            holding.set()
            forked.wait()

    builder = threading.Thread(target=build)
    builder.start()
    holding.wait()
    if (child := os.fork()) == 0:
        try:
            signal.alarm(120)
            os._exit(everything(*used, workers=2) != expected or everything(*unused) != expected)
        finally:
            os._exit(2)
    forked.set()
    builder.join()
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_board_solver_after_a_fork_in_the_middle_of_its_build(monkeypatch):
    solver = fp.BoardSolver(fp.Lexicon(["at"]))
    building, forked = threading.Event(), threading.Event()
    word_table = tiled_words.WordTable

    def paused_word_table(*arguments):
        if not building.is_set():
            building.set()
            forked.wait()
        return word_table(*arguments)

    monkeypatch.setattr(tiled_words, "WordTable", paused_word_table)
    builder = threading.Thread(target=solver.moves, args=(fp.Board(), "at"))
    builder.start()
    building.wait()
    if (child := os.fork()) == 0:
        try:
            signal.alarm(120)
            moves = solver.moves(fp.Board(), "at", by="equity")
            os._exit(list(map(str, moves)) != ["8G AT", "8H AT"])
        finally:
            os._exit(2)
    forked.set()
    builder.join()
    assert os.waitpid(child, 0)[1] == 0


def test_one_owners_build_holds_up_no_other():
    index, codewords, cryptograms, _ = fresh()
    with cryptograms._model._building.held(), ThreadPoolExecutor(1) as pool:
        assert pool.submit(index.words, "tea").result(60)
        assert pool.submit(codewords.solve, PUZZLE).result(60)


def test_the_english_model_is_loaded_once():
    assert fp.CryptogramSolver()._model() is fp.CryptogramSolver()._model()


def test_no_leak_over_many_calls():
    index, codewords, cryptograms, _ = fresh()

    def calls(times):
        for n in range(times):
            index.words("retain?", pattern="?" * (n % 20) + "*"), index.plays("tea")
            index.search(["tea", "ox?"])[1], index.best(np.array(["tea"])).words
            next(codewords.solutions(PUZZLE)), cryptograms.solve("xyz zy")
            (
                fp.BlockPuzzle.generate(4, seed=n).solve(),
                fp.RackIndex(fp.Lexicon(["b", "a"])).count(["a"]),
            )
            with suppress(fp.InputError):
                index.count(["a", "5"])
        # Python's cache of attributes holds on to the names that extension modules ask for.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        # Python's own tables grow now and then, but a leak shows in every stretch.
        sizes = [calls(60) for _ in range(5)]
        assert min(np.diff(sizes)) < 60 * 16
    finally:
        tracemalloc.stop()


@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="its frames are larger")
def test_every_kernel_fits_a_small_stack():
    """A thread under musl has 128 KB. Here the kernels share half of that with Python."""
    code = """
import threading, fastpuzzle as fp, test_threads as t
from fastpuzzle.simd import _steps
def work():
    fp.Lexicon([chr(945) * 60 + chr(946 + a) + chr(946 + b) for a in range(6) for b in range(6)])
    for _ in filter(_steps.use_instruction_set, _steps.INSTRUCTION_SETS):
        t.everything(*t.fresh())
    print(fp.BlockPuzzle.generate(seed=1).count())
t.everything(*t.fresh()), fp.BlockPuzzle.generate(), threading.stack_size(SIZE)
threading.Thread(target=work).start()
""".replace("SIZE", str((64 if platform.machine() == "x86_64" else 128) << 10))
    paths = os.pathsep.join(filter(None, sys.path))
    done = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": paths}
    )
    assert int(done) > 0
