from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.racks.selection._best_play import Scorer
from fastpuzzle.racks.tables._cells import CellTable
from fastpuzzle.words._coded import CodedWords

@final
class Builder:
    def __init__(
        self,
        words: CodedWords,
        ids: NDArray[np.int32],
        letters: bytes,
        common: int,
        size: int,
        blanks: int,
        most_bytes: int,
    ) -> None: ...
    def counts(self) -> CellTable: ...
    def best_plays(self, scorer: Scorer, bingo_bonus: int, by_length: bool) -> CellTable: ...

def survey(
    words: CodedWords, ids: NDArray[np.int32], step: int
) -> tuple[bytes, list[int], list[list[float]]]: ...
