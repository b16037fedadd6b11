"""Games: what self-play gives, as flat arrays."""

import operator
from collections.abc import Iterator
from functools import partial
from typing import Any, Self, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.board import Board, board_of
from fastpuzzle.boards.finder import MoveFinder
from fastpuzzle.boards.games._self_play import END, EXCHANGE, MOVE, PASS
from fastpuzzle.boards.games.game import Game
from fastpuzzle.boards.games.turn import Event, Turn
from fastpuzzle.boards.laying import Laying
from fastpuzzle.boards.move import Move
from fastpuzzle.boards.search._packed import NO_TILE
from fastpuzzle.boards.tiled_words import TiledWords
from fastpuzzle.errors import counted
from fastpuzzle.runtime.arrays import frozen
from fastpuzzle.runtime.extras import require
from fastpuzzle.stored import Stored
from fastpuzzle.tiles._bag import spell_racks

_KINDS = {MOVE: "move", EXCHANGE: "exchange", PASS: "pass", END: "end"}
_PLAYERS = ("player1", "Player 1"), ("player2", "Player 2")
_GAMES_AT_ONCE = 4_096


class Games(Stored):
    """Many games. `games[i]` makes the Game with that number."""

    __slots__ = ("_finder", "_scores", "_starts", "_turns")
    _stored_as = "Games", 1

    def __init__(self, finder: MoveFinder, turns: NDArray[Any], starts: NDArray[np.int64]) -> None:
        self._finder, self._turns, self._starts = finder, turns, starts
        scores = np.zeros((len(self), 2), np.int64)
        np.add.at(scores.ravel(), 2 * self._game_numbers() + turns["player"], turns["score"])
        self._scores = frozen(scores)

    def _inputs(self) -> tuple[Any, ...]:
        finder = self._finder
        return finder.lexicon, finder.rules, finder.leaves, self._turns, self._starts

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        lexicon, rules, leaves, turns, starts = inputs
        return cls(MoveFinder(TiledWords(lexicon, rules.tile_set), rules, leaves), turns, starts)

    @property
    def scores(self) -> NDArray[np.int64]:
        """Each game's two final scores, in the order of the players."""
        return self._scores

    def _game_numbers(self) -> NDArray[np.int64]:
        return np.repeat(np.arange(len(self), dtype=np.int64), np.diff(self._starts))

    def _replay(self, number: int) -> Iterator[tuple[Any, bytes, Laying | None]]:
        """Each turn's record, the cells before it, and the tiles that it lays."""
        finder = self._finder
        cells = Board(rules=finder.rules)._cells
        for turn in self._turns[self._starts[number] : self._starts[number + 1]].tolist():
            move, _, _, kind, _, _ = turn
            laying = (
                Laying.unpacked(finder.rules, cells, finder.words, move) if kind == MOVE else None
            )
            yield turn, cells, laying
            cells = bytes(laying.cells) if laying else cells

    def _game(self, number: int) -> Game:
        finder, faces, rules = self._finder, self._finder.rules._faces, self._finder.rules
        turns, totals, last = [], [0, 0], Board(rules=rules)
        for (packed, score, player, kind, rack, leave), cells, laying in self._replay(number):
            describe = partial(finder.describe, cells, rack.tobytes())
            move = Move(score, packed, describe) if packed else None
            if kind == END:
                action = f"({faces.in_capitals(leave[leave != NO_TILE].tolist())})"
            else:
                action = laying.with_dots() if laying else str(move or "-")
            totals[player] += score
            held, board = faces.rack_text(rack.tolist()) or None, board_of(rules, cells)
            turns.append(
                Turn(Event(player, _KINDS[kind], held, move, score, board, action, totals[player]))
            )
            last = board_of(rules, bytes(laying.cells)) if laying else last
        return Game(_PLAYERS, tuple(turns), last)

    def to_arrow(self) -> Any:
        """Hand the turns to Arrow.

        Returns:
            A pyarrow table with a row for each turn, and the columns game, player, kind, rack,
            move, score and leave.

        Raises:
            ImportError: pyarrow is not installed.
        """
        pa, turns = require("pyarrow", "arrow"), self._turns
        spellings = self._finder.rules._faces.spellings
        width = self._finder.rules.rack_size * max(map(len, spellings))

        def rack_texts(name: str, is_null: NDArray[np.bool_]) -> Any:
            texts = spell_racks(spellings, np.ascontiguousarray(turns[name]), width)
            return pa.array(texts, pa.string(), mask=is_null)

        firsts = range(0, len(self), _GAMES_AT_ONCE)
        moves = [pa.array(self._move_texts(first), pa.string()) for first in firsts]
        return pa.table(
            {
                "game": self._game_numbers(),
                "player": turns["player"].astype(np.int32),
                "kind": pa.array(list(_KINDS.values())).take(turns["kind"].copy()),
                "rack": rack_texts("rack", turns["rack"][:, 0] == NO_TILE),
                "move": pa.chunked_array(moves, pa.string()),
                "score": turns["score"].copy(),
                "leave": rack_texts("leave", turns["kind"] == END),
            }
        )

    def _move_texts(self, first: int) -> Iterator[str | None]:
        for number in range(first, min(first + _GAMES_AT_ONCE, len(self))):
            for (packed, _, _, kind, rack, _), cells, laying in self._replay(number):
                if kind == EXCHANGE:
                    yield self._finder.describe(cells, rack.tobytes(), 0, packed).text
                else:
                    yield str(laying) if laying else None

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
        means = ", mean scores {:.1f} and {:.1f}".format(*self._scores.mean(0)) if len(self) else ""
        return f"<Games: {counted(len(self), 'game')}{means}>"
