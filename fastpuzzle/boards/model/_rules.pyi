from typing import final

from fastpuzzle.boards.model._multisets import Multisets

GOING_OUT_FACTOR: int

@final
class CodedRules:
    def __init__(
        self,
        letter_factors: list[list[int]],
        word_factors: list[list[int]],
        values: list[int],
        counts: list[int],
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
    def blank(self) -> int: ...
    @property
    def multisets(self) -> Multisets: ...
    @property
    def empty_board(self) -> bytes: ...
    def in_bag(self, cells: bytes) -> int: ...
    def unseen(self, cells: bytes, rack: bytes) -> list[int]: ...
