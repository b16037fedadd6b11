import pickle
from collections import Counter

import numpy as np
import plain_boards
import pytest
from board_samples import SOLVER, force_route, random_game
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle.boards.engine import routes, tiled_words
from fastpuzzle.boards.engine._word_table import WordTable
from fastpuzzle.boards.model.leave_values import zero_values

ENGLISH = fp.TileSet.named("english")


@pytest.fixture(autouse=True)
def without_vectors(monkeypatch):
    """The vector search is tested against this one, in its own file."""
    monkeypatch.setattr(routes, "suits_vectors", lambda _: False)


@given(st.integers(0, 10**6), st.booleans())
def test_moves_agree_with_trying_every_word(seed, hashes_collide):
    board, words, leaves, racks = random_game(seed)
    with pytest.MonkeyPatch.context() as patch:
        if hashes_collide:
            hashes = [1 << 40, 1 << 40, 2 << 40, 0] * 16
            patch.setattr(tiled_words, "WordTable", lambda *given: WordTable(*given, hashes))
        solver = fp.BoardSolver(fp.Lexicon(words), leaves=leaves)
        for rack in racks[:3]:
            moves, expected = solver.moves(board, rack), plain_boards.moves(board, rack, words)
            assert len(moves) == len(expected)
            assert {plain_boards.laid_by(board, move): move.score for move in moves} == expected
            assert solver.moves(board, rack, top=3) == moves[:3]


