from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.words._coded import CodedWords

def clustered(words: CodedWords, ids: NDArray[np.int32]) -> NDArray[np.int32]: ...

@final
class Shelf:
    def __init__(self, words: CodedWords, ids: NDArray[np.int32]) -> None: ...
    @property
    def nbytes(self) -> int: ...
