from typing import final

from fastpuzzle.boards.engine._word_table import WordTable
from fastpuzzle.boards.model._rules import CodedRules
from fastpuzzle.runtime._watch import Watch

@final
class Anagrams:
    def __init__(self, words: WordTable, rules: CodedRules, watch: Watch) -> None: ...
