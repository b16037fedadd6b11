from typing import final

from fastpuzzle.cipher._patterns import PatternIndex
from fastpuzzle.cipher.cryptogram.engine._language import Scores
from fastpuzzle.runtime._watch import Watch

EDGE: int

@final
class Beam:
    def __init__(
        self,
        index: PatternIndex,
        scores: Scores,
        plan: list[tuple[bytes, float, list[tuple[int, bool, float]]]],
        starts: list[bytes],
        width: int,
        unlisted: float,
        margin: float,
        headroom: float,
    ) -> None: ...
    def run(self, width: int, watch: Watch) -> None: ...
    def best(self, count: int) -> list[tuple[bytes, list[int]]]: ...

def fill_key(scores: Scores, partial: bytes, words: list[bytes]) -> bytes: ...
