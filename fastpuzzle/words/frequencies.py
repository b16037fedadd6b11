"""How often words are used: shares from counts, and those of the bundled model."""

import numbers

import numpy as np
from numpy.typing import NDArray

from fastpuzzle import data
from fastpuzzle.errors import InputError, quoted
from fastpuzzle.runtime.caching import Lazy
from fastpuzzle.words._packed import PackedWords
from fastpuzzle.words.bundled import bundled_words

NATS_PER_UNIT = 0.25
"""The model file holds its scores as bytes."""


def checked_count(word: str, count: object) -> float:
    if isinstance(count, bool) or not isinstance(count, numbers.Real):
        raise TypeError(f"the count of {quoted(word)} must be a number, not {type(count).__name__}")
    if count < 0 or not count < 1e300:
        raise InputError(f"the count of {quoted(word)} must be 0 or more, and finite.")
    return float(count)


def as_shares(counts: NDArray[np.float64]) -> bytes | None:
    """The bytes of float64 shares that add up to 1, or None if no count is above 0."""
    if not counts.any():
        return None
    shares: NDArray[np.float64] = counts / counts.sum()
    return shares.astype("<f8").tobytes()


def carried_over(
    source: PackedWords, counts: NDArray[np.float64], target: PackedWords
) -> NDArray[np.float64]:
    """For each word of `target`, its count in `source`, or 0 if it is not there."""
    carried = np.zeros(len(target))
    carried[target.shared_with(source)] = counts[source.shared_with(target)]
    return carried


def _read_model() -> tuple[PackedWords, NDArray[np.uint8]]:
    with np.load(data.FOLDER / "english-model.npz") as arrays:
        words = PackedWords(bundled_words("full").text + arrays["extra"].tobytes())
        return words, arrays["costs"]


model_words = Lazy(_read_model)
"""The bundled model's words, and each one's negative log probability. See tools/build_model.py."""


def english_counts(words: PackedWords) -> NDArray[np.float64]:
    known, costs = model_words()
    probability_of_cost = np.exp(np.arange(256) * -NATS_PER_UNIT)
    return carried_over(known, probability_of_cost[costs], words)
