import threading
import time

import pytest

import fastpuzzle as fp
from fastpuzzle.boards.games import training
from fastpuzzle.runtime import progress, threads

COMMON = fp.Lexicon.english("common")
SOLVER = fp.BoardSolver(COMMON)
FEW_WORDS = fp.Lexicon(["at", "ta", "tat"])
SMALL_RULES = fp.Rules.named("standard", tile_set=fp.TileSet({"a": (20, 1), "t": (20, 1)}))
JOBS = {
    "census": lambda **given: fp.RackIndex(COMMON).census(size=5, workers=2, **given),
    "self_play": lambda **given: SOLVER.self_play(100, seed=1, workers=2, **given),
    "simulate": lambda **given: SOLVER.simulate(
        fp.Board(), "retains", iterations=50, seed=1, workers=2, **given
    ),
    "review": lambda **given: SOLVER.review(SOLVER.self_play(1, seed=1)[0], **given),
    "train": lambda **given: fp.Leaves.train(FEW_WORDS, rules=SMALL_RULES, workers=2, **given),
}


@pytest.mark.parametrize("name", JOBS)
def test_a_callback_counts_up_to_the_total_on_the_calling_thread(monkeypatch, name):
    monkeypatch.setattr(training, "ROUNDS", (4, 4))
    calls = []
    JOBS[name](progress=lambda *figures: calls.append((*figures, threading.get_ident())))
    done, totals, callers = zip(*calls, strict=True)
    assert list(done) == sorted(done) and set(totals) == {done[-1]}
    assert set(callers) == {threading.get_ident()}


def test_an_endgame_counts_positions_without_a_total():
    turns = [turn for game in SOLVER.self_play(8, seed=1) for turn in game.turns]
    late = [turn for turn in turns if turn.rack and len(turn.board.unseen(turn.rack)) == 7]
    calls = []
    for turn in late:
        SOLVER.endgame(turn.board, turn.rack, timeout=0.5, progress=lambda *c: calls.append(c))
        if calls:
            break
    assert calls and all(done > 0 and total is None for done, total in calls)


@pytest.mark.parametrize("given, has_bar", [(True, True), (False, False), (None, False)])
def test_true_shows_a_bar(monkeypatch, capsys, given, has_bar):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", -1)
    JOBS["self_play"](progress=given)
    assert ("/100" in capsys.readouterr().err) == has_bar


def test_progress_of_a_wrong_type():
    with pytest.raises(TypeError, match="progress"):
        JOBS["self_play"](progress="yes")


def test_an_error_in_the_callback_stops_the_job():
    def give_up(done, total):
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        SOLVER.self_play(1_000_000, workers=2, progress=give_up)


def test_a_timeout_in_the_callback_is_not_taken_for_the_simulations():
    def give_up(done, total):
        raise fp.SearchTimeout("of another search")

    with pytest.raises(fp.SearchTimeout, match="another"):
        JOBS["simulate"](progress=give_up)


def test_threads_stay_only_a_little_ahead_of_their_reader():
    started = []
    with threads.in_order(started.append, range(10**12), 2, ahead=3) as results:
        next(results)
        time.sleep(0.05)
    assert 1 <= len(started) <= 6
