"""Position: what the player to move knows."""

import re
from collections.abc import Collection, Mapping, Set
from typing import Any, NamedTuple, Self

from fastpuzzle.boards.formats import board_text
from fastpuzzle.boards.formats.cgp import Mover, as_cgp
from fastpuzzle.boards.formats.rule_names import GivenRules, given_rules, own_names
from fastpuzzle.boards.games import gcg
from fastpuzzle.boards.games.board import Board, board_of, kinds_on
from fastpuzzle.boards.games.history import History
from fastpuzzle.boards.games.record import GameRecord
from fastpuzzle.boards.games.turn import CHOSEN_KINDS
from fastpuzzle.boards.model.legality import is_pass
from fastpuzzle.boards.model.move_text import pack_move
from fastpuzzle.boards.model.rules import Rules
from fastpuzzle.errors import InputError, counted, placed, quoted
from fastpuzzle.runtime import options
from fastpuzzle.stored import Value
from fastpuzzle.text import decoding, svg
from fastpuzzle.tiles.tile_set import counts_without

MAX_SCORE = 10**15
_LIST_NAME = re.compile(r"[^\s;]{1,200}")


class PositionFields(NamedTuple):
    """The arguments of a Position, unchecked. Finding moves needs no rack that a set can supply."""

    board: Board
    rack: str = ""
    scores: tuple[int, int] = (0, 0)
    keep: str = ""
    scoreless: int = 0
    passes: int = 0
    word_list: str | None = None

    def checked(self) -> "Position":
        return Position(**self._asdict())

    def after(self, move: str) -> "PositionFields":
        """The other player's position, whose rack is not known."""
        board, score = self.board, 0
        if not is_pass(move):
            board = self.board.after(move)
            cells = self.board._cells
            score = pack_move(move, board.rules, cells).score(board.rules._coded, cells)
        return PositionFields(
            board,
            scores=(self.scores[1], self.scores[0] + score),
            scoreless=0 if score else self.scoreless + 1,
            passes=self.passes + 1 if is_pass(move) else 0,
            word_list=self.word_list,
        )


