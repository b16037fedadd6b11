from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.runtime._watch import Watch

@final
class Bands:
    def __init__(self, grid: NDArray[np.uint16], size: int, watch: Watch) -> None: ...
    @property
    def balanced(self) -> bool: ...
    def parities(self, watch: Watch) -> tuple[int | None, NDArray[np.int32]]: ...

MOST_TRIED: int

@final
class ParitySearch:
    def __init__(self, nodes: NDArray[np.int32], tried: int) -> None: ...
    def fewest(self, watch: Watch) -> NDArray[np.int8]: ...
