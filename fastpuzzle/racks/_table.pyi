from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.words._coded import CodedWords

MAX_TABLE_TILES: int

@final
class SubrackTable:
    def __init__(self, words: CodedWords, ids: NDArray[np.int32]) -> None: ...
