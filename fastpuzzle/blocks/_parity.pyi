from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.runtime._watch import Watch

MOST_TRIED: int

@final
class ParitySearch:
    def __init__(self, nodes: NDArray[np.int32], tried: int) -> None: ...
    def fewest(self, watch: Watch) -> NDArray[np.int8]: ...
