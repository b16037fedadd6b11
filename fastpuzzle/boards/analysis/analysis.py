"""Analysis: the best moves of a position, and how far that is proved."""

from dataclasses import dataclass
from typing import Any

from fastpuzzle.boards.analysis.endgame import Endgame, endgame_columns, endgame_note
from fastpuzzle.boards.analysis.outlook import Outlook, move_columns, outlook_columns, outlook_note
from fastpuzzle.boards.model.move import Move
from fastpuzzle.errors import counted
from fastpuzzle.stored import Value
from fastpuzzle.text.printed_tables import Columns, html_table


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Value):
    """The moves of one position, compared.

    Attributes:
        method: "simulation", "pre-endgame" or "endgame".
        outlooks: The best moves and those that were included, best first.
        proved: Whether the best move that empties the bag, and its value, are settled.
        endgame: The best line of play if the bag is empty, or else None.
    """

    __slots__ = ("endgame", "method", "outlooks", "proved")
    _stored_as = "Analysis", 1

    method: str
    outlooks: tuple[Outlook, ...]
    proved: bool
    endgame: Endgame | None

    def _inputs(self) -> tuple[Any, ...]:
        return self.method, self.outlooks, self.proved, self.endgame

    @property
    def best(self) -> Move | None:
        """The first outlook's move, or None for a pass."""
        return self.outlooks[0].move

    def to_dict(self) -> dict[str, Any]:
        """Give the figures as plain values, as the command prints them in JSON.

        Returns:
            A new dict.
        """
        return {
            "method": self.method,
            "best": None if self.best is None else self.best.to_dict(),
            "proved": self.proved,
            "outlooks": [outlook.to_dict() for outlook in self.outlooks],
            "endgame": None if self.endgame is None else self.endgame.to_dict(),
        }

    def _repr_html_(self) -> str:
        page = html_table(analysis_columns(self), analysis_note(self), stressed=[0])
        if self.endgame is not None:
            page += html_table(endgame_columns(self.endgame), endgame_note(self.endgame))
        return page

    def __repr__(self) -> str:
        first = self.outlooks[0]
        basis = "proved" if _is_proved(self, first) and self.proved else "estimated"
        wins = f"wins {first.win_chance:.1%}, {basis}"
        return f"<Analysis by {self.method}: {self.best or 'a pass'} {wins}>"


def analysis_columns(analysis: Analysis) -> Columns:
    outlooks = analysis.outlooks
    if analysis.method == "simulation":
        return outlook_columns(outlooks)
    form = "+.0f" if analysis.method == "endgame" else "+.1f"
    return {
        **move_columns(outlooks),
        ">Wins": [f"{outlook.win_chance:.1%}" for outlook in outlooks],
        ">Spread": [format(outlook.equity, form) for outlook in outlooks],
        "Basis": [_basis(analysis, outlook) for outlook in outlooks],
    }


def analysis_note(analysis: Analysis) -> str:
    if analysis.method == "simulation":
        return outlook_note(analysis.outlooks)
    if analysis.method == "endgame":
        return "The spread is the change in your lead, with best play after the move."
    searched = [outlook for outlook in analysis.outlooks if not outlook.iterations]
    if not searched:
        return "These are estimates, as none of these moves empties the bag."
    claim = "proved" if analysis.proved else "not proved"
    note = f"The best move that empties the bag is {claim}. Each spread is an estimate."
    if any(outlook.move is None for outlook in searched):
        note += " Two passes in a row are taken to end the game."
    return note


def _is_proved(analysis: Analysis, outlook: Outlook) -> bool:
    if analysis.method == "endgame":
        return analysis.proved and outlook.error == 0
    return outlook.win_bounds[0] == outlook.win_bounds[1]


def _basis(analysis: Analysis, outlook: Outlook) -> str:
    lowest, highest = outlook.win_bounds
    if outlook.iterations:
        return f"simulated, {counted(outlook.iterations, 'deal')}"
    if _is_proved(analysis, outlook):
        return "proved"
    if outlook._is_a_guess:
        return "not searched"
    if lowest == highest:
        return "the wins are proved"
    return "estimated" if highest - lowest == 1 else f"estimated, {lowest:.0%} to {highest:.0%}"
