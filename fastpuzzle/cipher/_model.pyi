from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._core import CodedWords

@final
class Scores:
    def __init__(
        self,
        coded: CodedWords,
        alphabet: int,
        words: NDArray[np.float32],
        backoffs: NDArray[np.float32],
        starts: NDArray[np.int64],
        followers: NDArray[np.int32],
        bonuses: NDArray[np.int8],
        unit: float,
    ) -> None: ...
