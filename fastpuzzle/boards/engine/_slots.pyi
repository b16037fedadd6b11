from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.engine._word_table import RunTable, WordTable
from fastpuzzle.boards.model._leave_table import LeaveTable
from fastpuzzle.boards.model._move import PackedMove
from fastpuzzle.boards.model._rules import CodedRules
from fastpuzzle.runtime._watch import Watch

MOST_BY_VECTORS: int

@final
class SlotSearch:
    def __init__(self, words: WordTable, rules: CodedRules) -> None: ...
    def use_vectors(self, runs: RunTable) -> None: ...
    @property
    def has_vectors(self) -> bool: ...
    def set_watch(self, watch: Watch) -> None: ...
    def moves(
        self,
        cells: bytes,
        rack: bytes,
        leaves: LeaveTable | None,
        top: int,
        through: tuple[int, int] | None,
        exchanges: bool,
    ) -> tuple[list[PackedMove], list[int]]: ...

@final
class RackBatch:
    def __init__(
        self, rules: CodedRules, boards: bytes | memoryview, racks: NDArray[np.uint8]
    ) -> None: ...

def find_best(
    search: SlotSearch,
    batch: RackBatch,
    leaves: LeaveTable | None,
    out: NDArray[Any],
    exchanges: bool,
    fewest_tiles: int,
) -> None: ...
def list_moves(
    search: SlotSearch,
    batch: RackBatch,
    leaves: LeaveTable | None,
    top: int,
    exchanges: bool,
    most: int,
) -> tuple[NDArray[np.uint64], NDArray[np.int64], NDArray[np.int64]]: ...
