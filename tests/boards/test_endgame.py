"""The endgame, against plain negamax."""

import math
import pickle
import random

import pytest
from board_samples import SOLVER, random_game
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_boards import face_value, negamax

import fastpuzzle as fp
from fastpuzzle.boards.analysis import endgame_solving


def replayed(solver, board, rack, other, moves):
    """The spread of a line, which must be legal and end the game with its last turn."""
    racks = [rack, other]
    spread = 0
    for turn, move in enumerate(moves):
        assert all(racks) and (turn < 2 or moves[turn - 2 : turn] != (None, None))
        if move is not None:
            checked = solver.check(board, str(move), rack=racks[turn % 2])
            assert (checked.score, checked.leave) == (move.score, move.leave)
            spread += -move.score if turn % 2 else move.score
            racks[turn % 2] = move.leave
            board = board.after(move)
    assert not all(racks) or moves[-2:] == (None, None)
    left = face_value(racks[1], board) - face_value(racks[0], board)
    return spread + (left if all(racks) else 2 * left)


def small_endgame(seed):
    """It may have stuck tiles, blanks, tiles worth 0, and an empty or a broken board."""
    board, words, _, racks = random_game(seed)
    rng = random.Random(seed)
    sizes = rng.choice([(1, 3), (2, 2), (3, 1), (3, 2), (2, 3), (4, 1)])
    rack, other = (
        (r + "ab")[: min(n, board.rules.rack_size)] for r, n in zip(racks[:2], sizes, strict=True)
    )
    if (rack + other).count("?") > 1:
        rack = rack.replace("?", "a")
        other = other.replace("?", "b", other.count("?") - 1)
    return fp.BoardSolver(fp.Lexicon(words)), board, rack, other


@settings(max_examples=250)
@given(st.integers(0, 10**6), st.booleans())
def test_small_endgames_agree_with_negamax(seed, is_cramped):
    solver, board, rack, other = small_endgame(seed)
    with pytest.MonkeyPatch.context() as patch:
        if is_cramped:  # The table evicts, and the proof takes turns with shallow searches.
            patch.setattr(endgame_solving, "MOST_BUCKETS", 2)
            patch.setattr(endgame_solving, "FIRST_NODES", 2)
        found = solver.endgame(board, rack, other=other)
    spread = negamax(solver, board, rack, other)
    assert (found.spread, found.proved, found.bounds) == (spread, True, (spread, spread))
    assert replayed(solver, board, rack, other, found.moves) == spread


def last_turns(games):
    for game in SOLVER.self_play(games, seed=4):
        for turn in game.turns:
            other = turn.board.unseen(turn.rack or "")
            if turn.kind != "end" and len(other) <= 7:
                yield turn.board, turn.rack, other


def test_each_move_of_a_line_is_the_best_on_a_whole_board():
    small = [case for case in last_turns(40) if len(case[1] + case[2]) <= 5]
    assert len(small) > 10
    for board, rack, other in small:
        found = SOLVER.endgame(board, rack)
        assert found.spread == negamax(SOLVER, board, rack, other)
        if found.moves[0] is not None and found.moves[0].leave:
            reply = SOLVER.endgame(board.after(found.moves[0]), other)
            assert found.moves[0].score - reply.spread == found.spread


def test_a_large_endgame_is_the_best_of_its_moves():
    board, rack, other = next(c for c in last_turns(40) if len(c[1]) == 7 and len(c[2]) == 4)
    values = []
    for move in SOLVER.moves(board, rack):
        after = -2 * face_value(other, board)
        if move.leave:
            after = SOLVER.endgame(board.after(move), other).spread
        values.append(move.score - after)
    assert SOLVER.endgame(board, rack).spread == max(values)


def stop_after(monkeypatch, searches):
    """Stands in for the clock, so that the search stops at the same point on any machine."""
    search_root = endgame_solving._Solving._search_root
    left = iter(range(searches))

    def counted(*arguments):
        if next(left, None) is None:
            raise fp.SearchTimeout
        search_root(*arguments)

    monkeypatch.setattr(endgame_solving._Solving, "_search_root", counted)
    monkeypatch.setattr(endgame_solving, "FIRST_NODES", 4)


@pytest.mark.parametrize("searches", [0, 1, 2, 3, 5, 8])
def test_a_stopped_search_gives_a_legal_line_and_true_bounds(monkeypatch, searches):
    cases = [case for case in last_turns(20) if len(case[1]) <= 4 and len(case[2]) <= 4]
    spreads = [SOLVER.endgame(board, rack).spread for board, rack, _ in cases]
    proofs = []
    for (board, rack, other), spread in zip(cases, spreads, strict=True):
        with monkeypatch.context() as patch:
            stop_after(patch, searches)
            found = SOLVER.endgame(board, rack)
        assert found.bounds[0] <= min(spread, found.spread)
        assert found.bounds[1] >= max(spread, found.spread)
        assert replayed(SOLVER, board, rack, other, found.moves) == found.spread
        proofs.append(found.proved)
    assert not all(proofs)


def test_a_timeout_raises_nothing():
    board = fp.Board().after("8D WINDY").after("7C GALE")
    found = SOLVER.endgame(board, "aeinqv?", other="eioruv?", timeout=0.05)
    assert not found.proved and "not proved" in repr(found)
    assert replayed(SOLVER, board, "aeinqv?", "eioruv?", found.moves) == found.spread
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize(
    "bounds, known",
    [((-2, 9), "at least -2 and at most +9"), ((-math.inf, 9), "at most +9")],
)
def test_a_line_that_is_not_proved_is_shown_with_its_bounds(bounds, known):
    assert f"Best play gives {known}." in fp.Endgame(3, (None, None), bounds)._repr_html_()


def test_too_many_moves_end_it_like_a_timeout(monkeypatch):
    monkeypatch.setattr(endgame_solving, "MOST_MOVES", 10)
    found = SOLVER.endgame(fp.Board().after("8D WINDY"), "retain", other="q")
    assert (found.moves, found.spread, found.bounds) == ((None, None), 4, (-math.inf, math.inf))


def test_scores_past_32_bits():
    tiles = fp.TileSet({"a": (20, 10_000)}, blanks=0)
    rules = fp.Rules(["Q" * 9, "." * 9], tile_set=tiles, rack_size=9, start="A1")
    solver = fp.BoardSolver(fp.Lexicon(["a" * 9]))
    found = solver.endgame(fp.Board(rules=rules), "a" * 9, other="a")
    assert found.spread == 90_000 * 4**9 + 50 + 20_000


@pytest.mark.parametrize(
    "rack, other, message",
    [
        ("retain", None, "call simulate"),
        ("retain", "abcdefgh", "call simulate"),
        ("", "a", "rack is empty"),
        ("a", "", "game is over"),
        ("zz", None, "2 of the tile 'z', but the set has 1"),
    ],
)
def test_what_is_no_endgame(rack, other, message):
    with pytest.raises(fp.InputError, match=message):
        SOLVER.endgame(fp.Board(), rack, other=other)
