from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._core import Shelf
from fastpuzzle.racks._best_play import Scorer
from fastpuzzle.racks._filter import WordFilter
from fastpuzzle.racks.tables._cells import CellTable
from fastpuzzle.tiles._parse import Racks

@final
class IdBuffer:
    def __init__(self, capacity: int = 0) -> None: ...
    @property
    def array(self) -> NDArray[np.int32]: ...
    @property
    def size(self) -> int: ...
    def extend(self, count: int) -> NDArray[np.int32]: ...
    def clear(self) -> None: ...
    def finish(self) -> NDArray[np.int32]: ...

@final
class Chunk:
    def __new__(
        cls, racks: Racks, routes: dict[int, CellTable | Shelf], word_filter: WordFilter | None
    ) -> Self: ...
    def count(self, counts: NDArray[np.int64]) -> None: ...
    def search(
        self, ordered: bool, found: IdBuffer, counts: NDArray[np.int64], most: int
    ) -> None: ...
    def best(
        self, scorer: Scorer, bingo_bonus: int, by_length: bool, plays: NDArray[np.int32]
    ) -> None: ...
