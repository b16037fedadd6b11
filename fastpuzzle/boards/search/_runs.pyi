from typing import final

from fastpuzzle.boards.search._word_table import WordTable

@final
class RunTable:
    def __init__(self, words: WordTable) -> None: ...
