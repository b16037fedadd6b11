from typing import final

from fastpuzzle.boards.engine._scorer import MoveScorer
from fastpuzzle.boards.model._rules import CodedRules

def suits_vectors(rules: CodedRules) -> bool: ...

@final
class VectorSearch:
    def __init__(self, scorer: MoveScorer) -> None: ...
