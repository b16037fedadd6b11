from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.leaves._table import LeaveTable
from fastpuzzle.boards.search._slots import SlotSearch

@final
class SelfPlay:
    def __init__(
        self, search: SlotSearch, first: LeaveTable | None, second: LeaveTable | None
    ) -> None: ...
    def play(self, seed: int, start: int, stop: int) -> tuple[NDArray[Any], NDArray[np.int64]]: ...
