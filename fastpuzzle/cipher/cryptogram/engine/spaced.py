"""The search of a text with spaces: in which order to decide its words, and how widely."""

import math
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from fastpuzzle.cipher._patterns import OPEN_CODE
from fastpuzzle.cipher.cryptogram.engine._beam import EDGE, Beam, fill_key
from fastpuzzle.cipher.cryptogram.engine._scorer import SpacedScorer, is_listed
from fastpuzzle.cipher.cryptogram.engine.model import Model
from fastpuzzle.cipher.cryptogram.engine.scored_keys import Search
from fastpuzzle.cipher.cryptogram.engine.weights import Weights
from fastpuzzle.errors import InputError, SearchTimeout
from fastpuzzle.runtime._limits import MAX_WORD_LENGTH
from fastpuzzle.runtime._watch import Watch

# A beam has a width, and a margin in nats by which a key may fall behind the leader.
NARROW = 1_000, 35.0
WIDE = 6_000, 70.0
# A best reading that scores worse than this for each letter calls for the wide beam.
_DOUBTFUL_SCORE = -2.6
# About the most that one neighbour adds to a word's score, and that they add on average.
_PAIR_HEADROOM = 2.0
_MEAN_HEADROOM = 3.0
_KEYS_TO_SCORE = 30
_KEYS_TO_IMPROVE = 2
# In ordering, what a known letter and a newly settled one are worth, in nats.
_KNOWN_LETTER = 2.0
_NEW_LETTER = 0.3
# A longer text is solved from its first words, and from some more for each symbol.
_MOST_WORDS = 1_000
_FIRST_WORDS = 400
_WORDS_FOR_A_SYMBOL = 9
_NO_JOIN = "0"  # a gap across which words say nothing of each other


class BeamPlan(NamedTuple):
    steps: list[tuple[bytes, float, list[tuple[int, bool, float]]]]
    """The different words, in the order to decide them, with their weights and neighbours."""
    triples: list[tuple[int, int, int]]
    """The steps of each three successive words."""


class SpacedSearch(Search):
    def prepare(self) -> None:
        model = self.model
        cipher = self.cipher
        weights = self.weights
        longest = max(cipher.spelt, key=len)
        if len(longest) > MAX_WORD_LENGTH:
            raise InputError(
                f"A word of {len(longest):,} signs is past the limit of {MAX_WORD_LENGTH}. "
                "If the text has no spaces, pass spaces=False (--no-spaces)."
            )
        words, gaps = _excerpt(cipher.words, cipher.gaps)
        self.size = sum(map(len, words))
        self.plan = make_plan(words, gaps, _order(words, cipher.start, model), weights)
        self.scorer = SpacedScorer(
            model.index, model.scores, *self.plan, weights.unlisted, weights.triple, _MEAN_HEADROOM
        )

    def explore(self, top: int) -> None:
        self._widen(*NARROW, top)
        key, score = self.leader()
        words = [word for word, _, _ in self.plan.steps]
        is_poor = score * self.size < _DOUBTFUL_SCORE * sum(map(len, words))
        if is_poor or not all(is_listed(self.model.index, word, key) for word in words):
            self._widen(*WIDE, top)

    def describe(self, key: bytes) -> tuple[str, list[str]]:
        letters = self.cipher.key(key)
        spelt = dict(zip(self.cipher.words, self.cipher.spelt, strict=True))
        unknown = [spelt[word] for word in spelt if not is_listed(self.model.index, word, key)]
        return self.cipher.decrypt(letters), [w.translate(str.maketrans(letters)) for w in unknown]

    def _widen(self, width: int, margin: float, top: int) -> None:
        model = self.model
        steps = self.plan.steps
        starts = self.starts[:width]
        price = self.weights.unlisted
        beam = Beam(model.index, model.scores, steps, starts, width, price, margin, _PAIR_HEADROOM)
        try:
            beam.run(width, self.watch)
        except SearchTimeout:
            self.timed_out = True
            beam.run(1, Watch())
        for partial, unlisted in beam.best(_KEYS_TO_SCORE + 3 * top):
            self.add(fill_key(model.scores, partial, [steps[step][0] for step in unlisted]))
            self.watch.check()
        for key, _ in self.ranked()[:_KEYS_TO_IMPROVE]:
            self.improve(key)


