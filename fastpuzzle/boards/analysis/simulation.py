"""Plays deals for some moves on threads, drops those that fall behind, and sums up the rest."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext, suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.analysis._rollouts import (
    BAG_TO_PLAY_OUT,
    Rollouts,
    RolloutTotals,
    Simulation,
)
from fastpuzzle.boards.analysis.endgame_solving import pass_ends_game
from fastpuzzle.boards.analysis.outlook import Outlook, Outlooks
from fastpuzzle.boards.analysis.tools import Asked, Effort, Tools
from fastpuzzle.boards.games._state import GameState
from fastpuzzle.boards.games.position import Position
from fastpuzzle.boards.model._move import PackedMove
from fastpuzzle.boards.model.move import Move
from fastpuzzle.errors import SearchTimeout
from fastpuzzle.runtime import threads
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.progress import Meter

WORTH_OF_A_POINT = 0.0005
"""Moves are compared by their worth: the win chance, plus this much for each point of equity."""
CANDIDATES = 15
_FIRST_LOOK = 32  # deals
_CLEARLY = 2.5  # standard errors
_FEWEST_DEALS_TO_OVERRULE = 8
_ROLLOUTS_IN_A_TASK = 80
_TASKS_AHEAD = 16  # for each thread
_MOVES_TO_ESTIMATE = 250_000
_WIN_CHANCE, _EQUITY, _WORTH = range(3)


class _Gaps(NamedTuple):
    """For each move, and for its win chance, equity and worth: a mean and its standard error."""

    means: NDArray[np.float64]
    errors: NDArray[np.float64]


class Race:
    """The moves that are still `running` all play the same deals. A move None is a pass."""

    def __init__(
        self, tools: Tools, position: Position, moves: Sequence[Move | None], effort: Effort
    ) -> None:
        self.moves = moves
        self.running = list(range(len(moves)))
        self.deals = 0
        self._tools = tools
        self._effort = effort
        self._totals = RolloutTotals(len(moves), WORTH_OF_A_POINT)
        self._counts, self._sums, self._gaps = self._totals.arrays()
        pool = tools.finder.pool
        chances = tools.win_chances()
        size = pool.rules.rack_size
        self._may_empty_bag = position.bag <= max(BAG_TO_PLAY_OUT, size * (effort.plies + 1))
        pool.expect(len(moves) * effort.iterations * effort.plies)
        start = GameState(pool.rules, pool.table())
        racks = position._tiles, position._kept
        runs = max(position.scoreless, position.passes), position.passes
        start.load(position.board._cells, racks, position._unknown, (0, 0), 0, *runs, 0)
        packed = [(move._packed, move.score) if move else (PackedMove(), 0) for move in moves]
        leaves = tools.finder.leave_table_if_any()
        with pool.borrowed() as search:
            self._simulation = Simulation(
                start, search, leaves, chances, packed, position.lead, effort.plies, effort.seed
            )

    def run_to(self, deals: int, meter: Meter) -> bool:
        """Play on to so many deals, and return whether there was time for them all."""
        effort = self._effort
        step = max(_ROLLOUTS_IN_A_TASK // len(self.running), 1)
        if self._may_empty_bag:  # Such rollouts take several times as long.
            step = max(step // 4, 1)

        def play_in_time(first: int) -> Rollouts | None:
            watch = effort.watch.for_this_thread()
            try:
                watch.check()
            except SearchTimeout:
                return None
            return self._play(first, min(step, deals - first), watch)

        if not self.deals:  # The first deal has no deadline, so that there is always a result.
            self._add(self._play(0, 1, Watch()), meter)
        firsts = range(self.deals, deals, step)
        with threads.in_order(play_in_time, firsts, effort.workers, _TASKS_AHEAD) as tasks:
            for rollouts in tasks:
                if rollouts is None:
                    break
                self._add(rollouts, meter)
                if rollouts.done < step:
                    break
        return self.deals == deals

    def run_to_next_look(self, meter: Meter) -> bool:
        """Returns whether there are deals and time left after it."""
        deals = min(self.deals + max(_FIRST_LOOK, self.deals // 2), self._effort.iterations)
        return self.run_to(deals, meter) and deals < self._effort.iterations

    def _play(self, first: int, count: int, watch: Watch) -> Rollouts:
        pool = self._tools.finder.pool
        rollouts = Rollouts(self._simulation, self.running, count)
        estimators = self._tools.endgames.borrowed(watch, _MOVES_TO_ESTIMATE)
        with (
            suppress(SearchTimeout),
            pool.borrowed(watch) as search,
            pool.borrowed(watch) as replier,
            estimators if self._may_empty_bag else nullcontext() as estimator,
        ):
            rollouts.run(search, replier, estimator, first)
        return rollouts

    def _add(self, rollouts: Rollouts, meter: Meter) -> None:
        self._totals.add(rollouts)
        self.deals += rollouts.done
        meter.advance(rollouts.done)

    def leader(self, among: Collection[int]) -> int:
        """The worthiest of some moves that are running. The first wins a tie."""
        return max(among, key=self.worth)

    def worth(self, at: int) -> float:
        win_chance, equity, _ = self._sums[at] / self._counts[at]
        return float(win_chance + WORTH_OF_A_POINT * equity)

    def gaps_to(self, other: int) -> _Gaps:
        """How far each move is ahead of one that is running, in the deals that both have played."""
        sums = self._gaps[:, other] + self._gaps[other] * [[-1], [1]]
        sums[other] = 0
        gaps = self._summed_up(sums)
        gaps.errors[other] = 0
        return gaps

    def own_figures(self) -> _Gaps:
        every = np.arange(len(self.moves))
        return self._summed_up(self._gaps[every, every])

    def _summed_up(self, sums: NDArray[np.float64]) -> _Gaps:
        counts = self._counts[:, None]
        means = sums[:, 0] / counts
        variances = np.maximum(sums[:, 1] / counts - means**2, 0)
        errors = np.where(counts > 1, np.sqrt(variances / np.maximum(counts - 1, 1)), np.inf)
        return _Gaps(means, errors)

    def outlook(self, at: int, gaps: _Gaps) -> Outlook:
        win_chance, equity, reply_score = (self._sums[at] / self._counts[at]).tolist()
        win_error, error, _ = gaps.errors[at].tolist()
        count = int(self._counts[at])
        return Outlook(self.moves[at], win_chance, equity, error, reply_score, count, win_error)


def simulate(
    tools: Tools, position: Position, moves: Sequence[Move | None], effort: Effort
) -> Outlooks:
    """Every move plays every deal."""
    race = Race(tools, position, moves, effort)
    with Meter(effort.progress, "deals", effort.iterations) as meter:
        race.run_to(effort.iterations, meter)
    order = sorted(race.running, key=race.worth, reverse=True)
    gaps = race.gaps_to(order[0])
    return Outlooks(race.outlook(at, gaps) for at in order)


def race_moves(tools: Tools, position: Position, asked: Asked, effort: Effort) -> list[Outlook]:
    """Simulate the best moves by equity, for as long as more than one may be the best.

    The moves to include are never dropped, so that their figures compare with the first's.
    """
    first_moves = tools.first_moves(position, max(asked.top, CANDIDATES))
    last_pass = [None] if pass_ends_game(position) else []  # Equity cannot see that it may win.
    moves = list(dict.fromkeys([*first_moves, *last_pass, *asked.include]))
    to_include = set(asked.include)
    included = {at for at, move in enumerate(moves) if move in to_include}
    race = Race(tools, position, moves, effort)
    rivals = [at for at, move in enumerate(moves) if move is None or move is not asked.phony]
    with Meter(effort.progress, "deals", effort.iterations) as meter:
        while race.run_to_next_look(meter):
            means, errors = race.gaps_to(race.leader(rivals))
            rivals = [at for at in rivals if means[at, _WORTH] >= -_CLEARLY * errors[at, _WORTH]]
            if len(rivals) == 1:
                break
            race.running = sorted({*rivals, *included})
    first = race.leader(rivals)
    if race.deals < min(_FIRST_LOOK, effort.iterations):
        first = _first_in_a_hurry(race, first)
    gaps = race.gaps_to(first)
    order = sorted(range(len(moves)), key=lambda at: (at != first, -gaps.means[at, _WORTH]))
    shown = {*order[: asked.top], *included}
    return [race.outlook(at, gaps) for at in order if at in shown]


def _first_in_a_hurry(race: Race, leader: int) -> int:
    """A few deals say less than equity does, unless they are clear."""
    means, errors = race.gaps_to(leader)
    is_clear = means[0, _WORTH] < -_CLEARLY * errors[0, _WORTH]
    return leader if is_clear and race.deals >= _FEWEST_DEALS_TO_OVERRULE else 0


def race_against(
    tools: Tools, position: Position, moves: Sequence[Move | None], bar: float, effort: Effort
) -> list[Outlook]:
    """Simulate each move until its win chance is clearly below a bar. The errors are its own."""
    race = Race(tools, position, moves, effort)
    meter = Meter(None, "deals")
    while race.running and race.run_to_next_look(meter):
        means, errors = race.own_figures()
        highest = means[:, _WIN_CHANCE] + _CLEARLY * errors[:, _WIN_CHANCE]
        race.running = [at for at in race.running if highest[at] >= bar]
    figures = race.own_figures()
    return [race.outlook(at, figures) for at in range(len(moves))]
