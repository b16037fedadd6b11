"""Simulation and the endgame, on positions from self-play."""

import statistics
import time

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
