"""Reviews that look ahead, `board analyze` and `board review`."""

import json
import re
from xml.etree import ElementTree

import pytest
from board_samples import SOLVER
from plain_boards import face_value, negamax

import fastpuzzle as fp
from fastpuzzle.boards.analysis import endgame_solving
from fastpuzzle.boards.analysis.verdict import large_losses, verdict_columns

COMMON = "--vocabulary", "common"
BOARD = fp.Board().after("8D WINDY").after("7C GALE")
OPENING = ">ann: DINNVWY 8D WINDY +32 32\n>bob: ADEEGIL 7C GALE +16 16\n#rack1 AEJNOSV\n"
GAME = SOLVER.self_play(1, players=("score", "score"), seed=3)[0]


def analysis_of_the_opening(lead=16, keep="", **options):
    position = fp.Position(BOARD, "aejnosv", scores=(lead, 0), keep=keep)
    return SOLVER.analyze(position, iterations=20, seed=1, **options)


def lead_before(turn):
    earlier = GAME.turns[: GAME.turns.index(turn)]
    return sum(one.score if one.player == turn.player else -one.score for one in earlier)


@pytest.fixture(scope="module")
def verdicts():
    return SOLVER.review(GAME, simulate=True, iterations=20, seed=1)


def test_the_first_turn_is_judged_by_its_simulation(verdicts):
    turn = GAME.turns[0]
    options = {"include": [turn.move], "iterations": 20, "seed": 1}
    outlooks = SOLVER.analyze(GAME.position(0), **options).outlooks
    [own] = [outlook for outlook in outlooks if outlook.move == turn.move]
    assert (verdicts[0].best, verdicts[0].win_chance) == (outlooks[0].move, own.win_chance)
    assert verdicts[0].win_loss == outlooks[0].win_chance - own.win_chance > 0
    assert verdicts[0].loss == outlooks[0].equity - own.equity > 0
    assert (verdicts[0].win_error, verdicts[0].proved) == (own.win_error, False)


def test_each_turn_is_simulated_at_its_lead(verdicts):
    assert [v.turn for v in verdicts] == [v.turn for v in SOLVER.review(GAME)]
    for verdict in verdicts[:16]:
        turn = verdict.turn
        other = SOLVER.win_chance(turn.board.after(turn.move), -lead_before(turn) - turn.score)
        assert verdict.win_chance == pytest.approx(1 - other, abs=0.25)


def test_the_last_turns_are_judged_by_the_endgame(verdicts):
    losses = []
    for verdict in verdicts:
        turn = verdict.turn
        other = turn.board.unseen(turn.rack)
        if len(other) > 7:
            continue
        spread = turn.score + 2 * face_value(other, turn.board)
        if turn.move.leave:
            spread = turn.score - SOLVER.endgame(turn.board.after(turn.move), other).spread
        assert verdict.loss == SOLVER.endgame(turn.board, turn.rack).spread - spread
        assert verdict.win_chance == (lead_before(turn) + spread > 0)
        assert (verdict.proved, verdict.win_error) == (True, 0)
        losses.append(verdict.loss)
    assert max(losses) > 0


@pytest.mark.parametrize(
    "lead, win_chance, win_loss", [(-10, 0, 0), (-9, 0, 0.5), (-5, 0, 1), (7, 0.5, 0.5), (8, 1, 0)]
)
def test_the_wins_lost_in_an_endgame_depend_on_the_lead(lead, win_chance, win_loss):
    """AAA gains 3 and twice 3. AA scores 2, but the other goes out beside it for 7 and twice 1."""
    rules = fp.Rules(
        ["....."] * 5, tile_set=fp.TileSet({"a": (6, 1)}, blanks=0), rack_size=3, bingo_bonus=0
    )
    lines = ["#player1 ann Ann", "#player2 bob Bob", f">ann: (challenge) +{10 + lead} {10 + lead}"]
    lines += [">bob: (challenge) +10 10", f">ann: AAA 3B AA +2 {12 + lead}"]
    game = fp.Game.parse("\n".join(lines), rules=rules)
    [verdict] = fp.BoardSolver(fp.Lexicon(["aa", "aaa"])).review(game, simulate=True)
    assert (verdict.win_chance, verdict.win_loss) == (win_chance, win_loss)


