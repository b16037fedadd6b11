"""`analyze` with at most two tiles in the bag, against plain code that tries every draw."""

import functools
import itertools
import math
import pickle
import random
import statistics
from collections import Counter

import pytest
from board_samples import SOLVER
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_boards import face_value, negamax

import fastpuzzle as fp
from fastpuzzle.boards.analysis import late_game, proofs
from fastpuzzle.boards.analysis.analysis import analysis_columns, analysis_note


def without(tiles, taken):
    return "".join((Counter(tiles) - Counter(taken)).elements())


def small_position(seed, in_bag):
    """Tiles repeat, and the lead is small, so that many draws end level."""
    rng = random.Random(seed)
    size = rng.choice([2, 2, 3])
    first_word = "".join(rng.choices("abc", k=rng.choice([2, 3])))
    others = rng.randint(1, size) if in_bag == 0 else size + in_bag
    tiles = rng.choices("aabbc", k=size + others)
    if rng.random() < 0.3:
        tiles[rng.randrange(len(tiles))] = "?"
    counts = Counter([*first_word, *tiles])
    rules = fp.Rules(
        ["".join(rng.choices("....dD", k=4)) for _ in range(3)],
        tile_set=fp.TileSet(
            {letter: (counts[letter], rng.choice([0, 1, 1, 3])) for letter in "abc"},
            blanks=counts["?"],
        ),
        rack_size=size,
        bingo_bonus=rng.choice([0, 4]),
        start="B2",
        exchange_minimum=rng.choice([3, 3, 3, 1]),
        pass_limit=rng.choice([None, None, 2, 3]),
        going_out=rng.choice(["double", "transfer"]),
    )
    words = {"".join(rng.choices("abc", k=rng.choice([2, 2, 3, 3, 4]))) for _ in range(12)}
    passes = rng.choice([0, 0, 1])
    position = fp.Position(
        fp.Board(rules=rules).after(f"2B {first_word.upper()}"),
        "".join(tiles[:size]),
        scores=(rng.randint(-4, 4), 0),
        keep=tiles[-1] if rng.random() < 0.2 else "",
        scoreless=rng.choice([passes, passes, 5]),
        passes=passes,
    )
    return fp.BoardSolver(fp.Lexicon(words)), position


def plain_margin(solver, position, move, draw):
    """The final lead after a move or a pass, if the bag holds the tiles of `draw`."""
    board, rack, lead = position.board, position.rack, position.lead
    other = without(position.unseen, draw)
    if move is not None:
        if not move.leave + draw:
            return lead + move.score + 2 * face_value(other, board)
        return lead + move.score - negamax(solver, board.after(move), other, move.leave + draw)
    margins = [lead + face_value(other, board) - face_value(rack, board)]
    if position.scoreless == 5 or position.passes + 1 == board.rules.pass_limit:
        return margins[0]
    for reply in solver.moves(board, other):
        gain = negamax(solver, board.after(reply), rack, reply.leave + draw)
        margins.append(lead - reply.score + gain)
    return min(margins)


def plain_spreads(solver, position):
    """Each move's spread in an endgame, which takes as many passes to end as its rules say."""
    rules = position.board.rules
    limit = rules.pass_limit or rules.scoreless_limit

    @functools.cache
    def spreads(board, ours, theirs, passes_left):
        found = {None: face_value(theirs, board) - face_value(ours, board)}
        if passes_left > 1:
            found[None] = -max(spreads(board, theirs, ours, passes_left - 1).values())
        for move in solver.moves(board, ours):
            found[move] = move.score + 2 * face_value(theirs, board)
            if move.leave:
                replies = spreads(board.after(move), theirs, move.leave, limit)
                found[move] = move.score - max(replies.values())
        return found

    left = min(limit - position.passes, rules.scoreless_limit - position.scoreless)
    return spreads(position.board, position.rack, position.unseen, left)


