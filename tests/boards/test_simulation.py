"""Simulation against plain rollouts of the same deals, and win chances."""

import math
import pickle
import random
import statistics

import numpy as np
import pytest
from board_samples import SOLVER, random_game, with_any_ending
from hypothesis import given, settings
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle.boards.analysis import simulation
from fastpuzzle.boards.analysis.outlook import outlook_columns
from fastpuzzle.boards.engine import routes
from fastpuzzle.boards.model.rules import changed
from fastpuzzle.runtime._watch import Watch

BOARD = fp.Board().after("8D WINDY").after("7C GALE")
MASK = 2**64 - 1


class SplitMix:
    def __init__(self, state):
        self.state = state

    def below(self, bound):
        self.state = z = (self.state + 0x9E3779B97F4A7C15) & MASK
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & MASK
        return (((z ^ (z >> 31)) >> 32) * bound) >> 32

    def swap_in(self, bag, at, bound):
        other = self.below(bound)
        bag[at], bag[other] = bag[other], bag[at]


def first_estimate(solver, board, rack, other, pass_ends_game):
    """The endgame search's guess at the mover's gain, and the score of the move that it is for."""
    tools = solver._tools(board.rules)
    racks = map(tools.finder.read_tiles, (rack, other))
    with tools.endgames.borrowed(Watch(), 250_000) as search:
        search.pose(board._cells, *racks, pass_ends_game)
        return search.estimate()


def plain_rollout(solver, board, rack, move, number, *, seed, keep, plies, lead):
    """Its win chance, its equity and the reply's score. We draw from the end of the bag."""
    rules = board.rules
    rng = SplitMix(int(random.Random(seed).random() * 2**53) ^ (number * 0xD1342543DE82EF95 & MASK))
    bag = list(board.unseen(rack + keep))
    for count in range(2, len(bag) + 1):
        rng.swap_in(bag, count - 1, count)
    racks = [rack, keep]

    def draw(player):
        while bag and len(racks[player]) < rules.rack_size:
            racks[player] += bag.pop(0 if player else -1)

    def face_value(player):
        return sum(rules.tile_set.values.get(tile, 0) for tile in racks[player])

    draw(1)
    plays_out = len(bag) <= 14
    has_leaves = solver._finder(rules).has_leaves
    scores, leaves, turns, passes = [0, 0], [0, 0], [], []

    def is_stalled(turns, passes):
        no_scores, only_passes = [0] * rules.scoreless_limit, [True] * (rules.pass_limit or 99)
        return turns[-len(no_scores) :] == no_scores or passes[-len(only_passes) :] == only_passes

    while plays_out or len(turns) <= plies or not bag:
        player = len(turns) % 2
        if not bag:
            is_last = is_stalled([*turns, 0], [*passes, True])
            gain, score = first_estimate(solver, board, racks[player], racks[1 - player], is_last)
            spread = scores[0] - scores[1] + (-gain if player else gain)
            return (1 + np.sign(lead + spread)) / 2, spread, [*turns, score][1]
        if turns:
            by = "equity" if has_leaves else "score"
            found = solver.moves(board, racks[player], by=by, exchanges=has_leaves, top=1)
            move = found[0] if found else None
            if move is None and len(bag) >= rules.rack_size:
                move = solver.check(board, "-" + racks[player], rack=racks[player])
        leaves[player] = 0
        turns.append(move.score if move else 0)
        passes.append(move is None)
        scores[player] += turns[-1]
        if move is not None:
            leaves[player] = move.equity - move.score if has_leaves else 0
            racks[player] = move.leave
            board = board.after(move)
            draw(player)
            for tile in move.tiles if move.word is None else "":
                bag.insert(0 if player else len(bag), tile)
                rng.swap_in(bag, 0 if player else -1, len(bag))
        if not racks[player]:  # A transfer gives the same spread.
            scores[player] += 2 * face_value(1 - player)
        elif is_stalled(turns, passes):
            scores = [scores[0] - face_value(0), scores[1] - face_value(1)]
        else:
            continue
        spread = scores[0] - scores[1]
        return (1 + np.sign(lead + spread)) / 2, spread, [*turns, 0][1]
    equity = scores[0] - scores[1] + leaves[0] - leaves[1]
    if len(turns) % 2:
        return 1 - solver.win_chance(board, -lead - equity), equity, [*turns, 0][1]
    return solver.win_chance(board, lead + equity), equity, turns[1]


