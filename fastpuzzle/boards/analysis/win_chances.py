"""Fits win chances to self-play, so that they suit any word list and rules.

The swing of a turn is what its player gains on the other from there to the end of the game.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.analysis._rollouts import WinChances
from fastpuzzle.boards.engine._keys import tile_counts
from fastpuzzle.boards.engine.finder import MoveFinder
from fastpuzzle.boards.games._self_play import END
from fastpuzzle.boards.games.self_play import Played, play_games
from fastpuzzle.boards.model._move import PLACEMENT
from fastpuzzle.runtime.options import seeded

_GAMES = 400
_SEED = 0
_NEIGHBOURS = 2  # counts of tiles on either side that are pooled, while the bag has tiles
_FEWEST_SWINGS = 30
_LEAST_DEVIATION = 0.5  # for rules under which every game goes alike


def fit_win_chances(finder: MoveFinder) -> WinChances:
    leaves = finder.leave_table_if_any()
    played = play_games(finder.pool, [leaves, leaves], range(_GAMES), seeded(_SEED), 1)
    on_board, swings = np.hstack(list(_swings(played)))
    tile_set = finder.rules.tile_set
    last_with_a_bag = sum(tile_set.counts.values()) + tile_set.blanks - 2 * finder.rules.rack_size
    means = []
    deviations = []
    for tiles in range(on_board.max() + 1):
        distances = np.abs(on_board - tiles)
        reach = _NEIGHBOURS if 0 < tiles < last_with_a_bag else 0
        reach = max(reach, np.partition(distances, _FEWEST_SWINGS)[_FEWEST_SWINGS])
        near = swings[distances <= reach]
        means.append(near.mean())
        deviations.append(max(near.std(), _LEAST_DEVIATION))
    return WinChances(np.array(means), np.array(deviations))


def _swings(played: Played) -> Iterator[NDArray[np.int64]]:
    """For each game, two rows: the tiles on the board before each turn, and that turn's swing."""
    for turns in np.split(played.turns, played.starts[1:-1]):
        keys = turns["move"].copy()  # The records are packed, and a kernel needs its keys aligned.
        laid = tile_counts(keys) * (turns["kind"] == PLACEMENT)
        signs = np.where(turns["player"] == 0, 1, -1)
        to_come = np.cumsum((signs * turns["score"])[::-1])[::-1]
        yield np.stack([np.cumsum(laid) - laid, signs * to_come])[:, turns["kind"] != END]
