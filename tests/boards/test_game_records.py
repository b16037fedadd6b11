import json
import pickle
from collections import Counter

import numpy as np
import pytest
from board_samples import random_game
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle.boards.games import many_games, self_play
from fastpuzzle.boards.model.leave_values import zero_values
from fastpuzzle.cli.board import games as play_command

SOLVER = fp.BoardSolver(fp.Lexicon.english("common"))
GCG = """#player1 ann Ann Other
#player2 bob Bob
>ann: EHINOSU 8D HOUSE +24 24
>bob: AEIRTZ? H8 .RATZ +24 24
>bob: AEIRTZ? -- -24 0
>ann: IIINQVV -IIQVV +0 24
>bob: AEIRTZ? - +0 0
>ann: ADGINOR -3 +0 24
>bob: AEIRTZ? 8I s +8 8
>bob: AEEIRTZ (challenge) +5 13
>ann: ADGINOR (time) -10 14
>bob: (EGOP) +14 27
"""
KINDS = "move move withdrawn exchange pass exchange move challenge time end".split()  # noqa: SIM905


def face_value(rack, rules):
    return sum(rules.tile_set.values.get(tile, 0) for tile in rack or "")


@given(st.integers(0, 10**6))
def test_self_play_keeps_to_the_rules(seed):
    board, words, leaves, _ = random_game(seed)
    rules, solver = board.rules, fp.BoardSolver(fp.Lexicon(words), leaves=leaves)
    games = solver.self_play(2, rules=rules, players=(leaves, "score"), seed=seed)
    every_tile = Counter(rules.tile_set.counts | {"?": rules.tile_set.blanks})
    for number, game in enumerate(games):
        turns, kept = [turn for turn in game.turns if turn.kind != "end"], ["", ""]
        assert [turn.player for turn in turns] == [(number + at) % 2 for at in range(len(turns))]
        for turn in turns:
            rack, by = turn.rack or "", ["equity", "score"][turn.player]
            in_bag = every_tile.total() - len(turn.board.tiles) - 2 * rules.rack_size
            best = solver.moves(turn.board, rack, by=by, exchanges=by == "equity", top=1)
            if not best and in_bag >= rules.rack_size:
                best = [solver.check(turn.board, f"-{rack}")]
            assert [turn.move] == (best or [None]) and turn.score == sum(m.score for m in best)
            assert Counter(kept[turn.player]) <= Counter(rack)
            assert Counter(rack + kept[1 - turn.player] + turn.board.tiles) <= every_tile
            assert len(rack) == rules.rack_size or in_bag <= 0
            kept[turn.player] = turn.move.leave if turn.move else rack
        ends, last = game.turns[len(turns) :], turns[-1]
        scoreless = "".join("0" if not turn.score else "1" for turn in turns)
        assert "0" * 6 not in scoreless[:-1]
        if not kept[last.player] and len(game.board.tiles) + rules.rack_size >= every_tile.total():
            others = "".join((every_tile - Counter(game.board.tiles)).elements())
            assert sum(end.score for end in ends) == 2 * face_value(others, rules) or not last.rack
        elif last.rack:
            assert scoreless.endswith("0" * 6)
            assert all(end.score == -face_value(end.rack, rules) for end in ends)
        again = fp.Game.parse(str(game), rules=rules)
        assert again.board == game.board and again.turns[0].player == number
        assert [*again.scores] == games.scores[number].tolist()


def test_a_game_depends_only_on_the_seed_and_its_number():
    games = SOLVER.self_play(40, seed=5, workers=2)
    assert np.array_equal(SOLVER.self_play(20, seed=5).scores, games.scores[:20])
    assert len(set(map(tuple, games.scores.tolist()))) == 40
    assert pickle.loads(pickle.dumps(games))[-2] == games[38] == fp.Game.parse(str(games[38]))
    assert all(verdict.loss == 0 for verdict in SOLVER.review(games[0]))
    assert SOLVER.self_play(0).scores.shape == (0, 2)


def test_a_pass_with_an_empty_bag_costs_twice_the_rack():
    tiles = fp.TileSet({"a": (3, 1), "t": (3, 2)}, blanks=0)
    rules = fp.Rules(["..."], tile_set=tiles, rack_size=3, bingo_bonus=0)
    leaves = fp.Leaves(tiles, 3, zero_values(tiles, 3))
    game = fp.Game.parse(">ann: ATT - +0 0", rules=rules)
    (verdict,) = fp.BoardSolver(fp.Lexicon(["at"]), leaves=leaves).review(game)
    assert verdict.loss == (3 - 2 * 2) - (-2 * 5)
    game = fp.Game.parse(">ann: ATT -ATT +0 0", rules=rules)
    assert fp.BoardSolver(fp.Lexicon(["att"]), leaves=leaves).review(game)[0].loss == 5 + 2 * 4


