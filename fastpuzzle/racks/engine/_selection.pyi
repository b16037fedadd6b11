from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.words._coded import CodedWords
from fastpuzzle.words._packed import PackedWords

@final
class Glob:
    def __init__(
        self, places: NDArray[np.uint64], last_place: int, before_star: int, leading_star: bool
    ) -> None: ...

@final
class WordFilter:
    def __init__(
        self,
        packed: PackedWords,
        coded: CodedWords,
        min_length: int,
        max_length: int,
        use_all: bool,
        glob: Glob | None = None,
        contains: bytes = b"",
        without: bytes = b"",
    ) -> None: ...
    @property
    def use_all(self) -> bool: ...
    def select(self, rack_size: int) -> NDArray[np.int32]: ...

@final
class Scorer:
    def __init__(
        self, words: CodedWords, values: list[int], tiers: NDArray[np.intp] | None = None
    ) -> None: ...
