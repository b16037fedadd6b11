"""Threads, fork, Ctrl-C and memory."""

import gc
import itertools
import os
import signal
import subprocess
import sys
import threading
import traceback
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import numpy as np
import plain_racks
import pytest

import fastpuzzle as fp
from fastpuzzle import threads
from fastpuzzle.blocks.solving import turned
from fastpuzzle.racks import catalog

RACKS = plain_racks.draw(6_000) + plain_racks.draw(6_000, 1, seed=1)
PUZZLE = fp.Codeword([[1, 2, 2, 3], [3, 4, 1], [5, 2, 1, 3, 4]])
QUOTATION = "Uifsf jt b mpoh spbe up uif upq pg uijt npvoubjo."
COMMON = fp.Lexicon.english("common")

needs_a_cap = pytest.mark.skipif(
    sys.platform != "linux" or "asan" in os.environ.get("LD_PRELOAD", ""),
    reason="needs a cap on address space, which AddressSanitizer cannot live under",
)


def everything(index, codewords, cryptograms, workers=1):
    return [
        index.count(RACKS, workers=workers).tolist(),
        index.search(RACKS, workers=workers, min_length=5).ids.tolist(),
        index.best(RACKS, workers=workers).ids.tolist(),
        index.words("retain?"),
        codewords.solve_many([PUZZLE] * 4, workers=workers),
        cryptograms.solve(QUOTATION),
    ]


def fresh():
    return fp.RackIndex(COMMON), fp.CodewordSolver(COMMON), fp.CryptogramSolver(COMMON)


def test_eight_threads_share_fresh_solvers_and_build_once(monkeypatch):
    expected, shared, barrier, built = everything(*fresh()), fresh(), threading.Barrier(8), []
    table = catalog.SubrackTable
    monkeypatch.setattr(catalog, "SubrackTable", lambda *parts: built.append(1) or table(*parts))

    def work(_):
        barrier.wait()
        return everything(*shared)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(8))) == [expected] * 8
    assert len(built) == 2  # one for the index, and one for the filter


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_use_after_a_fork_in_the_middle_of_a_build():
    used, unused = fresh(), fresh()
    expected = everything(*used, workers=2)
    holding, forked = threading.Event(), threading.Event()

    def build():
        with threads.building():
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


def endless_jobs(english):
    """Each would run for many minutes at least, so a kernel that is deaf to Ctrl-C hangs here."""
    racks = np.broadcast_to(np.array("bcdfghjklmnpqrstvwxz" * 3), 30_000_000)
    rng, solver = np.random.default_rng(0), fp.CodewordSolver()
    # Ten pairs need twenty different letters, and these words have only nineteen.
    pairs = ["".join(p) for p in itertools.permutations("abcdefghijklmnopqrs", 2)]
    crowded = fp.CodewordSolver(fp.Lexicon([*pairs, "zzz"]))
    loose = fp.Codeword([[n, n + 1] for n in range(1, 21, 2)])
    table = np.add.outer(np.arange(120), np.arange(120)) % 120
    turns = rng.integers(4, size=(60, 60)).astype(np.int8)
    blocks = fp.BlockPuzzle(turned(table, turns))
    gibberish = " ".join(
        "".join(rng.choice(list("abcdefghijklmnopqrstuvwxyz"), 6)) for _ in range(1_000)
    )
    return {
        "count": lambda workers: english.count(racks, workers=workers),
        "search": lambda workers: english.search(racks, workers=workers, max_matches=2**40),
        "best": lambda workers: english.best(racks, workers=workers),
        "solve_many": lambda workers: crowded.solve_many([loose] * 4, workers=workers),
        "codeword count": lambda _: solver.count(loose),
        "cryptogram": lambda _: repeat(fp.CryptogramSolver().solve, gibberish),
        "blocks solve": lambda _: blocks.solve(),
        "blocks count": lambda _: blocks.count(rotated=2_700),
        "generate": lambda _: repeat(fp.BlockPuzzle.generate, 64),
        "all_racks": lambda _: repeat(fp.TileSet.named("english").all_racks),
    }


def repeat(job, *arguments):
    while True:
        job(*arguments)


def worker_stacks():
    stacks = map(traceback.extract_stack, sys._current_frames().values())
    return [stack for stack in stacks if stack and stack[0].filename == threads.__file__]


