from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.words._coded import CodedWords

@final
class WordTrie:
    def __init__(self, words: CodedWords, scores: NDArray[np.float32], alphabet: int) -> None: ...
    @property
    def alphabet(self) -> int: ...

def count_running_trigrams(
    words: CodedWords, text: NDArray[np.int32], alphabet: int
) -> NDArray[np.float64]: ...
