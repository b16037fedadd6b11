"""Shares games among threads."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.games._self_play import RECORD, Match
from fastpuzzle.boards.search._multisets import LeaveTable
from fastpuzzle.boards.search.routes import Searches
from fastpuzzle.runtime import threads
from fastpuzzle.tiles.tile_set import TileSet, left_in_bag

MAX_GAMES = 1_000_000
_GAMES_AT_ONCE = 16

OnProgress = Callable[[int], None]
"""Is told, on any thread, how many more things are done."""


def play_games(
    searches: Searches,
    tile_set: TileSet,
    players: Sequence[LeaveTable | None],
    games: int,
    chance: Callable[[], float],
    workers: int,
    on_progress: OnProgress | None = None,
) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """The turns of all the games, and where each game's start, with one more for the end."""
    seed, (counts, _) = int(chance() * 2**53), left_in_bag(tile_set)

    def play(start: int) -> tuple[NDArray[Any], NDArray[np.int64]]:
        stop = min(start + _GAMES_AT_ONCE, games)
        with searches.borrowed() as search:
            played = Match(search, counts, *players).play(seed, start, stop)
        if on_progress:
            on_progress(stop - start)
        return played

    starts = range(0, games, _GAMES_AT_ONCE)
    with threads.pool(min(workers, len(starts))) as run:
        turns, lengths = zip(
            (np.zeros(0, RECORD), np.zeros(1, np.int64)), *run(play, starts), strict=True
        )
    return np.concatenate(turns), np.cumsum(np.concatenate(lengths))
