from typing import final

from typing_extensions import disjoint_base

from fastpuzzle.cipher._patterns import PatternIndex
from fastpuzzle.cipher.cryptogram.engine._language import Scores, WordTrie
from fastpuzzle.runtime._watch import Watch

@disjoint_base
class KeyScorer:
    def score(self, whole_key: bytes) -> float: ...
    def improve(self, start: bytes, movable: bytes, watch: Watch) -> tuple[bytes, float]: ...

def is_listed(index: PatternIndex, word: bytes, whole_key: bytes) -> bool: ...

@final
class SpacedScorer(KeyScorer):
    def __init__(
        self,
        index: PatternIndex,
        scores: Scores,
        plan: list[tuple[bytes, float, list[tuple[int, bool, float]]]],
        triples: list[tuple[int, int, int]],
        unlisted: float,
        triple_weight: float,
        headroom: float,
    ) -> None: ...

@final
class Splitter(KeyScorer):
    def __init__(
        self,
        trie: WordTrie,
        scores: Scores,
        text: bytes,
        unlisted: float,
        pair_weight: float,
        triple_weight: float,
        edge_weight: float,
    ) -> None: ...
    def split(self, whole_key: bytes) -> list[tuple[int, int]]: ...
