from typing import final

from fastpuzzle.boards.search._anagrams import Anagrams
from fastpuzzle.boards.search._ranking import Ranking

@final
class MoveScorer:
    def __init__(self, rack: Anagrams, ranking: Ranking) -> None: ...
