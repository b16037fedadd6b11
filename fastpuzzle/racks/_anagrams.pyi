from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.runtime._watch import Watch
from fastpuzzle.words._coded import CodedWords

@final
class AnagramSearch:
    def __init__(self, words: CodedWords, ids: NDArray[np.int32], tiles: bytes) -> None: ...
    @property
    def ids(self) -> NDArray[np.int32]: ...
    @property
    def bounds(self) -> list[int]: ...
    def start(self, words: int) -> None: ...
    def advance(self, watch: Watch) -> list[int] | None: ...
