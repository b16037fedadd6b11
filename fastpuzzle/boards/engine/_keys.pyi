from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.model._move import PackedMove
from fastpuzzle.boards.model._rules import CodedRules
from fastpuzzle.errors import InputError
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.words._coded import CodedWords

BLANKS_AT: int
BLANK_COUNT_AT: int
WORD_AT: int
LENGTH_AT: int
COLUMN_AT: int
ROW_AT: int
DOWN_AT: int
EXCHANGE_AT: int
NO_MOVE: int
FOUND: np.dtype[Any]

def damaged() -> InputError: ...
def expanded(
    keys: list[int], words: CodedWords, rules: CodedRules, cells: bytes, rack: bytes
) -> list[PackedMove]: ...
def word_ids(keys: NDArray[np.uint64]) -> NDArray[np.int32]: ...
def tile_counts(keys: NDArray[np.uint64]) -> NDArray[np.int32]: ...

class TooManyMoves(Exception): ...

@final
class Ranking:
    def __init__(self, watch: Watch) -> None: ...
