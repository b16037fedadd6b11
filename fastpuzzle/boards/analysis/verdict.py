"""Verdict: how one turn of a game compares with the best that its rack had."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from fastpuzzle.boards.analysis.outlook import CLOSE, finite_or_none, plus_minus
from fastpuzzle.boards.games.game import Game
from fastpuzzle.boards.games.turn import Turn
from fastpuzzle.boards.model.move import Move
from fastpuzzle.stored import Value
from fastpuzzle.text.printed_tables import Columns, html_table

LARGE_LOSS = 15
LARGE_WIN_LOSS = 0.05


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Value):
    """One turn, set against the best move.

    Attributes:
        turn: The turn that is judged. A withdrawn move is judged as the pass that it became.
        best: The best move or exchange, or None if that is a pass.
        loss: The best's equity less the turn's, and at least 0. Without leaves, it is in score.
        unknown: The words that the turn made, and that the list lacks.
        win_chance: The player's after the turn, or None without simulation.
        win_loss: The best's win chance less the turn's, or None without simulation.
        win_error: The standard error of `win_loss`, or None without simulation. After a search,
            it is half of the range that is not proved.
        proved: Whether `win_loss` is exact. With the bag empty, so then is `loss`.
    """

    _stored_as = "Verdict", 3

    turn: Turn
    best: Move | None
    loss: float
    unknown: tuple[str, ...]
    win_chance: float | None = None
    win_loss: float | None = None
    win_error: float | None = None
    proved: bool = False
    _error: float = 0.0  # of `loss`
    _is_withdrawn: bool = False

    def _inputs(self) -> tuple[Any, ...]:
        wins = self.win_chance, self.win_loss, self.win_error
        hidden = self._error, self._is_withdrawn
        return self.turn, self.best, self.loss, self.unknown, *wins, self.proved, *hidden

    def to_dict(self) -> dict[str, Any]:
        """Give the turn and its figures as plain values, as the command prints them in JSON.

        Returns:
            A new dict.
        """
        turn = self.turn
        return {
            "player": turn.player,
            "kind": turn.kind,
            "rack": turn.rack,
            "move": None if turn.move is None else turn.move.to_dict(),
            "withdrawn": self._is_withdrawn,
            "best": None if self.best is None else self.best.to_dict(),
            "loss": self.loss,
            "unknown": list(self.unknown),
            "win_chance": self.win_chance,
            "win_loss": self.win_loss,
            "win_error": finite_or_none(self.win_error),
            "proved": self.proved,
        }

    def __repr__(self) -> str:
        played = played_text(self) if self.turn.move else "a pass"
        return f"<Verdict on {played}: best {self.best or 'a pass'}, loss {self.loss:.1f}>"


class Review(list[Verdict]):
    """A list that a notebook shows as a table. It pickles as a plain one."""

    def __init__(self, game: Game, verdicts: Iterable[Verdict]) -> None:
        super().__init__(verdicts)
        self._game = game

    def _repr_html_(self) -> str | None:
        if not {id(verdict.turn) for verdict in self} <= set(map(id, self._game.turns)):
            return None  # Verdicts on another game have been added.
        return html_table(verdict_columns(self._game, self), stressed=large_losses(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def large_losses(verdicts: list[Verdict]) -> list[int]:
    """Their positions."""
    return [at for at, verdict in enumerate(verdicts) if _is_large(verdict)]


def _is_large(verdict: Verdict) -> bool:
    """A loss within twice its error may be chance."""
    win_loss = verdict.win_loss or 0
    in_points = verdict.loss >= LARGE_LOSS and verdict.loss > CLOSE * verdict._error
    return in_points or (win_loss >= LARGE_WIN_LOSS and win_loss > CLOSE * (verdict.win_error or 0))


def verdict_columns(game: Game, verdicts: list[Verdict]) -> Columns:
    numbers = {id(turn): number for number, turn in enumerate(game.turns, 1)}
    columns: dict[str, list[str]] = defaultdict(list)
    for verdict in verdicts:
        turn = verdict.turn
        number = numbers[id(turn)]
        move = None if verdict._is_withdrawn else turn.move
        is_best = verdict.best == move
        columns[">Turn"].append(str(number))
        columns["Player"].append(game.players[turn.player])
        columns[">Bag"].append(str(turn.board.rules._coded.in_bag(turn.board._cells)))
        columns["Rack"].append(turn.rack or "")
        columns["Played"].append(played_text(verdict))
        columns[">Score"].append(str(move.score if move else 0))
        columns[">Totals"].append(_totals_after(game, number))
        columns["Best"].append("the same" if is_best else str(verdict.best or "pass"))
        columns[">Its score"].append("" if is_best or not verdict.best else str(verdict.best.score))
        columns[">Loss"].append(f"{verdict.loss:.1f}")
        columns[">Wins"].append(_share(verdict.win_chance))
        columns[">Wins lost"].append(_share(verdict.win_loss))
        columns["Basis"].append(_basis(verdict))
        columns[""].append("!" if _is_large(verdict) else "")
        columns["Not in the list"].append(" ".join(verdict.unknown))
    return columns


def played_text(verdict: Verdict) -> str:
    played = str(verdict.turn.move or "pass")
    return f"{played} (withdrawn)" if verdict._is_withdrawn else played


def _totals_after(game: Game, number: int) -> str:
    """The scores once a turn has stood, or has been withdrawn."""
    while number < len(game.turns) and game.turns[number].kind in ("withdrawn", "challenge"):
        number += 1
    return " to ".join(map(str, game._record.scores(number)))


def _basis(verdict: Verdict) -> str:
    if verdict.win_error is None:
        return ""
    if verdict.proved:
        return "proved"
    if not verdict.win_error or math.isinf(verdict._error):  # A search has no standard error.
        return "estimated"
    return f"estimated, {plus_minus(verdict.win_error, '.1%')}"


def _share(chance: float | None) -> str:
    return "" if chance is None else f"{chance:.1%}"
