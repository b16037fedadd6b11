"""Tables of moves and of turns, against the same moves as objects."""

import pickle

import numpy as np
import pytest
from board_samples import SOLVER, force_route, random_game
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp

pytest.importorskip("pyarrow")

SEEDS = st.integers(0, 10**6)
ORDERS = st.sampled_from(["score", "equity"])
BOARD = fp.Board().after("8D WINDY")


def row_of(position, move):
    named = ("word", "square", "spelling", "score", "equity", "tiles", "leave")
    count = len(move.tiles)
    return {"position": position, "tile_count": count} | {key: getattr(move, key) for key in named}


@given(SEEDS, ORDERS, st.sampled_from([None, 0, 1, 4, 40]), st.booleans(), st.sampled_from([1, 3]))
def test_search_lists_what_moves_does(seed, by, top, exchanges, workers):
    board, words, leaves, racks = random_game(seed)
    lexicon = fp.Lexicon(words)
    solver = fp.BoardSolver(lexicon, leaves=leaves)
    options = {"top": top, "by": by, "exchanges": exchanges}
    boards = [board, fp.Board(rules=board.rules)] * 4 if seed % 2 else [board] * 8
    found = solver.search(boards if seed % 2 else board, racks, workers=workers, **options)
    expected = [solver.moves(*position, **options) for position in zip(boards, racks, strict=True)]
    assert list(found) == expected == list(pickle.loads(pickle.dumps(found)))
    assert np.diff(found.offsets).tolist() == list(map(len, expected))
    flat = [(position, move) for position, moves in enumerate(expected) for move in moves]
    assert found.to_arrow().to_pylist() == [row_of(*pair) for pair in flat]
    assert found.scores.tolist() == [move.score for _, move in flat]
    assert found.equities.tolist() == [move.equity for _, move in flat]
    assert found.ids.tolist() == [lexicon.index(m.word) if m.word else -1 for _, m in flat]


@given(SEEDS, ORDERS, st.booleans())
def test_best_may_be_an_exchange_on_each_route(seed, by, sheet):
    board, words, leaves, racks = random_game(seed)
    solver = fp.BoardSolver(fp.Lexicon(words), leaves=leaves)
    lists = [solver.moves(board, rack, by=by, exchanges=True) for rack in racks]
    with pytest.MonkeyPatch.context() as patch:
        force_route(patch, sheet)
        best = solver.best(board, racks, by=by, exchanges=True)
    assert list(best) == [moves[0] if moves else None for moves in lists]
    assert best.equities.tolist() == [moves[0].equity if moves else 0 for moves in lists]


@pytest.mark.parametrize("workers", [1, 2])
def test_max_moves_is_exact(workers):
    racks = ["retain?", "qi", "zoo"] * 30
    count = len(SOLVER.search(BOARD, racks).scores)
    assert len(SOLVER.search(BOARD, racks, max_moves=count, workers=workers).scores) == count
    for most in count - 1, 10, 0:
        with pytest.raises(fp.InputError, match=f"more than {most:,} moves"):
            SOLVER.search(BOARD, racks, max_moves=most, workers=workers)


@pytest.mark.parametrize("workers", [1, 2])
def test_thousands_of_racks_each_get_their_moves(workers):
    racks = ["es", "qi", "zoo"]
    expected = [SOLVER.moves(BOARD, rack, top=2) for rack in racks]
    found = SOLVER.search(BOARD, racks * 3_000, top=2, workers=workers)
    assert found.scores.tolist() == [move.score for moves in expected for move in moves] * 3_000
    assert found[-3:] == expected


def test_a_few_racks_may_have_very_many_moves():
    few, many = ([move.score for move in SOLVER.moves(BOARD, rack)] for rack in ("es", "aerst??"))
    count = 300_000 // len(many) + 2
    found = SOLVER.search(BOARD, ["es", *["aerst??"] * count, "es"])
    assert np.array_equal(found.scores, few + many * count + few)
    assert found[count + 1] == SOLVER.moves(BOARD, "es")


def test_a_negative_position_counts_from_the_end():
    found = SOLVER.search(BOARD, ["es", "zoo"])
    assert (found[-2], found[-1]) == (SOLVER.moves(BOARD, "es"), SOLVER.moves(BOARD, "zoo"))
    with pytest.raises(IndexError, match="outside a batch of 2 racks"):
        found[-3]


def test_a_bad_rack_can_be_ignored():
    with pytest.raises(fp.InputError, match=r"racks\[1\]"):
        SOLVER.search(BOARD, ["es", "5"])
    with pytest.warns(fp.PuzzleWarning):
        found = SOLVER.search(BOARD, ["es", "5"], errors="ignore")
    assert list(found) == [SOLVER.moves(BOARD, "es"), []]


def test_an_empty_table_has_the_same_columns():
    schema = SOLVER.search(BOARD, ["es"]).to_arrow().schema
    assert SOLVER.search(BOARD, []).to_arrow().schema == schema
    assert SOLVER.self_play(0).to_arrow().schema == SOLVER.self_play(1).to_arrow().schema


def test_the_columns_of_turns_are_those_of_their_moves():
    games = SOLVER.self_play(12, first=7, players=("equity", "score"), seed=2)
    rows = iter(games.to_arrow().to_pylist())
    for number, game in enumerate(games, 7):
        for count, turn in enumerate(game.turns):
            row = next(rows)
            assert (row["game"], row["turn"], row["kind"]) == (number, count, turn.kind)
            if turn.move is None:
                assert (row["word"], row["cross_words"], row["tile_count"]) == (None, [], 0)
                assert (row["equity"] is None) == (turn.kind == "end")
                continue
            assert (row["word"], row["equity"]) == (turn.move.word, turn.move.equity)
            assert row["cross_words"] == list(turn.move.cross_words)
            assert row["tile_count"] == len(turn.move.tiles)
    assert next(rows, None) is None


def test_pickled_games_keep_their_numbers():
    games = pickle.loads(pickle.dumps(SOLVER.self_play(2, first=7, seed=2)))
    assert games.to_arrow()["game"].unique().to_pylist() == [7, 8]


def test_turns_have_no_equity_without_leaves():
    games = SOLVER.self_play(1, rules="wordfeud", players=("score", "score"))
    assert "equity" not in games.to_arrow().column_names


def test_a_run_can_be_played_in_parts(command, tmp_path):
    whole = SOLVER.self_play(7, seed=1)
    assert list(SOLVER.self_play(4, first=3, seed=1)) == whole[3:]
    path = tmp_path / "game.gcg"
    command("board", "play", "--vocabulary", "common", "--seed", 1, "--first", 6, "-o", path)
    assert path.read_text() == str(whole[6])