def check_against_plain_rollouts(solver, board, rack, moves, iterations, **options):
    outlooks = solver.simulate(board, rack, moves=moves, iterations=iterations, **options)
    worths = [outlook.win_chance + 0.0005 * outlook.equity for outlook in outlooks]
    assert worths == sorted(worths, reverse=True)
    first = None
    for outlook in outlooks:
        rollouts = [
            plain_rollout(solver, board, rack, outlook.move, number, **options)
            for number in range(iterations)
        ]
        figures = outlook.win_chance, outlook.equity, outlook.reply_score
        assert figures == pytest.approx(np.mean(rollouts, axis=0), abs=1e-4)
        outcomes = np.array(rollouts)[:, :2]
        first = outcomes if first is None else first
        errors = np.std(outcomes - first, axis=0, ddof=1) / math.sqrt(iterations)
        assert (outlook.win_error, outlook.error) == pytest.approx(errors, abs=1e-3)
        assert outlook.iterations == iterations


@pytest.mark.parametrize("by_vectors", [False, True])
def test_a_whole_game_agrees_with_plain_rollouts(monkeypatch, each_instruction_set, by_vectors):
    monkeypatch.setattr(routes, "suits_vectors", lambda _: by_vectors)
    solver = fp.BoardSolver(fp.Lexicon.english("common"))
    for count, turn in enumerate(solver.self_play(1, seed=2)[0].turns):
        unseen = turn.board.unseen(turn.rack or "")
        if len(unseen) > 7:
            moves = [*solver.moves(turn.board, turn.rack, top=3), "-"]
            if len(unseen) >= 14:
                moves.append("-" + turn.rack[:4])
            options = {"seed": count, "keep": unseen[: count % 3], "plies": count % 5, "lead": -9}
            check_against_plain_rollouts(solver, turn.board, turn.rack, moves, 3, **options)


@settings(max_examples=100)
@given(st.integers(0, 10**6), st.booleans())
def test_other_rules_agree_with_plain_rollouts(seed, has_leaves):
    board, words, leaves, _ = random_game(seed)
    size = board.rules.rack_size
    board = fp.Board(rules=changed(with_any_ending(board, seed).rules, exchange_minimum=size))
    if len(board.unseen()) > 2 * size:
        solver = fp.BoardSolver(fp.Lexicon(words), leaves=leaves if has_leaves else None)
        rack = "".join(random.Random(seed).sample(board.unseen(), size))
        check_against_plain_rollouts(solver, board, rack, 4, 4, seed=seed, keep="", plies=3, lead=2)


def test_a_pass_may_end_the_game_after_a_move_that_scores_nothing():
    tiles = fp.TileSet({"a": (2, 0), "q": (2, 9), "v": (2, 1)}, blanks=0)
    rules = fp.Rules(
        ["...."] * 4, tile_set=tiles, rack_size=2, start="A1", bingo_bonus=0, scoreless_limit=2
    )
    solver = fp.BoardSolver(fp.Lexicon(["aa", "aaqq"]))
    options = {"seed": 1, "keep": "", "plies": 2, "lead": 0}
    check_against_plain_rollouts(solver, fp.Board(rules=rules), "aa", ["1A AA"], 20, **options)


@pytest.mark.parametrize("rules, runs", [("wordfeud", "passes"), ("standard", "scoreless")])
@pytest.mark.parametrize("lead", [40, -40])
def test_a_pass_that_ends_the_game_is_chosen_if_it_wins(rules, runs, lead):
    turns = {"passes": 2, "scoreless": 5}[runs]
    board = fp.Board(BOARD.rows, rules=rules)
    position = fp.Position(board, "aeinnou", scores=(lead, 0), **{runs: turns})
    analysis = SOLVER.analyze(position, top=1, iterations=64, seed=1, timeout=None)
    assert (analysis.best is None) == (lead > 0)


def test_each_deal_is_played_once_over_several_tasks(monkeypatch):
    monkeypatch.setattr(simulation, "_ROLLOUTS_IN_A_TASK", 4)
    check_against_plain_rollouts(SOLVER, BOARD, "aejnosv", 2, 12, seed=1, keep="", plies=1, lead=0)


