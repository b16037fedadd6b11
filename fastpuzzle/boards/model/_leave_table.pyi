from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class LeaveTable:
    def __init__(
        self, usual: NDArray[np.float32], endgame: NDArray[np.float32], kinds: int, rack_size: int
    ) -> None: ...
    @property
    def kinds(self) -> int: ...
    @property
    def rack_size(self) -> int: ...
