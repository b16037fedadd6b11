from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.engine._slots import RackBatch
from fastpuzzle.boards.engine.finder import MoveFinder
from fastpuzzle.boards.model._leave_table import LeaveTable
from fastpuzzle.boards.model._move_fields import MoveContext, MoveWriter
from fastpuzzle.words._coded import CodedWords

@final
class FinderContext(MoveContext):
    def __init__(self, finder: MoveFinder, cells: bytes, rack: bytes | None) -> None: ...

@final
class MoveColumns:
    def __init__(
        self,
        words: CodedWords,
        batch: RackBatch,
        keys: NDArray[np.uint64],
        offsets: NDArray[np.int64],
    ) -> None: ...
    def equities(self, leaves: LeaveTable, scores: NDArray[np.int64]) -> NDArray[np.float64]: ...
    def texts(
        self, writer: MoveWriter, start: int, stop: int, with_tiles: bool
    ) -> dict[str, Any]: ...