def test_a_seed_gives_the_same_figures_for_any_workers_and_moves():
    def figures(**options):
        outlooks = SOLVER.simulate(BOARD, "aejnosv", iterations=70, seed=3, **options)
        return {outlook.move: (outlook.win_chance, outlook.equity) for outlook in outlooks}

    five = figures(moves=5)
    assert set(five) == set(SOLVER.moves(BOARD, "aejnosv", by="equity", exchanges=True, top=5))
    assert five == figures(moves=5, workers=3)
    assert figures(moves=list(five)[3:]).items() < five.items()


@pytest.mark.parametrize("workers", [1, 2])
def test_a_timeout_gives_the_first_iterations(workers):
    options = {"moves": 2, "seed": 1, "workers": workers}
    [first, second] = SOLVER.simulate(BOARD, "aejnosv", iterations=10**12, timeout=0, **options)
    assert (first.iterations, first.error, second.error) == (1, 0, math.inf)
    stopped = SOLVER.simulate(BOARD, "aejnosv", iterations=10**12, timeout=0.05, **options)
    assert stopped == SOLVER.simulate(BOARD, "aejnosv", iterations=stopped[0].iterations, **options)


def test_outlooks_pickle_as_a_list_and_show_as_a_table():
    outlooks = SOLVER.simulate(
        BOARD, "aejnosv", moves=["E3 JAVELIN", "e3 javelin", "-"], iterations=9
    )
    again = pickle.loads(pickle.dumps(outlooks))
    assert type(again) is list and again == outlooks and len(again) == 2
    page = outlooks._repr_html_()
    assert page.index(">E3 JAVE(LI)N<") < page.index(">pass<") and "9 simulated deals" in page


def test_a_star_marks_a_win_chance_within_twice_its_error_of_the_first():
    figures = (0.5, 0, 9), (0.51, 0.001, 9), (0.47, 0.02, 9), (0.45, 0.02, 9), (0.49, 0.02, 4)
    outlooks = [fp.Outlook(None, wins, 0, 1, 0, deals, error) for wins, error, deals in figures]
    assert outlook_columns(outlooks)[""] == ["", "*", "*", "", ""]


def test_analysis_drops_hopeless_moves_with_the_figures_that_they_had():
    position = fp.Position(BOARD, "aejnost", scores=(32, 16))
    analysis = SOLVER.analyze(position, top=15, include=["-"], iterations=200, seed=1, timeout=None)
    assert (analysis.method, analysis.proved) == ("simulation", False)
    deals = {outlook.move: outlook.iterations for outlook in analysis.outlooks}
    assert min(deals.values()) == 32 < deals[None] == deals[analysis.best]
    for outlook in analysis.outlooks:
        options = {"moves": [outlook.move or "-"], "iterations": outlook.iterations}
        [alone] = SOLVER.simulate(BOARD, "aejnost", lead=16, seed=1, **options)
        assert (outlook.win_chance, outlook.equity) == (alone.win_chance, alone.equity)
    options = {"top": 15, "include": ["-"], "iterations": 200, "seed": 1, "timeout": None}
    assert analysis == SOLVER.analyze(position, workers=3, **options)
    assert analysis == pickle.loads(pickle.dumps(analysis))


@pytest.mark.parametrize("lead", [-600, 600])
def test_a_decided_game_keeps_its_spread(lead):
    position = fp.Position(BOARD, "aejnosv", scores=(lead, 0))
    outlooks = SOLVER.analyze(position, iterations=32, seed=1).outlooks
    assert outlooks[0].equity == max(outlook.equity for outlook in outlooks)


def test_a_rollout_knows_the_scoreless_turns_before_it():
    """The other player holds seven e's, so the pass ends the game with a known spread."""
    position = fp.Position(BOARD, "aejnosv", scores=(32, 16), keep="eeeeeee", scoreless=5)
    passing = SOLVER.analyze(position, top=1, include=[None], iterations=2).outlooks[-1]
    assert (passing.move, passing.equity, passing.win_chance) == (None, 7 - 17, 1)


def test_a_late_rollout_knows_that_one_pass_ends_the_game():
    """AA scores 2. The other player is stuck with 30, and passes before we can lay our last two."""
    tiles = fp.TileSet({"a": (4, 1), "q": (3, 10)}, blanks=0)
    board = fp.Board(rules=fp.Rules(["....."] * 5, tile_set=tiles, rack_size=3, pass_limit=1))
    solver = fp.BoardSolver(fp.Lexicon(["aa"]))
    [outlook] = solver.simulate(board, "aaa", moves=1, keep="qqq", iterations=1)
    assert outlook.equity == 2 + 30 - 2


