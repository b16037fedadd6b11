from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._core import CodedWords

OPEN_CODE: int
FOREIGN_CODE: int

@final
class GroupArrays:
    def __init__(
        self, words: CodedWords, alphabet: int, pattern: bytes, hopefuls: NDArray[np.int32]
    ) -> None: ...

@final
class PatternIndex:
    def __init__(self, words: CodedWords, alphabet: int) -> None: ...
    @property
    def alphabet(self) -> int: ...
    def group_size(self, word: bytes) -> int: ...
