from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.engine._slots import SlotSearch
from fastpuzzle.boards.engine._word_table import WordTable
from fastpuzzle.boards.model._leave_table import LeaveTable
from fastpuzzle.boards.model._move_fields import MoveWriter, TextColumn
from fastpuzzle.boards.model._rules import CodedRules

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

@final
class SelfPlay:
    def __init__(
        self, search: SlotSearch, first: LeaveTable | None, second: LeaveTable | None
    ) -> None: ...
    def play(self, seed: int, start: int, stop: int) -> tuple[NDArray[Any], NDArray[np.int64]]: ...
