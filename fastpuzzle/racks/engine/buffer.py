"""The growing arrays into which a batch's words are written."""

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.runtime._watch import Watch

_COPIED_AT_ONCE = 1 << 24


class WordBuffer:
    """A column of word ids, and for plays two more. Pages that are never written cost no memory."""

    def __init__(self, capacity: int = 0, columns: int = 1) -> None:
        self.columns = [np.empty(capacity, np.int32) for _ in range(columns)]
        self.size = 0

    @property
    def capacity(self) -> int:
        return len(self.columns[0])

    @property
    def filled(self) -> list[NDArray[np.int32]]:
        return [column[: self.size] for column in self.columns]

    def reserve(self, room: int) -> None:
        if self.size + room <= self.capacity:
            return
        for position, column in enumerate(self.filled):
            grown = np.empty(self.size + self.size // 2 + room, np.int32)
            for start in range(0, self.size, _COPIED_AT_ONCE):
                Watch().check()
                at = slice(start, min(start + _COPIED_AT_ONCE, self.size))
                grown[at] = column[at]
            self.columns[position] = grown

    def write(self, start: int, columns: list[NDArray[np.int32]]) -> None:
        """Copy some columns into room that is already there. Threads may each write a part."""
        for own, column in zip(self.columns, columns, strict=True):
            own[start : start + len(column)] = column

    def finish(self) -> list[NDArray[np.int32]]:
        """Give up the columns, cut to size. No view of them may be left."""
        columns = self.columns
        self.columns = []
        for column in columns:
            column.resize(self.size, refcheck=False)
        return columns
