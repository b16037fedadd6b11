"""The model that scores a cryptogram's readings: the bundled English one, or a word list's."""

import math
import string
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fastpuzzle import data
from fastpuzzle.cipher._patterns import PatternIndex
from fastpuzzle.cipher.cryptogram.engine._language import Scores, WordTrie, count_running_trigrams
from fastpuzzle.runtime.caching import Lazy
from fastpuzzle.text.letters import without_finals
from fastpuzzle.words._coded import CodedWords
from fastpuzzle.words._packed import PackedWords
from fastpuzzle.words.coding import choose_letters, letter_table, plainly_spelt
from fastpuzzle.words.frequencies import NATS_PER_UNIT, carried_over, model_words
from fastpuzzle.words.lexicon import Lexicon
from fastpuzzle.words.respelling import respelt, unaccented

_SAMPLE_WORDS = 300_000
_SCRAMBLE = 0x9E3779B97F4A7C15
_SMOOTHING = 20
_UNSEEN_SHARE = 0.01
_LEAST_SHARE_OF_THE = 0.02  # A list in which "the" is commoner than this is English.
# The frequencies to assume where an English list lacks "a" or "I", or a contraction.
_ONE_LETTER_SHARE = 0.02
_CONTRACTION_SHARE = 0.0003
_ENGLISH_LETTERS = string.ascii_lowercase + "'"
_SHORT_ENGLISH = """a i i'm i'd i'll i've you're you'd you'll you've he's he'd he'll she's she'd
she'll it's it'll we're we'd we'll we've they're they'd they'll they've that's there's here's what's
who's let's ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't
shouldn't wasn't weren't won't wouldn't o'clock"""


class Model:
    """Words, the likeliest first, over `letters`, which may end in an apostrophe.

    Word 0 is empty, and stands before and after each sentence.
    """

    def __init__(
        self,
        text: bytes,
        letters: str,
        words: NDArray[np.float32],
        phrases: list[tuple[NDArray[np.uint16], NDArray[np.int8]]],
        lexicon: Lexicon | None = None,
        has_frequencies: bool = False,
    ) -> None:
        self.lexicon = lexicon
        self.turkic = lexicon is not None and lexicon._turkic
        self.letters = letters
        self.codes = {letter: code for code, letter in enumerate(letters)}
        coded = CodedWords(text, letter_table(self.codes))
        self.index = PatternIndex(coded, len(letters))
        self.scores = Scores(coded, len(letters), words, phrases, NATS_PER_UNIT)
        self.typical_score = -math.inf
        """The usual score per letter of the language, if a lexicon's frequencies give it."""
        if has_frequencies:
            shares = np.exp(words, dtype=np.float64)
            self.typical_score = float(shares @ words / (shares @ coded.lengths))
        self.plain_letters = letters.removesuffix("'")
        self.trie = Lazy(partial(WordTrie, coded, words, len(self.plain_letters)))
        self.trigrams = Lazy(partial(_running_trigrams, coded, words, len(self.plain_letters)))
        self._text = text
        self._ends = Lazy(lambda: np.flatnonzero(np.frombuffer(text, "u1") == ord("\n")))

    def word(self, word_id: int) -> str:
        ends = self._ends()
        return self._text[ends[word_id - 1] + 1 : ends[word_id]].decode()


