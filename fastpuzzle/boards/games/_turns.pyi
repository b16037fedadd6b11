from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.leaves._table import LeaveTable
from fastpuzzle.boards.model._rules import CodedRules
from fastpuzzle.boards.model._writer import MoveWriter, TextColumn
from fastpuzzle.boards.search._word_table import WordTable

END: int
TURN_RECORD: np.dtype[Any]

@final
class TurnColumns:
    def __init__(
        self,
        words: WordTable,
        rules: CodedRules,
        writer: MoveWriter,
        table: LeaveTable | None,
        turns: NDArray[Any],
        lengths: NDArray[np.int64],
    ) -> None: ...
    @property
    def racks(self) -> TextColumn: ...
    @property
    def moves(self) -> TextColumn: ...
    @property
    def leaves(self) -> TextColumn: ...
    def words_and_cross_words(
        self,
    ) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int64]]: ...
    def figures(self) -> tuple[NDArray[np.int32], NDArray[np.float64]]: ...
