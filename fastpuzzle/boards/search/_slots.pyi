from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.search._multisets import LeaveTable
from fastpuzzle.boards.search._position import CodedRules
from fastpuzzle.boards.search._word_table import WordTable

@final
class SlotSearch:
    def __init__(self, words: WordTable, rules: CodedRules) -> None: ...
    def moves(
        self,
        cells: bytes,
        rack: bytes,
        leaves: LeaveTable | None,
        top: int,
        through: tuple[int, int] | None,
        exchanges: bool,
    ) -> tuple[list[int], list[int]]: ...
    def equities(
        self, boards: bytes, racks: NDArray[np.uint8], leaves: LeaveTable, found: NDArray[Any]
    ) -> NDArray[np.float64]: ...
    def best(
        self,
        boards: bytes,
        racks: NDArray[np.uint8],
        leaves: LeaveTable | None,
        out: NDArray[Any],
        exchanges: bool = ...,
        fewest_tiles: int = ...,
    ) -> None: ...
