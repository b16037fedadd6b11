"""Endgame: the best play of both players, once the bag is empty."""

import math
from dataclasses import dataclass
from typing import Any

from fastpuzzle.boards.analysis.endgame_solving import EndgamePool, Start, solve
from fastpuzzle.boards.engine._keys import NO_MOVE
from fastpuzzle.boards.engine.finder import MoveFinder
from fastpuzzle.boards.model.move import Move
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.progress import Meter
from fastpuzzle.stored import Value
from fastpuzzle.text.printed_tables import Columns, html_table


@dataclass(frozen=True, eq=False, repr=False)
class Endgame(Value):
    """A line of play to the end of the game, and what it is worth.

    Attributes:
        spread: What the player to move gains on the other, with the tiles that are left.
        moves: Both players' turns in order, with None for a pass.
        bounds: The lowest and the highest spread that best play could give; perhaps infinite.
    """

    __slots__ = ("bounds", "moves", "spread")
    _stored_as = "Endgame", 1

    spread: int
    moves: tuple[Move | None, ...]
    bounds: tuple[float, float]

    def _inputs(self) -> tuple[Any, ...]:
        return self.spread, self.moves, self.bounds

    @property
    def proved(self) -> bool:
        """Whether `spread` is known to be that of best play."""
        return self.bounds[0] == self.bounds[1]

    def to_dict(self) -> dict[str, Any]:
        """Give the line and its figures as plain values, as the command prints them in JSON.

        Returns:
            A new dict.
        """
        return {
            "spread": self.spread,
            "moves": [None if move is None else move.to_dict() for move in self.moves],
            "proved": self.proved,
            "bounds": [bound if math.isfinite(bound) else None for bound in self.bounds],
        }

    def _repr_html_(self) -> str:
        return html_table(endgame_columns(self), endgame_note(self))

    def __repr__(self) -> str:
        line = ", ".join(str(move or "pass") for move in self.moves)
        return f"<Endgame {self.spread:+}, {'proved' if self.proved else 'not proved'}: {line}>"


def solved_endgame(
    finder: MoveFinder, pool: EndgamePool, start: Start, watch: Watch, meter: Meter | None = None
) -> Endgame:
    line, lowest, highest = solve(pool, start, watch, meter)
    rules = finder.rules._coded
    cells = start.cells
    racks = [start.rack, start.other]
    moves: list[Move | None] = []
    for key, score in line.turns:
        if key == NO_MOVE:
            moves.append(None)
        else:
            [move] = finder.moves_of_keys([key], [score], cells, racks[0])
            moves.append(move)
            cells = move._packed.laid_on(rules, cells)
            racks[0] = move._packed.leave(racks[0], rules.blank) or b""
        racks.reverse()
    return Endgame(line.spread, tuple(moves), (lowest, highest))


def endgame_columns(endgame: Endgame) -> Columns:
    moves = endgame.moves
    return {
        "Player": ["other" if turn % 2 else "you" for turn in range(len(moves))],
        "Move": [str(move or "pass") for move in moves],
        ">Score": [str(move.score if move else 0) for move in moves],
        "Leave": [move.leave or "" if move else "" for move in moves],
    }


def endgame_note(endgame: Endgame) -> str:
    spread = f"{endgame.spread:+}, with the tiles that are left"
    if endgame.proved:
        return f"Best play changes your lead by {spread}. This is proved."
    lowest, highest = endgame.bounds
    known = []
    if math.isfinite(lowest):
        known.append(f"at least {lowest:+}")
    if math.isfinite(highest):
        known.append(f"at most {highest:+}")
    note = f"This line changes your lead by {spread}. It is not proved to be the best."
    return f"{note} Best play gives {' and '.join(known)}." if known else note
