from collections.abc import Sequence
from typing import NamedTuple, final

from fastpuzzle.boards.engine._word_table import WordTable
from fastpuzzle.boards.model._move import PackedMove
from fastpuzzle.boards.model._rules import CodedRules

class SavedState(NamedTuple):
    cells: bytes
    racks: tuple[bytes, bytes]
    bag: bytes
    scores: tuple[int, int]
    player: int
    scoreless: int
    passes: int
    rng: int
    is_over: bool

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
        passes: int,
        rng: int,
        is_over: bool = ...,
    ) -> None: ...
    def saved(self) -> SavedState: ...
    def rack_of(self, player: int) -> bytes: ...
    def settlements(self) -> list[tuple[int, int, int]]: ...
    def copy(self) -> GameState: ...
    def take_turn(self, move: PackedMove, score: int) -> None: ...
