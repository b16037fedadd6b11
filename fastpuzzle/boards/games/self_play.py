"""Shares games among threads."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.games._self_play import SelfPlay
from fastpuzzle.boards.games._turns import TURN_RECORD
from fastpuzzle.boards.leaves._table import LeaveTable
from fastpuzzle.boards.search.routes import SearchPool
from fastpuzzle.runtime import threads

MAX_GAMES = 1_000_000
_GAMES_AT_ONCE = 16

OnProgress = Callable[[int], None]
"""A progress callback, which any thread may call with the number of things just done."""


def play_games(
    pool: SearchPool,
    players: Sequence[LeaveTable | None],
    games: int,
    rng: Callable[[], float],
    workers: int,
    on_progress: OnProgress | None = None,
) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """The turns of all the games, and where each game's start, with one more for the end."""
    seed = int(rng() * 2**53)

    def play(start: int) -> tuple[NDArray[Any], NDArray[np.int64]]:
        stop = min(start + _GAMES_AT_ONCE, games)
        with pool.borrowed() as search:
            played = SelfPlay(search, *players).play(seed, start, stop)
        if on_progress:
            on_progress(stop - start)
        return played

    starts = range(0, games, _GAMES_AT_ONCE)
    with threads.pool(min(workers, len(starts))) as run:
        played = run(play, starts)
    turns = np.concatenate([np.zeros(0, TURN_RECORD), *(turns for turns, _ in played)])
    lengths = np.concatenate([np.zeros(1, np.int64), *(lengths for _, lengths in played)])
    return turns, np.cumsum(lengths)