def test_a_review_judges_the_endgame_and_does_not_blame_going_out():
    for game in SOLVER.self_play(10, seed=3):
        choices = [turn for turn in game.turns if turn.kind != "end"]
        assert [verdict.turn for verdict in SOLVER.review(game)] == choices
        last = choices[-1]
        if last.move and not last.move.leave:
            assert last.move.equity == last.score + game.turns[-1].score


def test_the_table_of_turns():
    games = SOLVER.self_play(6, seed=1)
    expected = [
        [number, t.player, t.kind, t.rack, t.move and str(t.move), t.score]
        for number, game in enumerate(games)
        for t in game.turns
    ]
    rows = pytest.importorskip("pyarrow").table(games).to_pylist()
    assert [list(row.values())[:6] for row in rows] == expected
    assert rows[0]["leave"] == games[0].turns[0].move.leave and rows[-1]["leave"] is None


@pytest.mark.parametrize(
    "text",
    [
        GCG,
        GCG.replace("\n", "\r\n").replace(" ", "  ").replace("Ann  O", "Ann O"),
        GCG.replace("8D", "8d").replace(".RATZ +24 24", "(E)RATZ +24 24 ERATZ"),
        GCG.replace(".RATZ", "ERATZ").replace(">bob: (", "#note a\n\n>ann: c\n#1 d\ne\n>bob: ("),
        "#lexicon CSW21\n#tile-distribution english\n#incomplete\n" + GCG + "#rack1 A\n",
    ],
    ids=range(5),
)
def test_gcg_as_programs_write_it(text):
    game = fp.Game.parse(text)
    assert [turn.kind for turn in game.turns] == KINDS
    assert (game.players, game.scores) == (("ann", "bob"), (14, 27))
    assert game.board == fp.Board().after("8D HOUSEs")
    assert game == fp.Game.parse(GCG) == fp.Game.parse(str(game))


@pytest.mark.parametrize("note", ["", "#note good\n", "#description a\nb\n"])
@pytest.mark.parametrize("scores", ["-24 0", "–24 0", "−24 0", "-24"])
def test_no_turn_hides_in_a_note(note, scores):
    text = GCG.replace("-24 0", scores).replace("+8 8", "8 8").replace("\n>", f"\n{note}>")
    assert fp.Game.parse(text) == fp.Game.parse(GCG)


NOTED = "#player1 ann Ann\n#player2 bob Bob\n>bob: DINNVWY 8D WINDY +32 32\n#note hm\n"


@pytest.mark.parametrize(
    "line",
    [
        ">ann: AEGLXYZ 7C GALE 16pts",
        ">ann: AEGLXYZ 7C GALE for sixteen points or so",
        ">ann: aeglxyz 7c gale",
        ">ann: AEGLXYZ GALE 16",
        ">ann: 7C GALE",
        ">ann: ABC pass 0 0",
        ">ann: pass",
        ">ann: ABC exchange AB",
        ">ann: (EGOP)",
        ">ann AEGLXYZ 7C GALE +16 16",
        "> Ann; 7C GALE +16 16",
        "ann: AEGLXYZ 7C GALE +16 16",
        ">anne: AEGLXYZ 7C GALE 16pts",
    ],
)
def test_a_malformed_turn_does_not_hide_in_a_note(line):
    with pytest.raises(fp.InputError, match=r"line 5: .*start it with #note"):
        fp.Game.parse(NOTED + line)


@pytest.mark.parametrize(
    "line",
    [
        "> Quackle says: 8H WINDY 30 points is better",
        ">Quackle: 8H WINDY 30",
        "> or 8H WINDY +30",
        ">bob: (sigh)",
        ">bob: LOL",
        ">bob: only 32?",
        ">bob: try 8H WINDY",
        ">bob: 8H WINDY 30 points is better",
        ">bob: OK - that was a good one",
        ">ann should have played 7C GALE for 16",
        "ann: 7C GALE next",
    ],
)
def test_prose_stays_in_its_note(line):
    game = fp.Game.parse(NOTED + line)
    assert len(game.turns) == 1
    assert str(game).splitlines()[-1] == line


def test_the_players_keep_their_numbers():
    for text in GCG.replace("#player1 ann Ann Other\n", ""), GCG.replace("1 ann", "1\xa0ann"):
        assert fp.Game.parse(text).players == ("ann", "bob")