def test_an_exchange_with_just_a_full_rack_in_the_bag_is_simulated():
    rules = fp.Rules(["....."] * 5, tile_set=fp.TileSet({"a": (9, 1)}, blanks=0), rack_size=3)
    game = fp.Game.parse(">ann: AAA -AAA +0 0\n>bob: - +0 0", rules=rules)
    solver = fp.BoardSolver(fp.Lexicon(["aaa"]))
    options = {"iterations": 2, "seed": 1}
    [verdict] = solver.review(game, simulate=True, **options)
    [outlook] = solver.simulate(game.board, "aaa", moves=["-AAA"], **options)
    assert verdict.win_chance == outlook.win_chance


def test_a_loss_is_large_in_points_or_in_wins():
    losses = (14.9, None), (15, None), (14.9, 0.049), (0, 0.05)
    verdicts = [fp.Verdict(GAME.turns[0], None, loss, (), None, wins) for loss, wins in losses]
    assert large_losses(verdicts) == [1, 3]


def test_a_loss_within_twice_its_error_is_not_marked():
    figures = (0, 0.1, 0.05, 0), (0, 0.1, 0.049, 0), (20, 0, 0, 10), (20, 0, 0, 9.9)
    verdicts = [
        fp.Verdict(GAME.turns[0], None, loss, (), 0.5, wins, win_error, False, error)
        for loss, wins, win_error, error in figures
    ]
    assert large_losses(verdicts) == [1, 3]


def test_a_pass_that_ends_the_game_gets_no_reply():
    """AAA would gain 3 and twice 3."""
    tiles = fp.TileSet({"a": (6, 1)}, blanks=0)
    rules = fp.Rules(["....."] * 5, tile_set=tiles, rack_size=3, bingo_bonus=0, pass_limit=2)
    game = fp.Game.parse(">ann: AAA - +0 0\n>bob: AAA - +0 0", rules=rules)
    verdicts = fp.BoardSolver(fp.Lexicon(["aaa"])).review(game, simulate=True)
    assert [verdict.loss for verdict in verdicts] == [18, 9]


def test_a_pass_in_the_endgame_lets_the_other_end_it():
    turn = GAME.turns[-2]
    lines = str(GAME).splitlines()[:-2]
    game = fp.Game.parse("\n".join([*lines, f">player{turn.player + 1}: {turn.rack} - +0 0"]))
    other = turn.board.unseen(turn.rack)
    after = negamax(SOLVER, turn.board, other, turn.rack, follows_pass=True)
    verdict = SOLVER.review(game, simulate=True, iterations=1)[-1]
    assert verdict.loss == SOLVER.endgame(turn.board, turn.rack).spread + after


def test_a_turn_that_the_set_cannot_supply_is_judged_by_equity():
    game = fp.Game.parse(">ann: DINNVWY 8D WINDY +32 32\n>bob: ZZZZZZZ - +0 0")
    with pytest.warns(fp.PuzzleWarning, match="Turn 2 .* 7 of the tile 'z'"):
        first, second = SOLVER.review(game, simulate=True, iterations=2)
    assert first.win_chance > 0 and second == SOLVER.review(game)[1]


def test_a_rack_that_is_recorded_in_part_is_no_endgame(command):
    number, turn = [(n, t) for n, t in enumerate(GAME.turns, 1) if t.move and t.move.leave][-1]
    text = str(GAME).replace(f" {turn.rack.upper()} ", f" {turn.move.tiles.upper()} ")
    assert len(SOLVER.review(fp.Game.parse(text))) == len(SOLVER.review(GAME)) - 1
    status, _, err = command("board", "analyze", "-", "--turn", number, stdin=text)
    assert status == 2 and f"{turn.move.tiles!r} for that player's rack" in err


def test_an_endgame_that_is_not_proved_says_so_in_the_table(monkeypatch):
    monkeypatch.setattr(endgame_solving, "MOST_MOVES", 0)
    verdicts = SOLVER.review(GAME, simulate=True, iterations=1)
    assert not verdicts[-1].proved
    assert verdict_columns(GAME, verdicts)["Basis"][-1].startswith("estimated")


def test_a_phony_is_never_the_best():
    game = fp.Game.parse(">ann: EIJKQXZ 8B ZJKQXIE +146 146")
    [verdict] = SOLVER.review(game, simulate=True, iterations=5)
    assert verdict.best != verdict.turn.move and (verdict.loss, verdict.win_loss) == (0, 0)


def analyzed(command, text, *flags):
    flags = *COMMON, "--iterations", 20, "--seed", 1, "--format", "json", *flags
    return json.loads(command("board", "analyze", "-", *flags, stdin=text).out)


