from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._core import Shelf
from fastpuzzle.racks.engine._cells import CellTable
from fastpuzzle.racks.engine._groups import GroupShelves
from fastpuzzle.racks.engine._ranking import Ranker
from fastpuzzle.racks.engine._selection import Scorer, WordFilter
from fastpuzzle.racks.engine.buffer import WordBuffer
from fastpuzzle.racks.engine.cache import RouteCache
from fastpuzzle.tiles._parse import RackParser, Racks
from fastpuzzle.words._packed import PackedWords

@final
class WordIds: ...

@final
class Finder:
    def __init__(
        self,
        cache: RouteCache,
        word_filter: WordFilter | None,
        parser: RackParser,
        packed: PackedWords,
        wildcards: bool,
    ) -> None: ...
    @property
    def cache(self) -> RouteCache: ...
    def new_racks(self, capacity: int, keep_going: bool) -> Racks: ...
    def count(self, text: str) -> int: ...
    def search(self, text: str) -> bytes: ...
    def words(self, text: str) -> list[str]: ...
    def tiles(self, text: str) -> bytes: ...
    def ids(self, tiles: bytes) -> bytes: ...

@final
class Chunk:
    def __new__(
        cls,
        racks: Racks,
        routes: dict[int, GroupShelves | Shelf | CellTable],
        word_filter: WordFilter | None,
    ) -> Self: ...
    def __len__(self) -> int: ...
    def count(self, counts: NDArray[np.int64]) -> None: ...
    def search(
        self,
        found: WordBuffer,
        counts: NDArray[np.int64],
        first: int,
        limit: int,
        ranker: Ranker | None = None,
    ) -> int: ...
    def tally(self, weights: NDArray[Any], totals: NDArray[Any]) -> None: ...
    def best(
        self, scorer: Scorer, bingo_bonus: int, by_length: bool, plays: NDArray[np.int32]
    ) -> None: ...
