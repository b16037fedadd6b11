"""Position, each game's own rules, and the word list that a file names."""

import pickle
import re
from contextlib import nullcontext

import numpy as np
import pytest
from board_samples import SOLVER, force_route

import fastpuzzle as fp
from fastpuzzle import stored
from fastpuzzle.boards.engine import listing
from fastpuzzle.boards.model.rules import changed

BOARD = fp.Board().after("8D WINDY").after("7C GALE")
ROWS = BOARD.to_cgp().split()[0]
OPENING = ">ann: DINNVWY 8D WINDY +32 32\n>bob: ADEEGIL 7C GALE +16 16\n"
PHONY = ">ann: DINNVWY 8D WINDY +32 32\n>bob: AEGRSTZ 7H ZAG +28 28\n>bob: AEGRSTZ -- -28 0\n"
STANDARD = fp.Rules.named("standard")


@pytest.mark.parametrize(
    "rules, word_list, options",
    [
        (STANDARD, None, ""),
        (STANDARD, "NWL23", " lex NWL23;"),
        (STANDARD, "FRA20", " ld english; lex FRA20;"),
        (changed(STANDARD, tile_set="french"), None, " ld french;"),
        (changed(STANDARD, exchange_minimum=1, scoreless_limit=4), None, " etl 1; mcnz 4;"),
        (fp.Rules.named("wordfeud", tile_set="dutch"), None, " bdn wordfeud; ld wordfeud-dutch;"),
    ],
)
def test_cgp_names_only_what_differs_and_reads_back(rules, word_list, options):
    board = fp.Board(BOARD.rows, rules=rules)
    position = fp.Position(board, "vo?", scores=(-3, 16), scoreless=2, word_list=word_list)
    assert position.to_cgp() == f"{ROWS} OV?/ -3/16 2{options}"
    assert fp.Position.parse(position.to_cgp()) == position == pickle.loads(pickle.dumps(position))
    assert fp.Board.parse(str(board)) == fp.Board.parse(board.to_cgp()) == board


def test_scoreless_turns_of_cgp_are_passes_where_no_exchange_was_possible():
    game = SOLVER.self_play(1, rules="wordfeud", players=("score", "score"), seed=1)[0]
    for turn, passes in (1, 0), (-3, 2):
        found = game.position(turn)
        position = fp.Position(found.board, found.rack, scoreless=2, passes=2)
        assert fp.Position.parse(position.to_cgp()).passes == passes


def test_the_highest_scores_read_back():
    position = fp.Position(BOARD, "qi", scores=(-(10**15), 10**15))
    assert fp.Position.parse(position.to_cgp()) == position


def test_the_rack_of_a_player_who_has_not_moved_is_kept():
    game = fp.Game.parse(">ann: DINNVWY 8D WINDY +32 32\n#rack2 EEEEEEE")
    assert (game.player, game.racks[1], game.resume().racks[1]) == (1, "eeeeeee", "eeeeeee")


@pytest.mark.parametrize("rules, passes", [("standard", 6), ("wordfeud", 3)])
def test_nobody_is_to_move_in_a_record_that_its_rules_have_ended(rules, passes):
    lines = [">ann: - +0 0", ">bob: - +0 0"] * 3
    assert fp.Game.parse("\n".join(lines[: passes - 1]), rules=rules).player is not None
    ended = fp.Game.parse("\n".join(lines[:passes]), rules=rules)
    assert ended.player is None
    with pytest.raises(fp.IllegalMove, match="over"):
        ended.after(None)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"rack": "jj"}, "2 of the tile 'j'"),
        ({"rack": "z", "keep": "z"}, "and keep have 2"),
        ({"rack": "aaaaeeee"}, "a rack holds 7"),
        ({"scoreless": 6}, "game is over"),
        ({"scores": (10**16, 0)}, "at most"),
        ({"word_list": "a; bb 9"}, "name"),
    ],
)
def test_what_no_game_could_have(options, message):
    with pytest.raises(fp.InputError, match=message):
        fp.Position(BOARD, **{"rack": ""} | options)


