from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.words._coded import CodedWords

OPEN_CODE: int
FOREIGN_CODE: int

@final
class FamilyArrays:
    def __init__(
        self, words: CodedWords, alphabet: int, pattern: bytes, candidates: NDArray[np.int32]
    ) -> None: ...

@final
class PatternIndex:
    def __init__(self, words: CodedWords, alphabet: int) -> None: ...
    @property
    def alphabet(self) -> int: ...
    def family_size(self, word: bytes) -> int: ...
