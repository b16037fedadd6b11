"""Game: the record of one game."""

from typing import Any, Self

from fastpuzzle.boards.games import gcg
from fastpuzzle.boards.games.record import GameRecord, as_gcg
from fastpuzzle.boards.games.turn import Turn
from fastpuzzle.boards.model.board import Board
from fastpuzzle.boards.model.rules import Rules, as_rules
from fastpuzzle.errors import counted, quoted
from fastpuzzle.stored import Value
from fastpuzzle.text import decoding


class Game(Value):
    """A game's players and turns. `str(game)` is its GCG."""

    __slots__ = ("_record",)
    _stored_as = "Game", 2

    def __init__(self, record: GameRecord) -> None:
        self._record = record

    def _inputs(self) -> tuple[Any, ...]:
        return tuple(self._record)

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        return cls(GameRecord(*inputs))

    def _identity(self) -> tuple[Any, ...]:
        return self._record.players, self._record.turns, self._record.board

    @classmethod
    def parse(cls, text: str, *, rules: Rules | str | None = None) -> "Game":
        """Read a game. Each move is scored afresh, and a score that differs gets a warning.

        Args:
            text: GCG. Its words need not be in any list.
            rules: By default those that the text names, or else the standard ones.

        Returns:
            The Game.

        Raises:
            InputError: A line is malformed, or its move does not fit the board.

        >>> Game.parse(">ann: DINNVWY 8D WINDY +32 32").turns[0].move.leave
        'nv'
        """
        given = None if rules is None else as_rules(rules)
        return Game(gcg.read_game(decoding.clean(text, gcg.MAX_TEXT), "", given))

    @classmethod
    def from_file(cls, path: decoding.FilePath, *, rules: Rules | str | None = None) -> "Game":
        """Read a game from a file, as `parse` does.

        Args:
            path: GCG in UTF-8 or Latin-1, or "-" for standard input.
            rules: By default those that the file names, or else the standard ones.

        Returns:
            The Game.

        Raises:
            InputError: A line is malformed, or its move does not fit the board.
            OSError: The file cannot be opened.
        """
        given = None if rules is None else as_rules(rules)
        return Game(gcg.read_game(read_gcg_file(path), decoding.name_of(path), given))

    @property
    def players(self) -> tuple[str, ...]:
        """Their nicknames."""
        return tuple(nickname for nickname, _ in self._record.players)

    @property
    def turns(self) -> tuple[Turn, ...]:
        """Every event, in order."""
        return self._record.turns

    @property
    def scores(self) -> tuple[int, ...]:
        """Each player's last recorded total."""
        totals = {turn.player: turn._total for turn in self._record.turns}
        return tuple(totals.get(player, 0) for player in range(len(self._record.players)))

    @property
    def board(self) -> Board:
        """The board after the last turn."""
        return self._record.board

    def __str__(self) -> str:
        return as_gcg(self._record)

    def __repr__(self) -> str:
        results = map("{} {}".format, map(quoted, self.players), self.scores)
        return f"<Game of {counted(len(self._record.turns), 'turn')}: {', '.join(results)}>"


def read_gcg_file(path: decoding.FilePath) -> str:
    # Latin-1 is the format's own default, and no cause for a warning.
    return decoding.read_text(path, gcg.MAX_TEXT, expects_cp1252=True)
