"""Turn: one event of a game."""

from typing import Any, NamedTuple, Self

from fastpuzzle.boards.board import Board
from fastpuzzle.boards.move import Move
from fastpuzzle.stored import Value


class Event(NamedTuple):
    player: int
    kind: str
    rack: str | None
    move: Move | None
    score: int
    board: Board
    action: str
    """As GCG writes it, such as "8D WINDY", "-5" or "(challenge)"."""
    total: int


class Turn(Value):
    """One event of a game: a move, an exchange, a pass or a change of score."""

    __slots__ = ("_event",)
    _stored_as = "Turn", 1

    def __init__(self, event: Event) -> None:
        self._event = event

    def _inputs(self) -> tuple[Any, ...]:
        return tuple(self._event)

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        return cls(Event(*inputs))

    @property
    def player(self) -> int:
        """Whose it is, as a position in the game's players."""
        return self._event.player

    @property
    def kind(self) -> str:
        """One of move, exchange, pass, withdrawn, challenge, time and end."""
        return self._event.kind

    @property
    def rack(self) -> str | None:
        """The player's tiles before it, as far as they are known."""
        return self._event.rack

    @property
    def move(self) -> Move | None:
        """The move, scored afresh, or the exchange if its tiles are known."""
        return self._event.move

    @property
    def score(self) -> int:
        """The points that were recorded for it."""
        return self._event.score

    @property
    def board(self) -> Board:
        """The board before it."""
        return self._event.board

    def __repr__(self) -> str:
        return f"<Turn of player {self.player}: {self.move or self.kind}, {self.score:+}>"