def test_a_position_in_any_form_gives_the_librarys_figures(command):
    printed = analyzed(command, OPENING)
    assert printed == analysis_of_the_opening().to_dict()
    assert printed == analyzed(command, f"{BOARD.to_cgp().split()[0]} AEJNOSV/ 32/16 0")
    with_a_pass = analyzed(command, OPENING + ">ann: AEJNOSV - +0 32", "--turn", 3)
    assert with_a_pass == analysis_of_the_opening(include=[None]).to_dict()
    assert printed != analyzed(command, OPENING, "--lead", -16)
    flags = "--after", "8D WINDY", "--after", "7C GALE", "--iterations", 20, "--seed", 1
    _, out, _ = command("board", "analyze", "empty", "aejnosv", *COMMON, *flags, "--format", "json")
    assert json.loads(out) == printed


@pytest.mark.parametrize(
    "flags, options",
    [
        (["--lead", 0], {"lead": 0}),
        (["--keep", "qu"], {"keep": "qu"}),
        (["--plies", 1], {"plies": 1}),
        (["--top", 2, "--include=-JV"], {"top": 2, "include": ["-JV"]}),
    ],
)
def test_each_flag_of_analyze_reaches_the_simulation(command, flags, options):
    assert analyzed(command, OPENING, *flags) == analysis_of_the_opening(**options).to_dict()


def test_a_pass_after_the_position_gives_the_other_players_lead(command):
    flags = *COMMON, "--after", "-", "--iterations", 1
    assert "Lead    -16\n" in command("board", "analyze", "-", "retains", *flags, stdin=OPENING).out


def test_an_error_that_one_deal_cannot_give_is_null_in_json(command):
    rows = analyzed(command, OPENING, "--iterations", 1, "--top", 2)["outlooks"]
    assert [row["error"] for row in rows] == [0, None]


def test_what_analyze_prints(command, tmp_path):
    flags = *COMMON, "--iterations", 20, "--seed", 1, "--top", 4, "--svg", tmp_path / "best.svg"
    status, out, err = command("board", "analyze", "-", *flags, stdin=OPENING)
    assert (status, err) == (0, "") and out.startswith(str(BOARD))
    assert (
        "Rack    aejnosv\nLead    +16\nUnseen  aaaaaaa bb cc " in out and "Bag     77 tiles" in out
    )
    outlooks = analysis_of_the_opening(top=4).outlooks
    rows = out.partition(" Reply\n")[2].splitlines()[:4]
    for line, outlook in zip(rows, outlooks, strict=True):
        error = f"±{outlook.win_error:.1%}" if outlook.win_error else ""
        assert str(outlook.move) in line
        assert re.search(rf"{outlook.win_chance:.1%} +{error} +{outlook.equity:.1f}", line)
    assert str(outlooks[0].move) in (tmp_path / "best.svg").read_text()


def test_analyze_solves_an_endgame(command):
    number = len(GAME.turns) - 2
    turn = GAME.turns[number - 1]
    endgame = SOLVER.endgame(turn.board, turn.rack)
    printed = analyzed(command, str(GAME), "--turn", number)["endgame"]
    assert (printed["spread"], printed["bounds"]) == (endgame.spread, [endgame.spread] * 2)
    assert [move["tiles"] for move in printed["moves"]] == [move.tiles for move in endgame.moves]
    flags = *COMMON, "--turn", number, "--plies", 3
    _, out, err = command("board", "analyze", "-", *flags, stdin=str(GAME))
    final = lead_before(turn) + endgame.spread
    assert f"lead by {endgame.spread:+}," in out and "This is proved." in out
    assert f"{'wins' if final > 0 else 'loses'} by {abs(final)} points" in out
    assert "--plies has no effect in an endgame" in err


def test_analyze_knows_that_a_pass_ends_the_game(command):
    position = GAME.position(len(GAME.turns) - 3)
    text = position.to_cgp().rpartition(" ")[0].rpartition(" ")[0] + " 60/0 5"
    passing = analyzed(command, text, "--include", "pass")["outlooks"]
    [row] = [row for row in passing if row["move"] is None]
    left = face_value(position.unseen, position.board) - face_value(position.rack, position.board)
    assert row["equity"] == left


def test_analyze_marks_the_move_that_was_played(command):
    flags = "--turn", 2, "--iterations", 5, "--top", 1
    out = command("board", "analyze", "-", *flags, stdin=OPENING).out
    assert re.search(r"7C GALE .* played\n", out) and out.count(" played\n") == 1