@pytest.mark.parametrize(
    "first, second, rack, scores",
    [
        ("-> Player 1    AEJNOSV   32", "   Player 2               16", "aejnosv", (32, 16)),
        ("   ann   AEJNOSV   32", "-> bob   ADEEIOU   -6", "adeeiou", (-6, 32)),
        ("-> ANN 32", "   BOB 16", "", (32, 16)),
        ("-> ann to play", "   Bag: 77", "", (0, 0)),
    ],
)
def test_the_scores_beside_a_printed_board(first, second, rack, scores):
    heading, *rows = str(BOARD).splitlines()[1:]
    text = "\n".join([f"{heading}    {first}", f"   {'-' * 29}    {second}", *rows])
    assert fp.Position.parse(text) == fp.Position(BOARD, rack, scores=scores)


def test_the_tiles_of_a_withdrawn_move_stay_known_until_they_may_be_gone():
    turns = ">ann: AEJNOSV - +0 32\n>bob: AEGRSTZ 7H ZA +26 26\n>ann: AEJNOSV - +0 32\n"
    game = fp.Game.parse(PHONY + turns + ">bob: EGRST?? -E +0 26")
    seen = [(p.keep, p.scoreless, p.passes) for p in map(game.position, [3, 4, -2, None])]
    assert seen == [("agz", 1, 1), ("", 2, 2), ("g", 0, 0), ("", 2, 0)]


def test_a_withdrawn_move_takes_no_tiles_from_a_rack():
    rules = fp.Rules(["....."] * 5, tile_set=fp.TileSet({"a": (6, 1)}, blanks=0), rack_size=3)
    start = ">ann: AAA 3B AA +2 2\n>ann: AAA -- -2 0\n>bob: AAA - +0 0\n"
    assert fp.Game.parse(start + "#rack1 AAA", rules=rules).position().rack == "aaa"
    assert fp.Game.parse(start + "#rack1 A", rules=rules).position().rack == ""


def test_quackles_racks():
    game = fp.Game.parse(OPENING.replace("ADEEGIL", "UNKNOWN") + "#incomplete AEJNOSV")
    assert game.turns[1].rack is None and game.racks == ("aejnosv", None)
    assert fp.Game.parse(str(game)).position() == game.position()
    assert fp.Position.parse(OPENING + "#rack1 UNKNOWN").rack == ""


def test_a_resumed_game_keeps_what_is_recorded_and_plays_to_its_end():
    record = fp.Game.parse("#lexicon NWL23\n" + OPENING + "#incomplete\n")
    game = record.resume(seed=2)
    assert game == record.resume(seed=2) != record.resume(seed=3) and game.resume() is game
    assert set("nv") < set(game.racks[0]) and set("dei") < set(game.racks[1])
    assert game.bag == 77 and re.findall(r"#rack\d", str(game)) == ["#rack1"]
    while game.player is not None:
        game = pickle.loads(pickle.dumps(game))
        game = game.after([*SOLVER.moves(game.board, game.position().rack, top=1), None][0])
    assert "#lexicon NWL23" in str(game) and "#incomplete" not in str(game)
    assert len(game.board.tiles + "".join(game.racks)) + game.bag == 100
    with pytest.raises(fp.InputError, match="over"):
        fp.Game.parse(str(game)).resume()


def test_a_late_game_is_resumed_with_short_racks():
    whole = SOLVER.self_play(1, seed=10)[0]
    game = fp.Game.parse("\n".join(str(whole).splitlines()[:-2])).resume(seed=1)
    assert (game.bag, game.racks[game.player]) == (0, whole.turns[-2].rack)


def test_an_earlier_game_is_not_changed_by_going_on():
    game = fp.Game.start(seed=1)
    assert game.after("8D GLAZE") == game.after("8D GLAZE") and game == fp.Game.start(seed=1)


