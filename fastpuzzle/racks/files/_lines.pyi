from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.words._packed import PackedWords

@final
class LineBuffer:
    def __init__(self, words: PackedWords) -> None: ...
    @property
    def longest(self) -> int: ...
    def add_numbers(self, before: bytes, numbers: NDArray[Any]) -> None: ...
    def add_words(
        self,
        before: bytes,
        ids: NDArray[np.int32],
        offsets: NDArray[np.int64] | None,
        affixes: tuple[bytes, bytes, bytes, bytes],
    ) -> None: ...
    def lines(self, starts: list[str], before: bytes, line_end: bytes) -> memoryview: ...
    def play_lines(
        self,
        starts: list[str],
        offsets: NDArray[np.int64],
        cells: list[tuple[bytes, Any]],
        affixes: tuple[bytes, ...],
        repeats_start: bool,
    ) -> memoryview: ...

def renumber(ids: NDArray[np.int32], words: int) -> tuple[NDArray[np.intp], NDArray[np.int32]]: ...
