from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.racks.engine._selection import Scorer
from fastpuzzle.words._coded import CodedWords

TABLE_TILES: int
TABLE_BLANKS: int
MAX_COMMON: int

class TableTooLarge(Exception): ...

@final
class CellTable:
    @property
    def nbytes(self) -> int: ...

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
