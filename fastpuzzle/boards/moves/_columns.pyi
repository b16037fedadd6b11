from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.leaves._table import LeaveTable
from fastpuzzle.boards.model._rules import CodedRules
from fastpuzzle.boards.model._writer import MoveWriter
from fastpuzzle.words._coded import CodedWords

@final
class MoveColumns:
    def __init__(
        self,
        words: CodedWords,
        rules: CodedRules,
        boards: bytes,
        racks: NDArray[np.uint8],
        found: NDArray[Any],
    ) -> None: ...
    def equities(self, leaves: LeaveTable) -> NDArray[np.float64]: ...
    def texts(self, writer: MoveWriter, start: int, stop: int) -> dict[str, Any]: ...