@pytest.mark.parametrize(
    "text, flags, message",
    [
        (str(GAME), [], "over"),
        (str(GAME), ["--turn", len(GAME.turns)], "nobody moves"),
        (OPENING, ["--turn", 3], "no turn 3"),
        (str(BOARD), ["--turn", 1], "needs a game"),
        (str(BOARD), [], "no rack"),
        (OPENING, ["--after", "E3 JAVELIN"], "no rack"),
    ],
    ids=range(6),
)
def test_what_analyze_refuses(command, text, flags, message):
    status, out, err = command("board", "analyze", "-", *flags, stdin=text)
    assert (status, out) == (2, "") and message in err


def test_several_games_end_with_totals(command, tmp_path):
    (tmp_path / "a.gcg").write_text(OPENING)
    (tmp_path / "b.gcg").write_text(">bob: DINNVWY 8G ID +6 6\n>bob: DINNVWY -- -6 0\n")
    paths = tmp_path / "a.gcg", tmp_path / "b.gcg"
    printed = json.loads(command("board", "review", *paths, *COMMON, "--format", "json").out)
    losses = [game["turns"][-1]["loss"] for game in printed["games"]]
    totals = {"name": "bob", "score": 16, "judged": 2, "loss": sum(losses), "games": 2}
    assert printed["players"][1] == totals | {"win_loss": None}
    out = command("board", "review", *paths, *COMMON).out
    assert re.search(r"8G ID \(withdrawn\) .* !\n", out) and out.count(" !\n") == 1
    assert re.search(rf"All 2 games\n(?s:.*)\nbob +2 +16 +2 +{sum(losses):.1f}\n", out)


def test_the_wins_lost_in_several_games_are_added_up(command, tmp_path):
    (tmp_path / "a.gcg").write_text(">bob: DINNVWY 8G ID +6 6\n")
    (tmp_path / "b.gcg").write_text(">bob: AEJNOSV 8G ON +4 4\n")
    flags = *COMMON, "--simulate", "--iterations", 5, "--seed", 1, "--format", "json"
    done = command("board", "review", tmp_path / "a.gcg", tmp_path / "b.gcg", *flags)
    printed = json.loads(done.out)
    first, second = (game["turns"][0]["win_loss"] for game in printed["games"])
    assert min(first, second) > 0
    assert printed["players"][0]["win_loss"] == first + second


def test_without_simulation_the_chart_goes_by_the_lead(command, tmp_path):
    command("board", "review", "-", *COMMON, "--svg", tmp_path / "c.svg", stdin=OPENING)
    circles = ElementTree.parse(tmp_path / "c.svg").findall("{*}circle")
    shares = [1 - (float(circle.get("cy")) - 44) / 240 for circle in circles]
    expected = [
        SOLVER.win_chance(fp.Board(), 0),
        1 - SOLVER.win_chance(fp.Board().after("8D WINDY"), -32),
        SOLVER.win_chance(BOARD, 16),
    ]
    assert shares == pytest.approx(expected, abs=1e-4)


def test_the_chart_has_the_first_players_chances(command, verdicts, tmp_path):
    flags = "--simulate", "--iterations", 20, "--seed", 1, "--svg", tmp_path / "c.svg"
    out = command("board", "review", "-", *COMMON, *flags, stdin=str(GAME)).out
    assert f"{verdicts[0].win_chance:.1%}" in out.splitlines()[1]
    circles = ElementTree.parse(tmp_path / "c.svg").findall("{*}circle")
    shares = [1 - (float(circle.get("cy")) - 44) / 240 for circle in circles]
    expected = [abs(verdict.turn.player - verdict.win_chance) for verdict in verdicts]
    assert shares[1:-1] == pytest.approx(expected, abs=1e-4)
    assert shares[-1] == (GAME.scores[0] > GAME.scores[1])
    labels = "\n".join(ElementTree.parse(tmp_path / "c.svg").getroot().itertext())
    marked = [verdicts[at] for at in large_losses(verdicts)]
    assert marked and all(str(verdict.turn.move) in labels for verdict in marked)


def test_a_notebook_shows_names_as_text():
    game = fp.Game.parse(OPENING.replace("ann", "<b>"))
    for page in game._repr_html_(), SOLVER.review(game)._repr_html_():
        assert "&lt;b&gt;" in page and "<b>" not in page and "7C GALE" in page
    turn = GAME.turns[-2]
    assert "This is proved" in SOLVER.endgame(turn.board, turn.rack)._repr_html_()
