from typing import final

from fastpuzzle.boards.model._rules import CodedRules
from fastpuzzle.boards.search._word_table import WordTable

@final
class Position:
    def __init__(self, words: WordTable | None, rules: CodedRules) -> None: ...
