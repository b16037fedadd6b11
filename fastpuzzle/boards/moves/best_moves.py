"""BestMoves: each rack's best move, as flat arrays."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, Self, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.moves._columns import MoveColumns
from fastpuzzle.boards.moves.finder import MoveFinder, unpickled_finder
from fastpuzzle.boards.search._keys import BLANKS_AT, FOUND, LENGTH_AT, NO_MOVE, WORD_AT
from fastpuzzle.boards.search.routes import chunks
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
        self._finder = finder
        self._boards = boards
        self._racks = racks
        self._found = found
        self._arrays: dict[str, NDArray[Any]] = {}

    def _inputs(self) -> tuple[Any, ...]:
        keys = self._found["key"].copy()
        return *self._finder.inputs(), self._boards, self._racks, self.scores, keys

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        lexicon, rules, leaves, boards, racks, scores, keys = inputs
        found = np.zeros(len(keys), FOUND)
        found["score"] = scores
        found["key"] = keys
        return cls(unpickled_finder(lexicon, rules, leaves), boards, racks, found)

    def _cached(self, name: str, make: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        if name not in self._arrays:
            self._arrays[name] = frozen(make())
        return self._arrays[name]

    def _field(self, start: int, stop: int) -> NDArray[np.int32]:
        mask = np.uint64((1 << (stop - start)) - 1)
        return np.asarray((self._found["key"] >> np.uint64(start)) & mask, np.int32)

    def _columns(self) -> MoveColumns:
        words = self._finder.words.alphabet().words
        return MoveColumns(words, self._finder.rules._coded, self._boards, self._racks, self._found)

    @property
    def scores(self) -> NDArray[np.int64]:
        """The score of each move."""
        return self._cached("scores", self._found["score"].copy)

    @property
    def equities(self) -> NDArray[np.float64] | None:
        """The equity of each move, or None without leaves that suit the rules."""
        table = self._finder.leave_table_if_any()
        if table is None:
            return None
        return self._cached("equities", lambda: self._columns().equities(table))

    @property
    def ids(self) -> NDArray[np.int32]:
        """The position of each main word in the solver's lexicon."""
        return self._cached(
            "ids", lambda: np.where(self.tile_counts == 0, -1, self._field(WORD_AT, LENGTH_AT))
        )

    @property
    def tile_counts(self) -> NDArray[np.int32]:
        """How many tiles each move lays."""
        return self._cached("tile_counts", lambda: self._field(0, BLANKS_AT))

    def _cells_of(self, rack: int) -> bytes:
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
        pa = require("pyarrow", "arrow")
        writer = self._finder.rules._notation.writer
        columns = self._columns()
        texts = [columns.texts(writer, at.start, at.stop) for at in chunks(len(self), 1)]
        table = {
            "word": word_array(self._finder.lexicon).take(pa.array(self.ids, mask=self.ids < 0)),
            "square": pa.chunked_array([chunk["square"] for chunk in texts], pa.string()),
            "spelling": pa.chunked_array([chunk["spelling"] for chunk in texts], pa.string()),
            "score": self.scores,
            "tile_count": self.tile_counts,
        }
        if self.equities is not None:
            table["equity"] = self.equities
        return pa.table(table)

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
        _, score, key = self._found[rack].item()
        if key == NO_MOVE:
            return None
        cells = self._cells_of(rack % len(self))
        return self._finder.move_of_key(key, score, cells, self._racks[rack].tobytes())

    def __iter__(self) -> Iterator[Move | None]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<BestMoves: {counted(len(self), 'rack')}, top score {self.scores.max(initial=0)}>"
