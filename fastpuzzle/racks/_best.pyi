from typing import final

from fastpuzzle._core import CodedWords

BINGO_TILES: int
MAX_BINGO_BONUS: int

@final
class Scorer:
    def __init__(self, words: CodedWords, values: list[int]) -> None: ...
    def lay(self, word: int, rack: bytes) -> tuple[int, list[tuple[int, bool]]]: ...