def test_without_time_the_best_move_is_that_of_equity():
    [first] = SOLVER.moves(BOARD, "aejnosv", by="equity", top=1)
    for seed in range(8):
        assert SOLVER.analyze(fp.Position(BOARD, "aejnosv"), timeout=0, seed=seed).best == first


@pytest.mark.parametrize(
    "options, message",
    [
        ({"rack": "zz"}, "2 of the tile 'z', but the set has 1"),
        ({"keep": "j"}, "and keep have 2 of the tile 'j'"),
        ({"keep": "eeeeaaaa"}, "keep: .* a rack holds 7"),
        ({"rack": ""}, "empty"),
        ({"moves": ["E3 JAVELINA"]}, "lacks"),
        ({"moves": ["1A JOVE"]}, "not joined"),
        ({"moves": []}, "from 1 to"),
        ({"moves": 1_001}, "at most 1,000"),
        ({"iterations": 0}, "at least 1"),
        ({"lead": 10**30}, "at most"),
    ],
)
def test_what_cannot_be_simulated(options, message):
    with pytest.raises(fp.InputError, match=message):
        SOLVER.simulate(BOARD, **{"rack": "aejnosv"} | options)


def test_an_empty_bag_needs_the_endgame():
    turn = SOLVER.self_play(1, seed=1)[0].turns[-2]
    with pytest.raises(fp.InputError, match="Call endgame"):
        SOLVER.simulate(turn.board, turn.rack)


def test_the_bag_is_empty_when_just_a_full_rack_is_unseen():
    def board_of_a_set_with(count):
        tiles = fp.TileSet({"a": (count, 1)}, blanks=0)
        return fp.Board(rules=fp.Rules(["....."] * 5, tile_set=tiles, rack_size=3))

    solver = fp.BoardSolver(fp.Lexicon(["aaa"]))
    assert solver.simulate(board_of_a_set_with(7), "aaa", iterations=2)[0].move.word == "aaa"
    with pytest.raises(fp.InputError, match="Call endgame"):
        solver.simulate(board_of_a_set_with(6), "aaa")


@pytest.mark.parametrize("tiles", [0, 9])
def test_a_win_chance_follows_the_swings_of_self_play(tiles):
    """Those of boards with up to two tiles more or fewer are pooled, unless it is empty."""
    swings = []
    for game in SOLVER.self_play(400, seed=0):
        to_come = game.scores[0] - game.scores[1]
        for turn in game.turns[:12]:
            sign = 1 - 2 * turn.player
            if abs(len(turn.board.tiles) - tiles) <= (2 if tiles else 0):
                swings.append(sign * to_come)
            to_come -= sign * turn.score
    swing = statistics.NormalDist(statistics.mean(swings), statistics.pstdev(swings))
    board = BOARD if tiles else fp.Board()
    for lead in -40, 0, 25:
        assert SOLVER.win_chance(board, lead) == pytest.approx(1 - swing.cdf(-lead))


@pytest.mark.parametrize("rules, player", [("standard", "equity"), ("wordfeud", "score")])
def test_win_chances_come_true(rules, player):
    said, won = [], []
    for game in SOLVER.self_play(400, rules=rules, players=(player, player), seed=7):
        lead = 0
        for turn in game.turns:
            sign = 1 - 2 * turn.player
            if turn.kind != "end":
                said.append(SOLVER.win_chance(turn.board, sign * lead))
                won.append((1 + sign * np.sign(game.scores[0] - game.scores[1])) / 2)
            lead += sign * turn.score
    said, won = np.array(said), np.array(won)
    assert np.mean((said - won) ** 2) < 0.19
    for third in np.array_split(np.argsort(said), 3):
        assert said[third].mean() == pytest.approx(won[third].mean(), abs=0.05)


def test_the_player_to_move_has_the_better_chance():
    assert 0.5 < SOLVER.win_chance(BOARD, 0) < 0.65
    assert (SOLVER.win_chance(BOARD, -(10**6)), SOLVER.win_chance(BOARD, 10**6)) == (0, 1)
    with pytest.raises(fp.InputError):
        SOLVER.win_chance(BOARD, math.nan)
