from typing import final

from fastpuzzle.boards.engine._anagrams import Anagrams
from fastpuzzle.boards.engine._keys import Ranking

@final
class MoveScorer:
    def __init__(self, rack: Anagrams, ranking: Ranking) -> None: ...
