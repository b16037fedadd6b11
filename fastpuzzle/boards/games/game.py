"""Game: one game, recorded or live."""

from collections.abc import Sequence
from typing import Any, Self

from fastpuzzle.boards.games import gcg, live
from fastpuzzle.boards.games.board import Board
from fastpuzzle.boards.games.record import GameRecord, Hidden, as_gcg, turn_columns
from fastpuzzle.boards.games.self_play import random_seed
from fastpuzzle.boards.games.turn import CHOSEN_KINDS, Turn
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.rules import Rules, as_rules
from fastpuzzle.errors import IllegalMove, InputError, counted, quoted
from fastpuzzle.runtime import options
from fastpuzzle.stored import Value
from fastpuzzle.text import decoding
from fastpuzzle.text.printed_tables import html_table


class Game(Value):
    """A game's players and turns. `str(game)` is its GCG."""

    __slots__ = ("_record",)
    _stored_as = "Game", 2

    def __init__(self, record: GameRecord) -> None:
        self._record = record

    def _inputs(self) -> tuple[Any, ...]:
        *recorded, hidden = self._record
        return *recorded, None if hidden is None else tuple(hidden)

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        record = GameRecord(*inputs)
        return cls(record._replace(hidden=record.hidden and Hidden(*record.hidden)))

    def _identity(self) -> tuple[Any, ...]:
        record = self._record
        to_come = None
        if record.hidden is not None and not record.is_over():
            to_come = record.racks, record.hidden
        return record.players, record.turns, record.board, to_come

    @classmethod
    def start(
        cls,
        *,
        rules: Rules | str = "standard",
        players: Sequence[str] = ("player1", "player2"),
        seed: int | None = None,
    ) -> "Game":
        """Deal the racks of a new game, which `after` goes on with.

        Args:
            rules: Rules, or the name of bundled ones.
            players: The two nicknames. The first player moves first.
            seed: The same seed and the same moves give the same draws.

        Returns:
            The Game.

        Raises:
            InputError: There are not two players, GCG could not hold a name, or the set has no
                tiles for the second player.

        >>> game = Game.start(seed=1)
        >>> game.player, game.racks, game.bag
        (0, ('aeglptz', 'acjlnor'), 86)
        """
        return Game(live.new_game(as_rules(rules), players, random_seed(options.seeded(seed))))

    def after(self, move: Move | str) -> "Game":
        """Let the player to move take a turn, and draw. Any word goes; `solver.check` tests them.

        Args:
            move: A Move, or text: "8D WINDY", "-QV" to exchange, or "-" to pass.

        Returns:
            A new Game, with the turns that settle the racks if this one ends it.

        Raises:
            IllegalMove: The board, the rack or the bag does not allow it, or the game is over.
            InputError: The game is a record, whose bag is unknown.
        """
        if self._record.is_over():
            raise IllegalMove("The game is over.", "over")
        if self._record.hidden is None:
            raise InputError(
                "This game is a record, whose bag is unknown, so it cannot go on. "
                "Begin one with Game.start, and pickle it to save it."
            )
        return Game(live.after_turn(self._record, self._record.hidden, move))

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
        return Game(gcg.read_game(gcg.read_file(path), decoding.name_of(path), given))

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
        return self._record.scores()

    @property
    def player(self) -> int | None:
        """Who is to move, as a position in `players`, or None once the game is over."""
        record = self._record
        if record.is_over():
            return None
        for turn in reversed(record.turns):
            if turn.kind in CHOSEN_KINDS:
                return (turn.player + 1) % len(record.players)
        return 0

    @property
    def racks(self) -> tuple[str | None, ...]:
        """Each player's tiles after the last turn, or None where a record lacks them."""
        return self._record.racks or (None,) * len(self._record.players)

    @property
    def bag(self) -> int | None:
        """How many tiles are in the bag, or None in a record."""
        hidden = self._record.hidden
        return None if hidden is None else len(hidden.bag)

    @property
    def board(self) -> Board:
        """The board after the last turn."""
        return self._record.board

    def __str__(self) -> str:
        return as_gcg(self._record)

    def _repr_html_(self) -> str:
        return f"{self.board.to_svg()}\n{html_table(turn_columns(self._record))}"

    def __repr__(self) -> str:
        results = map("{} {}".format, map(quoted, self.players), self.scores)
        return f"<Game of {counted(len(self._record.turns), 'turn')}: {', '.join(results)}>"
