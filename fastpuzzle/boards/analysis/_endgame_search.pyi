from collections.abc import Callable
from typing import final

from fastpuzzle.boards.engine._word_table import WordTable
from fastpuzzle.boards.model._rules import CodedRules
from fastpuzzle.runtime._watch import Watch

FULL_DEPTH: int

class OutOfNodes(Exception): ...

@final
class EndgameSearch:
    on_progress: Callable[[int], None] | None
    def __init__(
        self,
        words: WordTable,
        rules: CodedRules,
        cells: bytes,
        rack: bytes,
        other: bytes,
        follows_pass: bool,
        most_moves: int,
        most_buckets: int,
    ) -> None: ...
    @property
    def nodes(self) -> int: ...
    def rewind(self) -> None: ...
    def set_watch(self, watch: Watch) -> None: ...
    def allow_nodes(self, count: int | None) -> None: ...
    def search(
        self, depth: int, window: tuple[int, int] | None = None
    ) -> tuple[int, float, float, int]: ...
    def likeliest_key(self) -> int: ...
    def passing_out(self) -> tuple[int, int]: ...
    def advance(self, key: int) -> tuple[int, int | None]: ...
