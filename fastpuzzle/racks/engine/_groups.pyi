from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.words._coded import CodedWords

MAX_GROUPS: int

@final
class GroupShelves:
    @property
    def nbytes(self) -> int: ...

@final
class GroupBuilder:
    def __init__(
        self,
        words: CodedWords,
        ids: NDArray[np.int32],
        letter_groups: list[bytes],
        size: int,
        blanks: int,
        most_bytes: int,
    ) -> None: ...
    def build(self) -> GroupShelves: ...
