from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.cipher.cryptogram.engine._language import Scores, WordTrie
from fastpuzzle.runtime._watch import Watch

@final
class LetterBeam:
    def __init__(
        self,
        trie: WordTrie,
        scores: Scores,
        trigrams: NDArray[np.float32],
        width: int,
        unlisted: float,
        margin: float,
    ) -> None: ...
    def run(self, text: bytes, starts: list[bytes], at_word: bool, watch: Watch) -> None: ...
    def best(self, count: int) -> list[bytes]: ...
