"""What a cryptogram's readings are judged by: the bundled English model, or a plain word list."""

import io
import math
import pkgutil
import string

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._core import CodedWords
from fastpuzzle.cipher._model import Scores
from fastpuzzle.cipher._patterns import PatternIndex
from fastpuzzle.letters import letter_table, letters_of
from fastpuzzle.lexicon import Lexicon

NATS_PER_UNIT = 0.125
"""The model file holds its scores as bytes."""

SENTENCE_EDGE = 0
"""The id of the empty word, which stands before and after each sentence."""

_SHORT_ENGLISH = """a i i'm i'd i'll i've you're you'd you'll you've he's he'd he'll she's she'd
she'll it's it'll we're we'd we'll we've they're they'd they'll they've that's there's here's what's
who's let's ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't
shouldn't wasn't weren't won't wouldn't o'clock"""


class Model:
    """Words, the likeliest first, over `letters`, which may end in an apostrophe."""

    def __init__(
        self,
        text: bytes,
        letters: str,
        words: NDArray[np.float32],
        backoffs: NDArray[np.float32],
        pairs: tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.int8]],
    ) -> None:
        self.letters = letters
        self.codes = {letter: code for code, letter in enumerate(letters)}
        coded = CodedWords(text, letter_table(self.codes))
        self.index = PatternIndex(coded, len(letters))
        self.scores = Scores(coded, len(letters), words, backoffs, *pairs, NATS_PER_UNIT)


def english_model() -> Model:
    """See tools/build_model.py for the file."""
    data = pkgutil.get_data("fastpuzzle.data", "english-model.npz") or b""
    with np.load(io.BytesIO(data)) as arrays:
        starts = np.concatenate([[0], np.cumsum(arrays["pair_counts"], dtype=np.int64)])
        gaps = arrays["gaps_high"].astype(np.uint16) << 8 | arrays["gaps_low"]
        return Model(
            arrays["text"].tobytes(),
            string.ascii_lowercase + "'",
            (arrays["costs"] * -NATS_PER_UNIT).astype(np.float32),
            (arrays["backoffs"] * NATS_PER_UNIT).astype(np.float32),
            (starts, np.cumsum(gaps, dtype=np.uint16).astype(np.int32), arrays["bonuses"]),
        )


def uniform_model(lexicon: Lexicon) -> Model:
    """A lexicon's words, all equally likely. An a-z list gains the English that such lists omit."""
    letters = letters_of(lexicon._packed.characters())
    extra = []
    if letters.isascii():
        letters = string.ascii_lowercase + "'"
        extra = [word for word in _SHORT_ENGLISH.split() if word not in lexicon]
    text = "".join(word + "\n" for word in ["", *extra]).encode() + lexicon._packed.text
    size = 1 + len(extra) + len(lexicon)
    no_pairs = np.zeros(1, np.int64), np.zeros(0, np.int32), np.zeros(0, np.int8)
    words = np.full(size, -math.log(size), np.float32)
    return Model(text, letters, words, np.zeros(size, np.float32), no_pairs)
