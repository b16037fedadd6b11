"""Verdict: how one turn of a game compares with the best that its rack had."""

from dataclasses import dataclass
from typing import Any

from fastpuzzle.boards.games.game import Game
from fastpuzzle.boards.games.turn import Turn
from fastpuzzle.boards.model._move import PackedMove
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.move_text import pack_move
from fastpuzzle.boards.moves._context import FinderContext
from fastpuzzle.boards.moves.checking import unknown_words
from fastpuzzle.boards.moves.finder import MoveFinder
from fastpuzzle.stored import Value


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Value):
    """One turn, judged by static equity: there is no simulation, and no search of the endgame.

    Attributes:
        turn: The turn that is judged.
        best: The best move or exchange, or None if the rack had neither.
        loss: The best's equity less the turn's, and at least 0. Without leaves, it is in score.
        unknown: The words that the turn made, and that the list lacks.
    """

    __slots__ = ("best", "loss", "turn", "unknown")
    _stored_as = "Verdict", 1

    turn: Turn
    best: Move | None
    loss: float
    unknown: tuple[str, ...]

    def _inputs(self) -> tuple[Any, ...]:
        return self.turn, self.best, self.loss, self.unknown

    def __repr__(self) -> str:
        return f"<Verdict on {self.turn.move or 'a pass'}: best {self.best}, loss {self.loss:.1f}>"


def review_statically(finder: MoveFinder, game: Game) -> list[Verdict]:
    verdicts = []
    for turn in game.turns:
        rack = _whole_rack(finder, turn)
        if rack is not None:
            verdicts.append(_judge(finder, turn, rack))
    return verdicts


def _whole_rack(finder: MoveFinder, turn: Turn) -> bytes | None:
    """None for a turn that is no choice, or whose rack or tiles are not wholly known."""
    if turn.rack is None or (turn.move is None and turn.kind != "pass"):
        return None
    rack = finder.read_tiles(turn.rack)
    rules = finder.rules._coded
    if len(rack) > rules.rack_size:
        return None
    if len(rack) < rules.rack_size and rules.in_bag(turn.board._cells) > 0:
        return None
    return rack


def _judge(finder: MoveFinder, turn: Turn, rack: bytes) -> Verdict:
    cells = turn.board._cells
    packed = PackedMove() if turn.move is None else pack_move(turn.move, finder.rules, cells)
    score = 0 if turn.move is None else turn.move.score
    played = Move(packed, score, FinderContext(finder, cells, rack))
    unknown = unknown_words(finder, packed, cells)
    found = finder.moves(cells, rack, finder.leave_table_if_any(), 1, exchanges=True)
    if not found:
        return Verdict(turn, None, 0.0, unknown)
    return Verdict(turn, found[0], max(_value(found[0]) - _value(played), 0.0), unknown)


def _value(move: Move) -> float:
    equity = move.equity
    return float(move.score) if equity is None else equity
