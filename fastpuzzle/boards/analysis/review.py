"""Judges each turn of a game: by equity, or by simulation and the endgame."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from fastpuzzle.boards.analysis.analyst import MAX_LEAD, Analyst
from fastpuzzle.boards.analysis.endgame import solved_endgame
from fastpuzzle.boards.analysis.endgame_solving import Start
from fastpuzzle.boards.analysis.simulation import Effort, Situation, simulate
from fastpuzzle.boards.analysis.verdict import Review, Verdict
from fastpuzzle.boards.engine._results import FinderContext
from fastpuzzle.boards.engine.checking import unknown_words
from fastpuzzle.boards.engine.finder import MoveFinder
from fastpuzzle.boards.games.game import Game
from fastpuzzle.boards.games.turn import Turn
from fastpuzzle.boards.model._move import EXCHANGE, PackedMove
from fastpuzzle.boards.model._rules import GOING_OUT_FACTOR
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.move_text import pack_move
from fastpuzzle.errors import InputError, warn
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.progress import Meter, Progress

_CANDIDATES = 10
_SECONDS_FOR_AN_ENDGAME = 10.0


class Choice(NamedTuple):
    """A turn in which a player chose, and whose rack and tiles are wholly known."""

    position: int
    turn: Turn
    rack: bytes
    played: Move
    """A pass too."""
    unknown: tuple[str, ...]


def _choices_in(finder: MoveFinder, game: Game) -> Iterator[Choice]:
    for position, turn in enumerate(game.turns):
        rack = _whole_rack(finder, turn)
        if rack is None:
            continue
        cells = turn.board._cells
        packed = PackedMove() if turn.move is None else pack_move(turn.move, finder.rules, cells)
        score = 0 if turn.move is None else turn.move.score
        played = Move(packed, score, FinderContext(finder, cells, rack))
        yield Choice(position, turn, rack, played, unknown_words(finder, packed, cells))


def _whole_rack(finder: MoveFinder, turn: Turn) -> bytes | None:
    if turn.rack is None or (turn.move is None and turn.kind != "pass"):
        return None
    rack = finder.read_tiles(turn.rack)
    rules = finder.rules._coded
    if len(rack) > rules.rack_size:
        return None
    if len(rack) < rules.rack_size and rules.in_bag(turn.board._cells) > 0:
        return None
    return rack


def review(analyst: Analyst, game: Game, effort: Effort | None, progress: Progress) -> Review:
    """Judge by simulation if `effort` is given, or else by equity."""
    if effort and len(game.players) > 2:
        raise InputError(f"Simulation is for two players, but this game has {len(game.players)}.")
    choices = list(_choices_in(analyst.finder, game))
    verdicts = []
    with Meter(progress, "turns", len(choices)) as meter:
        for choice in choices:
            if effort:
                verdicts.append(_by_looking_ahead(analyst, choice, game, effort))
            else:
                verdicts.append(_by_equity(analyst.finder, choice))
            meter.advance(1)
    return Review(game, verdicts)


def _by_equity(finder: MoveFinder, choice: Choice) -> Verdict:
    cells = choice.turn.board._cells
    found = finder.moves(cells, choice.rack, finder.leave_table_if_any(), 1, exchanges=True)
    if not found:
        return Verdict(choice.turn, None, 0.0, choice.unknown, None, None)
    loss = max(_value(found[0]) - _value(choice.played), 0.0)
    return Verdict(choice.turn, found[0], loss, choice.unknown, None, None)


def _value(move: Move) -> float:
    equity = move.equity
    return float(move.score) if equity is None else equity


def _by_looking_ahead(analyst: Analyst, choice: Choice, game: Game, effort: Effort) -> Verdict:
    lead = game._record.lead_before(choice.position, choice.turn.player)
    lead = min(max(lead, -MAX_LEAD), MAX_LEAD)
    try:
        unseen = _unseen(analyst, choice, game)
    except InputError as error:
        warn(f"Turn {choice.position + 1} is judged by equity alone. {error}")
        return _by_equity(analyst.finder, choice)
    if len(unseen) <= analyst.finder.rules.rack_size:
        return _by_endgame(analyst.finder, choice, unseen, lead)
    return _by_simulation(analyst, choice, unseen, lead, effort)


def _unseen(analyst: Analyst, choice: Choice, game: Game) -> bytes:
    """Raises an InputError for a turn that no real game could have had."""
    size = analyst.finder.rules.rack_size
    unseen = analyst.unseen(choice.turn.board, choice.rack)
    if not unseen:
        raise InputError("The other player has no tiles.")
    if len(choice.rack) < game._record.tiles_held(choice.position, choice.turn.player):
        raise InputError("Its rack is recorded only in part.")
    if choice.played._packed.kind == EXCHANGE and len(unseen) < 2 * size:
        raise InputError("The bag has too few tiles for its exchange.")
    return unseen


def _by_simulation(
    analyst: Analyst, choice: Choice, unseen: bytes, lead: int, effort: Effort
) -> Verdict:
    board = choice.turn.board
    played = None if choice.turn.move is None else choice.played
    # Among equals, the move that was played comes first.
    moves = list(dict.fromkeys([played, *analyst.first_moves(board, choice.rack, _CANDIDATES)]))
    situation = Situation(board._cells, choice.rack, b"", unseen, lead)
    outlooks = simulate(analyst.finder, analyst.win_chances(), situation, moves, effort)
    own = next(outlook for outlook in outlooks if outlook.move == played)
    best = outlooks[0]
    if best is own and choice.unknown:
        best = outlooks[1]
    loss = max(best.equity - own.equity, 0.0)
    win_loss = max(best.win_chance - own.win_chance, 0.0)
    return Verdict(choice.turn, best.move, loss, choice.unknown, own.win_chance, win_loss)


def _by_endgame(finder: MoveFinder, choice: Choice, other: bytes, lead: int) -> Verdict:
    deadline = time.monotonic() + _SECONDS_FOR_AN_ENDGAME
    start = Start(choice.turn.board._cells, choice.rack, other)
    endgame = solved_endgame(finder, start, Watch(_SECONDS_FOR_AN_ENDGAME / 2))
    best = endgame.moves[0]
    spread = endgame.spread
    is_proved = True
    if best != choice.turn.move:
        watch = Watch(deadline - time.monotonic())
        spread, is_proved = _spread_after(finder, start, choice.played, watch)
    if not (is_proved and endgame.proved):
        warn(f"Turn {choice.position + 1} is only estimated: its endgame was not proved in time.")
    if spread >= endgame.spread and not choice.unknown:
        best = None if choice.turn.move is None else choice.played
    loss = float(max(endgame.spread - spread, 0))
    win_chance = _result(lead + spread)
    win_loss = max(_result(lead + endgame.spread) - win_chance, 0.0)
    return Verdict(choice.turn, best, loss, choice.unknown, win_chance, win_loss)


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
