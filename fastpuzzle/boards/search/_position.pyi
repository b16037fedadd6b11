from typing import final

from fastpuzzle.boards.search._multisets import Multisets
from fastpuzzle.boards.search._word_table import WordTable

@final
class CodedRules:
    def __init__(
        self,
        letter_factors: list[list[int]],
        word_factors: list[list[int]],
        values: list[int],
        total_tiles: int,
        bonus: int,
        rack_size: int,
        start: tuple[int, int],
    ) -> None: ...
    @property
    def height(self) -> int: ...
    @property
    def width(self) -> int: ...
    @property
    def rack_size(self) -> int: ...
    @property
    def multisets(self) -> Multisets: ...
    def in_bag(self, on_board: int) -> int: ...

@final
class Position:
    def __init__(self, words: WordTable, rules: CodedRules) -> None: ...