class Position(Value, svg.Drawn):
    """What the player to move knows.

    Args:
        board: The board.
        rack: That player's tiles, with ? for a blank.
        scores: That player's score, and then the other's.
        keep: Tiles that the other player is known to have.
        scoreless, passes: How many turns in a row, just before, had no score; and were passes.
        word_list: The name of the list that the game is played with, if it is known.

    Raises:
        InputError: The set cannot supply the tiles, a rack is too long, or the game is over.

    >>> position = Position(Board().after("8D WINDY"), "gaeldie", scores=(0, 32))
    >>> position.rack, position.lead, position.bag
    ('adeegil', -32, 81)
    """

    __slots__ = ("_fields", "_kept", "_tiles", "_unknown")
    _stored_as = "Position", 1

    def __init__(
        self,
        board: Board,
        rack: str,
        *,
        scores: tuple[int, int] = (0, 0),
        keep: str = "",
        scoreless: int = 0,
        passes: int = 0,
        word_list: str | None = None,
    ) -> None:
        rules = options.instance("board", board, Board).rules
        self._tiles = _read_rack("rack", rack, rules)
        with placed("keep"):
            self._kept = _read_rack("keep", keep, rules)
        holders = "The board, the rack and keep" if self._kept else "The board and the rack"
        out = [*kinds_on(board), *self._tiles, *self._kept]
        counts = counts_without(rules.tile_set, out, holders)
        self._unknown = b"".join(bytes([kind]) * count for kind, count in enumerate(counts))
        self._fields = PositionFields(
            board,
            rules._notation.rack_text(self._tiles),
            _checked_scores(scores),
            rules._notation.rack_text(self._kept),
            _checked_run("scoreless", scoreless, rules.scoreless_limit),
            _checked_run("passes", passes, rules._coded.pass_limit),
            _checked_name(word_list),
        )

    @classmethod
    def parse(cls, text: str, *, rules: Rules | str | None = None) -> "Position":
        """Read a position.

        Args:
            text: CGP; a board as `Board.parse` reads it, with any scores that an engine has printed
                beside it; or a game in GCG, for the position at its end.
            rules: As in `Board.parse`.

        Returns:
            The Position. Its rack is empty if the text has none.

        Raises:
            InputError: The text is no such position, or its game is over.
        """
        return read_position(decoding.clean(text, gcg.MAX_TEXT), "", given_rules(rules)).checked()

    @classmethod
    def from_file(cls, path: decoding.FilePath, *, rules: Rules | str | None = None) -> "Position":
        """Read a position from a file, as `parse` does.

        Args:
            path: The file, or "-" for standard input.
            rules: As in `Board.parse`.

        Returns:
            The Position.

        Raises:
            InputError: The file is no such position, or its game is over.
            OSError: It cannot be opened.
        """
        source = decoding.name_of(path)
        fields = read_position(gcg.read_file(path), source, given_rules(rules))
        with placed(source):
            return fields.checked()

    def _inputs(self) -> tuple[Any, ...]:
        return tuple(self._fields)

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        return cls(**PositionFields(*inputs)._asdict())

    @property
    def board(self) -> Board:
        """The board, with its rules."""
        return self._fields.board

    @property
    def rack(self) -> str:
        """The tiles of the player to move, in order. It is empty if they are not known."""
        return self._fields.rack

    @property
    def scores(self) -> tuple[int, int]:
        """The score of the player to move, and then the other's."""
        return self._fields.scores

    @property
    def keep(self) -> str:
        """The tiles that are known to be on the other rack."""
        return self._fields.keep

    @property
    def scoreless(self) -> int:
        """How many turns in a row, just before, had no score."""
        return self._fields.scoreless

    @property
    def passes(self) -> int:
        """How many turns in a row, just before, were passes."""
        return self._fields.passes

    @property
    def word_list(self) -> str | None:
        """The name of the list that the game is played with, or None."""
        return self._fields.word_list

    @property
    def lead(self) -> int:
        """The score of the player to move, less the other's."""
        return self.scores[0] - self.scores[1]

    @property
    def bag(self) -> int:
        """How many tiles are in the bag: the unseen ones less a rack, or two if ours is unknown."""
        size = self.board.rules.rack_size
        return max(len(self._unknown + self._kept) - (size if self._tiles else 2 * size), 0)

    @property
    def unseen(self) -> str:
        """The tiles in the bag and on the other rack, as rack text."""
        return self.board.rules._notation.rack_text(sorted(self._unknown + self._kept))

    def to_cgp(self) -> str:
        """Write the position as other programs exchange it.

        Returns:
            A line of CGP, which has no place for `keep` or `passes`.

        >>> Position(Board(), "qi", scores=(3, 4), word_list="NWL2023").to_cgp()[-26:]
        '/15 IQ/ 3/4 0 lex NWL2023;'
        """
        rules = self.board.rules
        names = own_names(rules)._replace(word_list=self.word_list)
        if names.board == "standard":
            is_implied = names.tiles == "english" and not names._replace(tiles=None).language()
            names = names._replace(board=None, tiles=None if is_implied else names.tiles)
        rack = rules._notation.in_capitals(self._tiles)
        mover = Mover(rack, self.scores, max(self.scoreless, self.passes))
        return as_cgp(self.board._squares(), mover, names)

    def _draw(self) -> svg.Picture:
        return self.board._draw()

    def __repr__(self) -> str:
        bag = counted(self.bag, "tile")
        return f"<Position: rack {quoted(self.rack)}, lead {self.lead:+}, {bag} in the bag>"


def read_position(text: str, source: str, given: GivenRules) -> PositionFields:
    if board_text.is_gcg(text):
        game = gcg.read_game(text, source, given)
        with placed(source):
            game.check_scores()
            return position_in(game, None)
    return fields_of(
        board_text.read_board(decoding.clean(text, board_text.MAX_TEXT), source, given)
    )


