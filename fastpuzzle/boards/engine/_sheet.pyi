from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.engine._word_table import WordTable
from fastpuzzle.boards.model._leave_table import LeaveTable
from fastpuzzle.boards.model._rules import CodedRules

class TooLarge(Exception): ...

@final
class Sheet:
    def __init__(
        self,
        words: WordTable,
        rules: CodedRules,
        cells: bytes,
        blanks: int,
        by_score: bool,
        fewest_tiles: int = ...,
    ) -> None: ...
    def best(
        self,
        racks: NDArray[np.uint8],
        leaves: LeaveTable | None,
        out: NDArray[Any],
        exchanges: bool = ...,
    ) -> None: ...
