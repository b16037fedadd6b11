from typing import final

from fastpuzzle.boards.model._rules import CodedRules
from fastpuzzle.boards.search._scorer import MoveScorer

def suits_vectors(rules: CodedRules) -> bool: ...

@final
class VectorSearch:
    def __init__(self, scorer: MoveScorer) -> None: ...