def fields_of(parsed: board_text.ParsedBoard) -> PositionFields:
    rack, scores, scoreless = parsed.mover
    board = board_of(parsed.rules, parsed.cells)
    passes = _passes_among(scoreless, board)
    return PositionFields(board, rack, scores, "", scoreless, passes, parsed.word_list)


def _passes_among(scoreless: int, board: Board) -> int:
    """CGP does not count passes, but a bag that is too small for an exchange leaves no doubt."""
    rules = board.rules
    if rules.pass_limit is None or rules._coded.in_bag(board._cells) >= rules.exchange_minimum:
        return 0
    return min(scoreless, rules.pass_limit - 1)


def position_in(game: GameRecord, count: int | None) -> PositionFields:
    """The position after so many turns, which a move must follow; or the one after all."""
    game = game.with_opponent()
    history = History(game).go_to(len(game.turns) if count is None else count)
    if history.count == len(game.turns):
        if game.is_over() or history.has_ended():
            raise InputError("The game is over. Choose one of its turns (--turn).")
    elif (kind := game.turns[history.count].kind) not in CHOSEN_KINDS:
        raise InputError(
            f"That turn is of the kind {kind!r}, in which nobody moves. Choose the move before it, "
            "or the one after."
        )
    return position_after(game, history)


def position_after(game: GameRecord, history: History) -> PositionFields:
    """A rack that is recorded only in part is left out, as it would be taken for a whole one."""
    if history.count < len(game.turns):
        turn = game.turns[history.count]
        board, player, rack = turn.board, turn.player, turn.rack
    else:
        board, player = game.board, game.player_to_move()
        rack = game.racks[player] if player < len(game.racks) else None
        rack = rack or board.rules._notation.rack_text(history.known_tiles(player))
    rules = board.rules
    is_whole = history.held[player] <= len(rules._notation.read_rack(rack or "")) <= rules.rack_size
    scores = list(game.scores(history.count))
    own = scores.pop(player)
    shown = sorted(history.shown[1 - player].elements()) if len(game.players) == 2 else []
    # A record may go on for longer than its rules allow.
    return PositionFields(
        board,
        rack if rack and is_whole else "",
        (own, max(scores, default=0)),
        rules._notation.rack_text(shown if len(shown) <= rules.rack_size else []),
        min(history.scoreless, rules.scoreless_limit - 1),
        min(history.passes, rules._coded.pass_limit - 1),
        game.word_list(),
    )


def _read_rack(name: str, text: str, rules: Rules) -> bytes:
    tiles = rules._notation.read_rack(str(options.instance(name, text, str)))
    if len(tiles) > rules.rack_size:
        raise InputError(
            f"rack {quoted(text)} has {len(tiles)} tiles, but a rack holds {rules.rack_size}."
        )
    return bytes(sorted(tiles))


def _checked_scores(scores: Any) -> tuple[int, int]:
    has_order = isinstance(scores, Collection) and not isinstance(scores, str | Mapping | Set)
    if not has_order or len(scores) != 2:
        raise TypeError("scores must be two numbers: that of the player to move, and the other's")
    own, other = (options.whole_number("A score", n, -MAX_SCORE, MAX_SCORE) for n in scores)
    return own, other


def _checked_run(name: str, turns: int, limit: int) -> int:
    turns = options.whole_number(name, turns)
    if turns >= limit:
        raise InputError(f"The game is over: {name} is {turns:,}, and the rules end it at {limit}.")
    return turns


def _checked_name(word_list: str | None) -> str | None:
    if word_list is not None:
        options.instance("word_list", word_list, str)
        if not (word_list.isprintable() and _LIST_NAME.fullmatch(word_list)):
            raise InputError(f"{quoted(word_list)} cannot be a list's name, such as NWL2023.")
    return word_list
