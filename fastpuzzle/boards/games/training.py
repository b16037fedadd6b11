"""Trains leave values: a leave is worth the mean best equity of the racks that it may become.

Each round takes boards from games played with the present values. A board is given a slice of all
the racks, and finds their best equities, exchanges included. To value a leave, average over every
tile that could be drawn next, and take off the same figure for an empty leave.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.engine import routes
from fastpuzzle.boards.engine._keys import expanded
from fastpuzzle.boards.engine.tiled_words import TiledWords
from fastpuzzle.boards.games.self_play import play_games
from fastpuzzle.boards.model._leave_table import LeaveTable
from fastpuzzle.boards.model._move import PLACEMENT
from fastpuzzle.boards.model.leave_values import MAX_RANKS, leave_table, zero_values
from fastpuzzle.boards.model.rules import Rules
from fastpuzzle.errors import InputError
from fastpuzzle.runtime import threads
from fastpuzzle.runtime.progress import Meter
from fastpuzzle.tiles.tile_set import distinct_racks, left_in_bag
from fastpuzzle.words.lexicon import Lexicon

ROUNDS = 128, 128, 128, 512
"""How many boards each round has."""
_MOST_SLICES = 128  # so that every rack meets a board in every round
_RACKS_IN_A_SLICE = 25_000
_RACKS_AT_ONCE = 1 << 20
_MOST_THREADS = 8  # Each holds a sheet.


def train(
    lexicon: Lexicon,
    rules: Rules,
    rng: Callable[[], float],
    workers: int,
    meter: Meter,
) -> NDArray[np.float32]:
    """Each leave's value, by its rank. The meter counts boards."""
    ranks = rules._coded.multisets.up_to(rules.rack_size)
    if ranks > MAX_RANKS:
        raise InputError(
            f"Training needs a place for each of {ranks:,} sets of tiles, past the limit of "
            f"{MAX_RANKS:,}. Use smaller racks, or fewer kinds of tile."
        )
    if rules._coded.in_bag(rules._coded.empty_board) < rules.rack_size:
        raise InputError("Training needs tiles for three full racks at least.")
    trainer = _Trainer(lexicon, rules, min(workers, _MOST_THREADS), meter)
    values = zero_values(rules.tile_set, rules.rack_size)
    for count in ROUNDS:
        table = leave_table(values, rules.tile_set, rules.rack_size)
        boards = trainer.boards(table, count, rng)
        values = trainer.leave_values(trainer.rack_equities(boards, table))
    return values


class _Trainer:
    def __init__(self, lexicon: Lexicon, rules: Rules, workers: int, meter: Meter) -> None:
        self._rules = rules
        self._workers = workers
        self._meter = meter
        self._pool = routes.SearchPool(TiledWords(lexicon, rules.tile_set), rules._coded)
        self._counts, _ = left_in_bag(rules.tile_set)
        self._racks, ways = distinct_racks(self._counts, rules.rack_size)
        self._ways = ways.astype(np.float32)

    def boards(self, table: LeaveTable, count: int, rng: Callable[[], float]) -> list[bytes]:
        """One from each of some games, at a turn when the bag still allows an exchange."""
        turns, starts = play_games(self._pool, (table, table), range(count), rng, self._workers)
        games = map(self._early_boards, np.split(turns, starts[1:-1]))
        return [boards[int(rng() * len(boards))] for boards in games]

    def _early_boards(self, turns: NDArray[Any]) -> list[bytes]:
        rules = self._rules._coded
        boards = [rules.empty_board]
        for key in turns["move"][turns["kind"] == PLACEMENT].tolist():
            [move] = expanded([key], self._pool.table().coded, rules, boards[-1], b"")
            cells = move.laid_on(rules, boards[-1])
            if rules.in_bag(cells) < rules.rack_size:
                break
            boards.append(cells)
        return boards

    def rack_equities(self, boards: list[bytes], table: LeaveTable) -> NDArray[np.float32]:
        """Each rack's mean equity, above that of all racks on the same boards."""
        slices = min(len(self._racks) // _RACKS_IN_A_SLICE + 1, _MOST_SLICES)
        means = np.zeros(len(self._racks), np.float32)
        goal = routes.Goal(table, exchanges=True)

        def add_slice(first: int) -> int:
            at = slice(first, None, slices)
            own_boards = boards[at]
            racks = self._racks[at].copy()
            ways = self._ways[at].astype(np.float64)
            for cells in own_boards:
                equities = routes.first_moves(self._pool, cells, racks, goal, 1)["equity"]
                # Boards differ far more than racks do, and each rack meets only a few.
                means[at] += (equities - np.average(equities, weights=ways)) / len(own_boards)
            return len(own_boards)

        with threads.in_order(add_slice, range(slices), self._workers) as done:
            for count in done:
                self._meter.advance(count)
        return means

    def leave_values(self, equities: NDArray[np.float32]) -> NDArray[np.float32]:
        """Average the full racks' equities down to each smaller size in turn."""
        multisets = self._rules._coded.multisets
        values = zero_values(self._rules.tile_set, self._rules.rack_size)
        racks, ways = self._racks, self._ways
        drawable = []
        for size in reversed(range(self._rules.rack_size)):
            # A rack counts for each tile that it could have drawn last, by its number of draws.
            totals = np.zeros(multisets.up_to(size))
            weights = np.zeros(multisets.up_to(size))
            for start in range(0, len(racks), _RACKS_AT_ONCE):
                at = slice(start, start + _RACKS_AT_ONCE)
                draws = ways[at].astype(np.float64)
                for last in range(size + 1):
                    smaller = np.ascontiguousarray(np.delete(racks[at], last, axis=1))
                    ranks = multisets.ranks(smaller)
                    np.add.at(totals, ranks, draws * equities[at])
                    np.add.at(weights, ranks, draws)
            racks, whole_ways = distinct_racks(self._counts, size)
            ways = whole_ways.astype(np.float32)
            ranks = multisets.ranks(racks)
            equities = (totals[ranks] / weights[ranks]).astype(np.float32)
            values[ranks] = equities
            drawable.append(ranks)
        values[np.concatenate(drawable)] -= values[0]
        return values
