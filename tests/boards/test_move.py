"""A Move is the same thing, whether it was found, checked, recorded or unpickled."""

import pickle

import pytest
from board_samples import with_words

import fastpuzzle as fp
from fastpuzzle import stored
from fastpuzzle.boards.engine import tiled_words

SOLVER = fp.BoardSolver(fp.Lexicon(["windy", "gale", "aw", "li", "en", "javelin", "ye", "ex"]))
WINDY = fp.Board().after("8D WINDY")


def attributes(move):
    return [str(move), *(getattr(move, name) for name in move.to_dict())]


def test_every_source_gives_the_same_packed_move():
    [found] = [move for move in SOLVER.moves(WINDY, "gal?") if move.square == "7C"]
    recorded = fp.Game.parse(">a: 8D WINDY +32 32\n>b: AGL? 7C GALe +14 14").turns[1].move
    checked = SOLVER.check(WINDY, "7C GALe", rack="gal?")
    for move in recorded, checked, pickle.loads(pickle.dumps(found)):
        assert bytes(move._packed) == bytes(found._packed) and hash(move) == hash(found)
        assert attributes(move)[:-1] == attributes(found)[:-1]


def test_a_move_is_fitted_to_another_board_and_other_tiles():
    move = SOLVER.check(WINDY, "H8 YE")
    assert str(SOLVER.check(fp.Board().after("8G Ay"), move)) == "H8 (y)E"
    assert with_words("8H Y", "10H S").after(move).rows[8][7] == "E"
    spanish = fp.Board(rules=fp.Rules.named("standard", tile_set="spanish")).after("8H Y")
    assert spanish.after(move).tiles == "ye"
    with pytest.raises(fp.InputError, match=r"'H8 \(Y\)E' needs a tile on H8"):
        fp.Board().after(move)
    with pytest.raises(fp.InputError, match="H8 is off the board"):
        fp.Board(rules=fp.Rules(["..."])).after(move)


def test_a_recorded_move_may_lay_more_tiles_than_a_rack_holds():
    rules = fp.Rules(["Q" * 26], tile_set=fp.TileSet({"a": (9, 10_000)}), start="A1")
    with pytest.warns(fp.PuzzleWarning, match="scores"):
        move = fp.Game.parse(f">a: 1A {'A' * 26} +0 0", rules=rules).turns[0].move
    assert (move.score, move.tiles) == (260_000 * 4**26, "a" * 26)


@pytest.mark.parametrize(
    "tile_set, first, second",
    [
        ("english", "8D WINDY", "H8 (Y)eS"),
        ("english", "8D WINDY", "-QV?"),
        ("english", "8D WINDY", "-?"),
        ("spanish", "8G O[CH]O", "H8 ([CH])A[ll]"),
        ("turkish", "8H İI", "I8 (I)iı"),
        ("turkish", "8H AI", "I8 (I)i"),
        ("hebrew", "8H של", "H8 (ש)?ומ"),
    ],
)
def test_a_move_of_format_1_is_packed(tile_set, first, second):
    board = fp.Board(rules=fp.Rules.named("standard", tile_set=tile_set))
    with pytest.warns(fp.PuzzleWarning):
        game = fp.Game.parse(f">a: {first} +0 0\n>b: {second} +0 0", rules=board.rules)
    move, board = game.turns[1].move, game.turns[1].board
    laid, place = (), None
    if move.word:
        written = board.rules._notation.written
        laid = tuple((r, c, written([cell])[0]) for r, c, cell in move._packed.laid())
        place = move.row, move.column, move.across
    details = str(move), move.tiles, "z", 1.5, laid, move.word, move.spelling, place, ("ab",)
    old = stored.restore("Move", 1, move.score, *details)
    assert old == move and attributes(old) == [*attributes(move)[:-3], "z", ("ab",), 1.5]
    assert board.after(old) == game.board


@pytest.mark.parametrize("vocabulary", ["full", "family"])
def test_results_pickle_without_a_bundled_list_and_load_without_a_table(monkeypatch, vocabulary):
    solver = fp.BoardSolver(fp.Lexicon.english(vocabulary))
    results = solver.self_play(3, seed=1), solver.best(fp.Board(), ["retains"])
    saved = pickle.dumps(results)
    assert len(saved) < 30_000
    with monkeypatch.context() as patch:
        patch.setattr(tiled_words, "WordTable", None)
        games, best = pickle.loads(saved)
        assert list(games) == list(results[0])
    assert attributes(best[0]) == attributes(results[1][0])


def test_a_damaged_pickle_is_refused():
    *inputs, keys = SOLVER.best(fp.Board(), ["ex"])._inputs()
    best = stored.restore("BestMoves", 1, *inputs, keys | keys.dtype.type(0xFFFF << 20))
    for read in lambda: best[0], lambda: best.equities:
        with pytest.raises(fp.InputError, match="damaged"):
            read()


def test_unseen_tiles():
    tiles = fp.TileSet({"a": (3, 1), "ch": (2, 5), "o": (1, 1)}, blanks=2)
    board = fp.Board(["O[ch]O"], rules=fp.Rules(["..."], tile_set=tiles))
    assert (board.unseen(), board.unseen("A[CH]?")) == ("aaa[ch][ch]?", "aa[ch]")
    with pytest.raises(fp.InputError, match="not a tile"):
        board.unseen("z")
