from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.model._move import PackedMove
from fastpuzzle.boards.model._rules import CodedRules

@final
class LeaveTable:
    def __init__(
        self, usual: NDArray[np.float32], endgame: NDArray[np.float32], kinds: int, rack_size: int
    ) -> None: ...
    @property
    def kinds(self) -> int: ...
    @property
    def rack_size(self) -> int: ...
    def equity(
        self,
        rules: CodedRules,
        cells: bytes,
        in_bag: int,
        rack: bytes,
        move: PackedMove,
        score: float,
    ) -> float: ...
