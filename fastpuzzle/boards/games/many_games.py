"""Games: what self-play gives, as flat arrays."""

import operator
from collections.abc import Iterator
from typing import Any, Self, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.games._turns import END, turn_texts
from fastpuzzle.boards.games.game import Game
from fastpuzzle.boards.games.record import GameRecord
from fastpuzzle.boards.games.turn import Turn
from fastpuzzle.boards.model._codes import NO_TILE
from fastpuzzle.boards.model._move import EXCHANGE, PASS, PLACEMENT
from fastpuzzle.boards.model.board import Board
from fastpuzzle.boards.model.move_text import with_dots
from fastpuzzle.boards.moves.finder import MoveFinder, unpickled_finder
from fastpuzzle.errors import counted
from fastpuzzle.runtime.arrays import frozen
from fastpuzzle.runtime.extras import require
from fastpuzzle.stored import Stored

_KINDS = {PLACEMENT: "move", EXCHANGE: "exchange", PASS: "pass", END: "end"}
_PLAYERS = ("player1", "Player 1"), ("player2", "Player 2")
_TURNS_AT_ONCE = 1 << 16


class Games(Stored):
    """Many games. `games[i]` makes the Game with that number."""

    __slots__ = ("_finder", "_first", "_scores", "_starts", "_turns")
    _stored_as = "Games", 2

    def __init__(
        self, finder: MoveFinder, turns: NDArray[Any], starts: NDArray[np.int64], first: int = 0
    ) -> None:
        """`starts` says where each game's turns start, with one more for the end.

        `first` is the number of the first game.
        """
        self._finder = finder
        self._turns = turns
        self._starts = starts
        self._first = first
        scores = np.zeros((len(self), 2), np.int64)
        for games, some in self._chunks():
            positions = np.repeat(games, np.diff(starts[games.start : games.stop + 1]))
            np.add.at(scores.ravel(), 2 * positions + some["player"], some["score"])
        self._scores = frozen(scores)

    def _inputs(self) -> tuple[Any, ...]:
        return *self._finder.inputs(), self._turns, self._starts, self._first

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        lexicon, rules, leaves, *played = inputs
        return cls(unpickled_finder(lexicon, rules, leaves), *played)

    @property
    def scores(self) -> NDArray[np.int64]:
        """Each game's two final scores, in the order of the players."""
        return self._scores

    def _game_numbers(self) -> NDArray[np.int64]:
        return np.repeat(self._first + np.arange(len(self), dtype=np.int64), np.diff(self._starts))

    def _game(self, number: int) -> Game:
        notation = self._finder.rules._notation
        board = Board(rules=self._finder.rules)
        totals = [0, 0]
        turns = []
        records = self._turns[self._starts[number] : self._starts[number + 1]]
        for key, score, player, kind, rack, leave in records.tolist():
            move = None
            if kind == END:
                action = f"({notation.in_capitals(leave[leave != NO_TILE].tolist())})"
            elif kind == PASS:
                action = "-"
            else:
                [move] = self._finder.moves_of_keys([key], [score], board._cells, rack.tobytes())
                action = with_dots(move._packed, notation)
            totals[player] += score
            held = notation.writer.rack(rack.tobytes()) or None
            turn = Turn(player, _KINDS[kind], held, move, score, board, action, totals[player])
            turns.append(turn)
            if move is not None:
                board = board.after(move)
        return Game(GameRecord(_PLAYERS, tuple(turns), board))

    def to_arrow(self) -> Any:
        """Hand the turns to Arrow.

        Returns:
            A pyarrow table with a row for each turn, and the columns game, player, kind, rack,
            move, score and leave.

        Raises:
            ImportError: pyarrow is not installed.
        """
        pa = require("pyarrow", "arrow")
        chunks = list(self._text_chunks())

        def texts(name: str) -> Any:
            return pa.chunked_array([chunk[name] for chunk in chunks], pa.string())

        return pa.table(
            {
                "game": self._game_numbers(),
                "player": self._turns["player"].astype(np.int32),
                "kind": pa.array(list(_KINDS.values())).take(self._turns["kind"].copy()),
                "rack": texts("rack"),
                "move": texts("move"),
                "score": self._turns["score"].copy(),
                "leave": texts("leave"),
            }
        )

    def _text_chunks(self) -> Iterator[dict[str, Any]]:
        words = self._finder.words.alphabet().words
        rules = self._finder.rules
        for games, turns in self._chunks():
            lengths = np.diff(self._starts[games.start : games.stop + 1])
            yield turn_texts(words, rules._coded, rules._notation.writer, turns, lengths)

    def _chunks(self) -> Iterator[tuple[range, NDArray[Any]]]:
        """The positions of some whole games at a time, and their turns."""
        first = 0
        while first < len(self):
            stop = int(np.searchsorted(self._starts, self._starts[first] + _TURNS_AT_ONCE))
            stop = min(max(stop, first + 1), len(self))
            yield range(first, stop), self._turns[self._starts[first] : self._starts[stop]]
            first = stop

    def __arrow_c_stream__(self, requested_schema: object = None) -> Any:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return len(self._starts) - 1

    @overload
    def __getitem__(self, position: SupportsIndex) -> Game: ...
    @overload
    def __getitem__(self, position: slice) -> list[Game]: ...
    def __getitem__(self, position: SupportsIndex | slice) -> Game | list[Game]:
        if isinstance(position, slice):
            return list(map(self._game, range(len(self))[position]))
        number = operator.index(position)
        if not -len(self) <= number < len(self):
            raise IndexError(f"game {number} is outside {counted(len(self), 'game')}")
        return self._game(number % len(self))

    def __iter__(self) -> Iterator[Game]:
        return map(self._game, range(len(self)))

    def __repr__(self) -> str:
        if not len(self):
            return "<Games: 0 games>"
        first, second = self._scores.mean(axis=0)
        return f"<Games: {counted(len(self), 'game')}, mean scores {first:.1f} and {second:.1f}>"
