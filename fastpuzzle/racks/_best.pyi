from typing import final

from fastpuzzle.words._coded import CodedWords

BINGO_TILES: int

@final
class Scorer:
    def __init__(self, words: CodedWords, values: list[int]) -> None: ...
    def lay(self, word: int, rack: bytes) -> tuple[int, list[tuple[int, bool]]]: ...
