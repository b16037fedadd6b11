"""What a cryptogram's readings are judged by: the bundled English model, or a plain word list."""

import io
import math
import pkgutil
import string
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.cipher._patterns import PatternIndex
from fastpuzzle.cipher.cryptogram._scores import Scores
from fastpuzzle.cipher.cryptogram._trie import WordTrie, count_running_trigrams
from fastpuzzle.runtime.caching import Lazy
from fastpuzzle.words._coded import CodedWords
from fastpuzzle.words._packed import PackedWords
from fastpuzzle.words.coding import choose_letters, letter_table, plainly_spelt
from fastpuzzle.words.lexicon import Lexicon, is_turkic, packed_words

NATS_PER_UNIT = 0.25
"""The model file holds its scores as bytes."""

_MADE_UP_WORDS = 300_000
_SCRAMBLE = 0x9E3779B97F4A7C15
_SMOOTHING = 20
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
    ) -> None:
        self.lexicon, self.turkic = lexicon, lexicon is not None and is_turkic(lexicon)
        self.letters = letters
        self.codes = {letter: code for code, letter in enumerate(letters)}
        coded = CodedWords(text, letter_table(self.codes))
        self.index = PatternIndex(coded, len(letters))
        self.scores = Scores(coded, len(letters), words, phrases, NATS_PER_UNIT)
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
    data = pkgutil.get_data("fastpuzzle.data", "english-model.npz") or b""
    with np.load(io.BytesIO(data)) as arrays:
        phrases = [
            (_summed(arrays[name]), arrays[f"{name}_bonus"]) for name in ("pairs", "triples")
        ]
        packed = PackedWords(packed_words(Lexicon.english()).text + arrays["extra"].tobytes())
        costs = arrays["costs"]
    order = np.argsort(costs, kind="stable").astype(np.int32)
    words = (costs[order] * -NATS_PER_UNIT).astype(np.float32)
    return Model(packed.reordered(order), _ENGLISH_LETTERS, words, phrases)


def _summed(gaps: NDArray[np.uint8]) -> NDArray[np.uint16]:
    return np.cumsum(gaps[:, 0].astype(np.uint16) << 8 | gaps[:, 1], axis=1, dtype=np.uint16)


def uniform_model(lexicon: Lexicon) -> Model:
    """A lexicon's words, all equally likely. An a-z list gains the English that such lists omit."""
    packed = plainly_spelt(packed_words(lexicon))
    letters = choose_letters(packed, {})
    extra = []
    if letters.isascii():
        letters = _ENGLISH_LETTERS
        extra = [word for word in _SHORT_ENGLISH.split() if word not in lexicon]
    text = "".join(word + "\n" for word in ["", *extra]).encode() + packed.text
    size = 1 + len(extra) + len(packed)
    return Model(text, letters, np.full(size, -math.log(size), np.float32), [], lexicon)
