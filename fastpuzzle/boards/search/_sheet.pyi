from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.leaves._table import LeaveTable
from fastpuzzle.boards.model._rules import CodedRules
from fastpuzzle.boards.search._word_table import WordTable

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
