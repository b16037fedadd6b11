"""Shares games among threads."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.engine.routes import SearchPool
from fastpuzzle.boards.games._self_play import TURN_RECORD, SelfPlay
from fastpuzzle.boards.model._leave_table import LeaveTable
from fastpuzzle.runtime import threads
from fastpuzzle.runtime.arrays import extend
from fastpuzzle.runtime.progress import Meter

_USUAL_TURNS = 25
_GAMES_IN_A_TASK = 16
_TASKS_AHEAD = 16  # for each thread


class Played(NamedTuple):
    turns: NDArray[Any]
    starts: NDArray[np.int64]
    """Where each game's turns start, with one more for the end."""


def random_seed(rng: Callable[[], float]) -> int:
    """The seed of a kernel's own random numbers."""
    return int(rng() * 2**53)


def play_games(
    pool: SearchPool,
    players: Sequence[LeaveTable | None],
    numbers: range,
    rng: Callable[[], float],
    workers: int,
    meter: Meter | None = None,
) -> Played:
    """The games with these numbers."""
    seed = random_seed(rng)
    pool.expect(len(numbers) * _USUAL_TURNS)

    def play(first: int) -> tuple[NDArray[Any], NDArray[np.int64]]:
        stop = min(first + _GAMES_IN_A_TASK, numbers.stop)
        with pool.borrowed() as search:
            return SelfPlay(search, *players).play(seed, first, stop)

    turns = np.zeros(0, TURN_RECORD)
    lengths = [np.zeros(1, np.int64)]
    with threads.in_order(play, numbers[::_GAMES_IN_A_TASK], workers, _TASKS_AHEAD) as tasks:
        for own_turns, own_lengths in tasks:
            extend(turns, own_turns)
            lengths.append(own_lengths)
            if meter:
                meter.advance(len(own_lengths))
    return Played(turns, np.cumsum(np.concatenate(lengths)))
