from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.racks._best import Scorer
from fastpuzzle.racks._filter import WordFilter
from fastpuzzle.racks._parse import RackParser, Racks
from fastpuzzle.racks.catalog import Catalog
from fastpuzzle.words._packed import PackedWords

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
class Finder:
    def __init__(
        self,
        catalog: Catalog,
        word_filter: WordFilter | None,
        parser: RackParser,
        packed: PackedWords,
        wildcards: bool,
    ) -> None: ...
    @property
    def catalog(self) -> Catalog: ...
    def words(self, text: str) -> list[str]: ...
    def ids_and_tiles(self, text: str) -> tuple[list[int], bytes]: ...
    def best(
        self,
        racks: Racks,
        scorer: Scorer,
        bingo_bonus: int,
        by_length: bool,
        plays: NDArray[np.int32],
    ) -> None: ...
    def count(self, racks: Racks, counts: NDArray[np.int64]) -> None: ...
    def search(
        self, racks: Racks, ordered: bool, found: IdBuffer, counts: NDArray[np.int64], most: int
    ) -> None: ...
