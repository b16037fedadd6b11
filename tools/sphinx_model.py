"""Reads PocketSphinx's binary trigram model. The package's own export crashes before the triples.

The file is a trie that runs from a phrase's last word back to its first. Its nodes are packed bit
fields, and their scores are indexes into tables of floats.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pocketsphinx

MODELS = Path(pocketsphinx.get_model_path(), "en-us")
_NATS = math.log(1.0001)
_MAGIC = b"Trie Language Model\x03"


class Phrases(NamedTuple):
    ids: np.ndarray
    """A row of word ids for each phrase, in reading order."""
    scores: np.ndarray
    """The log probability of each phrase's last word after the others."""


class _Reader:
    def __init__(self, data: bytes) -> None:
        self.data, self.position = data, len(_MAGIC)

    def array(self, dtype: object, count: int) -> np.ndarray:
        array = np.frombuffer(self.data, dtype, count, self.position)
        self.position += array.nbytes
        return array

    def bit_fields(self, count: int, *widths: int) -> list[np.ndarray]:
        """The columns of `count` nodes and the one that closes them."""
        total = (count + 1) * sum(widths)
        bits = np.unpackbits(self.array("u1", (total + 7) // 8 + 8), bitorder="little")
        columns = np.split(bits[:total].reshape(count + 1, -1), np.cumsum(widths)[:-1], axis=1)
        return [column @ (1 << np.arange(column.shape[1])) for column in columns]


def _parents(first_children: np.ndarray) -> np.ndarray:
    return np.repeat(np.arange(len(first_children) - 1), np.diff(first_children))


def read_model() -> tuple[list[str], np.ndarray, Phrases, Phrases]:
    """The words, their log probabilities, the pairs and the triples."""
    reader = _Reader((MODELS / "en-us.lm.bin").read_bytes())
    if not reader.data.startswith(_MAGIC):
        raise ValueError("not a binary trigram model")
    singles, doubles, trebles, _ = reader.array("<u4", 4).tolist()
    pair_scores, _, triple_scores = reader.array("<f4", 3 << 16).reshape(3, -1) * _NATS
    roots = reader.array([("score", "<f4"), ("backoff", "<f4"), ("child", "<u4")], singles + 1)
    id_bits = singles.bit_length()
    second, _, pair_score, child = reader.bit_fields(doubles, id_bits, 16, 16, trebles.bit_length())
    first, triple_score = reader.bit_fields(trebles, id_bits, 16)
    words = reader.data[reader.position + 4 :].decode().split("\0")[:singles]

    last = _parents(roots["child"].astype(np.int64))
    pairs = Phrases(np.c_[second[: len(last)], last], pair_scores[pair_score[: len(last)]])
    tail = _parents(child[: len(last) + 1])
    ids = np.c_[first[: len(tail)], pairs.ids[tail]]
    triples = Phrases(ids, triple_scores[triple_score[: len(tail)]])
    _check(words, pairs)
    _check(words, triples)
    return words, roots["score"][:singles] * _NATS, pairs, triples


def _check(words: list[str], phrases: Phrases) -> None:
    """Compare a sample with the package's own look-up."""
    config, logs = pocketsphinx.Config(), pocketsphinx.LogMath()
    model = pocketsphinx.NGramModel(config, logs, str(MODELS / "en-us.lm.bin"))
    for ids, score in zip(phrases.ids[::997], phrases.scores[::997], strict=True):
        if abs(model.prob([words[i] for i in ids[::-1]]) * _NATS - score) > 0.01:
            raise ValueError(f"misread the score of {[words[i] for i in ids]}")
