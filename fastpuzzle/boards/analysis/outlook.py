"""Outlook: how one move did in a simulation."""

import math
from dataclasses import dataclass
from typing import Any

from fastpuzzle.boards.model.move import Move
from fastpuzzle.errors import counted
from fastpuzzle.stored import Value
from fastpuzzle.text.printed_tables import Columns, html_table

_CLOSE = 2  # standard errors, which chance exceeds about one time in twenty


@dataclass(frozen=True, eq=False, repr=False)
class Outlook(Value):
    """One move of a simulation, with means over all its rollouts.

    Attributes:
        move: The move or the exchange, or None for a pass.
        win_chance: From 0 to 1, where a draw counts a half.
        equity: The change in spread, plus the player's last leave, less the other's.
        error: The standard error of its difference in equity from the first move's.
        reply_score: The score of the next turn.
        iterations: How many deals were played.
    """

    __slots__ = ("equity", "error", "iterations", "move", "reply_score", "win_chance")
    _stored_as = "Outlook", 1

    move: Move | None
    win_chance: float
    equity: float
    error: float
    reply_score: float
    iterations: int

    def _inputs(self) -> tuple[Any, ...]:
        figures = self.win_chance, self.equity, self.error, self.reply_score, self.iterations
        return self.move, *figures

    def to_dict(self) -> dict[str, Any]:
        """Give the figures as plain values, as the command prints them in JSON.

        Returns:
            A new dict.
        """
        return {
            "move": None if self.move is None else self.move.to_dict(),
            "win_chance": self.win_chance,
            "equity": self.equity,
            "error": self.error if math.isfinite(self.error) else None,
            "reply_score": self.reply_score,
            "iterations": self.iterations,
        }

    def __repr__(self) -> str:
        figures = f"wins {self.win_chance:.1%}, equity {self.equity:.1f}"
        return f"<Outlook of {self.move or 'a pass'}: {figures}>"


class Outlooks(list[Outlook]):
    """A list that a notebook shows as a table. It pickles as a plain one."""

    def _repr_html_(self) -> str | None:
        return html_table(outlook_columns(self), outlook_note(self)) if self else None

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def outlook_columns(outlooks: list[Outlook]) -> Columns:
    moves = [outlook.move for outlook in outlooks]
    others = outlooks[1:]
    return {
        "": ["", *("*" if _is_close(outlook, outlooks[0]) else "" for outlook in others)],
        "Move": [str(move or "pass") for move in moves],
        ">Score": [str(move.score if move else 0) for move in moves],
        "Leave": [move.leave or "" if move else "" for move in moves],
        ">Wins": [f"{outlook.win_chance:.1%}" for outlook in outlooks],
        ">Equity": [f"{outlook.equity:.1f}" for outlook in outlooks],
        ">Error": ["", *(f"±{o.error:.1f}" if math.isfinite(o.error) else "?" for o in others)],
        ">Reply": [f"{outlook.reply_score:.1f}" for outlook in outlooks],
    }


def outlook_note(outlooks: list[Outlook]) -> str:
    note = f"Means over {counted(outlooks[0].iterations, 'deal')}."
    if any(_is_close(outlook, outlooks[0]) for outlook in outlooks[1:]):
        note += " A * marks an equity above the first, or within twice its error."
    return note


def _is_close(outlook: Outlook, first: Outlook) -> bool:
    return outlook.equity >= first.equity - _CLOSE * outlook.error
