"""The search of a text without spaces: ever wider beams from several places, until they agree."""

from collections import Counter

from fastpuzzle.cipher._patterns import FOREIGN_CODE
from fastpuzzle.cipher.cryptogram.engine._letter_beam import LetterBeam
from fastpuzzle.cipher.cryptogram.engine._scorer import Splitter
from fastpuzzle.cipher.cryptogram.engine.scored_keys import Search
from fastpuzzle.errors import InputError

# Each beam's width, and which of the likeliest places to start it takes.
BEAMS = (1_500, 0), (1_500, 1), (6_000, 2), (6_000, 0), (20_000, 1), (20_000, 3), (70_000, 0)
_MARGIN = 22.0
_SHARE_AHEAD = 0.8
_KEYS_TO_SCORE = 40
# For each letter, the score of a reading that is taken once two beams have found it.
_GOOD_SCORE = -2.0
_OPENING = 20  # letters, in which a beam is most likely to lose the right key
# A longer text is solved from its first letters, and from some around each rare symbol.
_FIRST_LETTERS = 300
_USES_OF_A_SYMBOL = 4
_CONTEXT = 12


class UnspacedSearch(Search):
    def prepare(self) -> None:
        if FOREIGN_CODE in self.cipher.start:
            raise InputError("Without spaces, each hint must be a letter that the word list has.")
        self._whole = b"".join(self.cipher.words)
        self._text = _excerpt(self._whole)
        self.scorer = self._splitter(self._text)
        self.size = len(self._text)

    def explore(self, top: int) -> None:
        model = self.model
        text = self._text
        places = _starting_places(self._text)
        trigrams = model.trigrams() * _SHARE_AHEAD
        finds: Counter[bytes] = Counter()
        for width, choice in BEAMS:
            at = places[choice % len(places)]
            unlisted = self.weights.unspaced_unlisted
            beam = LetterBeam(model.trie(), model.scores, trigrams, width, unlisted, _MARGIN)
            beam.run(text[at:] + text[:at], self.starts, at == 0, self.watch)
            keys = list(map(self.add, beam.best(_KEYS_TO_SCORE + top)))
            if not keys:  # Every state was inside a listed word that could not go on.
                continue
            best = self.improve(max(keys, key=self.scorer.score))
            finds[best] += 1
            key, score = self.leader()
            finds_needed = 2 if score > _GOOD_SCORE else 4
            if finds[key] >= finds_needed:
                break

    def describe(self, key: bytes) -> tuple[str, list[str]]:
        letters = self.cipher.key(key)
        plain = "".join(self.cipher.spelt).translate(str.maketrans(letters))
        words = []
        unknown = []
        start = 0
        for end, word_id in self._splitter(self._whole).split(key):
            if word_id < 0:
                words.append(plain[start:end])
                unknown.append(plain[start:end])
            else:
                words.append(self.model.word(word_id))
            start = end
        return self.cipher.decrypt(letters, words), unknown

    def _splitter(self, text: bytes) -> Splitter:
        weights = self.weights
        model = self.model
        phrases = weights.unspaced_pair, weights.unspaced_triple, weights.unspaced_edge
        return Splitter(model.trie(), model.scores, text, weights.unspaced_unlisted, *phrases)


def _excerpt(text: bytes) -> bytes:
    if len(text) <= 2 * _FIRST_LETTERS:
        return text
    kept = text[:_FIRST_LETTERS]
    for symbol in sorted(set(text)):
        at = _FIRST_LETTERS
        while kept.count(symbol) < _USES_OF_A_SYMBOL:
            at = text.find(symbol, at + 1)
            if at < 0:
                break
            kept += text[at - _CONTEXT : at + _CONTEXT]
    return kept


def _starting_places(text: bytes) -> list[int]:
    """The start, then places well apart. The best open with few symbols, and common ones."""
    uses = Counter(text)

    def promise(at: int) -> float:
        symbols = set(text[at : at + _OPENING])
        return sum(uses[symbol] for symbol in symbols) / len(symbols)

    places = [0]
    apart = min(_OPENING, len(text) // 6)
    for at in sorted(range(max(len(text) - _OPENING, 0)), key=promise, reverse=True):
        if all(abs(at - place) > apart for place in places):
            places.append(at)
    return places
