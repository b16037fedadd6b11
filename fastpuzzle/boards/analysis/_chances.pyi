from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class WinChances:
    def __init__(self, means: NDArray[np.float64], deviations: NDArray[np.float64]) -> None: ...
    def chance(self, tiles: int, lead: float) -> float: ...
