"""Shares a simulation's iterations among threads, and sums them up."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from fastpuzzle.boards.analysis._rollouts import Rollouts, RolloutTotals, Simulation, WinChances
from fastpuzzle.boards.analysis.outlook import Outlook, Outlooks
from fastpuzzle.boards.engine.finder import MoveFinder
from fastpuzzle.boards.engine.routes import SearchPool
from fastpuzzle.boards.games._state import GameState
from fastpuzzle.boards.games.position import Position
from fastpuzzle.boards.games.self_play import random_seed
from fastpuzzle.boards.model._move import PackedMove
from fastpuzzle.boards.model.move import Move
from fastpuzzle.errors import SearchTimeout
from fastpuzzle.runtime import options, threads
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.progress import Meter, Progress

MAX_PLIES = 1_000
MAX_ITERATIONS = 10**12
_ROLLOUTS_IN_A_TASK = 80
_TASKS_AHEAD = 16  # for each thread


class Effort(NamedTuple):
    """How much to simulate, and with what."""

    plies: int
    iterations: int
    rng: Callable[[], float]
    workers: int
    watch: Watch
    progress: Progress = None


def checked_effort(
    plies: int = 2,
    iterations: int = 1000,
    seed: int | None = None,
    workers: int = 1,
    timeout: float | None = None,
) -> Effort:
    return Effort(
        options.whole_number("plies", plies, 0, MAX_PLIES),
        options.whole_number("iterations", iterations, 1, MAX_ITERATIONS),
        options.seeded(seed),
        threads.thread_count(workers),
        options.watch_for(timeout),
    )


def simulate(
    finder: MoveFinder,
    chances: WinChances,
    position: Position,
    moves: Sequence[Move | None],
    effort: Effort,
) -> Outlooks:
    """There must be a move, where None is a pass."""
    pool = finder.pool
    pool.expect(len(moves) * effort.iterations * effort.plies)
    start = GameState(pool.rules, pool.table())
    racks = position._tiles, position._kept
    runs = max(position.scoreless, position.passes), position.passes
    start.load(position.board._cells, racks, position._unknown, (0, 0), 0, *runs, 0)
    packed = [(move._packed, move.score) if move else (PackedMove(), 0) for move in moves]
    leaves = finder.leave_table_if_any()
    seed = random_seed(effort.rng)
    with pool.borrowed() as search:
        simulation = Simulation(
            start, search, leaves, chances, packed, position.lead, effort.plies, seed
        )
    return _outlooks(moves, _run(pool, simulation, len(moves), effort))


def _run(
    pool: SearchPool, simulation: Simulation, candidates: int, effort: Effort
) -> RolloutTotals:
    """After a timeout, the totals have the iterations up to the first that is not complete."""
    step = max(_ROLLOUTS_IN_A_TASK // candidates, 1)
    totals = RolloutTotals(candidates)

    def play(first: int, count: int, watch: Watch) -> Rollouts:
        rollouts = Rollouts(simulation, count)
        with (
            suppress(SearchTimeout),
            pool.borrowed(watch) as search,
            pool.borrowed(watch) as replier,
        ):
            rollouts.run(search, replier, first)
        return rollouts

    def play_in_time(first: int) -> Rollouts | None:
        watch = effort.watch.for_this_thread()
        try:
            watch.check()
        except SearchTimeout:
            return None
        return play(first, min(step, effort.iterations - first), watch)

    firsts = range(1, effort.iterations, step)
    with Meter(effort.progress, "deals", effort.iterations) as meter:
        # The first iteration has no deadline, so that there is always a result.
        totals.add(play(0, 1, Watch()))
        meter.advance(1)
        with threads.in_order(play_in_time, firsts, effort.workers, _TASKS_AHEAD) as tasks:
            for rollouts in tasks:
                if rollouts is None:
                    break
                totals.add(rollouts)
                meter.advance(rollouts.done)
                if rollouts.done < step:
                    break
    return totals


def _outlooks(moves: Sequence[Move | None], totals: RolloutTotals) -> Outlooks:
    means = totals.means().tolist()
    order = sorted(range(len(moves)), key=lambda at: means[at][:2], reverse=True)
    mean_squares = totals.mean_squares(order[0]).tolist()
    count = totals.iterations
    outlooks = Outlooks()
    for at in order:
        win_chance, equity, reply_score = means[at]
        variance = max(mean_squares[at] - (equity - means[order[0]][1]) ** 2, 0.0)
        error = 0.0
        if at != order[0]:
            error = math.sqrt(variance / (count - 1)) if count > 1 else math.inf
        outlooks.append(Outlook(moves[at], win_chance, equity, error, reply_score, count))
    return outlooks