@pytest.mark.parametrize("players", [("ann", "ann"), ("a b", "a_b")])
def test_players_need_different_names(players):
    with pytest.raises(fp.InputError, match="different"):
        fp.Game.start(players=players)


@pytest.mark.parametrize(
    "board, text, reason",
    [
        (fp.Board(), "1A GALE", "place"),
        (BOARD, "C1 GALE", "place"),
        (fp.Board(), "8D Windy", "rack"),
    ],
)
def test_moves_that_only_a_record_may_hold(board, text, reason):
    for lay in board.after, lambda text: SOLVER.check(board, text):
        with pytest.raises(fp.IllegalMove) as caught:
            lay(text)
        assert caught.value.reason == reason
    with pytest.warns(fp.PuzzleWarning):
        assert fp.Game.parse(f">ann: {text} +1 1").board.tiles


@pytest.mark.parametrize(
    "options, rules, tiles",
    [
        ("ld french;", "standard", "french"),
        ("lex FRA20;", "wordfeud", "wordfeud-french"),
        ("bdn wordfeud; lex DSW15;", None, "wordfeud-dutch"),
        ("bdn wordfeud; ld dutch;", None, "wordfeud-dutch"),
        ("bdn wordfeud; ld wordfeud-dutch;", "standard", "dutch"),
        ("bdn CrosswordGame; ld english;", "words-with-friends", "words-with-friends"),
        ("ld french;", STANDARD, "english"),
    ],
)
def test_named_rules_keep_the_language_of_a_text(options, rules, tiles):
    board = fp.Board.parse(f"{ROWS} / 0/0 0 {options}", rules=rules)
    assert board.rules.tile_set == fp.TileSet.named(tiles)


@pytest.mark.parametrize("options", ["lex SLV26;", "ld slovene;", "bdn wordfeud; lex OSPS49;"])
def test_english_tiles_do_not_stand_in_for_a_language(options):
    for rules in None, "wordfeud":
        with pytest.raises(fp.InputError, match="bundled"):
            fp.Board.parse(f"{ROWS} / 0/0 0 {options}", rules=rules)


@pytest.mark.parametrize("sheet", [False, True])
def test_an_exchange_takes_no_more_tiles_than_the_bag_has(monkeypatch, sheet):
    force_route(monkeypatch, sheet)
    tiles = fp.TileSet({"a": (4, 1), "v": (4, 4)}, blanks=0)
    rules = fp.Rules(["..."] * 3, tile_set=tiles, rack_size=3, exchange_minimum=1)
    values = fp.Leaves(tiles, 3, -np.arange(10, dtype=np.float32))
    solver, board = fp.BoardSolver(fp.Lexicon(["aa"]), leaves=values), fp.Board(rules=rules)
    assert {move.tiles for move in solver.moves(board, "vvv", exchanges=True)} == {"v", "vv"}
    assert solver.best(board, ["vvv"], by="equity", exchanges=True)[0].tiles == "vv"
    with pytest.raises(fp.IllegalMove, match="needs 3 tiles in the bag, and it has 2"):
        solver.check(board, "-VVV")


@pytest.mark.parametrize("name", ["wordfeud", "words-with-friends"])
def test_other_games_end_by_their_own_rules(name):
    game = fp.Game.start(rules=name, seed=1).after(None).after(None)
    assert pickle.loads(pickle.dumps(game)).after(None).player is None
    game = SOLVER.self_play(1, rules=name, players=("score", "score"), seed=1)[0]
    gain, loss = game.turns[-2:]
    assert gain.score == -loss.score > 0 and fp.Game.parse(str(game)).scores == game.scores