def plain_chances(solver, position):
    """For each move that empties the bag, and for a pass after which any move does."""
    moves = solver.moves(position.board, position.rack)
    moves = [move for move in moves if len(move.tiles) >= position.bag]
    if position.bag == 1 and position.board.rules.exchange_minimum > 1:
        moves.append(None)
    in_bag = sorted(without(position.unseen, position.keep))
    draws = ["".join(draw) for draw in itertools.combinations(in_bag, position.bag)]
    chances = {}
    for move in moves:
        margins = {draw: plain_margin(solver, position, move, draw) for draw in set(draws)}
        results = [(margins[draw] > 0) + (margins[draw] >= 0) for draw in draws]
        chances[move] = statistics.mean(results) / 2
    return chances


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.sampled_from([1, 2]), st.sampled_from([1, 3, 1000]), st.booleans())
def test_small_pre_endgames_agree_with_plain_code(seed, in_bag, top, is_cramped):
    solver, position = small_position(seed, in_bag)
    chances = plain_chances(solver, position)
    include = list(chances)[-1:]
    with pytest.MonkeyPatch.context() as patch:
        if is_cramped:  # The proofs take many rounds, and many batches in each.
            patch.setattr(proofs, "FIRST_NODES", 1)
            patch.setattr(proofs, "_MOVES_AT_ONCE", 2)
        analysis = solver.analyze(position, top=top, include=include, iterations=8, timeout=None)
    assert (analysis.method, analysis.proved) == ("pre-endgame", bool(chances))
    searched = [outlook for outlook in analysis.outlooks if not outlook.iterations]
    assert {outlook.move for outlook in searched} >= set(include)
    for outlook in searched:
        assert (outlook.win_chance, *outlook.win_bounds) == pytest.approx(
            [chances[outlook.move]] * 3
        )
    shown = [outlook.win_chance for outlook in analysis.outlooks[:top] if not outlook.iterations]
    assert shown == pytest.approx(sorted(chances.values(), reverse=True)[: len(shown)])
    if chances and analysis.outlooks[0].iterations:
        assert analysis.outlooks[0].win_chance >= max(chances.values()) + 0.05 - 1e-9


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.sampled_from([1, 3, 1000]), st.sampled_from([[], [None]]))
def test_the_moves_of_small_endgames_are_ranked_by_their_spreads(seed, top, include):
    solver, position = small_position(seed, 0)
    spreads = plain_spreads(solver, position)
    analysis = solver.analyze(position, top=top, include=include, timeout=None)
    assert (analysis.method, analysis.proved) == ("endgame", True)
    assert analysis.endgame.moves[0] == analysis.best
    for outlook in analysis.outlooks:
        assert (outlook.equity, outlook.error) == (spreads[outlook.move], 0)
    best_spreads = sorted(spreads.values(), reverse=True)[:top]
    assert [outlook.equity for outlook in analysis.outlooks[:top]] == best_spreads


def test_a_player_who_is_stuck_cannot_end_the_game_by_answering_a_pass():
    rows = (
        "5AKE3MOGS/1V1DEX1ARCSINE1/1ANA7GEE1/1LOY11/1E1SNIP8/1N1T1FUG1PHO3/ET1A2TOWIE4/"
        "Q2R3BOTHY3/UT3UFO3O2R/Aa9W2A/LI4DECURIONS/1L3A5E2T/1ZIMBI8L/1I3N8E/JeED1A8D"
    )
    solver = fp.BoardSolver()
    for scoreless, spread in (0, 31), (3, 31), (4, 1), (5, 1):
        position = fp.Position.parse(f"{rows} IRR/ 442/455 {scoreless}")
        outlooks = solver.analyze(position, top=1, include=[None], timeout=None).outlooks
        assert [outlook.equity for outlook in outlooks if outlook.move is None] == [spread]


def stop_after(patch, searches):
    """Stands in for the clock, so that the proofs stop at the same point on any machine."""
    run = proofs.Prover._run
    left = iter(range(searches))

    def counted(*arguments):
        if next(left, None) is None:
            raise fp.SearchTimeout
        run(*arguments)

    patch.setattr(proofs.Prover, "_run", counted)
    patch.setattr(proofs, "FIRST_NODES", 1)


@pytest.mark.parametrize("searches", [0, 1, 4])
def test_the_bounds_of_stopped_proofs_are_true(monkeypatch, searches):
    open_bounds = 0
    for seed in range(40):
        solver, position = small_position(seed, 1 + seed % 2)
        chances = plain_chances(solver, position)
        with monkeypatch.context() as patch:
            stop_after(patch, searches)
            analysis = solver.analyze(position, top=1000, iterations=2)
        bounds = []
        for outlook in analysis.outlooks:
            lowest, highest = outlook.win_bounds
            assert lowest <= outlook.win_chance <= highest
            if not outlook.iterations:
                assert lowest - 1e-9 <= chances[outlook.move] <= highest + 1e-9
                open_bounds += lowest < highest
                bounds.append((lowest, highest))
        if analysis.proved:
            lowests, highests = zip(*bounds, strict=True)
            assert max(lowests) == max(highests) == pytest.approx(max(chances.values()))
    assert open_bounds


def positions_with(in_bag, games=12):
    for game in SOLVER.self_play(games, seed=4):
        for number, turn in enumerate(game.turns):
            if turn.kind == "move" and game.position(number).bag == in_bag:
                yield game.position(number)


