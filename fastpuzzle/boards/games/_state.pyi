from collections.abc import Sequence
from typing import final

from fastpuzzle.boards.engine._word_table import WordTable
from fastpuzzle.boards.model._move import PackedMove
from fastpuzzle.boards.model._rules import CodedRules

@final
class GameState:
    def __init__(self, rules: CodedRules, words: WordTable | None = ...) -> None: ...
    def start(self, rng: int, first_player: int = ...) -> None: ...
    def load(
        self,
        cells: bytes,
        racks: Sequence[bytes],
        bag: bytes,
        scores: Sequence[int],
        player: int,
        scoreless: int,
        rng: int,
        is_over: bool = ...,
    ) -> None: ...
    def saved(
        self,
    ) -> tuple[bytes, tuple[bytes, bytes], bytes, tuple[int, int], int, int, int, bool]: ...
    def rack_of(self, player: int) -> bytes: ...
    @property
    def is_over(self) -> bool: ...
    def settlements(self) -> list[tuple[int, int, int]]: ...
    def copy(self) -> GameState: ...
    def take_turn(self, move: PackedMove, score: int) -> None: ...
