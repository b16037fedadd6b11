from typing import final

from fastpuzzle.boards.engine._word_table import WordTable
from fastpuzzle.boards.model._rules import CodedRules

@final
class CheckedBoard:
    def __init__(self, words: WordTable | None, rules: CodedRules) -> None: ...
