from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.leaves._table import LeaveTable
from fastpuzzle.boards.model._rules import CodedRules
from fastpuzzle.boards.search._slots import SlotSearch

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
