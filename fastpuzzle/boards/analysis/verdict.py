"""Verdict: how one turn of a game compares with the best that its rack had."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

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
        turn: The turn that is judged.
        best: The best move or exchange, or None if that is a pass.
        loss: The best's equity less the turn's, and at least 0. Without leaves, it is in score.
        unknown: The words that the turn made, and that the list lacks.
        win_chance: The player's after the turn, or None without simulation.
        win_loss: The best's win chance less the turn's, or None without simulation.
    """

    __slots__ = ("best", "loss", "turn", "unknown", "win_chance", "win_loss")
    _stored_as = "Verdict", 2

    turn: Turn
    best: Move | None
    loss: float
    unknown: tuple[str, ...]
    win_chance: float | None
    win_loss: float | None

    def _inputs(self) -> tuple[Any, ...]:
        return self.turn, self.best, self.loss, self.unknown, self.win_chance, self.win_loss

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        turn, best, loss, unknown, *chances = inputs
        return cls(turn, best, loss, unknown, *(chances or (None, None)))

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
            "best": None if self.best is None else self.best.to_dict(),
            "loss": self.loss,
            "unknown": list(self.unknown),
            "win_chance": self.win_chance,
            "win_loss": self.win_loss,
        }

    def __repr__(self) -> str:
        played = self.turn.move or "a pass"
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
    return verdict.loss >= LARGE_LOSS or (verdict.win_loss or 0) >= LARGE_WIN_LOSS


def verdict_columns(game: Game, verdicts: list[Verdict]) -> Columns:
    numbers = {id(turn): number for number, turn in enumerate(game.turns, 1)}
    withdrawn = game._record.withdrawn()
    columns: dict[str, list[str]] = defaultdict(list)
    for verdict in verdicts:
        turn = verdict.turn
        number = numbers[id(turn)]
        played = str(turn.move or "pass")
        move = None if number - 1 in withdrawn else turn.move
        if number - 1 in withdrawn:
            played += " (withdrawn)"
        is_best = verdict.best == move
        columns[">Turn"].append(str(number))
        columns["Player"].append(game.players[turn.player])
        columns["Rack"].append(turn.rack or "")
        columns["Played"].append(played)
        columns[">Score"].append(str(move.score if move else 0))
        columns["Best"].append("the same" if is_best else str(verdict.best or "pass"))
        columns[">Its score"].append("" if is_best or not verdict.best else str(verdict.best.score))
        columns[">Loss"].append(f"{verdict.loss:.1f}")
        columns[">Wins"].append(_share(verdict.win_chance))
        columns[">Wins lost"].append(_share(verdict.win_loss))
        columns[""].append("!" if _is_large(verdict) else "")
        columns["Not in the list"].append(" ".join(verdict.unknown))
    return columns


def _share(chance: float | None) -> str:
    return "" if chance is None else f"{chance:.1%}"