def test_a_whole_board_gives_the_shares_of_its_exact_endgames_for_any_workers():
    found = next(one for one in positions_with(1, 30) if one.rack == "aeinrtv")
    position = fp.Position(found.board, found.rack, scores=(-5, 0))
    analysis = SOLVER.analyze(position, top=2, timeout=None)
    assert analysis.proved and analysis == SOLVER.analyze(position, top=2, timeout=None, workers=3)
    best = analysis.outlooks[0]
    results = []
    for tile in position.unseen:
        after = position.board.after(best.move), without(position.unseen, tile)
        margin = position.lead + best.move.score - SOLVER.endgame(*after).spread
        results.append(((margin > 0) + (margin >= 0)) / 2)
    assert 0 < best.win_chance == statistics.mean(results) < 1
    assert analysis_columns(analysis)["Basis"] == ["proved", "proved"]
    assert pickle.loads(pickle.dumps(analysis)) == analysis


@pytest.mark.parametrize("in_bag", [0, 1, 2])
def test_without_time_there_is_still_a_legal_move_and_no_claim(in_bag):
    position = next(positions_with(in_bag))
    analysis = SOLVER.analyze(position, timeout=0, seed=1)
    assert SOLVER.check(position.board, analysis.best, rack=position.rack) == analysis.best
    assert not analysis.proved and "estimated" in repr(analysis)
    assert "proved" not in analysis_columns(analysis)["Basis"]
    assert analysis_columns(analysis)["Basis"].count("estimated") <= 1  # The rest had no search.
    assert all(math.isfinite(outlook.equity) for outlook in analysis.outlooks)


@pytest.mark.parametrize("in_bag", [0, 1, 2, 5])
def test_a_callbacks_own_timeout_is_not_taken_for_ours(in_bag):
    def give_up(done, total):
        raise fp.SearchTimeout("mine")

    with pytest.raises(fp.SearchTimeout, match="mine"):
        SOLVER.analyze(next(positions_with(in_bag)), progress=give_up)


@pytest.mark.parametrize(
    "deals, lead, is_first",
    [(2, 0.1, False), (11, 0.1, False), (64, 0.1, True), (999, 0.04, False), (999, 0.06, True)],
)
def test_a_simulated_move_needs_a_clear_lead_and_enough_deals(monkeypatch, deals, lead, is_first):
    for solver, position in (small_position(seed, 2) for seed in itertools.count()):
        best = max(plain_chances(solver, position).values(), default=0)
        if 0.5 < best < 0.9:
            break

    def simulated(tools, position, moves, bar, effort):
        return [fp.Outlook(move, best + lead, 0.0, 0.0, 0.0, deals, 0.0) for move in moves]

    monkeypatch.setattr(late_game, "race_against", simulated)
    assert bool(solver.analyze(position).outlooks[0].iterations) == is_first


def test_without_a_move_that_empties_the_bag_all_is_simulated():
    _, position = small_position(0, 2)
    analysis = fp.BoardSolver(fp.Lexicon(["ccccc"])).analyze(position, iterations=2)
    assert (analysis.best, analysis.proved) == (None, False)
    assert "none of these moves empties the bag" in analysis_note(analysis)


def test_the_tiles_that_a_short_rack_lacks_are_in_the_bag():
    found = next(positions_with(0))
    position = fp.Position(found.board, found.rack[: len(found.rack + found.unseen) - 8])
    assert (position.bag, SOLVER.analyze(position, iterations=2).method) == (1, "simulation")


@pytest.mark.parametrize("in_bag", [0, 1])
def test_a_late_phony_is_judged_but_is_never_the_best(in_bag):
    tile_set = fp.TileSet({"a": (6 + in_bag, 1)}, blanks=0)
    rules = fp.Rules(["....."] * 5, tile_set=tile_set, rack_size=3)
    game = fp.Game.parse(">ann: AAA 3B AAA +53 53", rules=rules)
    [verdict] = fp.BoardSolver(fp.Lexicon(["aa"])).review(game, simulate=True)
    assert verdict.best != verdict.turn.move
    assert (verdict.win_chance, verdict.loss, verdict.proved) == (1, 0, True)


def test_a_review_claims_no_proof_of_a_pass_that_the_game_outlasts():
    rules = fp.Rules(["....."] * 5, tile_set=fp.TileSet({"a": (7, 1)}, blanks=0), rack_size=3)
    solver = fp.BoardSolver(fp.Lexicon(["aa", "aaa"]))
    for turn, is_proved in ("- +0 0", False), ("3B AA +2 2", True):
        game = fp.Game.parse(f">ann: AAA {turn}", rules=rules)
        assert solver.review(game, simulate=True)[0].proved == is_proved
