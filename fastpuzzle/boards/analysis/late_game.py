"""Analyses the pre-endgame and the endgame, and says of each move what is proved."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from fastpuzzle.boards.analysis.analysis import Analysis
from fastpuzzle.boards.analysis.endgame import solved_endgame
from fastpuzzle.boards.analysis.endgame_solving import Start
from fastpuzzle.boards.analysis.endings import Candidate, LateGame
from fastpuzzle.boards.analysis.outlook import Outlook
from fastpuzzle.boards.analysis.proofs import Prover
from fastpuzzle.boards.analysis.simulation import CANDIDATES, race_against
from fastpuzzle.boards.analysis.tools import Asked, Effort, Tools
from fastpuzzle.boards.games.board import kinds_on
from fastpuzzle.boards.games.position import Position
from fastpuzzle.errors import SearchTimeout
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.progress import Meter

_LEAD_OF_AN_ESTIMATE = 0.05  # in win chance, that a simulated move needs to go above a searched one
_SHARE_TO_SIMULATE = 0.25  # of the timeout
_SECONDS_FOR_FIRST_ESTIMATES = 0.03


class _Standing(NamedTuple):
    """What puts the moves of a pre-endgame in order, the weightiest first."""

    has_figures: bool
    win_chance: float
    is_proved: bool
    equity: float


def analyze_pre_endgame(tools: Tools, position: Position, asked: Asked, effort: Effort) -> Analysis:
    game = LateGame(tools.finder, position)
    count = max(asked.top, CANDIDATES)
    included = list(filter(None, map(game.candidate_for, asked.include)))
    likeliest = list(dict.fromkeys([*game.candidates[:count], *included]))
    moves = dict.fromkeys([*tools.first_moves(position, count), None, *asked.include])
    to_simulate = [move for move in moves if game.candidate_for(move) is None]
    with Meter(effort.progress, "positions") as meter:
        prover = Prover(tools, game, effort, meter)
        _estimate(prover, likeliest)
        simulated = []
        if to_simulate:
            best = prover.ranked()[:1]
            bar = game.win_chance(best[0].figures[0]) + _LEAD_OF_AN_ESTIMATE if best else 0
            simulated = race_against(tools, position, to_simulate, bar, _for_simulation(effort))
        with suppress(SearchTimeout):
            prover.prove_top(1)
            prover.prove(included)
            prover.prove_top(asked.top)
    standings = {outlook: _standing_of_simulated(outlook) for outlook in simulated}
    for candidate in [*prover.ranked()[: asked.top], *_settled(prover)[:1], *likeliest]:
        outlook = _outlook(tools, position, game, candidate)
        is_exact = candidate.lowest == candidate.highest
        standings[outlook] = _Standing(
            candidate.is_estimated, outlook.win_chance, is_exact, outlook.equity
        )
    in_order = sorted(standings, key=standings.__getitem__, reverse=True)
    highest = max((candidate.highest for candidate in game.candidates), default=None)
    is_proved = any(candidate.lowest == highest for candidate in _settled(prover))
    return Analysis("pre-endgame", _with_errors(_shown(in_order, asked)), is_proved, None)


def _for_simulation(effort: Effort) -> Effort:
    if effort.timeout is None:
        return effort
    return effort.within(min(_SHARE_TO_SIMULATE * effort.timeout, effort.watch.seconds_left()))


def analyze_endgame(tools: Tools, position: Position, asked: Asked, effort: Effort) -> Analysis:
    game = LateGame(tools.finder, position)
    included = list(filter(None, map(game.candidate_for, asked.include)))
    count = asked.top if asked.top > 1 else 0  # The endgame's own search finds the best.
    likeliest = list(dict.fromkeys([*game.candidates[:count], *included]))
    with Meter(effort.progress, "positions") as meter:
        prover = Prover(tools, game, effort, meter)
        _estimate(prover, likeliest)
        start = Start.of(position)
        endgame = solved_endgame(tools.finder, tools.endgames, start, effort.watch, meter)
        best = game.candidate_for(endgame.moves[0])
        assert best is not None  # Every move of an endgame is a candidate.
        margin = position.lead + endgame.spread
        game.highest = position.lead + endgame.bounds[1]
        replies = [move.score if move else 0 for move in endgame.moves[1:2]]
        prover.take_result(best, margin, sum(replies), endgame.proved)
        with suppress(SearchTimeout):
            prover.prove(included if endgame.proved else [])
            prover.prove_top(asked.top if endgame.proved else 0)
    reported = dict.fromkeys([best, *prover.ranked()[: asked.top], *likeliest])
    leader, *others = (_outlook(tools, position, game, candidate) for candidate in reported)
    others.sort(key=lambda outlook: (outlook.equity, -outlook.error), reverse=True)
    outlooks = _with_errors(_shown([leader, *others], asked))
    return Analysis("endgame", outlooks, endgame.proved, endgame)


def _estimate(prover: Prover, candidates: list[Candidate]) -> None:
    """The first moves get a moment even if the time is up, so that one can be chosen."""
    try:
        prover.estimate(candidates)
    except SearchTimeout:
        with suppress(SearchTimeout):
            if not prover.ranked():
                prover.estimate(candidates[:1], Watch(_SECONDS_FOR_FIRST_ESTIMATES))


def _settled(prover: Prover) -> list[Candidate]:
    return [candidate for candidate in prover.ranked() if candidate.lowest == candidate.highest]


def _standing_of_simulated(outlook: Outlook) -> _Standing:
    """A move that wins all of n deals has no error, but may lose 3 in n (the rule of three)."""
    doubt = max(_LEAD_OF_AN_ESTIMATE, min(2 * outlook.win_error, 1), 3 / outlook.iterations)
    has_figures = outlook.win_error < math.inf
    return _Standing(has_figures, outlook.win_chance - doubt, False, outlook.equity)


def _outlook(tools: Tools, position: Position, game: LateGame, candidate: Candidate) -> Outlook:
    """Its errors are its own, and not yet those of a difference."""
    lowest, highest = map(game.win_chance, (candidate.lowest, candidate.highest))
    if candidate.is_estimated:
        value, margin = candidate.figures
        chance = game.win_chance(value)
        reply_score = game.mean([score for _, score in candidate.estimates])
    else:  # There was no time, so it goes by the scores alone.
        margin = position.lead + candidate.score
        if not game.has_draws:
            margin = min(max(margin, candidate.lowest), candidate.highest)
        laid = candidate.move._packed.tile_count if candidate.move else 0
        chance = 1 - tools.win_chances().chance(len(kinds_on(position.board)) + laid, -margin)
        chance, reply_score = min(max(chance, lowest), highest), 0.0
    has_exact_spread = not game.has_draws and candidate.lowest == candidate.highest
    return Outlook(
        candidate.move,
        chance,
        float(margin - position.lead),
        0.0 if has_exact_spread else math.inf,
        reply_score,
        0,
        (highest - lowest) / 2,
        (lowest, highest),
        _is_a_guess=not candidate.is_estimated,
    )


def _shown(in_order: list[Outlook], asked: Asked) -> list[Outlook]:
    first = next(one for one in in_order if one.move is None or one.move is not asked.phony)
    in_order = [first, *(outlook for outlook in in_order if outlook is not first)]
    to_include = set(asked.include)
    return [one for at, one in enumerate(in_order) if at < asked.top or one.move in to_include]


def _with_errors(outlooks: list[Outlook]) -> tuple[Outlook, ...]:
    """Turn each move's own errors into those of its difference from the first."""
    first, *others = outlooks
    return (
        replace(first, error=0.0, win_error=0.0),
        *(
            replace(one, error=one.error + first.error, win_error=one.win_error + first.win_error)
            for one in others
        ),
    )
