"""What the searches with and without spaces share: the keys that they have found, and scored."""

import math
from collections.abc import Iterator

from fastpuzzle.cipher._patterns import OPEN_CODE
from fastpuzzle.cipher.cryptogram.engine._scorer import KeyScorer
from fastpuzzle.cipher.cryptogram.engine.ciphertext import Ciphertext
from fastpuzzle.cipher.cryptogram.engine.model import Model
from fastpuzzle.cipher.cryptogram.engine.weights import WEIGHTS
from fastpuzzle.errors import SearchTimeout
from fastpuzzle.runtime._watch import Watch

# Before the text is seen, the odds of a shift or the reversed alphabet against any other key.
_ODDS_OF_A_SIMPLE_KEY = 0.05


class Search:
    """`starts` are the keys that the hints and a crib allow. `size` counts the letters scored."""

    scorer: KeyScorer
    size: int
    weights = WEIGHTS

    def __init__(self, model: Model, cipher: Ciphertext, starts: list[bytes], watch: Watch) -> None:
        self.model = model
        self.cipher = cipher
        self.starts = starts
        self.watch = watch
        self.timed_out = False
        self._scores: dict[bytes, float] = {}
        self._improved: set[bytes] = set()
        self._bonuses: dict[bytes, float] = {}
        self.prepare()

    def run(self, top: int) -> None:
        self._add_simple_keys()
        try:
            self.explore(top)
        except SearchTimeout:
            self.timed_out = True
        if not self._scores:
            self.add(self.starts[0])

    def is_late(self) -> bool:
        try:
            self.watch.check()
        except SearchTimeout:
            self.timed_out = True
        return self.timed_out

    def prepare(self) -> None:
        """Set `scorer` and `size`."""
        raise NotImplementedError

    def explore(self, top: int) -> None:
        raise NotImplementedError

    def describe(self, key: bytes) -> tuple[str, list[str]]:
        """The text under a key, and its words that the model lacks."""
        raise NotImplementedError

    def ranked(self) -> list[tuple[bytes, float]]:
        scores = ((key, score + self._bonuses.get(key, 0)) for key, score in self._scores.items())
        return sorted(scores, key=lambda item: -item[1])

    def leader(self) -> tuple[bytes, float]:
        """The best key, and its score for each letter, without any bonus for being simple."""
        key, _ = self.ranked()[0]
        return key, self._scores[key] / self.size

    def add(self, partial: bytes) -> bytes:
        """Score a key, after giving any letters that are left to its open symbols."""
        key = bytearray(partial[: len(self.cipher.start)])
        if OPEN_CODE in key:
            spare = (code for code in range(len(self.model.plain_letters)) if code not in partial)
            key = bytearray(next(spare) if code == OPEN_CODE else code for code in key)
        whole = bytes(key)
        if whole not in self._scores:
            self._scores[whole] = self.scorer.score(whole)
        return whole

    def improve(self, key: bytes) -> bytes:
        """Add the best key that swaps lead to. They keep the hints, and a place for the crib."""
        if key in self._improved:
            return key
        start = next(start for start in self.starts if _agrees(key, start))
        movable = bytes(symbol for symbol, code in enumerate(start) if code == OPEN_CODE)
        swapped, _ = self.scorer.improve(key, movable, self.watch)
        better = self.add(swapped)
        self._improved.add(better)
        return better

    def _add_simple_keys(self) -> None:
        letters = self.model.plain_letters
        if not set(self.cipher.letters) <= set(letters):
            return
        # Any one of the few simple keys is far likelier than any one of all the others.
        unhinted = self.cipher.start.count(OPEN_CODE)
        others = math.perm(len(letters) - len(self.cipher.letters) + unhinted, unhinted)
        bonus = math.log1p(_ODDS_OF_A_SIMPLE_KEY * others / len(letters))
        for _, plain in simple_keys(letters):
            key = bytes(letters.index(plain[letters.index(c)]) for c in self.cipher.letters)
            key += self.cipher.start[len(key) :]
            if any(_agrees(key, start) for start in self.starts):
                self._bonuses[self.add(key)] = bonus


def simple_keys(letters: str) -> Iterator[tuple[str, str]]:
    """Each shift, and the reversed alphabet: its name, and its plain letters in cipher order."""
    for shift in range(1, len(letters)):
        yield f"a shift of {shift}", letters[-shift:] + letters[:-shift]
    yield "the reversed alphabet", letters[::-1]


def _agrees(key: bytes, start: bytes) -> bool:
    return all(code in (OPEN_CODE, given) for code, given in zip(start, key, strict=False))
