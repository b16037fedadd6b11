from typing import Self, final

from fastpuzzle.racks.engine._selection import Scorer

@final
class Ranker:
    def __new__(cls, scorer: Scorer, bonus: int, by_length: bool, top: int) -> Self: ...
    @property
    def bonus(self) -> int: ...
    @property
    def top(self) -> int: ...