def _excerpt(words: list[bytes], gaps: list[str]) -> tuple[list[bytes], list[str]]:
    if len(words) <= _MOST_WORDS:
        return words, gaps
    kept = words[:_FIRST_WORDS]
    uses = Counter(symbol for word in set(kept) for symbol in set(word))
    known = set(kept)
    for word in dict.fromkeys(words):
        if word not in known and any(uses[symbol] < _WORDS_FOR_A_SYMBOL for symbol in word):
            kept.append(word)
            uses.update(set(word))
    return kept, gaps[:_FIRST_WORDS] + [_NO_JOIN] * (len(kept) + 1 - _FIRST_WORDS)


def make_plan(
    words: list[bytes], gaps: list[str], order: list[bytes], weights: Weights
) -> BeamPlan:
    counts = Counter(words)
    step_of = {word: step for step, word in enumerate(order)}
    links: list[dict[tuple[int, bool], float]] = [defaultdict(float) for _ in order]
    steps = [EDGE, *map(step_of.__getitem__, words), EDGE]
    runs: list[list[int]] = [[]]  # stretches of steps within which triples count
    for before, gap, after in zip(steps, gaps, steps[1:], strict=False):
        across, end, start = _gap_weights(gap, EDGE in (before, after), weights)
        pairs = (before, after, across), (before, EDGE, end), (EDGE, after, start)
        for first, second, weight in pairs:
            # A link belongs to the later step, at which both of its words are known.
            later = max(first, second)
            if weight and later != EDGE:
                other = min(first, second)
                other_comes_first = first <= second
                links[later][other, other_comes_first] += weight
        if not across and end:  # A sentence ends, and another starts.
            runs[-1].append(EDGE)
            runs.append([EDGE])
        elif not across or end:
            runs.append([])
        runs[-1].append(after)

    plan = BeamPlan([], [])
    for word, word_links in zip(order, links, strict=True):
        word_weight = 1 + weights.repeat * (counts[word] - 1)
        neighbours = [(*link, weight) for link, weight in word_links.items()]
        plan.steps.append((word, word_weight, neighbours))
    for run in runs:
        plan.triples.extend(zip(run, run[1:], run[2:], strict=False))
    return plan


def _order(words: list[bytes], start: bytes, model: Model) -> list[bytes]:
    """Order the words greedily: next is the one with the fewest branches for its new letters."""
    left = {word: set(word) for word in words}
    uses = Counter(b"".join(left))
    doubt = {word: math.log1p(model.index.family_size(word)) for word in left}
    known = {symbol for symbol, value in enumerate(start) if value != OPEN_CODE}

    def cost(word: bytes) -> float:
        new = left[word] - known
        branching = max(doubt[word] - _KNOWN_LETTER * (len(left[word]) - len(new)), 0)
        return branching - _NEW_LETTER * sum(math.log(uses[symbol]) for symbol in new)

    order: list[bytes] = []
    while left:
        next_words = [word for word, symbols in left.items() if symbols <= known]
        if not next_words:
            next_words = [min(left, key=cost)]
        for word in next_words:
            known |= left.pop(word)
            order.append(word)
    return order


def _gap_weights(gap: str, at_edge: bool, weights: Weights) -> tuple[float, float, float]:
    """How far a gap is a join of two words, the end of a sentence, and the start of one."""
    if at_edge or re.search("[.!?]", gap):
        return 0, weights.sentence_end, weights.sentence_start
    if re.search(r"\w", gap):
        return 0, 0, 0
    if re.search("[,;:()–—…]|--| - ", gap):
        return weights.across_pause, weights.clause_edge, weights.clause_edge
    return weights.adjacent, 0, 0
