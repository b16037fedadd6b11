"""The vector search finds just what the slot search finds."""

import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle.boards.engine import routes, tiled_words
from fastpuzzle.boards.engine._vectors import suits_vectors
from fastpuzzle.boards.engine._word_table import RunTable
from fastpuzzle.boards.model.leave_values import zero_values

pytestmark = pytest.mark.usefixtures("each_instruction_set")
COMMON = fp.Lexicon.english("common")
LETTERS = string.ascii_lowercase + "αβγδεζ"


def by_both_searches(ask):
    """What `ask()` gives without the vector search, and with it."""
    answers = []
    for words_for_a_search in 0, 10**9:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(routes, "_WORDS_FOR_A_SEARCH", words_for_a_search)
            patch.setattr(routes, "sheet_pays", lambda *_: False)
            answers.append(ask())
    return answers


def random_rules(rng):
    """Rules at the limits of the lanes, with a list and leaves. Few letters make many words."""
    size = rng.choice([2, 5, 7, 7])
    letters = LETTERS[: rng.choice([3, 8, 32])] if size < 7 else LETTERS[: rng.choice([3, 8])]
    used = [*letters[-3:], letters[0]]
    values = rng.choice([[0, 1, 1, 3, 10], [0, 255 // size], [255 // size]])
    tiles = {letter: (30 if letter in used else 0, rng.choice(values)) for letter in letters}
    height, width = rng.choice([1, 5, 16]), rng.choice([4, 9, 16])
    marks = rng.choice(["." * 30 + "dtDT", "....dtqDTQ"])
    rules = fp.Rules(
        ["".join(rng.choices(marks, k=width)) for _ in range(height)],
        tile_set=fp.TileSet(tiles, blanks=rng.choice([0, 4, 20])),
        bingo_bonus=rng.choice([0, 50, 50, 30_000]),
        rack_size=size,
        start=f"{'ABCD'[rng.randrange(4)]}{rng.randint(1, height)}",
    )
    lengths = [2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9, 10, 16]
    words = {
        "".join(rng.choices(used, k=rng.choice(lengths))) for _ in range(rng.choice([30, 400]))
    }
    leaves = zero_values(rules.tile_set, size)
    worths = rng.choice([[-7.5, 0, 0.1, 1, 30], [-5_000, -64, -63.5, 0], [0, 120.25, 191]])
    leaves[1:] = rng.choices(worths, k=len(leaves) - 1)
    assert suits_vectors(rules._coded)
    return rules, fp.Lexicon(words), fp.Leaves(rules.tile_set, size, leaves), used


@given(st.integers(0, 10**6), st.sampled_from(["score", "equity"]))
def test_whole_games_are_the_same(seed, by):
    rules, lexicon, leaves, _ = random_rules(random.Random(seed))

    def play():
        solver = fp.BoardSolver(lexicon, leaves=leaves)
        return list(map(str, solver.self_play(3, rules=rules, players=(by, by), seed=seed)))

    expected, found = by_both_searches(play)
    assert found == expected


@given(st.integers(0, 10**6), st.sampled_from(["score", "equity"]), st.sampled_from([1, 3, 32]))
def test_the_top_moves_are_the_same_among_tiles_that_are_no_words(seed, by, top):
    rng = random.Random(seed)
    rules, lexicon, leaves, used = random_rules(rng)
    faces = [*"".join(used).upper(), used[0]]
    share = rng.choice([0, 0.05, 0.3])
    rows = [
        "".join(rng.choice(faces) if rng.random() < share else "." for _ in row)
        for row in rules.premiums
    ]
    board = fp.Board(rows, rules=rules)
    sizes = [0, 1, rules.rack_size - 1, *[rules.rack_size] * 3]
    racks = ["".join(rng.choices([*used, *used, "?"], k=size)) for size in sizes]

    def search():
        solver = fp.BoardSolver(lexicon, leaves=leaves)
        lists = [solver.moves(board, rack, top=top, by=by, exchanges=True) for rack in racks]
        return lists, list(solver.best(board, racks, by=by))

    expected, found = by_both_searches(search)
    assert found == expected


@pytest.mark.parametrize(
    ("name", "player"),
    [("standard", "equity"), ("words-with-friends", "score"), ("wordfeud", "score")],
)
def test_games_under_bundled_rules_are_the_same(name, player):
    def play():
        games = fp.BoardSolver(COMMON).self_play(40, rules=name, players=(player, player), seed=1)
        return games.scores.tolist(), str(games[0])

    assert suits_vectors(fp.Rules.named(name)._coded)
    expected, found = by_both_searches(play)
    assert found == expected


@pytest.mark.parametrize("tiles", ["catalan", "dutch", "french", "german", "polish", "spanish"])
def test_bundled_tiles_fit_the_lanes(tiles):
    assert suits_vectors(fp.Rules.named("standard", tile_set=tiles)._coded)


@pytest.mark.parametrize("bonus", [*range(31_000, 34_000, 250), 65_000, 66_000])
def test_a_bound_past_the_lanes_does_not_wrap(bonus):
    tiles = fp.TileSet({"a": (9, 100), "b": (9, 1)}, blanks=0)
    rules = fp.Rules(["T.t."], tile_set=tiles, bingo_bonus=bonus, rack_size=2, start="B1")
    board = fp.Board([".A.."], rules=rules)
    lexicon = fp.Lexicon(["aa", "aaa", "aaaa"])
    for [move] in by_both_searches(lambda: fp.BoardSolver(lexicon).moves(board, "aa", top=1)):
        assert (str(move), move.score) == ("1A A(A)A", bonus + 1_500)


@pytest.mark.parametrize("row", ["AB.DE..HIJ....", "...DE.GHI...MN"])
def test_a_word_may_reach_far_past_a_run(row):
    word = "abcdefghijklmn"
    board = fp.Board([row], rules=fp.Rules(["." * 14], start="A1"))
    rack = "".join(tile for tile in word if tile not in board.tiles)
    lexicon = fp.Lexicon([word, "ab", "mn"])
    for [move] in by_both_searches(lambda: fp.BoardSolver(lexicon).moves(board, rack, top=1)):
        assert move.word == word


def test_the_tables_wait_until_they_pay(monkeypatch):
    built = []
    monkeypatch.setattr(tiled_words, "RunTable", lambda words: built.append(1) or RunTable(words))
    solver = fp.BoardSolver(COMMON)
    solver.moves(fp.Board(), "retain?", top=1)
    solver.self_play(1)
    assert not built
    solver.self_play(200)
    solver.self_play(200, rules="standard")
    assert built == [1]


@pytest.mark.parametrize("racks, has_sheet", [(10, False), (5_000, True)])
def test_many_racks_on_one_board_get_a_sheet(monkeypatch, racks, has_sheet):
    made, sheet = [], routes.Sheet
    monkeypatch.setattr(routes, "Sheet", lambda *given: made.append(given) or sheet(*given))
    fp.BoardSolver(COMMON).best(fp.Board(), ["retains"] * racks)
    assert bool(made) == has_sheet


@pytest.mark.parametrize("games, has_vectors", [(1, False), (200, True)])
def test_many_games_get_the_vector_search(games, has_vectors):
    solver = fp.BoardSolver(COMMON)
    list(solver.self_play(games, players=("score", "score"), seed=0))
    assert solver._finder(fp.Board().rules).pool.take().has_vectors == has_vectors
