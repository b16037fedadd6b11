"""Trains leave values: a leave is worth the mean best equity of the racks that it may become.

Each round takes boards from games with the present values. A board is given a slice of all the
racks, and finds their best equities, exchanges included. A smaller multiset's worth is then the
mean over its next tile, and a leave's value its worth less that of no tiles.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.games._self_play import MOVE
from fastpuzzle.boards.games.leave_tables import table_of, zero_values
from fastpuzzle.boards.games.self_play import OnProgress, play_games
from fastpuzzle.boards.laying import Laying, in_bag
from fastpuzzle.boards.rules import Rules
from fastpuzzle.boards.search import routes
from fastpuzzle.boards.search._multisets import LeaveTable
from fastpuzzle.boards.search._packed import EMPTY
from fastpuzzle.boards.tiled_words import TiledWords
from fastpuzzle.errors import InputError
from fastpuzzle.runtime import threads
from fastpuzzle.tiles.tile_set import distinct_racks, left_in_bag
from fastpuzzle.words.lexicon import Lexicon

ROUNDS = 128, 128, 128, 512
"""The boards in each."""
_MOST_SLICES = 128  # so that every rack meets a board in every round
_RACKS_IN_A_SLICE = 25_000
_RACKS_AT_ONCE = 1 << 20
_MOST_THREADS = 8  # Each holds a sheet.


def train(
    lexicon: Lexicon,
    rules: Rules,
    chance: Callable[[], float],
    workers: int,
    on_progress: OnProgress | None = None,
) -> NDArray[np.float32]:
    """Each leave's value, by its rank. The progress callback counts boards."""
    if (ranks := rules._coded.multisets.up_to(rules.rack_size)) > routes.MAX_RANKS:
        raise InputError(
            f"Training needs a place for each of {ranks:,} sets of tiles, past the limit of "
            f"{routes.MAX_RANKS:,}. Use smaller racks, or fewer kinds of tile."
        )
    if rules._coded.in_bag(0) < rules.rack_size:
        raise InputError("Training needs tiles for three full racks at least.")
    trainer = _Trainer(lexicon, rules, min(workers, _MOST_THREADS), on_progress)
    values = zero_values(rules.tile_set, rules.rack_size)
    for count in ROUNDS:
        table = table_of(values, rules.tile_set, rules.rack_size)
        values = trainer.values(trainer.worths(trainer.boards(table, count, chance), table))
    return values


class _Trainer:
    def __init__(
        self, lexicon: Lexicon, rules: Rules, workers: int, on_progress: OnProgress | None
    ) -> None:
        self._rules, self._workers, self._on_progress = rules, workers, on_progress
        self._searches = routes.Searches(TiledWords(lexicon, rules.tile_set).table, rules._coded)
        self._counts, _ = left_in_bag(rules.tile_set)
        self._racks, ways = distinct_racks(self._counts, rules.rack_size)
        self._ways = ways.astype(np.float32)

    def boards(self, table: LeaveTable, count: int, chance: Callable[[], float]) -> list[bytes]:
        """One from each of some games, at a turn when the bag still allows an exchange."""
        turns, starts = play_games(
            self._searches, self._rules.tile_set, (table, table), count, chance, self._workers
        )
        games = map(self._early_boards, np.split(turns, starts[1:-1]))
        return [boards[int(chance() * len(boards))] for boards in games]

    def _early_boards(self, turns: NDArray[Any]) -> list[bytes]:
        rules = self._rules
        boards = [bytes([EMPTY]) * rules._coded.height * rules._coded.width]
        for move in turns["move"][turns["kind"] == MOVE].tolist():
            cells = bytes(Laying.unpacked(rules, boards[-1], self._searches.words, move).cells)
            if in_bag(rules, cells) < rules.rack_size:
                break
            boards.append(cells)
        return boards

    def worths(self, boards: list[bytes], table: LeaveTable) -> NDArray[np.float32]:
        """Each rack's mean equity, above that of all racks on the same boards."""
        slices = min(len(self._racks) // _RACKS_IN_A_SLICE + 1, _MOST_SLICES)
        worths, goal = np.zeros(len(self._racks), np.float32), routes.Goal(table, exchanges=True)

        def add_slice(first: int) -> None:
            at, own = slice(first, None, slices), boards[first::slices]
            racks, ways = self._racks[at].copy(), self._ways[at].astype(np.float64)
            for cells in own:
                equities = routes.first_moves(self._searches, cells, racks, goal, 1)["equity"]
                # Boards differ far more than racks do, and each rack meets only a few.
                worths[at] += (equities - np.average(equities, weights=ways)) / len(own)
                if self._on_progress:
                    self._on_progress(1)

        with threads.pool(min(self._workers, slices)) as run:
            run(add_slice, range(slices))
        return worths

    def values(self, worths: NDArray[np.float32]) -> NDArray[np.float32]:
        multisets, racks, ways = self._rules._coded.multisets, self._racks, self._ways
        values, drawable = zero_values(self._rules.tile_set, self._rules.rack_size), []
        for size in reversed(range(self._rules.rack_size)):
            # A rack counts for each tile that it could have drawn last, by its number of draws.
            totals, weights = np.zeros((2, multisets.up_to(size)))
            for start in range(0, len(racks), _RACKS_AT_ONCE):
                at = slice(start, start + _RACKS_AT_ONCE)
                draws = ways[at].astype(np.float64)
                for last in range(size + 1):
                    ranks = multisets.ranks(
                        np.ascontiguousarray(np.delete(racks[at], last, axis=1))
                    )
                    np.add.at(totals, ranks, draws * worths[at])
                    np.add.at(weights, ranks, draws)
            racks, whole_ways = distinct_racks(self._counts, size)
            ranks, ways = multisets.ranks(racks), whole_ways.astype(np.float32)
            worths = values[ranks] = (totals[ranks] / weights[ranks]).astype(np.float32)
            drawable.append(ranks)
        values[np.concatenate(drawable)] -= values[0]
        return values
