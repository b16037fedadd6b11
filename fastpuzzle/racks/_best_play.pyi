from typing import final

from fastpuzzle.words._coded import CodedWords

@final
class Scorer:
    def __init__(self, words: CodedWords, values: list[int]) -> None: ...
