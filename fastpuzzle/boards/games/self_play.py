"""Shares games among threads."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.games._self_play import SelfPlay
from fastpuzzle.boards.games._turns import TURN_RECORD
from fastpuzzle.boards.leaves._table import LeaveTable
from fastpuzzle.boards.search.routes import SearchPool
from fastpuzzle.runtime import threads
from fastpuzzle.runtime.arrays import extend

_USUAL_TURNS = 25
_GAMES_IN_A_TASK = 16
_GAMES_IN_A_BATCH = 4_096

OnProgress = Callable[[int], None]
"""A progress callback, which any thread may call with the number of things just done."""


class Played(NamedTuple):
    turns: NDArray[Any]
    starts: NDArray[np.int64]
    """Where each game's turns start, with one more for the end."""


def random_seed(rng: Callable[[], float]) -> int:
    """The seed of a kernel's own random numbers."""
    return int(rng() * 2**53)


def play_batches(
    pool: SearchPool,
    players: Sequence[LeaveTable | None],
    numbers: range,
    rng: Callable[[], float],
    workers: int,
    on_progress: OnProgress | None = None,
) -> Iterator[Played]:
    """The games with these numbers, a few thousand at a time."""
    seed = random_seed(rng)
    pool.expect(len(numbers) * _USUAL_TURNS)

    def play(task: range) -> tuple[NDArray[Any], NDArray[np.int64]]:
        with pool.borrowed() as search:
            played = SelfPlay(search, *players).play(seed, task.start, task.stop)
        if on_progress:
            on_progress(len(task))
        return played

    for batch in _pieces(numbers, _GAMES_IN_A_BATCH):
        tasks = _pieces(batch, _GAMES_IN_A_TASK)
        with threads.pool(min(workers, len(tasks))) as run:
            turns, lengths = zip(*run(play, tasks), strict=True)
        yield Played(np.concatenate(turns), np.cumsum(np.concatenate([[0], *lengths])))


def joined(batches: Iterator[Played]) -> Played:
    turns = np.zeros(0, TURN_RECORD)
    starts = [np.zeros(1, np.int64)]
    for batch in batches:
        starts.append(len(turns) + batch.starts[1:])
        extend(turns, batch.turns)
    return Played(turns, np.concatenate(starts))


def _pieces(numbers: range, size: int) -> list[range]:
    return [numbers[start : start + size] for start in range(0, len(numbers), size)]
