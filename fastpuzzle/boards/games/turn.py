"""Turn: one event of a game."""

from dataclasses import dataclass
from typing import Any

from fastpuzzle.boards.games._self_play import END
from fastpuzzle.boards.games.board import Board
from fastpuzzle.boards.model._move import EXCHANGE, PASS, PLACEMENT
from fastpuzzle.boards.model.move import Move
from fastpuzzle.stored import Value

KIND_NAMES = {PLACEMENT: "move", EXCHANGE: "exchange", PASS: "pass", END: "end"}
CHOSEN_KINDS = "move", "exchange", "pass"
"""The kinds of turn that a player chooses, after which the next player is to move."""


@dataclass(frozen=True, eq=False, repr=False)
class Turn(Value):
    """One event of a game: a move, an exchange, a pass or a change of score.

    Attributes:
        player: Whose it is, as a position in the game's players.
        kind: One of move, exchange, pass, withdrawn, challenge, time and end.
        rack: The player's tiles before it, as far as they are known.
        move: The move, scored afresh, or the exchange if its tiles are known.
        score: The points that were recorded for it.
        board: The board before it.
    """

    __slots__ = ("_action", "_total", "board", "kind", "move", "player", "rack", "score")
    _stored_as = "Turn", 1

    player: int
    kind: str
    rack: str | None
    move: Move | None
    score: int
    board: Board
    _action: str  # as GCG writes it, such as "8D WINDY", "-5" or "(challenge)"
    _total: int

    def _inputs(self) -> tuple[Any, ...]:
        shown = self.player, self.kind, self.rack, self.move, self.score, self.board
        return *shown, self._action, self._total

    def __repr__(self) -> str:
        return f"<Turn of player {self.player}: {self.move or self.kind}, {self.score:+}>"
