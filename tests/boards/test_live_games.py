"""Live games, the reasons of illegal moves, and leaves under other rules."""

import json
import pickle
from collections import Counter

import pytest
from board_samples import SOLVER

import fastpuzzle as fp

START = fp.Game.start(players=("ann", "bob"), seed=1)


def bot_move(game):
    moves = SOLVER.moves(game.board, game.racks[game.player], by="equity", exchanges=True, top=1)
    return moves[0] if moves else "-"


@pytest.mark.parametrize("seed", range(8))
def test_bots_play_the_first_game_of_self_play(seed):
    game = fp.Game.start(seed=seed)
    while game.player is not None:
        assert game.bag + len("".join(game.racks)) + len(game.board.tiles) == 100
        assert Counter(game.racks[0]) <= Counter(game.board.unseen(game.racks[1]))
        resumed = pickle.loads(pickle.dumps(game))
        assert resumed == game
        game = resumed.after(bot_move(game))
    expected = SOLVER.self_play(1, seed=seed)[0]
    assert (game.turns, game.scores) == (expected.turns, expected.scores)
    assert fp.Game.parse(str(game)) == game


def test_a_game_is_a_value():
    assert (START.player, START.racks, START.bag) == (0, ("aeglptz", "acjlnor"), 86)
    after = START.after("8D GLAZE")
    assert (after.player, after.scores, after.bag, after.racks[1]) == (1, (34, 0), 81, "acjlnor")
    assert (START.turns, START.bag) == ((), 86)
    assert after == START.after("8d glaze") and hash(after) == hash(START.after("8D GLAZE"))
    assert fp.Game.start(players=("ann", "bob"), seed=2) != START


def test_games_that_differ_only_in_the_draws_to_come_are_not_equal():
    tiles = fp.TileSet({"a": (7, 1), "b": (1, 1)}, blanks=0)
    rules = fp.Rules(["....."] * 5, tile_set=tiles, rack_size=2)
    games = [fp.Game.start(rules=rules, seed=seed) for seed in range(20)]
    alike = [game for game in games if game.racks == ("aa", "aa")]
    by_next_rack = {game.after("3B AA").racks[0]: game for game in alike}
    assert by_next_rack["aa"] != by_next_rack["ab"]


def test_six_scoreless_turns_end_it():
    game = START.after("-ZP")
    assert (game.bag, game.turns[0].kind) == (86, "exchange")
    assert Counter("aeglt") <= Counter(game.racks[0])
    for _ in range(5):
        assert game.player is not None
        game = game.after("-")
    values = game.board.rules.tile_set.values
    assert game.player is None
    assert game.scores == tuple(-sum(values.get(tile, 0) for tile in rack) for rack in game.racks)
    with pytest.raises(fp.IllegalMove) as raised:
        game.after("-")
    assert raised.value.reason == "over"


@pytest.mark.parametrize(
    "move, reason",
    [
        ("GLAZE", "text"),
        ("8D GL4ZE", "text"),
        ("8M GLAZE", "place"),
        ("1A GLAZE", "place"),
        ("8D GL.ZE", "place"),
        ("8D GLAZED", "rack"),
        ("8D GLAZe", "rack"),
        ("-Q", "rack"),
    ],
)
def test_the_reason_is_the_same_in_a_game_and_in_check(move, reason):
    for judge in START.after, lambda text: SOLVER.check(START.board, text, rack=START.racks[0]):
        with pytest.raises(fp.IllegalMove) as raised:
            judge(move)
        error = pickle.loads(pickle.dumps(raised.value))
        assert (error.reason, error.words, str(error)) == (reason, (), str(raised.value))


def test_an_exchange_needs_a_full_rack_in_the_bag():
    game = START
    while game.bag >= 7:
        game = game.after(bot_move(game))
    with pytest.raises(fp.IllegalMove) as raised:
        game.after("-" + game.racks[game.player][0].upper())
    assert raised.value.reason == "bag"


def test_one_full_rack_in_the_bag_is_enough_for_an_exchange():
    rules = fp.Rules(["....."] * 5, tile_set=fp.TileSet({"a": (9, 1)}, blanks=0), rack_size=3)
    game = fp.Game.start(rules=rules, seed=0).after("-AAA")
    assert (game.turns[0].kind, game.bag, game.racks) == ("exchange", 3, ("aaa", "aaa"))


def test_only_check_tests_the_words(command):
    assert START.after("8D ZLGAP").scores == (54, 0)
    board = fp.Board().after("8D WINDY")
    with pytest.raises(fp.IllegalMove) as raised:
        SOLVER.check(board, "9D XQ")
    assert (raised.value.reason, raised.value.words) == ("words", ("xq", "wx", "iq"))
    status, out, _ = command("board", "check", "-", "9D QZ", "--format", "json", stdin=str(board))
    assert (status, json.loads(out)["reason"]) == (2, "words")
    assert json.loads(out)["words"] == ["qz", "wq", "iz"]


def test_a_record_has_racks_but_cannot_go_on():
    game = fp.Game.parse(">ann: DINNVWY 8D WINDY +32 32\n>bob: - +0 0\n#rack1 AEJNOSV\n")
    assert (game.player, game.racks, game.bag) == (0, ("aejnosv", None), None)
    with pytest.raises(fp.InputError, match="record"):
        game.after("-")


@pytest.mark.parametrize("players", ["ab", ("ann",), ("a:b", "c"), ("", "c"), ("a\nb", "c")])
def test_players_must_suit_gcg(players):
    with pytest.raises(fp.InputError):
        fp.Game.start(players=players)


def test_each_player_must_get_a_tile():
    rules = fp.Rules(["....."] * 5, tile_set=fp.TileSet({"a": (3, 1)}, blanks=1), rack_size=3)
    assert fp.Game.start(rules=rules, seed=0).after("3B aaa").player is None
    with pytest.raises(fp.InputError, match="second player"):
        fp.Game.start(rules=fp.Rules(rules.premiums, tile_set=rules.tile_set, rack_size=4))


def test_leaves_serve_other_rules(command):
    board = fp.Board(rules="words-with-friends")
    with pytest.raises(fp.InputError, match="for_rules"):
        SOLVER.moves(board, "retainq", by="equity")
    english = fp.Leaves.english()
    solver = fp.BoardSolver(leaves=english.for_rules(board.rules))
    [move] = solver.moves(board, "retainq", by="equity", top=1)
    assert move.equity == move.score + english[move.leave]
    flags = "--rules", "words-with-friends", "--leaves", "english", "--by", "equity"
    _, out, _ = command("board", "moves", "empty", "retainq", *flags, "--format", "json")
    assert json.loads(out)["moves"][0]["equity"] == move.equity


def test_leaves_for_a_smaller_rack_are_saved_without_the_longer_ones(tmp_path):
    english = fp.Leaves.english()
    rules = fp.Rules(fp.Rules.named("standard").premiums, rack_size=3)
    english.for_rules(rules).save(tmp_path / "leaves.csv")
    saved = fp.Leaves.from_file(tmp_path / "leaves.csv")
    assert saved["s?"] == english["s?"] > 0
    assert saved["es?"] == 0 < english["es?"]


def test_leaves_serve_a_smaller_rack_only():
    english, premiums = fp.Leaves.english(), fp.Rules.named("standard").premiums
    small = english.for_rules(fp.Rules(premiums, rack_size=5))
    assert (small["ers?"], small["erst?"]) == (english["ers?"], 0)
    for rules in fp.Rules(premiums, rack_size=8), fp.Rules(premiums, tile_set="spanish"):
        with pytest.raises(fp.InputError, match="train"):
            english.for_rules(rules)
