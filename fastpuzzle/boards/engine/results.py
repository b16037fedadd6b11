"""BestMoves and MoveLists: the moves of many racks, as flat arrays."""

from collections.abc import Callable, Iterator
from typing import Any, Generic, Self, SupportsIndex, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.engine._keys import NO_MOVE, tile_counts, word_ids
from fastpuzzle.boards.engine._results import MoveColumns
from fastpuzzle.boards.engine._slots import RackBatch
from fastpuzzle.boards.engine.finder import MoveFinder, unpickled_finder
from fastpuzzle.boards.engine.routes import chunks
from fastpuzzle.boards.model.move import Move
from fastpuzzle.errors import counted
from fastpuzzle.runtime.arrays import frozen, run_numbers
from fastpuzzle.runtime.extras import require
from fastpuzzle.runtime.indexing import item_or_items
from fastpuzzle.stored import Stored
from fastpuzzle.words.arrow_words import word_array

Item = TypeVar("Item")


class _MoveTable(Stored, Generic[Item]):
    """A key and a score for each move, with the boards and the racks that give them meaning."""

    __slots__ = ("_arrays", "_boards", "_finder", "_keys", "_racks", "_scores")

    def __init__(
        self,
        finder: MoveFinder,
        boards: bytes,
        racks: NDArray[np.uint8],
        scores: NDArray[np.int64],
        keys: NDArray[np.uint64],
    ) -> None:
        """`boards` has the cells of one board, or of one for each rack."""
        self._finder = finder
        self._boards = boards
        self._racks = racks
        self._scores = scores
        self._keys = keys
        self._arrays: dict[str, NDArray[Any]] = {}

    def _inputs(self) -> tuple[Any, ...]:
        keys = np.ascontiguousarray(self._keys)
        return *self._finder.inputs(), self._boards, self._racks, self.scores, keys

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        lexicon, rules, leaves, *arrays = inputs
        return cls(unpickled_finder(lexicon, rules, leaves), *arrays)

    def _starts(self) -> NDArray[np.int64]:
        """Where each rack's moves start, with one more for the end."""
        raise NotImplementedError

    def _item(self, rack: int) -> Item:
        raise NotImplementedError

    def _cached(self, name: str, make: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        if name not in self._arrays:
            self._arrays[name] = frozen(make())
        return self._arrays[name]

    def _columns(self) -> MoveColumns:
        batch = RackBatch(self._finder.rules._coded, self._boards, self._racks)
        return MoveColumns(self._finder.words.alphabet().words, batch, self._keys, self._starts())

    @property
    def scores(self) -> NDArray[np.int64]:
        """The score of each move."""
        return self._cached("scores", lambda: np.ascontiguousarray(self._scores))

    @property
    def equities(self) -> NDArray[np.float64] | None:
        """The equity of each move, or None without leaves that suit the rules."""
        table = self._finder.leave_table_if_any()
        if table is None:
            return None
        return self._cached("equities", lambda: self._columns().equities(table, self._scores))

    @property
    def ids(self) -> NDArray[np.int32]:
        """The position of each main word in the solver's lexicon, or -1 for an exchange."""
        return self._cached("ids", lambda: word_ids(self._keys))

    @property
    def tile_counts(self) -> NDArray[np.int32]:
        """How many tiles each move lays or exchanges."""
        return self._cached("tile_counts", lambda: tile_counts(self._keys))

    def _moves(self, rack: int, at: slice) -> list[Move]:
        area = self._finder.rules._coded.height * self._finder.rules._coded.width
        start = 0 if len(self._boards) == area else rack * area
        cells = self._boards[start : start + area]
        return self._finder.moves_of_keys(
            self._keys[at].tolist(), self._scores[at].tolist(), cells, self._racks[rack].tobytes()
        )

    def _arrow_columns(self, with_tiles: bool) -> dict[str, Any]:
        pa = require("pyarrow", "arrow")
        writer = self._finder.rules._notation.writer
        columns = self._columns()
        words = word_array(self._finder.lexicon)
        pieces = []
        for at in chunks(len(self._keys), 1):
            piece = columns.texts(writer, at.start, at.stop, with_tiles)
            piece["word"] = words.take(pa.array(self.ids[at], mask=self.ids[at] < 0))
            pieces.append(piece)

        def texts(name: str) -> Any:
            kind = words.type if name == "word" else pa.string()
            return pa.chunked_array([piece[name] for piece in pieces], kind)

        table = {name: texts(name) for name in ("word", "square", "spelling")}
        table |= {"score": self.scores, "tile_count": self.tile_counts}
        if self.equities is not None:
            table["equity"] = self.equities
        if with_tiles:
            table |= {"tiles": texts("tiles"), "leave": texts("leave")}
        return table

    def to_arrow(self) -> Any:
        raise NotImplementedError

    def __arrow_c_stream__(self, requested_schema: object = None) -> Any:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return len(self._racks)

    @overload
    def __getitem__(self, position: SupportsIndex) -> Item: ...
    @overload
    def __getitem__(self, position: slice) -> list[Item]: ...
    def __getitem__(self, position: SupportsIndex | slice) -> Item | list[Item]:
        return item_or_items(position, len(self), self._item, "rack", "batch")

    def __iter__(self) -> Iterator[Item]:
        return map(self._item, range(len(self)))


class BestMoves(_MoveTable[Move | None]):
    """Each rack's best move. A rack without one has None, the id -1, and 0 for its figures.

    An exchange has the id -1 too, and a tile count above 0.
    """

    __slots__ = ()
    _stored_as = "BestMoves", 1

    def _starts(self) -> NDArray[np.int64]:
        return np.arange(len(self) + 1, dtype=np.int64)

    def _item(self, rack: int) -> Move | None:
        if self._keys[rack] == NO_MOVE:
            return None
        return self._moves(rack, slice(rack, rack + 1))[0]

    def to_arrow(self) -> Any:
        """Hand the moves to Arrow.

        Returns:
            A pyarrow table with the columns word, square, spelling, score and tile_count, and
            equity if there are leaves.

        Raises:
            ImportError: pyarrow is not installed.
        """
        return require("pyarrow", "arrow").table(self._arrow_columns(with_tiles=False))

    def __repr__(self) -> str:
        return f"<BestMoves: {counted(len(self), 'rack')}, top score {self.scores.max(initial=0)}>"


class MoveLists(_MoveTable[list[Move]]):
    """The moves of each rack, best first. The arrays have all the racks' moves, end to end."""

    __slots__ = ("_offsets",)
    _stored_as = "MoveLists", 1

    def __init__(
        self,
        finder: MoveFinder,
        boards: bytes,
        racks: NDArray[np.uint8],
        scores: NDArray[np.int64],
        keys: NDArray[np.uint64],
        offsets: NDArray[np.int64],
    ) -> None:
        super().__init__(finder, boards, racks, scores, keys)
        self._offsets = frozen(offsets)

    def _inputs(self) -> tuple[Any, ...]:
        return *super()._inputs(), self._offsets

    def _starts(self) -> NDArray[np.int64]:
        return self._offsets

    def _item(self, rack: int) -> list[Move]:
        return self._moves(rack, slice(self._offsets[rack], self._offsets[rack + 1]))

    @property
    def offsets(self) -> NDArray[np.int64]:
        """Rack i has the moves from `offsets[i]` up to `offsets[i + 1]`."""
        return self._offsets

    def to_arrow(self) -> Any:
        """Hand the moves to Arrow.

        Returns:
            A pyarrow table with a row for each move. Its columns are position (that of the rack),
            word, square, spelling, score, tile_count, equity if there are leaves, tiles and leave.

        Raises:
            ImportError: pyarrow is not installed.
        """
        columns = self._arrow_columns(with_tiles=True)
        positions = run_numbers(self._offsets)
        return require("pyarrow", "arrow").table({"position": positions, **columns})

    def __repr__(self) -> str:
        return f"<MoveLists: {counted(len(self), 'rack')}, {counted(len(self._keys), 'move')}>"
