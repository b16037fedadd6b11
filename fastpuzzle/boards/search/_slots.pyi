from typing import final

from fastpuzzle.boards.leaves._table import LeaveTable
from fastpuzzle.boards.model._move import PackedMove
from fastpuzzle.boards.model._rules import CodedRules
from fastpuzzle.boards.search._runs import RunTable
from fastpuzzle.boards.search._word_table import WordTable
from fastpuzzle.runtime._watch import Watch

MOST_BY_VECTORS: int

@final
class SlotSearch:
    def __init__(self, words: WordTable, rules: CodedRules) -> None: ...
    def use_vectors(self, runs: RunTable) -> None: ...
    @property
    def has_vectors(self) -> bool: ...
    def set_watch(self, watch: Watch) -> None: ...
    def moves(
        self,
        cells: bytes,
        rack: bytes,
        leaves: LeaveTable | None,
        top: int,
        through: tuple[int, int] | None,
        exchanges: bool,
    ) -> tuple[list[PackedMove], list[int]]: ...
