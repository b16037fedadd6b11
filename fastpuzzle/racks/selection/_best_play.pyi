from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.words._coded import CodedWords

@final
class Scorer:
    def __init__(
        self, words: CodedWords, values: list[int], tiers: NDArray[np.intp] | None = None
    ) -> None: ...
