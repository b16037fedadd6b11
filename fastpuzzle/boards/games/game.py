"""Game: one game, recorded or live."""

from collections.abc import Sequence
from typing import Any, Self

from fastpuzzle.boards.formats.rule_names import given_rules
from fastpuzzle.boards.games import gcg, live
from fastpuzzle.boards.games.board import Board
from fastpuzzle.boards.games.history import History
from fastpuzzle.boards.games.position import Position, PositionFields, position_in
from fastpuzzle.boards.games.record import GameRecord, as_gcg, turn_columns
from fastpuzzle.boards.games.self_play import random_seed
from fastpuzzle.boards.games.turn import Turn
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
        *recorded, _ = self._record
        return *recorded, self._hidden()

    def _hidden(self) -> tuple[bytes, int, int, int] | None:
        """A live game's bag, player to move, scoreless turns and random state."""
        if self._record.state is None:
            return None
        now = self._record.state.saved()
        return now.bag, now.player, now.scoreless, now.rng

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        record = GameRecord(*inputs[:5])
        if len(inputs) < 6 or inputs[5] is None:
            return cls(record)
        bag, _, _, rng = inputs[5]  # The other two follow from the turns.
        racks = [record.board.rules._notation.read_rack(rack or "") for rack in record.racks]
        return cls(live.with_bag(record, racks, bag, rng))

    def _identity(self) -> tuple[Any, ...]:
        record = self._record
        to_come = None
        if record.state is not None and not record.is_over():
            to_come = record.racks, self._hidden()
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
            InputError: There are not two different names that GCG can hold, or the set has no
                tiles for the second player.

        >>> game = Game.start(seed=1)
        >>> game.player, game.racks, game.bag
        (0, ('aeglptz', 'acjlnor'), 86)
        """
        return Game(live.new_game(as_rules(rules), players, random_seed(options.seeded(seed))))

    def after(self, move: Move | str | None) -> "Game":
        """Let the player to move take a turn, and draw. Any word goes; `solver.check` tests them.

        Args:
            move: A Move, or text: "8D WINDY", "-QV" to exchange, or "-" to pass. None passes too.

        Returns:
            A new Game, with the turns that settle the racks if this one ends it.

        Raises:
            IllegalMove: The board, the rack or the bag does not allow it, or the game is over.
            InputError: The game is a record, whose bag is unknown.
        """
        if self.player is None:
            raise IllegalMove("The game is over.", "over")
        if self._record.state is None:
            raise InputError("This game is a record, whose bag is unknown. Deal one with resume().")
        return Game(live.after_turn(self._record, self._record.state, move))

    def resume(self, *, seed: int | None = None) -> "Game":
        """Make a recorded game live, so that `after` can go on with it.

        Args:
            seed: The same seed gives the same racks and draws.

        Returns:
            A Game in which the tiles that the record does not place are dealt at random. A game
            that is live already stays as it is.

        Raises:
            InputError: The game is over, has more than two players, or has tiles that the set
                lacks.

        >>> Game.parse(">ann: DINNVWY 8D WINDY +32 32").resume(seed=1).bag
        81
        """
        rng = options.seeded(seed)
        return self if self._record.state is not None else Game(live.resumed(self._record, rng))

    def position(self, turn: int | None = None) -> Position:
        """Give what a player knew when they were to move.

        Args:
            turn: A position in `turns`, for the moment before that turn; by default now.

        Returns:
            The Position. Its rack is empty unless the whole of it is recorded.

        Raises:
            InputError: The game is over, nobody moves in that turn, or the set lacks its tiles.

        >>> Game.start(seed=1).after("8D GLAZE").position()
        <Position: rack 'acjlnor', lead -34, 81 tiles in the bag>
        """
        if turn is not None:
            turn = options.whole_number("turn", turn, -len(self.turns), len(self.turns))
            turn += len(self.turns) if turn < 0 else 0
        return position_in(self._record, turn).checked()

    @classmethod
    def parse(cls, text: str, *, rules: Rules | str | None = None) -> "Game":
        """Read a game. Each move is scored afresh, and a score that differs gets a warning.

        Args:
            text: GCG. Its words need not be in any list.
            rules: By default those that the text names, or else the standard ones. A name, unlike
                Rules, keeps the language of the text's tiles.

        Returns:
            The Game.

        Raises:
            InputError: A line is malformed, or its move does not fit the board.

        >>> Game.parse(">ann: DINNVWY 8D WINDY +32 32").turns[0].move.leave
        'nv'
        """
        return Game(gcg.read_game(decoding.clean(text, gcg.MAX_TEXT), "", given_rules(rules)))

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
        given = given_rules(rules)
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
        # A record may lack the turns that settle the racks.
        has_ended = record.state is None and History(record).go_to(len(record.turns)).has_ended()
        return None if has_ended or record.is_over() else record.player_to_move()

    @property
    def racks(self) -> tuple[str | None, ...]:
        """Each player's tiles after the last turn, or None where a record lacks them."""
        return self._record.racks or (None,) * len(self._record.players)

    @property
    def bag(self) -> int | None:
        """How many tiles are in the bag, or None in a record."""
        state = self._record.state
        return None if state is None else len(state.saved().bag)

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


def fields_before(game: Game, count: int | None) -> PositionFields:
    """The position after so many turns of a game that is to be analysed, unchecked."""
    game._record.check_scores()
    return position_in(game._record, count)
