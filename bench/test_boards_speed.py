"""Boards and games beside a compiled textbook generator, whose answers are also the check."""

import statistics
import time
from functools import partial

import numpy as np
import pytest

import fastpuzzle as fp

TILES = fp.TileSet.named("english")
WITHOUT_BLANKS = fp.TileSet({t: (n, TILES.values[t]) for t, n in TILES.counts.items()}, blanks=0)
SOLVER = fp.BoardSolver()


def timed(job):
    start = time.perf_counter()
    result = job()
    return time.perf_counter() - start, result


@pytest.fixture(scope="module")
def boards():
    """The solver is in long use, so it has built the tables of the vector search."""
    games = SOLVER.self_play(1_000, seed=0)[:8]
    return [turn.board for game in games for turn in game.turns if turn.kind != "end"]


@pytest.fixture(scope="module")
def textbook(compiled, boards):
    """Gives the seconds and the top scores for some racks on the board at a position."""
    textbook_moves, trie_walk = compiled("textbook_moves"), compiled("trie_walk")
    words = [word for word in fp.Lexicon.english() if len(word) > 1]
    generator = textbook_moves.Generator(trie_walk.build(words, 15)[0], TILES.values.values())
    listed = set(words)
    lines = [textbook_moves.lines_of(board, listed) for board in boards]

    def run(position, racks):
        packed = np.array(racks, "S7").view(np.uint8).reshape(-1, 7)
        return timed(lambda: generator.top_scores(lines[position], packed))

    return run


def count_moves(solver, pairs, **options):
    return [len(solver.moves(*pair, **options)) for pair in pairs]


def new_solver():
    """It has built its word table, but has searched too little to turn to the vector search."""
    solver = fp.BoardSolver()
    solver.moves(fp.Board().after("8D WINDY"), "retai??")
    return solver


@pytest.mark.parametrize("blanks", [0, 1, 2])
@pytest.mark.parametrize("age", ["used", "new"])
def test_new_positions(textbook, boards, report, age, blanks):
    rounds = []
    for seed in range(5):
        solver = new_solver() if age == "new" else SOLVER
        racks = [
            r + "?" * blanks for r in WITHOUT_BLANKS.draw(len(boards), size=7 - blanks, seed=seed)
        ]
        times, scores = zip(*(textbook(at, [rack]) for at, rack in enumerate(racks)), strict=True)
        pairs = list(zip(boards, racks, strict=True))
        jobs = [
            partial(solver.best, boards, racks),
            partial(count_moves, solver, pairs, top=10),
            partial(solver.search, boards, racks),
            partial(count_moves, solver, pairs),
        ]
        (best, found), (ten, _), (arrays, _), (every, _) = map(timed, jobs)
        assert np.array_equal(found.scores, np.concatenate(scores))
        rounds.append([sum(times), best, ten, arrays, every])
    micros = [statistics.median(times) / len(boards) * 1e6 for times in zip(*rounds, strict=True)]
    line = "textbook {:,.0f}, best {:,.0f}, top ten {:,.0f}, search {:,.0f}, all moves {:,.0f}"
    report(f"a {age} solver, µs for a position", f"{blanks} blanks: {line.format(*micros)}")


def test_one_board(textbook, boards, report):
    racks, positions = TILES.draw(1_000_000, seed=0), [2, 8, 14, 20]
    times, scores = zip(*(textbook(at, racks[:500]) for at in positions), strict=True)
    table = "one board, µs for a rack"
    report(table, f"textbook: {statistics.mean(times) / 500 * 1e6:.0f}")
    for size, by in (500, "score"), (1_000_000, "score"), (1_000_000, "equity"):
        runs = [
            timed(lambda at=at, n=size, by=by: SOLVER.best(boards[at], racks[:n], by=by))
            for at in positions
        ]
        assert by == "equity" or np.array_equal([best.scores[:500] for _, best in runs], scores)
        report(table, f"{size:,} by {by}: {statistics.mean(t for t, _ in runs) / size * 1e6:.3f}")
    took, replies = timed(lambda: SOLVER.replies(boards[2]))
    report(table, f"replies, {replies.racks:,} in {took:.2f} s: {took / replies.racks * 1e6:.3f}")


@pytest.mark.parametrize("player, workers", [("score", 1), ("equity", 1), ("equity", 2)])
def test_self_play(report, player, workers):
    players = player, player
    took = min(
        timed(lambda: SOLVER.self_play(1_000, players=players, seed=0, workers=workers))[0]
        for _ in range(3)
    )
    report("games", f"by {player}, workers={workers}: {1_000 / took:,.0f} a second")


def test_training(report):
    took, leaves = timed(lambda: fp.Leaves.train(seed=2))
    ours, theirs = SOLVER.self_play(10_000, players=(leaves, "score"), seed=0, workers=-1).scores.T
    wins = 0.5 + np.sign(ours - theirs).mean() / 2
    report("games", f"training: {took:.0f} s, and then {wins:.1%} of wins against the top score")
    assert wins > 0.6
