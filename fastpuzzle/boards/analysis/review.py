"""Judges each turn of a game: by equity, or by simulation and the endgame."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from fastpuzzle.boards.analysis.analyst import Analyst, is_endgame
from fastpuzzle.boards.analysis.endgame import solved_endgame
from fastpuzzle.boards.analysis.endgame_solving import Start
from fastpuzzle.boards.analysis.simulation import Effort, simulate
from fastpuzzle.boards.analysis.verdict import Review, Verdict
from fastpuzzle.boards.engine._results import FinderContext
from fastpuzzle.boards.engine.checking import unknown_words
from fastpuzzle.boards.engine.finder import MoveFinder
from fastpuzzle.boards.games.game import Game
from fastpuzzle.boards.games.history import History
from fastpuzzle.boards.games.position import Position, PositionFields, position_after
from fastpuzzle.boards.games.record import GameRecord
from fastpuzzle.boards.games.turn import Turn
from fastpuzzle.boards.model._move import EXCHANGE, PASS, PackedMove
from fastpuzzle.boards.model._rules import GOING_OUT_FACTOR
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.move_text import pack_move
from fastpuzzle.errors import InputError, warn
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.progress import Meter, Progress

_CANDIDATES = 10
_SECONDS_FOR_AN_ENDGAME = 10.0


class Decision(NamedTuple):
    """A turn in which a player chose, and whose rack and tiles are wholly known."""

    number: int
    """Counted from 1."""
    turn: Turn
    known: PositionFields
    played: Move
    """A pass too, which is also what a withdrawn move became."""
    unknown: tuple[str, ...]

    @property
    def move(self) -> Move | None:
        return None if self.played._packed.kind == PASS else self.played


def _decisions_in(finder: MoveFinder, game: GameRecord) -> Iterator[Decision]:
    history = History(game)
    withdrawn = game.withdrawn()
    for count, turn in enumerate(game.turns):
        if turn.move is None and turn.kind != "pass":
            continue
        known = position_after(game, history.go_to(count))
        if not known.rack:
            continue
        cells = turn.board._cells
        packed = PackedMove() if turn.move is None else pack_move(turn.move, finder.rules, cells)
        unknown = unknown_words(finder, packed, cells)
        if count in withdrawn:
            packed = PackedMove()
        context = FinderContext(finder, cells, finder.read_rack(known.rack))
        played = Move(packed, packed.score(finder.rules._coded, cells), context)
        yield Decision(count + 1, turn, known, played, unknown)


def review(analyst: Analyst, game: Game, effort: Effort | None, progress: Progress) -> Review:
    """Judge by simulation if `effort` is given, or else by equity."""
    if effort and len(game.players) > 2:
        raise InputError(f"Simulation is for two players, but this game has {len(game.players)}.")
    game._record.check_scores()
    decisions = list(_decisions_in(analyst.finder, game._record))
    verdicts = []
    with Meter(progress, "turns", len(decisions)) as meter:
        for decision in decisions:
            if effort:
                verdicts.append(_by_looking_ahead(analyst, decision, effort))
            else:
                verdicts.append(_by_equity(analyst.finder, decision))
            meter.advance(1)
    return Review(game, verdicts)


def _by_equity(finder: MoveFinder, decision: Decision) -> Verdict:
    cells, rack = decision.turn.board._cells, finder.read_rack(decision.known.rack)
    found = finder.moves(cells, rack, finder.leave_table_if_any(), 1, exchanges=True)
    if not found:
        return Verdict(decision.turn, None, 0.0, decision.unknown, None, None)
    loss = max(_value(found[0]) - _value(decision.played), 0.0)
    return Verdict(decision.turn, found[0], loss, decision.unknown, None, None)


def _value(move: Move) -> float:
    equity = move.equity
    return float(move.score) if equity is None else equity


def _by_looking_ahead(analyst: Analyst, decision: Decision, effort: Effort) -> Verdict:
    try:
        position = _possible_position(decision)
    except InputError as error:
        warn(f"Turn {decision.number} is judged by equity alone. {error}")
        return _by_equity(analyst.finder, decision)
    if is_endgame(position):
        return _by_endgame(analyst.finder, decision, position)
    return _by_simulation(analyst, decision, position, effort)


def _possible_position(decision: Decision) -> Position:
    """Raises an InputError for a turn that no real game could have had."""
    position = decision.known.checked()
    if not position.unseen:
        raise InputError("The other player has no tiles.")
    packed = decision.played._packed
    needed = max(position.board.rules.exchange_minimum, packed.tile_count)
    if packed.kind == EXCHANGE and position.bag < needed:
        raise InputError("The bag has too few tiles for its exchange.")
    return position


def _by_simulation(
    analyst: Analyst, decision: Decision, position: Position, effort: Effort
) -> Verdict:
    played = decision.move
    # Among equals, the move that was played comes first.
    others = analyst.first_moves(position.board, position._tiles, _CANDIDATES)
    moves = list(dict.fromkeys([played, *others]))
    outlooks = simulate(analyst.finder, analyst.win_chances(), position, moves, effort)
    own = next(outlook for outlook in outlooks if outlook.move == played)
    best = outlooks[0]
    if best is own and played and decision.unknown:
        best = outlooks[1]
    loss = max(best.equity - own.equity, 0.0)
    win_loss = max(best.win_chance - own.win_chance, 0.0)
    return Verdict(decision.turn, best.move, loss, decision.unknown, own.win_chance, win_loss)


def _by_endgame(finder: MoveFinder, decision: Decision, position: Position) -> Verdict:
    deadline = time.monotonic() + _SECONDS_FOR_AN_ENDGAME
    start = Start.of(position)
    endgame = solved_endgame(finder, start, Watch(_SECONDS_FOR_AN_ENDGAME / 2))
    best = endgame.moves[0]
    spread = endgame.spread
    is_proved = True
    if best != decision.move:
        watch = Watch(deadline - time.monotonic())
        spread, is_proved = _spread_after(finder, start, decision.played, watch)
    if not (is_proved and endgame.proved):
        warn(f"Turn {decision.number} is only estimated: its endgame was not proved in time.")
    if spread >= endgame.spread and not (decision.move and decision.unknown):
        best = decision.move
    loss = float(max(endgame.spread - spread, 0))
    win_chance = _result(position.lead + spread)
    win_loss = max(_result(position.lead + endgame.spread) - win_chance, 0.0)
    return Verdict(decision.turn, best, loss, decision.unknown, win_chance, win_loss)


def _spread_after(finder: MoveFinder, start: Start, move: Move, watch: Watch) -> tuple[int, bool]:
    """What a move or a pass gains with best play after it, and whether that is proved."""
    rules = finder.rules
    leave = move._packed.leave(start.rack, rules._coded.blank)
    if not leave:
        values = [*rules.tile_set.values.values(), 0]
        return move.score + GOING_OUT_FACTOR * sum(values[kind] for kind in start.other), True
    cells = move._packed.laid_on(rules._coded, start.cells)
    after = Start(cells, start.other, leave, follows_pass=move._packed.tile_count == 0)
    reply = solved_endgame(finder, after, watch)
    return move.score - reply.spread, reply.proved


def _result(lead: int) -> float:
    if lead == 0:
        return 0.5
    return float(lead > 0)