def test_a_list_implies_its_tiles(command):
    game = fp.Game.parse("#lexicon FRA20\n>ann: AEIIKSW 8G KIWI +44 44")
    assert game.board.rules == fp.Rules.named("standard", tile_set="french")
    assert "names the word list 'FRA20'" in command("board", "review", "-", stdin=str(game)).err


def test_what_a_file_says_is_written_again():
    lines = [
        "#character-encoding UTF-8",
        "#board-layout CrosswordGame",
        "#tile-distribution english",
        "#player1 ann Ann",
        "#player2 bob Bob",
        "#title The final",
        "#lexicon CSW21",
        ">ann: EHINOSU 8D HOUSE +24 24",
        "#note too quick,",
        "> as ever",
        ">ann:  (challenge) +5 29",
        ">bob:  (time) -10 -10",
        ">bob: ? (?) -0 -10",
        "#rack1 AIN?",
        "#rack2 Q",
    ]
    game = fp.Game.parse("\n".join([*lines[:7], "#rack1 EHINOSU", *lines[7:]]))
    assert str(game).splitlines() == lines == str(pickle.loads(pickle.dumps(game))).splitlines()


def test_the_first_to_move_is_written_as_player_1():
    text = "#player1 ann Ann\n#player2 bob Bob\n>bob: - +0 0\n#rack1 Z\n"
    assert str(fp.Game.parse(text)).splitlines()[3:] == [
        *("#player1 bob Bob", "#player2 ann Ann", ">bob: - +0 0", "#rack2 Z")
    ]


def test_only_the_players_of_self_play_are_put_back_in_order():
    game = fp.Game.start(players=("player2", "player1"), seed=1).after("8D GLAZE")
    again = fp.Game.parse(str(game))
    assert (again.players, again.scores) == (("player2", "player1"), (34, 0))


def test_games_are_the_same_in_batches(monkeypatch, command, tmp_path):
    whole = SOLVER.self_play(7, seed=1)
    monkeypatch.setattr(self_play, "_GAMES_IN_A_TASK", 2)
    monkeypatch.setattr(play_command, "_GAMES_AT_ONCE", 3)
    monkeypatch.setattr(many_games, "_TURNS_AT_ONCE", 40)
    assert list(SOLVER.self_play(7, seed=1)) == list(whole)
    assert np.array_equal(SOLVER.self_play(7, seed=1).scores, whole.scores)
    parquet = pytest.importorskip("pyarrow.parquet")
    path = tmp_path / "turns.parquet"
    command("board", "play", "--games", 7, "--seed", 1, "--vocabulary", "common", "-o", path)
    assert parquet.read_table(path).to_pylist() == whole.to_arrow().to_pylist()


def test_players_who_share_a_nickname_and_more_than_two():
    game = fp.Game.parse(GCG.replace("bob", "ann"))
    assert [turn.player for turn in game.turns] == [
        turn.player for turn in fp.Game.parse(GCG).turns
    ]
    game = fp.Game.parse(">a: 8D HOUSE +24 24\n>b: - +0 0\n>c d: (Q) +-10 -10\n>a: -- +0 0")
    assert (game.players, game.scores, game.board) == (("a", "b", "c d"), (0, 0, -10), fp.Board())


def test_a_game_is_in_the_encoding_of_its_pragma_or_else_latin_1(tmp_path):
    text = "#character-encoding {}\n>Łucja: 8D HOUSE +24 24"
    for saved_as in "iso-8859-2", "utf-8":
        (tmp_path / "a.gcg").write_text(text.format("ISO-8859-2"), saved_as)
        assert fp.Game.from_file(tmp_path / "a.gcg").players == ("Łucja",)
    (tmp_path / "a.gcg").write_text(text.format("UTF-8"), "iso-8859-2")
    with pytest.raises(fp.InputError, match="line 2: this is not UTF-8"):
        fp.Game.from_file(tmp_path / "a.gcg")
    (tmp_path / "a.gcg").write_text(GCG.replace("ann", "zoë"), "latin-1")
    assert fp.Game.from_file(tmp_path / "a.gcg").players == ("zoë", "bob")


