"""Games: what self-play gives, as flat arrays."""

from collections.abc import Iterator
from typing import Any, Self, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.engine.finder import MoveFinder, unpickled_finder
from fastpuzzle.boards.games._self_play import END, TurnColumns
from fastpuzzle.boards.games.board import Board
from fastpuzzle.boards.games.game import Game
from fastpuzzle.boards.games.record import SELF_PLAYERS, GameRecord
from fastpuzzle.boards.games.turn import KIND_NAMES, Turn
from fastpuzzle.boards.model._move import PASS
from fastpuzzle.boards.model._rules import NO_TILE
from fastpuzzle.boards.model.move_text import with_dots
from fastpuzzle.errors import counted
from fastpuzzle.runtime.arrays import frozen
from fastpuzzle.runtime.extras import require
from fastpuzzle.runtime.indexing import item_or_items
from fastpuzzle.stored import Stored
from fastpuzzle.words.arrow_words import word_array

_TURNS_AT_ONCE = 1 << 16


class Games(Stored):
    """Many games. `games[i]` makes the Game at that position."""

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
            turn = Turn(player, KIND_NAMES[kind], held, move, score, board, action, totals[player])
            turns.append(turn)
            if move is not None:
                board = board.after(move)
        name = self._finder.lexicon._name
        remarks = ((0, f"#lexicon {name}"),) if name else ()
        return Game(GameRecord(SELF_PLAYERS, tuple(turns), board, remarks))

    def to_arrow(self) -> Any:
        """Hand the turns to Arrow.

        Returns:
            A pyarrow table with a row for each turn, and the columns game, player, kind, rack,
            move, score, leave, turn, word, cross_words, tile_count and, with leaves, equity.

        Raises:
            ImportError: pyarrow is not installed.
        """
        pa = require("pyarrow", "arrow")
        chunks = list(self._chunks()) or [(range(0), self._turns)]
        return pa.concat_tables(pa.table(self._columns(*chunk)) for chunk in chunks)

    def _columns(self, games: range, turns: NDArray[Any]) -> dict[str, Any]:
        pa = require("pyarrow", "arrow")
        finder = self._finder
        rules = finder.rules
        starts = self._starts[games.start : games.stop + 1]
        lengths = np.diff(starts)
        leaves = finder.leave_table_if_any()
        found = TurnColumns(
            finder.words.table(), rules._coded, rules._notation.writer, leaves, turns, lengths
        )
        words = word_array(finder.lexicon)
        ids, cross_ids, cross_offsets = found.words_and_cross_words()
        tile_counts, equities = found.figures()
        numbers = self._first + np.arange(games.start, games.stop, dtype=np.int64)
        positions = np.arange(starts[0], starts[-1], dtype=np.int64)
        columns = {
            "game": np.repeat(numbers, lengths),
            "player": turns["player"].astype(np.int32),
            "kind": pa.array(list(KIND_NAMES.values())).take(turns["kind"].copy()),
            "rack": found.racks.to_arrow(),
            "move": found.moves.to_arrow(),
            "score": turns["score"].copy(),
            "leave": found.leaves.to_arrow(),
            "turn": (positions - np.repeat(starts[:-1], lengths)).astype(np.int32),
            "word": words.take(pa.array(ids, mask=ids < 0)),
            "cross_words": pa.LargeListArray.from_arrays(cross_offsets, words.take(cross_ids)),
            "tile_count": tile_counts,
        }
        if leaves is not None:
            columns["equity"] = pa.array(equities, mask=np.isnan(equities))
        return columns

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
        return item_or_items(position, len(self), self._game, "game", "batch")

    def __iter__(self) -> Iterator[Game]:
        return map(self._game, range(len(self)))

    def __repr__(self) -> str:
        if not len(self):
            return "<Games: 0 games>"
        first, second = self._scores.mean(axis=0)
        return f"<Games: {counted(len(self), 'game')}, mean scores {first:.1f} and {second:.1f}>"
