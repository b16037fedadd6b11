from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.words._coded import CodedWords

def draw_racks(
    spellings: list[str], counts: list[int], size: int, kept: str, count: int, seed: int
) -> NDArray[np.str_]: ...

@final
class Enumeration: ...

def list_racks(
    spellings: list[str], counts: list[int], size: int, kept: str, count: int
) -> tuple[NDArray[np.str_], NDArray[np.int64]]: ...
def count_ways(words: CodedWords, counts: list[int], blanks: int) -> NDArray[np.int64]: ...