def _running_trigrams(
    coded: CodedWords, scores: NDArray[np.float32], alphabet: int
) -> NDArray[np.float32]:
    """How much likelier a letter is after two than a typical one, in text without spaces.

    The last index of each axis is a letter that is not known. The text is made up: words as often
    as the model has them, in a fixed shuffle.
    """
    reached = np.cumsum(np.exp(scores, dtype=np.float64) * (coded.lengths > 0))
    spots = (np.arange(_SAMPLE_WORDS) + 0.5) / _SAMPLE_WORDS * reached[-1]
    shuffle = np.argsort(np.arange(_SAMPLE_WORDS, dtype=np.uint64) ** 3 * np.uint64(_SCRAMBLE))
    text = np.searchsorted(reached, spots)[shuffle].astype(np.int32)
    counts = count_running_trigrams(coded, text, alphabet)
    for axis in 0, 1:
        counts = np.concatenate([counts, counts.sum(axis, keepdims=True)], axis)
    probabilities = np.full(alphabet, 1 / alphabet)
    # Single letters, pairs and triples in turn, each smoothed towards the level before.
    for level in counts[-1, -1], counts[-1], counts:
        probabilities = (level + _SMOOTHING * probabilities) / (
            level.sum(-1, keepdims=True) + _SMOOTHING
        )
    gains = np.log(probabilities) - probabilities[-1, -1] @ np.log(probabilities[-1, -1])
    return np.pad(gains, [(0, 0), (0, 0), (0, 1)]).astype(np.float32)


def english_model(without: Lexicon | None = None) -> Model:
    """See tools/build_model.py for the file. The words `without` become unknown ones."""
    with np.load(data.FOLDER / "english-model.npz") as arrays:
        phrases = [
            (_delta_decoded(arrays[name]), arrays[f"{name}_bonus"]) for name in ("pairs", "triples")
        ]
    packed, costs = model_words()
    order = np.argsort(costs, kind="stable").astype(np.int32)
    words = (costs[order] * -NATS_PER_UNIT).astype(np.float32)
    text = packed.reordered(order)
    if without is not None:
        # The phrases name words by their ids, so a word that goes leaves an empty line.
        gone = set(without._packed.text.split())
        text = b"\n".join(b"" if word in gone else word for word in text.split(b"\n"))
    return Model(text, _ENGLISH_LETTERS, words, phrases)


def _delta_decoded(gaps: NDArray[np.uint8]) -> NDArray[np.uint16]:
    """Word ids, from the high and low bytes of the differences between them."""
    differences = (gaps[:, 0].astype(np.uint16) << 8) | gaps[:, 1]
    return np.cumsum(differences, axis=1, dtype=np.uint16)


def model_from(lexicon: Lexicon, ignore_accents: bool) -> Model:
    """A lexicon's words, by their frequencies if it has any.

    An a-z list gains "a", "I" and the English contractions, which such lists often omit.
    """
    if ignore_accents:
        lexicon = unaccented(lexicon)
    packed = plainly_spelt(lexicon._packed)
    shares = lexicon.frequencies
    if shares is not None and packed is not lexicon._packed:
        shares = respelt(lexicon, without_finals).frequencies
    letters = choose_letters(packed, {}, can_fold=not ignore_accents)
    extra = []
    if letters.isascii():
        letters = _ENGLISH_LETTERS
        extra = [word for word in _SHORT_ENGLISH.split() if word not in lexicon]
    text = "".join(word + "\n" for word in ["", *extra]).encode() + packed.text
    if shares is None:
        size = 1 + len(extra) + len(packed)
        return Model(text, letters, np.full(size, -math.log(size), np.float32), [], lexicon)
    # A word of frequency 0 is rarer than any other, and all such words together are still rare.
    unseen_count = len(extra) + (shares == 0).sum() + 1
    unseen = min(shares[shares > 0].min() / 2, _UNSEEN_SHARE / unseen_count)
    if "the" in lexicon and shares[lexicon.index("the")] > _LEAST_SHARE_OF_THE:
        guessed = [_ONE_LETTER_SHARE if len(word) == 1 else _CONTRACTION_SHARE for word in extra]
    else:
        guessed = [unseen] * len(extra)
    joined = PackedWords(text)
    probabilities = np.maximum(carried_over(packed, shares, joined), unseen)
    probabilities[[joined.find(word.encode()) for word in extra]] = guessed
    probabilities[0] = 1
    order = np.argsort(-probabilities, kind="stable").astype(np.int32)
    scores = np.log(probabilities[order]).astype(np.float32)
    return Model(joined.reordered(order), letters, scores, [], lexicon, has_frequencies=True)
