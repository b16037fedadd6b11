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

@final
class WordTrie:
    def __init__(self, words: CodedWords, scores: NDArray[np.float32], alphabet: int) -> None: ...
    @property
    def alphabet(self) -> int: ...

def count_running_trigrams(
    words: CodedWords, text: NDArray[np.int32], alphabet: int
) -> NDArray[np.float64]: ...
