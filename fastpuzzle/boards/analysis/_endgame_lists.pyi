from typing import final

from fastpuzzle.boards.engine._word_table import WordTable
from fastpuzzle.boards.model._rules import CodedRules
from fastpuzzle.runtime._watch import Watch

class StackFull(Exception): ...

@final
class MoveStack:
    def __init__(self, capacity: int) -> None: ...

@final
class Side:
    def __init__(
        self,
        words: WordTable,
        rules: CodedRules,
        moves_first: bool,
        stack: MoveStack,
        watch: Watch,
    ) -> None: ...
