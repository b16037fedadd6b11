from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.search._multisets import LeaveTable
from fastpuzzle.boards.search._slots import SlotSearch

MOVE: int
EXCHANGE: int
PASS: int
END: int
RECORD: np.dtype[Any]

@final
class Match:
    def __init__(
        self,
        search: SlotSearch,
        counts: list[int],
        first: LeaveTable | None,
        second: LeaveTable | None,
    ) -> None: ...
    def play(self, seed: int, start: int, stop: int) -> tuple[NDArray[Any], NDArray[np.int64]]: ...