def test_what_cannot_be_believed_gets_a_warning():
    with pytest.warns(fp.PuzzleWarning, match="line 3.* scores 24"):
        turn = fp.Game.parse(GCG.replace("+24", "+25", 1)).turns[0]
    assert (turn.score, turn.move.score) == (25, 24)
    with pytest.warns(fp.PuzzleWarning, match="line 5.*another player"):
        fp.Game.parse(GCG.replace(">bob: AEIRTZ? --", ">ann: --"))
    with pytest.warns(fp.PuzzleWarning, match="line 3.*rack is unknown"):
        assert fp.Game.parse(GCG.replace("EHINOSU", "EINOSU")).turns[0].rack is None


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("8D HOUSE", "8M HOUSE", "line 3.*off the board"),
        ("+24 24", "", "line 3.*no event"),
        (">bob: AEIRTZ? H8 .RATZ +24 24", "#note\n>bob: AEIRTZ? H8 .RATZ", "line 5.*no event"),
        (">bob: (EGOP)", "#player1 eve\n>bob: (EGOP)", "line 12: another game"),
        ("#player1", "#game-type wordsmog\n#player1", "WordSmog"),
        (">bob: AEIRTZ? H8", "bob: AEIRTZ? H8", "line 4"),
        (">bob: AEIRTZ? H8", ">eve: AEIRTZ? H8", "line 4: 'eve' is none"),
        (">bob: AEIRTZ? H8", "#note\n>eve: AEIRTZ? H8", "line 5: 'eve' is none"),
        ("EHINOSU", "EHIŃOSU", "line 3.*--tile-set"),
        ("- +0 0", "-- +0 0", "line 7.*no move to withdraw"),
        ("#player1", "#board-layout custom\n#player1", "rules="),
        (">bob: (EGOP) +14 27\n", ">bob: - +0 0\n" * 2_000, "limit"),
    ],
    ids=range(12),
)
def test_a_bad_line_is_named(old, new, message):
    with pytest.raises(fp.InputError, match=message):
        fp.Game.parse(GCG.replace(old, new))


def test_a_review():
    game, leaves = fp.Game.parse(GCG), fp.Leaves.english()
    verdicts = SOLVER.review(game)
    assert [verdict.turn for verdict in verdicts] == [game.turns[at] for at in (0, 1, 3, 4, 6)]
    assert [verdict.unknown for verdict in verdicts] == [(), ("eratz",), (), (), ()]
    played = 24 + leaves["in"], 0, leaves["in"], 0, 8 + leaves["aeirtz"]
    for verdict, equity in zip(verdicts, played, strict=True):
        turn = verdict.turn
        [best] = SOLVER.moves(turn.board, turn.rack, by="equity", exchanges=True, top=1)
        assert (verdict.best, verdict.loss) == (best, max(best.equity - equity, 0))


def test_without_leaves_a_review_is_by_score():
    rules = fp.Rules.named("standard", tile_set="french")
    [verdict] = SOLVER.review(fp.Game.parse(">a: OXQQQQQ - +0 0\n>b: OX 8H OX +22 22", rules=rules))
    assert (str(verdict.best), verdict.loss) == ("8G OX", 22)


def test_the_commands(command, tmp_path):
    done = command("board", "review", "-", stdin=GCG.replace("ann", "\x1b[2J"))
    assert "eratz" in done.out and "no simulation" in done.out and "\x1b" not in done.out
    review = json.loads(command("board", "review", "-", "--format", "json", stdin=GCG).out)
    assert [player["judged"] for player in review["players"]] == [2, 3]
    play = "board", "play", "--seed", 1, "--vocabulary", "common"
    printed = command(*play, "--games", 3).out
    assert "±" in printed and printed.endswith("Word list: the bundled common one.\n")
    assert not command(*play, "-o", tmp_path / "a.gcg").status
    assert fp.Game.from_file(tmp_path / "a.gcg") == SOLVER.self_play(1, seed=1)[0]
    results = json.loads(
        command(*play, "--games", 9, "--players", "score,equity", "--format", "json").out
    )
    scores = SOLVER.self_play(9, players=("score", "equity"), seed=1).scores
    assert results["mean_scores"] == scores.mean(axis=0).tolist()
    share = np.mean((1 + np.sign(scores[:, 0] - scores[:, 1])) / 2)
    assert share != 0.5 and results["wins"] == pytest.approx([share, 1 - share])
    rows = command(*play, "--games", 9, "--players", "score,equity").out.splitlines()
    assert rows[1].split()[:3] == ["score", f"{scores[:, 0].mean():.1f}", f"{share:.1%}"]
    assert command(*play, "--games", 2, "-o", tmp_path / "a.gcg").status == 2


def test_a_drawn_game_is_half_a_win_for_each(command, tmp_path):
    """No rack can make the only word, and every tile is worth the same."""
    (tmp_path / "words.txt").write_text("aaaaaaaaa\n")
    (tmp_path / "tiles.toml").write_text("blanks = 0\n[tiles]\na = [30, 1]\n")
    flags = "-d", tmp_path / "words.txt", "--tile-set", tmp_path / "tiles.toml", "--seed", 1
    flags += "--players", "score,score", "--games", 4, "--format", "json"
    results = json.loads(command("board", "play", *flags).out)
    assert (results["mean_scores"], results["wins"]) == ([-7, -7], [0.5, 0.5])
