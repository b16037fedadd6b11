"""Judges each turn of a game: by equity, or by analysing its position."""

from collections.abc import Iterator
from typing import NamedTuple

from fastpuzzle.boards.analysis.analyst import analyze, method_for
from fastpuzzle.boards.analysis.endgame_solving import pass_ends_game
from fastpuzzle.boards.analysis.tools import Asked, Effort, Tools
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
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.move_text import pack_move
from fastpuzzle.errors import InputError, warn
from fastpuzzle.runtime.progress import Meter, Progress

SECONDS_FOR_A_LATE_TURN = 10.0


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

    @property
    def is_withdrawn(self) -> bool:
        return self.move is None and self.turn.move is not None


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


def review(tools: Tools, game: Game, effort: Effort | None, progress: Progress) -> Review:
    """Judge by simulation if `effort` is given, or else by equity."""
    if effort and len(game.players) > 2:
        raise InputError(f"Simulation is for two players, but this game has {len(game.players)}.")
    game._record.check_scores()
    decisions = list(_decisions_in(tools.finder, game._record))
    verdicts = []
    with Meter(progress, "turns", len(decisions)) as meter:
        for decision in decisions:
            if effort:
                verdicts.append(_by_analysis(tools, decision, effort))
            else:
                verdicts.append(_by_equity(tools.finder, decision))
            meter.advance(1)
    return Review(game, verdicts)


def _by_equity(finder: MoveFinder, decision: Decision) -> Verdict:
    cells, rack = decision.turn.board._cells, finder.read_rack(decision.known.rack)
    found = finder.moves(cells, rack, finder.leave_table_if_any(), 1, exchanges=True)
    best = found[0] if found else None
    loss = 0.0 if best is None else max(_value(best) - _value(decision.played), 0.0)
    return Verdict(decision.turn, best, loss, decision.unknown, _is_withdrawn=decision.is_withdrawn)


def _value(move: Move) -> float:
    equity = move.equity
    return float(move.score) if equity is None else equity


def _by_analysis(tools: Tools, decision: Decision, effort: Effort) -> Verdict:
    try:
        position = _possible_position(decision)
    except InputError as error:
        warn(f"Turn {decision.number} is judged by equity alone. {error}")
        return _by_equity(tools.finder, decision)
    played = decision.move
    phony = played if decision.unknown else None
    # A simulation has no timeout, so that a seed gives the same figures on any machine.
    seconds = None if method_for(position) == "simulation" else SECONDS_FOR_A_LATE_TURN
    analysis = analyze(tools, position, Asked(1, [played], phony), effort.within(seconds))
    best = analysis.outlooks[0]
    own = next(outlook for outlook in analysis.outlooks if outlook.move == played)
    if phony is None and (own.win_chance, own.equity) == (best.win_chance, best.equity):
        best = own
    is_exact = own.win_bounds[0] == own.win_bounds[1] and not best.iterations
    if analysis.method == "endgame":
        is_exact = own.error == 0
    elif played is None and not pass_ends_game(position):
        is_exact = False  # The search lets a pass in reply end the game, though it would go on.
    return Verdict(
        decision.turn,
        best.move,
        max(best.equity - own.equity, 0.0),
        decision.unknown,
        own.win_chance,
        max(best.win_chance - own.win_chance, 0.0),
        own.win_error,
        analysis.proved and is_exact,
        own.error,
        decision.is_withdrawn,
    )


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
