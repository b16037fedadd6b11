"""BestMoves: each rack's best move, as flat arrays."""

import operator
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Self, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.finder import MoveFinder
from fastpuzzle.boards.laying import Laying
from fastpuzzle.boards.move import Move
from fastpuzzle.boards.search._packed import BLANKS_AT, FOUND, LENGTH_AT, WORD_AT
from fastpuzzle.boards.tiled_words import TiledWords
from fastpuzzle.errors import counted
from fastpuzzle.runtime.arrays import frozen
from fastpuzzle.runtime.extras import require
from fastpuzzle.stored import Stored
from fastpuzzle.words.lexicon import word_array


class BestMoves(Stored):
    """Each rack's best move. A rack without one has None, the id -1, and 0 for its figures."""

    __slots__ = ("_arrays", "_boards", "_finder", "_found", "_racks")
    _stored_as = "BestMoves", 1

    def __init__(
        self, finder: MoveFinder, boards: bytes, racks: NDArray[np.uint8], found: NDArray[Any]
    ) -> None:
        """`boards` has the cells of one board, or of one for each rack."""
        self._finder, self._boards, self._racks, self._found = finder, boards, racks, found
        self._arrays: dict[str, NDArray[Any]] = {}

    def _inputs(self) -> tuple[Any, ...]:
        game = self._finder.lexicon, self._finder.rules, self._finder.leaves
        return *game, self._boards, self._racks, self.scores, self._found["move"].copy()

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        lexicon, rules, leaves, boards, racks, scores, moves = inputs
        found = np.zeros(len(moves), FOUND)
        found["score"], found["move"] = scores, moves
        finder = MoveFinder(TiledWords(lexicon, rules.tile_set), rules, leaves)
        return cls(finder, boards, racks, found)

    def _cached(self, name: str, make: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        if name not in self._arrays:
            self._arrays[name] = frozen(make())
        return self._arrays[name]

    def _field(self, start: int, stop: int) -> NDArray[np.int32]:
        bits = self._found["move"] >> np.uint64(start) & np.uint64((1 << stop - start) - 1)
        return np.asarray(bits, np.int32)

    @property
    def scores(self) -> NDArray[np.int64]:
        """The score of each move."""
        return self._cached("scores", self._found["score"].copy)

    @property
    def equities(self) -> NDArray[np.float64] | None:
        """The equity of each move, or None without leaves that suit the rules."""
        table = self._finder.table
        if table is None:
            return None
        with self._finder.searches.borrowed() as search:
            job = partial(search.equities, self._boards, self._racks, table, self._found)
            return self._cached("equities", job)

    @property
    def ids(self) -> NDArray[np.int32]:
        """The position of each main word in the solver's lexicon."""
        return self._cached(
            "ids", lambda: self._field(WORD_AT, LENGTH_AT) - (self.tile_counts == 0)
        )

    @property
    def tile_counts(self) -> NDArray[np.int32]:
        """How many tiles each move lays."""
        return self._cached("tile_counts", lambda: self._field(0, BLANKS_AT))

    def _cells(self, rack: int) -> bytes:
        area = self._finder.rules._coded.height * self._finder.rules._coded.width
        start = rack * area % len(self._boards)
        return self._boards[start : start + area]

    def to_arrow(self) -> Any:
        """Hand the moves to Arrow.

        Returns:
            A pyarrow table with the columns word, square, spelling, score and tile_count, and
            equity if there are leaves.

        Raises:
            ImportError: pyarrow is not installed.
        """
        pa, finder, moves = require("pyarrow", "arrow"), self._finder, self._found["move"]
        firsts = positions = np.arange(len(self))
        if len(self) and self._cells(0) == self._boards:
            # On one board many racks have the same move.
            _, firsts, positions = np.unique(moves, return_index=True, return_inverse=True)
        squares, spellings = [""] * len(firsts), [""] * len(firsts)
        for at, rack in enumerate(firsts.tolist()):
            if move := int(moves[rack]):
                laying = Laying.unpacked(finder.rules, self._cells(rack), finder.words, move)
                texts = finder.rules._faces.written(laying.cells[s] for s in laying.main)
                squares[at], spellings[at] = laying.square, "".join(texts)
        taken, equities = pa.array(positions, mask=self.ids < 0), self.equities
        columns = {
            "word": word_array(finder.lexicon).take(pa.array(self.ids, mask=self.ids < 0)),
            "square": pa.array(squares, pa.string()).take(taken),
            "spelling": pa.array(spellings, pa.string()).take(taken),
            "score": self.scores,
            "tile_count": self.tile_counts,
        }
        return pa.table(columns if equities is None else columns | {"equity": equities})

    def __arrow_c_stream__(self, requested_schema: object = None) -> Any:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return len(self._found)

    @overload
    def __getitem__(self, position: SupportsIndex) -> Move | None: ...
    @overload
    def __getitem__(self, position: slice) -> list[Move | None]: ...
    def __getitem__(self, position: SupportsIndex | slice) -> Move | list[Move | None] | None:
        if isinstance(position, slice):
            return [self[rack] for rack in range(len(self))[position]]
        rack = operator.index(position)
        if not -len(self) <= rack < len(self):
            raise IndexError(f"rack {rack} is outside a batch of {counted(len(self), 'rack')}")
        _, score, move = self._found[rack].item()
        cells, tiles = self._cells(rack % len(self)), self._racks[rack].tobytes()
        return Move(score, move, partial(self._finder.describe, cells, tiles)) if move else None

    def __iter__(self) -> Iterator[Move | None]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<BestMoves: {counted(len(self), 'rack')}, top score {self.scores.max(initial=0)}>"
