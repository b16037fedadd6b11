"""Simulation, the pre-endgame and the endgame, on positions from self-play."""

import statistics
import time
from itertools import islice

import pytest

import fastpuzzle as fp

SOLVER = fp.BoardSolver()


@pytest.fixture(scope="module")
def games():
    return SOLVER.self_play(1_000, seed=0)


@pytest.mark.parametrize("workers", [1, 2])
def test_simulation(games, report, workers):
    turns = [game.turns[8] for game in games[:8]]
    SOLVER.win_chance(turns[0].board, 0)
    start = time.perf_counter()
    for turn in turns:
        outlooks = SOLVER.simulate(turn.board, turn.rack, seed=0, workers=workers)
        assert len(outlooks) == 10 and outlooks[0].iterations == 1_000
    rate = len(turns) * 10_000 / (time.perf_counter() - start)
    report("analysis", f"simulation of two plies, workers={workers}: {rate:,.0f} rollouts a second")


def test_endgames(games, report):
    times = []
    for game in games[:100]:
        for turn in game.turns:
            if turn.kind != "end" and len(turn.board.unseen(turn.rack)) <= 7:
                start = time.perf_counter()
                is_proved = SOLVER.endgame(turn.board, turn.rack, timeout=10).proved
                times.append(time.perf_counter() - start if is_proved else float("inf"))
                break
    quick, slow = (sum(took < limit for took in times) / len(times) for limit in (1, 11))
    median = statistics.median(times) * 1e3
    shares = f"{quick:.0%} proved in a second, {slow:.0%} in ten"
    report("analysis", f"{len(times)} first endgame turns: median {median:.0f} ms, {shares}")
    assert slow > 0.5


def test_hopeless_moves_are_dropped(games, report):
    positions = [game.position(8) for game in games[:40]]
    start = time.perf_counter()
    analyses = [SOLVER.analyze(position, top=15, seed=0, timeout=None) for position in positions]
    each = (time.perf_counter() - start) / len(positions) * 1e3
    share = statistics.mean(o.iterations / 1_000 for one in analyses for o in one.outlooks)
    report("analysis", f"analyze in the midgame: {each:.0f} ms, with {share:.0%} of the rollouts")
    assert all(analysis.method == "simulation" for analysis in analyses)


def close_positions(in_bag):
    """Those in which a short simulation gives the best move from 10% to 90% of the wins."""
    for game in SOLVER.self_play(4_000, seed=0):
        for number, turn in enumerate(game.turns):
            if number > 15 and turn.kind == "move" and (now := game.position(number)).bag == in_bag:
                outlooks = SOLVER.simulate(
                    now.board, now.rack, lead=now.lead, iterations=16, seed=0
                )
                if 0.1 < outlooks[0].win_chance < 0.9:
                    yield now


@pytest.mark.parametrize("in_bag, count", [(1, 100), (2, 40)])
def test_pre_endgames(report, in_bag, count):
    positions = list(islice(close_positions(in_bag), count))
    proved = sum(SOLVER.analyze(one, top=1, timeout=1, seed=0).proved for one in positions)
    report("analysis", f"{in_bag} in the bag: {proved} of {len(positions)} proved in a second")
    assert proved
