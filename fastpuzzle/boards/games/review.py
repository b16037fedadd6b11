"""Verdict: how one turn of a game compares with the best that its rack had."""

from typing import Any

from fastpuzzle.boards.checking import unknown_words
from fastpuzzle.boards.finder import MoveFinder
from fastpuzzle.boards.games.turn import Turn
from fastpuzzle.boards.laying import in_bag, read_move
from fastpuzzle.boards.move import Move
from fastpuzzle.stored import Value


class Verdict(Value):
    """One turn, judged by static equity: there is no simulation, and no search of the endgame."""

    __slots__ = ("_best", "_loss", "_turn", "_unknown")
    _stored_as = "Verdict", 1

    def __init__(
        self, turn: Turn, best: Move | None, loss: float, unknown: tuple[str, ...]
    ) -> None:
        self._turn, self._best, self._loss, self._unknown = turn, best, loss, unknown

    def _inputs(self) -> tuple[Any, ...]:
        return self._turn, self._best, self._loss, self._unknown

    @property
    def turn(self) -> Turn:
        """The turn that is judged."""
        return self._turn

    @property
    def best(self) -> Move | None:
        """The best move or exchange, or None if the rack had neither."""
        return self._best

    @property
    def loss(self) -> float:
        """The best's equity less the turn's, and at least 0. Without leaves, it is in score."""
        return self._loss

    @property
    def unknown(self) -> tuple[str, ...]:
        """The words that the turn made, and that the list lacks."""
        return self._unknown

    def __repr__(self) -> str:
        return (
            f"<Verdict on {self._turn.move or 'a pass'}: best {self._best}, loss {self._loss:.1f}>"
        )


def judge(finder: MoveFinder, turn: Turn) -> Verdict | None:
    """None for a turn that is no choice, or whose rack or tiles are not wholly known."""
    rules, cells, move = finder.rules, turn.board._cells, turn.move
    if turn.rack is None or not (move or turn.kind == "pass"):
        return None
    rack = finder.read_tiles(turn.rack)
    if len(rack) > rules.rack_size or (len(rack) < rules.rack_size and in_bag(rules, cells)):
        return None
    best = next(iter(finder.moves(cells, rack, finder.table, 1, None, exchanges=True)), None)
    score, leave = (move.score, move.leave or "") if move else (0, turn.rack)
    loss = 0.0 if best is None else float(best.score - score)
    equity = finder.equity(cells, score, list(finder.read_tiles(leave)))
    if best is not None and best.equity is not None and equity is not None:
        loss = best.equity - equity
    unknown: tuple[str, ...] = ()
    if turn.kind == "move":
        unknown = unknown_words(finder, read_move(str(move), rules, cells, literal=True))
    return Verdict(turn, best, max(loss, 0.0), unknown)
