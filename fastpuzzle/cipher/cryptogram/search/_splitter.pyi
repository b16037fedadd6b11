from typing import final

from fastpuzzle.cipher.cryptogram.language._scores import Scores
from fastpuzzle.cipher.cryptogram.language._trie import WordTrie
from fastpuzzle.cipher.cryptogram.search._scorer import KeyScorer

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
