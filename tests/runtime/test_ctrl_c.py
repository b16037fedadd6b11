"""Ctrl-C stops every kernel, and leaves no thread or lock behind."""

import gc
import itertools
import signal
import sys
import threading
import traceback
from contextlib import suppress
from functools import cache, partial

import numpy as np
import plain_racks
import pytest

import fastpuzzle as fp
from fastpuzzle.blocks._latin import random_latin_square
from fastpuzzle.blocks.solving import turned
from fastpuzzle.cipher.codeword.engine.keys import KeyFinder
from fastpuzzle.cipher.codeword.setting._filler import Filler, WordBank
from fastpuzzle.runtime import threads
from fastpuzzle.runtime._watch import BuildLock, Watch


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
    smaller = fp.BlockPuzzle(turned(np.add.outer(range(80), range(80)) % 80, turns[:40, :40]))
    boards, board = fp.BoardSolver(english.lexicon), fp.Board().after("8D WINDY")
    games = boards.self_play(20, seed=1)
    late = [game.position(at) for game in games for at in range(len(game.turns) - 2)]
    two_in_bag = next(position for position in late if position.bag == 2)
    return {
        "pre-endgame": lambda workers: boards.analyze(
            two_in_bag, top=1_000, iterations=1, timeout=None, workers=workers
        ),
        "best moves": lambda workers: boards.best(
            [board] * 50_000, ["???????"] * 50_000, workers=workers
        ),
        "self-play": lambda workers: boards.self_play(10**6, workers=workers),
        "training": lambda workers: fp.Leaves.train(english.lexicon, workers=workers),
        "count": lambda workers: english.count(racks, workers=workers),
        "search": lambda workers: english.search(racks, workers=workers, max_matches=2**40),
        "best": lambda workers: english.best(racks, workers=workers),
        "rank": lambda workers: english.rank(racks, top=1, workers=workers),
        "solve_many": lambda workers: crowded.solve_many([loose] * 4, workers=workers),
        "anagrams": lambda _: next(english.anagrams("bcdfghjklmnpqrstvwxz" * 2 + "aeiouy" * 2)),
        "codeword count": lambda _: solver.count(loose),
        "blocks solve": lambda _: blocks.solve(),
        "blocks solve by parities": lambda _: smaller.solve(),
        "blocks count": lambda _: blocks.count(rotated=2_700),
    }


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


GIBBERISH = " ".join(plain_racks.draw(1_000))
MANY_RACKS = np.broadcast_to(np.array("retain?"), 2_000_000)
one_index = cache(fp.RackIndex)
SHORT_JOBS = {
    "LetterBeam.run": lambda: fp.CryptogramSolver().solve(GIBBERISH[:99], spaces=False),
    "KeyScorer.improve": lambda: fp.CryptogramSolver().solve(GIBBERISH[:600], spaces=False),
    "_bag.count_ways": lambda: fp.TileSet({"a": (9, 1)}, blanks=60).ways(["a" * 60] * 50_000),
    "PlayMaker.plays": lambda: one_index().plays("?" * 15, row="." * 64, top=1),
    "Builder.counts": lambda: fp.RackIndex().count(MANY_RACKS),
    "_beam.Beam.run": lambda: fp.CryptogramSolver().solve(GIBBERISH),
    "_bag.list_racks": lambda: fp.TileSet.named("english").all_racks(),
    "_bag.draw_racks": lambda: fp.TileSet.named("english").draw(2_000_000),
}


def interrupted_in(job, delay):
    """The functions that were running when Ctrl-C took effect."""
    timer = threading.Timer(delay, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt) as caught:
        timer.start()
        while True:
            job()
    timer.join()
    return [frame.name for frame in traceback.extract_tb(caught.tb)]


@pytest.mark.parametrize("kernel", SHORT_JOBS)
def test_ctrl_c_takes_effect_inside_a_kernel_that_would_end_anyway(kernel, no_collector):
    """After a deaf kernel, Python would raise it, and the traceback would not name the kernel."""
    job = SHORT_JOBS[kernel]
    job()
    delays = [0.02 * 1.15**attempt for attempt in range(40)] * 3
    assert any(name.endswith(kernel) for delay in delays for name in interrupted_in(job, delay))


def test_a_kernel_too_short_to_interrupt_still_obeys_its_watch():
    with pytest.raises(fp.SearchTimeout):
        random_latin_square(64, 0, Watch(0))
    bank = WordBank(KeyFinder(fp.Lexicon(["tea"])).words, 3)
    with pytest.raises(fp.SearchTimeout):
        Filler(bank, [(0, 1, 3)], 0).fill(False, 9, Watch(0))


def test_ctrl_c_at_any_moment_leaves_no_lock_held(no_collector):
    lock = BuildLock()

    def square(number):
        with lock.held():
            return number**2

    def squares():
        with threads.in_order(square, [2, 3, 4], 2, ahead=1) as others:
            return [square(1), *others]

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


def test_a_lock_is_freed_if_its_block_is_never_entered():
    lock = BuildLock()
    lock.held().__enter__()

    def take(number):
        with lock.held():
            return number

    assert threads.run_all(take, [1, 2], 2) == [1, 2]
