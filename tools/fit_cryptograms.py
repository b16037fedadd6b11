"""Fit the weights of a spaced cryptogram's score, and print them for engine/weights.py.

    apt-get install fortunes && python tools/fit_cryptograms.py

Each quotation is solved once, which gives its right key some rivals. One weight after another is
then nudged, for as long as that makes the right keys likelier among their rivals. The shelves that
the benchmark uses are left out.
"""

import random
import string
from collections.abc import Iterator

import fortunes
import numpy as np

from fastpuzzle.cipher.cryptogram.engine.ciphertext import Ciphertext
from fastpuzzle.cipher.cryptogram.engine.model import english_model
from fastpuzzle.cipher.cryptogram.engine.spaced import SpacedSearch
from fastpuzzle.cipher.cryptogram.engine.weights import WEIGHTS, Weights
from fastpuzzle.runtime._watch import Watch

RIVALS = 25
# A right key that is further behind than this is a lost cause, and should not steer the fit.
HOPELESS = 0.01
MODEL = english_model()

Case = tuple[Ciphertext, list[bytes]]


def quotations(shortest: int, longest: int, count: int) -> list[str]:
    prose = set(string.ascii_lowercase + " .,:;!?'\"-")
    texts = [text for text in fortunes.quotations() if prose.issuperset(text)]
    texts = [text for text in texts if shortest <= sum(map(str.isalpha, text)) <= longest]
    return random.Random(0).sample(texts, min(count, len(texts)))


def cases(texts: list[str]) -> Iterator[Case]:
    """Each text with its right key first. The search is blind to the key, so any will do."""
    for text in texts:
        cipher = Ciphertext(text, {}, MODEL, spaces=True)
        search = SpacedSearch(MODEL, cipher, [cipher.start], Watch())
        search.explore(RIVALS)
        right = bytes(map(MODEL.codes.get, cipher.letters)) + cipher.start[len(cipher.letters) :]
        yield cipher, [right, *(key for key, _ in search.ranked()[:RIVALS] if key != right)]


def quality(some: list[Case], weights: Weights) -> tuple[float, float]:
    """The mean log chance of the right key, and the share of texts in which it wins."""
    chances, wins = [], []
    for cipher, keys in some:
        search = SpacedSearch(MODEL, cipher, [cipher.start], Watch())
        search.weights = weights
        search.prepare()
        scorer = search.scorer
        scores = np.array(list(map(scorer.score, keys)))
        chances.append(np.exp(scores[0] - np.logaddexp.reduce(scores)))
        wins.append(scores.argmax() == 0)
    return float(np.log(np.add(chances, HOPELESS)).mean()), float(np.mean(wins))


def fit(texts: list[str], weights: Weights) -> Weights:
    some = list(cases(texts))
    names = [name for name in Weights._fields if not name.startswith("unspaced")]
    best = quality(some, weights)
    print(f"{best[1]:.1%} of {len(some)} right at first")
    for step in 0.4, 0.15:
        for name in names:
            for factor in 1 + step, 1 / (1 + step):
                while True:
                    nudged = weights._replace(**{name: round(getattr(weights, name) * factor, 2)})
                    if (found := quality(some, nudged))[0] < best[0] + 1e-4:
                        break
                    weights, best = nudged, found
    print(f"{best[1]:.1%} right after fitting")
    return weights


if __name__ == "__main__":
    print(fit(quotations(30, 120, 2_000), WEIGHTS))
