from typing import final

from fastpuzzle.runtime._watch import Watch
from fastpuzzle.words._coded import CodedWords

MAX_SIZE: int

@final
class WordBank:
    def __init__(self, words: CodedWords, alphabet: int) -> None: ...
    @property
    def counts(self) -> list[int]: ...

@final
class Filler:
    def __init__(
        self,
        bank: WordBank,
        slots: list[tuple[int, int, int]],
        seed: int,
        favours_first: bool = ...,
    ) -> None: ...
    def fill(
        self, needs_every_letter: bool, steps: int, watch: Watch, given: bytes = ...
    ) -> bytes | None: ...