@pytest.fixture
def no_collector():
    """Python discards a KeyboardInterrupt that lands in a finaliser or a collector's callback."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_each_kernel(english, workers, no_collector):
    for job in endless_jobs(english).values():
        timer = threading.Timer(0.15, signal.raise_signal, [signal.SIGINT])
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            job(workers)
        timer.join()
        assert all(len(stack) == 1 for stack in worker_stacks())  # ending, and in no job
    assert english.count(["tea"], workers=workers)[0] == len(english.words("tea")) > 3


def test_ctrl_c_at_any_moment_leaves_no_lock_held(no_collector):
    def square(number):
        with threads.building():
            return number**2

    def squares():
        with threads.pool(2) as run:
            return [square(1), *run(square, [2, 3, 4])]

    def interrupt(countdown, _frame, event, _argument):
        # Python runs signal handlers on entering a function, and on coming back from C.
        if event in ("call", "c_return") and next(countdown) == 0:
            raise KeyboardInterrupt

    for moment in itertools.count():
        finished = False
        with suppress(KeyboardInterrupt):
            sys.setprofile(partial(interrupt, itertools.count(moment, -1)))
            finished = squares()
            sys.setprofile(None)
        assert squares() == [1, 4, 9, 16]
        if finished:
            break
    assert moment > 20
    while worker_stacks():  # A thread that was left waiting hangs this.
        gc.collect()


def test_no_leak_over_many_calls():
    index, codewords, cryptograms = fresh()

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


def capped(megabytes, code, *arguments):
    cap = f"import resource; resource.setrlimit(resource.RLIMIT_AS, ({megabytes} << 20,) * 2)\n"
    return subprocess.run(
        [sys.executable, "-c", cap + code, *map(str, arguments)],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )


@needs_a_cap
def test_running_out_of_memory_is_a_memory_error():
    code = """
import numpy as np, fastpuzzle as fp
index, tiles = fp.RackIndex(), fp.TileSet.named("english")
grid = np.add.outer(np.arange(2000), np.arange(2000)) % 2000
puzzle, words = fp.BlockPuzzle(grid), list(index.lexicon)[::-1]
jobs = [
    lambda: index.search(["???????"] * 500),
    lambda: index.search(["???????"] * 500, workers=2),
    lambda: index.best(np.broadcast_to(np.array("tea"), 10**8)),
    lambda: tiles.all_racks(),
    lambda: fp.Lexicon(words * 20),
    lambda: puzzle.count(),
    lambda: puzzle.solve(),
]
ballast = []
try:
    while True:
        ballast.append(np.empty(1 << 20, np.uint8))
except MemoryError:
    del ballast[-30:]
for job in jobs:
    try:
        job()
    except MemoryError:
        print("refused")
del ballast
print(index.words("tea", use_all=True)[0])
"""
    assert capped(1_000, code).stdout.split() == ["refused"] * 7 + ["ate"]


@pytest.fixture(scope="module")
def long_line(tmp_path_factory):
    import gzip

    path = tmp_path_factory.mktemp("limits") / "line.gz"
    path.write_bytes(gzip.compress(b"12" * 2**19) * 200)
    return path


@needs_a_cap
@pytest.mark.parametrize(
    "line",
    [
        "racks tea -d {}",
        "racks -i {}",
        "racks -i {} --column rack",
        "cipher {}",
        "codeword {}",
        "cryptogram -i {}",
        "blocks solve {}",
        "blocks generate --size 1000000000",
        "census --size 1000000000",
        "census --size 15",
        "cryptogram abc --top 1000000000",
    ],
)
def test_input_far_past_a_limit_is_refused_in_two_gigabytes(line, long_line):
    code = "import sys; from fastpuzzle.cli import main; sys.exit(main())"
    done = capped(2_000, code, *(word.format(long_line) for word in line.split()))
    assert done.returncode == 2 and ("limit" in done.stderr or "at most" in done.stderr)


def test_a_grid_far_too_large_is_refused_unread():
    with pytest.raises(fp.InputError, match="limit"):
        fp.BlockPuzzle(np.broadcast_to(0, (10**6, 10**6)))
    for make in fp.BlockPuzzle, fp.Codeword.from_grid:
        with pytest.raises(fp.InputError, match="limit"):
            make(itertools.repeat(itertools.repeat(1)))