def test_stored_rules_and_tiles_become_the_bundled_ones():
    wordfeud, french = fp.Rules.named("wordfeud"), fp.TileSet.named("french")
    assert stored.restore("Rules", 1, *wordfeud._inputs()[:5]) == wordfeud
    assert (
        stored.restore("Rules", 1, *changed(wordfeud, rack_size=6)._inputs()[:5]).pass_limit is None
    )
    tiles, blanks, fold = french._inputs()
    without = tuple(pair for pair in fold if pair[0] != "ñ")
    assert stored.restore("TileSet", 1, tiles, blanks, without) == french
    assert stored.restore("TileSet", 2, tiles, blanks, without) != french
    assert fp.RackIndex(["cañon"], tile_set="french").words("canon") == ["cañon"]


def test_the_bundled_list_stands_in_only_if_it_is_asked_for():
    game = fp.Game.parse("#lexicon TWL06\n" + OPENING)
    for solver in fp.BoardSolver(), pickle.loads(pickle.dumps(fp.BoardSolver())):
        with pytest.raises(fp.InputError, match="TWL06"):
            solver.review(game)
    assert len(SOLVER.review(game)) == 2


@pytest.mark.parametrize("action", [["moves"], ["check", "9D E"], ["replies"], ["analyze"]])
def test_so_do_the_commands(command, action):
    done = command("board", action[0], "-", *action[1:], stdin=f"{ROWS} E/ 1/0 0 lex NWL23;")
    assert (done.status, done.out) == (2, "") and "--vocabulary" in done.err


@pytest.mark.parametrize(
    "name, is_same", [("NWL2023.txt", True), ("nwl23.txt", True), ("NWL2020.txt", False)]
)
def test_a_list_may_have_two_names(command, tmp_path, name, is_same):
    (tmp_path / name).write_text("we\nawe\n")
    done = command(
        "board", "moves", "-", "-d", tmp_path / name, stdin=f"{ROWS} E/ 1/0 0 lex NWL23;"
    )
    assert done.out.endswith(f"{name}.\n") and ("is in use" not in done.err) == is_same


def test_self_play_names_a_list_that_other_programs_know(tmp_path):
    for name, line in ("CSW21.txt", ["#lexicon CSW21"]), ("words.txt", []):
        (tmp_path / name).write_text("at\nta\n")
        games = fp.BoardSolver(fp.Lexicon.from_file(tmp_path / name)).self_play(1, seed=1)
        assert re.findall("#lexicon.*", str(pickle.loads(pickle.dumps(games))[0])) == line


def test_a_game_keeps_the_tiles_that_it_was_scored_with():
    rules = fp.Rules.named("wordfeud", tile_set=fp.TileSet.named("dutch"))
    game = SOLVER.self_play(1, rules=rules, players=("score", "score"), seed=1)[0]
    assert fp.Game.parse(str(game)) == game
    assert fp.Game.parse(f"#title Final\n{game}", rules="wordfeud") == game
    assert fp.Board.parse(str(game.board)) == game.board
    assert fp.Position.parse(game.position(2).to_cgp()) == game.position(2)


def test_a_withdrawn_move_is_judged_as_a_pass():
    verdict = SOLVER.review(fp.Game.parse(PHONY))[1]
    assert verdict.loss == verdict.best.equity > 20


def test_a_game_with_other_tiles_is_refused(command):
    text = ">a: IIKWSTE 8D KIWIS +66 66\n>b: AE?????  - +0 0\n".replace("?????", "")
    with pytest.warns(fp.PuzzleWarning), pytest.raises(fp.InputError, match="tile_set="):
        SOLVER.review(fp.Game.parse(text))
    with pytest.warns(fp.PuzzleWarning), pytest.raises(fp.InputError, match="tile_set="):
        fp.Position.parse(text)
    assert command("board", "analyze", "-", "--turn", 1, stdin=text).status == 2
    assert command("board", "review", "-", "--tile-set", "french", stdin=text).status == 0


