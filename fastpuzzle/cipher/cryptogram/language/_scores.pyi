from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.words._coded import CodedWords

ANY_OTHER: int

@final
class Scores:
    def __init__(
        self,
        coded: CodedWords,
        alphabet: int,
        words: NDArray[np.float32],
        phrases: list[tuple[NDArray[np.uint16], NDArray[np.int8]]],
        unit: float,
    ) -> None: ...