@given(st.integers(0, 10**6), st.sampled_from(["score", "equity"]))
def test_the_order_and_the_details(seed, by):
    board, words, leaves, racks = random_game(seed)
    solver, rules = fp.BoardSolver(fp.Lexicon(words), leaves=leaves), board.rules
    total = sum(rules.tile_set.counts.values()) + rules.tile_set.blanks
    in_bag, values = total - len(board.tiles) - 2 * rules.rack_size, rules.tile_set.values
    for rack in racks[:2]:
        moves = solver.moves(board, rack, by=by, exchanges=True)
        keys = [
            (-getattr(m, by), -m.score, not m.word, not m.across, m.row, m.column) for m in moves
        ]
        assert keys == sorted(keys, key=lambda key: [part or 0 for part in key])
        assert any(not move.word for move in moves) == (bool(rack) and in_bag >= rules.rack_size)
        for top in 1, 7, 250:
            assert solver.moves(board, rack, by=by, exchanges=True, top=top) == moves[:top]
        for move in moves[:: len(moves) // 20 + 1]:
            unseen = Counter(rules.tile_set.counts) - Counter(board.tiles + rack)
            ending = -2 * sum(values.get(tile, 0) for tile in move.leave)
            if not move.leave:
                ending = 2 * sum(values[tile] for tile in unseen.elements())
            assert move.equity == move.score + (leaves[move.leave] if in_bag > 0 else ending)
            assert Counter(move.tiles + move.leave) == Counter(rack)
            assert solver.check(board, str(move), rack=rack)._inputs() == move._inputs()


@given(st.integers(0, 10**6), st.sampled_from(["score", "equity"]), st.booleans())
def test_best_is_the_first_move_on_each_route(seed, by, sheet):
    board, words, leaves, racks = random_game(seed)
    solver = fp.BoardSolver(fp.Lexicon(words), leaves=leaves)
    firsts = [next(iter(solver.moves(board, rack, by=by)), None) for rack in racks]
    with pytest.MonkeyPatch.context() as patch:
        force_route(patch, sheet)
        best = solver.best(board, racks, by=by)
    assert list(best) == firsts
    assert best.scores.tolist() == [move.score if move else 0 for move in firsts]
    assert best.equities.tolist() == [move.equity if move else 0 for move in firsts]
    assert best.tile_counts.tolist() == [len(move.tiles) if move else 0 for move in firsts]
    assert best.ids.tolist() == [sorted(words).index(move.word) if move else -1 for move in firsts]


@given(st.integers(0, 10**6), st.booleans())
def test_replies_agree_with_each_racks_moves(seed, sheet):
    board, words, _, _ = random_game(seed)
    tiles = fp.TileSet(
        {t: (30 if t in "abc" else 0, v) for t, v in board.rules.tile_set.values.items()}, blanks=30
    )
    rules = fp.Rules(board.rules.premiums, tile_set=tiles, rack_size=3, start=board.rules.start)
    board = fp.Board(
        [row.translate(str.maketrans("defghijkDEFGHIJK", "." * 16)) for row in board.rows],
        rules=rules,
    )
    solver, keep = fp.BoardSolver(fp.Lexicon(words)), "a" * (seed % 2)
    racks, ways = tiles.all_racks(size=3, seen=board.tiles + "b", keep=keep)
    histogram, bingos = Counter(), 0
    for rack, draws in zip(racks.tolist(), ways.tolist(), strict=True):
        moves = solver.moves(board, rack)
        histogram[moves[0].score if moves else 0] += draws
        bingos += draws * any(not move.leave for move in moves)
    with pytest.MonkeyPatch.context() as patch:
        force_route(patch, sheet)
        replies = solver.replies(board, seen="b", keep=keep, workers=1 + seed % 2)
    assert (replies.racks, replies.histogram) == (len(racks), histogram)
    assert replies.bingo_chance == bingos / ways.sum()
    assert replies.chance(min(histogram)) == 1
    assert replies.chance(max(histogram)) == histogram[max(histogram)] / ways.sum()


@pytest.fixture(scope="module")
def boards():
    return [turn.board for turn in SOLVER.self_play(1, seed=1)[0].turns]


@pytest.mark.parametrize("by", ["score", "equity"])
def test_the_routes_agree_on_a_full_board(monkeypatch, boards, by):
    racks = [*ENGLISH.draw(300, seed=1), *ENGLISH.draw(30, keep="??", seed=1), "ae???", "", None]
    for board in boards[0], boards[9], boards[-2]:
        results = []
        for sheet in True, False:
            force_route(monkeypatch, sheet)
            results.append(SOLVER.best(board, racks, by=by, workers=2))
        assert list(results[0]) == list(results[1])
        assert np.array_equal(results[0].scores, results[1].scores)


@pytest.mark.parametrize("sheet", [False, True])
def test_going_out_gains_twice_the_other_rack(monkeypatch, sheet):
    force_route(monkeypatch, sheet)
    tiles = fp.TileSet({"a": (2, 1), "t": (1, 1), "q": (1, 10)}, blanks=0)
    rules = fp.Rules(["T...."], tile_set=tiles, rack_size=3, start="B1")
    leaves = fp.Leaves(tiles, 3, zero_values(tiles, 3))
    solver = fp.BoardSolver(fp.Lexicon(["ta", "aat"]), leaves=leaves)
    board = fp.Board([".A..."], rules=rules)
    assert str(solver.moves(board, "at")[0]) == "1A A(A)T"
    assert [move.equity for move in solver.moves(board, "at", by="equity")] == [29, 23, 4]
    best = solver.best(board, ["at", "t", "tq"], by="equity")
    assert best.equities.tolist() == [9 + 20, 6 + 22, 6 - 20]


def test_an_unpickled_solver_keeps_its_leaves():
    board, words, leaves, _ = random_game(0)
    other = fp.Leaves(board.rules.tile_set, board.rules.rack_size, leaves._values + 1)
    for own in leaves, other:
        solver = pickle.loads(pickle.dumps(fp.BoardSolver(fp.Lexicon(words), leaves=own)))
        assert solver.check(fp.Board(rules=board.rules), "-a", rack="a?").equity == own["?"]


def test_a_board_for_each_rack(boards):
    repeated = [board for at, board in enumerate(boards) for _ in range(at % 3 + 1)]
    racks = ENGLISH.draw(len(repeated), seed=2).tolist()
    firsts = [SOLVER.moves(*pair, top=1, by="equity") for pair in zip(repeated, racks, strict=True)]
    best = SOLVER.best(iter(repeated), racks, by="equity")
    assert [[move] if move else [] for move in best] == firsts
    assert best.equities.tolist() == [moves[0].equity if moves else 0 for moves in firsts]
    assert len(SOLVER.best([], [])) == 0


def test_through(boards):
    board, rack = boards[3], "retain?"
    moves = SOLVER.moves(board, rack)
    for square, row, column in (
        ("H8", 7, 7),
        ("9G", 8, 6),
        ("A1", 0, 0),
        *((f"J{n}", n - 1, 9) for n in range(1, 16)),
    ):
        covering = [
            move
            for move in moves
            if (move.row == row and 0 <= column - move.column < len(move.word) and move.across)
            or (move.column == column and 0 <= row - move.row < len(move.word) and not move.across)
        ]
        assert SOLVER.moves(board, rack, through=square, exchanges=True) == covering


@pytest.mark.parametrize("sheet", [False, True])
def test_the_highest_score_does_not_wrap(monkeypatch, sheet):
    force_route(monkeypatch, sheet)
    tiles = fp.TileSet({"a": (99, 10_000)})
    rules = fp.Rules(["Q" * 26] * 26, tile_set=tiles, rack_size=9, bingo_bonus=10**6, start="A1")
    board = fp.Board(["A" * 17 + "." * 9] + ["." * 26] * 25, rules=rules)
    solver, expected = fp.BoardSolver(fp.Lexicon(["a" * 26])), 260_000 * 4**9 + 10**6
    assert solver.best(board, ["a" * 9]).scores.tolist() == [expected]
    assert (
        solver.check(board, "1A " + "A" * 26).score
        == expected
        == solver.replies(board, keep="a" * 9).mean_score
    )


def test_a_score_that_fits_32_bits_but_no_entry_of_the_sheet(monkeypatch):
    force_route(monkeypatch, True)
    rules = fp.Rules(["Q" * 5], tile_set=fp.TileSet({"a": (9, 10_000)}))
    best = fp.BoardSolver(fp.Lexicon(["a" * 5])).best(fp.Board(rules=rules), ["a" * 5])
    assert best.scores.tolist() == [50_000 * 4**5]


def test_a_row_and_a_column_of_the_same_shape_have_their_own_words():
    board = fp.Board(["AT.", "S..", "..."], rules=fp.Rules(["..."] * 3))
    moves = fp.BoardSolver(fp.Lexicon(["ate", "ask"])).moves(board, "ek")
    assert [move.word for move in moves] == ["ask", "ate"]


def test_pruning_loses_no_move_where_all_bounds_share_a_queue(monkeypatch, boards):
    tiles = fp.TileSet({t: (ENGLISH.counts[t], 300 * v) for t, v in ENGLISH.values.items()})
    rules, racks = fp.Rules.named("standard", tile_set=tiles), ENGLISH.draw(100, keep="?", seed=3)
    for board in boards[1:9]:
        board, results = fp.Board(board.rows, rules=rules), []
        for sheet in True, False:
            force_route(monkeypatch, sheet)
            results.append(list(SOLVER.best(board, racks)))
        assert results[0] == results[1]


def test_64_letters_and_a_rack_of_blanks():
    letters = [chr(0x4E00 + code) for code in range(64)]
    rules = fp.Rules(["....."], tile_set=fp.TileSet(dict.fromkeys(letters, (1, 1))), rack_size=5)
    solver = fp.BoardSolver(fp.Lexicon([letters[63] * 5, letters[0] + letters[63]]))
    moves = solver.moves(fp.Board(rules=rules), "?????")
    assert [len(move.word) for move in moves] == [5, 2, 2]
    assert moves[0].spelling == f"?{letters[63]}" * 5


def test_the_first_of_two_words_with_the_same_tiles_names_the_move():
    board = fp.Board(rules=fp.Rules.named("standard", tile_set="spanish"))
    solver = fp.BoardSolver(fp.Lexicon(["papá", "papa", "chacón"]))
    assert [move.word for move in solver.moves(board, "papa")] == ["papa"] * 4
    assert solver.check(board, "8H CHACON").spelling == "[CH]ACON"


@pytest.mark.parametrize(
    "call, error, message",
    [
        (lambda: SOLVER.moves(fp.Board(), "abcdefgh"), fp.InputError, "8 tiles"),
        (lambda: SOLVER.moves(fp.Board(), "abc", through="P1"), fp.InputError, "off the board"),
        (lambda: SOLVER.moves(fp.Board(), "abc", by="length"), fp.InputError, "by must"),
        (lambda: SOLVER.moves(fp.Board(rules="super"), "a", by="equity"), fp.InputError, "train"),
        (lambda: SOLVER.moves("empty", "abc"), TypeError, "Board"),
        (lambda: SOLVER.best(fp.Board(), ["a", "abcdefgh", "1"]), fp.InputError, r"racks\[1\]"),
        (lambda: SOLVER.best([fp.Board()], ["a", "b"]), fp.InputError, "1 board for 2"),
        (
            lambda: SOLVER.best([fp.Board(), fp.Board(rules="super")], ["a", "b"]),
            fp.InputError,
            "same",
        ),
        (
            lambda: SOLVER.replies(fp.Board().after("8H QI"), seen="q"),
            fp.InputError,
            "2 of the tile 'q'",
        ),
    ],
)
def test_mistakes(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_bad_racks_can_be_ignored():
    with pytest.warns(fp.PuzzleWarning, match=r"2 bad racks, starting with racks\[0\]"):
        best = SOLVER.best(fp.Board(), ["abcdefgh", "at", "1"], errors="ignore")
    assert best.scores.tolist() == [0, 4, 0]


def test_the_last_tiles_are_the_only_rack():
    rules = fp.Rules(["..."], tile_set=fp.TileSet({"a": (1, 1), "t": (1, 1)}, blanks=0))
    solver = fp.BoardSolver(fp.Lexicon(["at"]))
    assert solver.replies(fp.Board(rules=rules)).histogram == {2: 1}
    assert solver.replies(fp.Board(["AT."], rules=rules)).histogram == {0: 1}


@pytest.mark.parametrize("count", [1, 3])
def test_arrow(count):
    pa = pytest.importorskip("pyarrow")
    table = pa.table(SOLVER.best(fp.Board() if count == 1 else [fp.Board()] * 3, ["ox", "v", "o?"]))
    assert table.drop_columns("equity").to_pylist()[:2] == [
        {"word": "ox", "square": "8G", "spelling": "OX", "score": 18, "tile_count": 2},
        {"word": None, "square": None, "spelling": None, "score": 0, "tile_count": 0},
    ]
    assert table["equity"].to_pylist() == [18, 0, 2]