def test_far_too_many_moves_are_refused_from_a_sample(monkeypatch):
    monkeypatch.setattr(listing, "_move_into", None)  # The search itself must not start.
    with pytest.raises(fp.InputError, match="max_moves"):
        SOLVER.search(BOARD, ["retain?"] * 1_000_000)


def test_a_few_rich_racks_in_a_sample_refuse_nothing():
    racks = (["retain?"] + ["q"] * 49) * 20
    total = sum(len(SOLVER.moves(BOARD, rack)) for rack in racks[:50]) * 20
    assert len(SOLVER.search(BOARD, racks, max_moves=total).ids) == total


@pytest.mark.parametrize(
    "fields, scores, scoreless",
    [("+32/16 5", (32, 16), 5), ("32/16/40 2", (32, 40), 2), ("32/-16 gid 7;", (32, -16), 0)],
)
def test_the_scores_of_cgp(fields, scores, scoreless):
    position = fp.Position.parse(f"{ROWS} AEJNOSV/ {fields}")
    assert (position.scores, position.scoreless) == (scores, scoreless)


@pytest.mark.parametrize("fields", ["32/x 3", "32.5/16 2", "32 16 0", "32/16 -1", "32/16 2.5"])
def test_malformed_scores_are_not_taken_for_none(fields):
    with pytest.raises(fp.InputError, match="scores"):
        fp.Position.parse(f"{ROWS} AEJNOSV/ {fields}")


@pytest.mark.parametrize("scores", [{0: 5, 1: 7}, {5, 7}, "57", 5])
def test_scores_must_have_an_order(scores):
    with pytest.raises(TypeError, match="two numbers"):
        fp.Position(BOARD, "a", scores=scores)


def test_typed_blanks_count_with_those_on_the_board():
    with pytest.raises(fp.IllegalMove, match="more blanks"):
        fp.Board().after("8D WinDY").after("H8 YeS")


def test_a_record_that_the_rules_have_ended_has_no_last_position():
    game = fp.Game.parse(">a: A - +0 0\n>b: B - +0 0\n" * 3)
    with pytest.raises(fp.InputError, match="over"):
        game.position()
    assert game.position(-1).scoreless == 5


def test_a_rack_that_was_passed_with_is_still_known():
    game = fp.Game.parse(">a: AEJNOSV - +0 0\n>b: DINNVWY 8D WINDY +32 32\n#rack2 unknown")
    assert (game.position().rack, game.racks[1]) == ("aejnosv", None)


def test_a_verdict_says_that_its_move_was_withdrawn():
    stood, withdrawn = pickle.loads(pickle.dumps(SOLVER.review(fp.Game.parse(PHONY))))
    assert (stood.to_dict()["withdrawn"], withdrawn.to_dict()["withdrawn"]) == (False, True)
    assert "(withdrawn)" in repr(withdrawn)


def test_a_record_in_which_a_player_has_gone_out_has_no_last_position():
    lines = str(SOLVER.self_play(1, seed=1)[0]).splitlines()
    assert "(" in lines[-1] and "(" not in lines[-2]
    with pytest.raises(fp.InputError, match="over"):
        fp.Game.parse("\n".join(lines[:-1])).position()


@pytest.mark.filterwarnings("ignore:.*is recorded as")
@pytest.mark.parametrize("moves, is_refused", [(5, True), (6, False)])
def test_a_third_of_the_scores_may_be_wrong(moves, is_refused):
    game = SOLVER.self_play(1, players=("score", "score"), seed=1)[0]
    lines = [line for line in str(game).splitlines() if line.startswith(">")]
    text = re.sub(r"\+\d+", "+1", "\n".join(lines[:moves]), count=2)
    with pytest.raises(fp.InputError, match="2 did not") if is_refused else nullcontext():
        assert len(SOLVER.review(fp.Game.parse(text))) == moves


def test_passes_count_as_scoreless_turns_in_cgp():
    assert fp.Position(BOARD, "a", passes=3).to_cgp().endswith(" 0/0 3")
