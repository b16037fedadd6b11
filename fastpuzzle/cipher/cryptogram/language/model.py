"""What a cryptogram's readings are judged by: the bundled English model, or a word list."""

import math
import string
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fastpuzzle import data
from fastpuzzle.cipher._patterns import PatternIndex
from fastpuzzle.cipher.cryptogram.language._scores import Scores
from fastpuzzle.cipher.cryptogram.language._trie import WordTrie, count_running_trigrams
from fastpuzzle.runtime.caching import Lazy
from fastpuzzle.text.letters import without_finals
from fastpuzzle.words._coded import CodedWords
from fastpuzzle.words._packed import PackedWords
from fastpuzzle.words.coding import choose_letters, letter_table, plainly_spelt
from fastpuzzle.words.frequencies import NATS_PER_UNIT, carried_over, model_words
from fastpuzzle.words.lexicon import Lexicon
from fastpuzzle.words.respelling import respelt, unaccented

_MADE_UP_WORDS = 300_000
_SCRAMBLE = 0x9E3779B97F4A7C15
_SMOOTHING = 20
_UNSEEN_SHARE = 0.01
_SHORT_SHARES = 0.02, 0.0003  # of "a" or "I", and of a contraction, in an English list without them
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
        self.lexicon, self.turkic = lexicon, lexicon is not None and lexicon._turkic
        self.letters = letters
        self.codes = {letter: code for code, letter in enumerate(letters)}
        coded = CodedWords(text, letter_table(self.codes))
        self.index = PatternIndex(coded, len(letters))
        self.scores = Scores(coded, len(letters), words, phrases, NATS_PER_UNIT)
        self.typical_score = -math.inf
        """For each letter of a text in the language, if a lexicon's frequencies tell that."""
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
    spots = (np.arange(_MADE_UP_WORDS) + 0.5) / _MADE_UP_WORDS * reached[-1]
    shuffle = np.argsort(np.arange(_MADE_UP_WORDS, dtype=np.uint64) ** 3 * np.uint64(_SCRAMBLE))
    text = np.searchsorted(reached, spots)[shuffle].astype(np.int32)
    counts = count_running_trigrams(coded, text, alphabet)
    for axis in 0, 1:
        counts = np.concatenate([counts, counts.sum(axis, keepdims=True)], axis)
    chances = np.full(alphabet, 1 / alphabet)
    for level in counts[-1, -1], counts[-1], counts:
        chances = (level + _SMOOTHING * chances) / (level.sum(-1, keepdims=True) + _SMOOTHING)
    gains = np.log(chances) - chances[-1, -1] @ np.log(chances[-1, -1])
    return np.pad(gains, [(0, 0), (0, 0), (0, 1)]).astype(np.float32)


def english_model() -> Model:
    """See tools/build_model.py for the file."""
    with np.load(data.FOLDER / "english-model.npz") as arrays:
        phrases = [
            (_summed(arrays[name]), arrays[f"{name}_bonus"]) for name in ("pairs", "triples")
        ]
    packed, costs = model_words()
    order = np.argsort(costs, kind="stable").astype(np.int32)
    words = (costs[order] * -NATS_PER_UNIT).astype(np.float32)
    return Model(packed.reordered(order), _ENGLISH_LETTERS, words, phrases)


def _summed(gaps: NDArray[np.uint8]) -> NDArray[np.uint16]:
    return np.cumsum(gaps[:, 0].astype(np.uint16) << 8 | gaps[:, 1], axis=1, dtype=np.uint16)


def model_from(lexicon: Lexicon, ignore_accents: bool) -> Model:
    """A lexicon's words, by their frequencies if it has any.

    An a-z list gains the English that such lists omit.
    """
    lexicon = unaccented(lexicon) if ignore_accents else lexicon
    packed, shares = plainly_spelt(lexicon._packed), lexicon.frequencies
    if shares is not None and packed is not lexicon._packed:
        shares = respelt(lexicon, without_finals).frequencies
    letters = choose_letters(packed, {}, can_fold=not ignore_accents)
    extra = []
    if letters.isascii():
        letters = _ENGLISH_LETTERS
        extra = [word for word in _SHORT_ENGLISH.split() if word not in lexicon]
    if shares is None:
        text = "".join(word + "\n" for word in ["", *extra]).encode() + packed.text
        size = 1 + len(extra) + len(packed)
        return Model(text, letters, np.full(size, -math.log(size), np.float32), [], lexicon)
    # A word of frequency 0 is rarer than any other, and all such words together are still rare.
    unseen = min(
        shares[shares > 0].min() / 2, _UNSEEN_SHARE / (len(extra) + (shares == 0).sum() + 1)
    )
    is_english = "the" in lexicon and shares[lexicon.index("the")] > _SHORT_SHARES[0]
    guessed = [_SHORT_SHARES[len(word) > 1] if is_english else unseen for word in extra]
    joined = PackedWords("".join(word + "\n" for word in ["", *extra]).encode() + packed.text)
    chances = np.maximum(carried_over(packed, shares, joined), unseen)
    chances[[joined.find(word.encode()) for word in extra]] = guessed
    chances[0] = 1
    order = np.argsort(-chances, kind="stable").astype(np.int32)
    scores = np.log(chances[order]).astype(np.float32)
    return Model(joined.reordered(order), letters, scores, [], lexicon, True)
