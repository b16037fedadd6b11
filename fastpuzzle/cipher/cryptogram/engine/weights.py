"""The weights of a reading's score, which is in nats. tools/fit_cryptograms.py fits them."""

from typing import NamedTuple


class Weights(NamedTuple):
    # How much a pair of words counts, by what stands between them.
    adjacent: float = 1.05
    across_pause: float = 0.55
    sentence_start: float = 0.9
    sentence_end: float = 0.8
    clause_edge: float = 1.09
    triple: float = 1.4
    # A word's later occurrences are less surprising than its first.
    repeat: float = 0.01
    # The price of a word that the model lacks, besides that of its spelling.
    unlisted: float = -10.0
    # For a text without spaces. These are not fitted: a fit only sees the rivals that a search
    # found, and so makes gibberish cheap enough to win the next search.
    unspaced_pair: float = 1.0
    unspaced_triple: float = 1.0
    unspaced_edge: float = 0.5
    unspaced_unlisted: float = -9.0


WEIGHTS = Weights()
