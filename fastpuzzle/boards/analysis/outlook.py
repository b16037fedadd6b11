"""Outlook: how one move is likely to turn out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fastpuzzle.boards.model.move import Move
from fastpuzzle.errors import counted
from fastpuzzle.stored import Value
from fastpuzzle.text.printed_tables import Columns, html_table

CLOSE = 2  # standard errors, which chance exceeds about one time in twenty


@dataclass(frozen=True, eq=False, repr=False)
class Outlook(Value):
    """One move, with means over its rollouts or over the draws from the bag.

    Attributes:
        move: The move or the exchange, or None for a pass.
        win_chance: From 0 to 1, where a drawn game counts a half.
        equity: The change in spread, plus the player's last leave, less the other's.
        error: The standard error of its difference in equity from the first move's. For a move
            that was searched, it is 0 if that difference is proved, and else infinite.
        reply_score: The score of the next turn.
        iterations: How many deals were played, or 0 for a move that was searched.
        win_error: The standard error of its difference in win chance from the first move's. For a
            move that was searched, it is half of the range that is not proved.
        win_bounds: The lowest and the highest win chance that is proved.
    """

    _stored_as = "Outlook", 2

    move: Move | None
    win_chance: float
    equity: float
    error: float
    reply_score: float
    iterations: int
    win_error: float = math.inf  # Format 1 has none.
    win_bounds: tuple[float, float] = (0.0, 1.0)
    _is_a_guess: bool = False  # from the scores alone, as there was no time for more

    def _inputs(self) -> tuple[Any, ...]:
        figures = self.win_chance, self.equity, self.error, self.reply_score, self.iterations
        return self.move, *figures, self.win_error, self.win_bounds, self._is_a_guess

    def to_dict(self) -> dict[str, Any]:
        """Give the figures as plain values, as the command prints them in JSON.

        Returns:
            A new dict.
        """
        return {
            "move": None if self.move is None else self.move.to_dict(),
            "win_chance": self.win_chance,
            "equity": self.equity,
            "error": finite_or_none(self.error),
            "reply_score": self.reply_score,
            "iterations": self.iterations,
            "win_error": finite_or_none(self.win_error),
            "win_bounds": list(self.win_bounds),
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


def finite_or_none(number: float | None) -> float | None:
    """JSON has no infinity."""
    return number if number is not None and math.isfinite(number) else None


def move_columns(outlooks: Sequence[Outlook]) -> Columns:
    moves = [outlook.move for outlook in outlooks]
    return {
        "Move": [str(move or "pass") for move in moves],
        ">Score": [str(move.score if move else 0) for move in moves],
        "Leave": [move.leave or "" if move else "" for move in moves],
    }


def outlook_columns(outlooks: Sequence[Outlook]) -> Columns:
    """The table of a simulation."""
    first, *others = outlooks
    has_dropped = any(outlook.iterations != first.iterations for outlook in others)
    return {
        "": ["", *("*" if _is_close(outlook, first) else "" for outlook in others)],
        **move_columns(outlooks),
        ">Wins": [f"{outlook.win_chance:.1%}" for outlook in outlooks],
        ">Error": ["", *(plus_minus(outlook.win_error, ".1%") for outlook in others)],
        ">Equity": [f"{outlook.equity:.1f}" for outlook in outlooks],
        ">Its error": ["", *(plus_minus(outlook.error, ".1f") for outlook in others)],
        ">Reply": [f"{outlook.reply_score:.1f}" for outlook in outlooks],
        ">Deals": [f"{outlook.iterations:,}" for outlook in outlooks if has_dropped],
    }


def outlook_note(outlooks: Sequence[Outlook]) -> str:
    first, *others = outlooks
    note = f"These are estimates, from {counted(first.iterations, 'simulated deal')}."
    if any(outlook.iterations != first.iterations for outlook in others):
        note += " A move with fewer deals was dropped, and is ranked by how far behind it was."
    if any(_is_close(outlook, first) for outlook in others):
        note += " A * marks a move that played them all, and is within two errors of the first."
    return note


def plus_minus(error: float, form: str) -> str:
    return f"±{error:{form}}" if math.isfinite(error) else "?"


def _is_close(outlook: Outlook, first: Outlook) -> bool:
    is_near = outlook.win_chance >= first.win_chance - CLOSE * outlook.win_error
    return is_near and outlook.iterations == first.iterations
