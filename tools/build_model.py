"""Rebuild the bundled English model for cryptograms from `pocketsphinx` and `fortunes`.

    apt-get install fortunes && pip install pocketsphinx==5.1.1 && python tools/build_model.py

Run it again whenever the bundled word list changes.

The file is a NumPy archive. Scores are in units of NATS_PER_UNIT.

- extra: the words that the full bundled list lacks, a line each. The empty one edges a sentence.
- costs: minus the log probability of each word of both lists, in alphabetical order. A word's id is
  its place in a stable sort by cost.
- pairs, triples: sorted rows of word ids, as [column, byte, row]. Each id is stored as its
  difference from the one above, modulo 65,536. A last id of ANY_OTHER stands for every word that
  has no row after those words.
- pairs_bonus, triples_bonus: the log of how much likelier the row's first word makes its last.
"""

import importlib.metadata
import math
import re
from collections import Counter
from pathlib import Path

import fortunes
import numpy as np
from sphinx_model import MODELS, Phrases, read_model

from fastpuzzle import Lexicon
from fastpuzzle.cipher.cryptogram.engine._language import ANY_OTHER
from fastpuzzle.words.frequencies import NATS_PER_UNIT

DATA = Path(__file__).parent.parent / "fastpuzzle" / "data"
PAIRS_KEPT = 1_780_000
TRIPLES_KEPT = 1_500_000

# The log probability of a bundled word that the speech model lacks, by its smallest list.
LISTED_SCORES = {"full": -19.5, "standard": -17.5, "common": -16.5}
# A speech model has the letters' names, which a written text hardly uses.
LONE_LETTER_PENALTY = 4.0
# Any word can take 's.
POSSESSIVE_PENALTY = 4.0
# How much the words' counts in quotations weigh beside speech, and what is taken off each count.
QUOTED_SHARE = 0.7
DISCOUNT = 0.8


def in_units(nats: np.ndarray, dtype: type) -> np.ndarray:
    limits = np.iinfo(dtype)
    return np.clip(np.round(nats / NATS_PER_UNIT), limits.min, limits.max).astype(dtype)


def word_scores(spoken: dict[str, float]) -> dict[str, float]:
    scores = {w: score for size, score in LISTED_SCORES.items() for w in Lexicon.english(size)}
    for word, score in spoken.items():
        penalty = LONE_LETTER_PENALTY * (len(word) == 1 and word not in "ai")
        scores[word] = max(score - penalty, scores.get(word, -99))
    for word, score in spoken.items():
        if len(word) > 2 and word.isalpha() and not word.endswith("s"):
            scores.setdefault(word + "'s", min(score - POSSESSIVE_PENALTY, LISTED_SCORES["common"]))
    return as_in_quotations(scores)


def as_in_quotations(scores: dict[str, float]) -> dict[str, float]:
    """Mix in how often quotations use each word: "fame" and "fool" far more than speech does."""
    texts = (re.findall("[a-z]+(?:'[a-z]+)*", text) for text in fortunes.quotations())
    counts = Counter(word for words in texts for word in words if word in scores)
    tokens = counts.total()
    mixed = {}
    for word, score in scores.items():
        quoted = max(counts[word] - DISCOUNT, 0) / tokens
        mixed[word] = math.log((1 - QUOTED_SHARE) * math.exp(score) + QUOTED_SHARE * quoted)
    return mixed


def keys_of(ids: np.ndarray) -> np.ndarray:
    return ids @ (1 << 17 * np.arange(ids.shape[1])[::-1])


def scores_of(phrases: Phrases, ids: np.ndarray) -> np.ndarray:
    """The scores of some of the phrases, and -99 for rows that are none."""
    keys, wanted = keys_of(phrases.ids), keys_of(ids)
    order = np.argsort(keys)
    at = order[np.minimum(np.searchsorted(keys, wanted, sorter=order), len(keys) - 1)]
    return np.where(keys[at] == wanted, phrases.scores[at], -99)


def pruned(
    phrases: Phrases,
    without_first: np.ndarray,
    of_context: np.ndarray,
    new_ids: np.ndarray,
    most: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The rows whose loss would change the model most, and their bonuses.

    `without_first` scores each phrase less its first word, and `of_context` less its last.
    """
    _, first_rows, context = np.unique(
        keys_of(phrases.ids[:, :-1]), return_index=True, return_inverse=True
    )

    def bonus_of_others(kept: np.ndarray) -> np.ndarray:
        left, left_without = (
            np.maximum(1 - np.bincount(context[kept], np.exp(s[kept]), len(first_rows)), 1e-3)
            for s in (phrases.scores, without_first)
        )
        return np.log(left / left_without)

    bonus, ids = phrases.scores - without_first, new_ids[phrases.ids]
    usable = (ids < ANY_OTHER).all(axis=1) & (without_first > -99)
    worth = np.exp(of_context + phrases.scores) * np.abs(bonus - bonus_of_others(usable)[context])
    kept = np.argsort(-worth * usable, kind="stable")[:most]
    others = in_units(bonus_of_others(kept), np.int8)
    other_rows = ids[first_rows[others != 0]]
    other_rows[:, -1] = ANY_OTHER
    rows = np.r_[ids[kept], other_rows]
    order = np.argsort(keys_of(rows))
    gaps = np.diff(rows[order], axis=0, prepend=0).astype(np.uint16).T
    planes = np.stack([gaps >> 8, gaps], axis=1).astype(np.uint8, order="C")
    return planes, np.r_[in_units(bonus[kept], np.int8), others[others != 0]][order]


def write_notice() -> None:
    package = importlib.metadata.distribution("pocketsphinx")
    (DATA / "POCKETSPHINX-NOTICE.txt").write_text(
        f"english-model.npz is derived from the en-us model of PocketSphinx {package.version},\n"
        "from SCOWL and from counts of words in fortunes (see their notices).\n"
        "The notices of PocketSphinx follow.\n\n"
        f"{(MODELS / 'en-us' / 'README').read_text()}\n{package.read_text('licenses/LICENSE')}"
    )


def main() -> None:
    names, alone, pairs, triples = read_model()
    alone[names.index("<s>")] = alone[names.index("</s>")]
    names = ["" if name in ("<s>", "</s>") else name for name in names]
    spoken = {
        name: score
        for name, score in zip(names, alone.tolist(), strict=True)
        if re.fullmatch(r"([a-z]+('[a-z]+)*)?", name)
    }
    scores = word_scores(spoken)
    costs = dict(zip(scores, in_units(-np.array([*scores.values()]), np.uint8), strict=True))
    costs[""] = np.uint8(0)
    words = sorted(costs, key=lambda word: (costs[word], word))
    extra = sorted(set(words).difference(Lexicon.english()))
    ids = {word: position for position, word in enumerate(words)}
    new_ids = np.array([ids.get(name, ANY_OTHER) for name in names])

    arrays = {
        "extra": np.frombuffer("".join(word + "\n" for word in extra).encode(), np.uint8),
        "costs": np.array([costs[word] for word in sorted(words)]),
    }
    arrays["pairs"], arrays["pairs_bonus"] = pruned(
        pairs, alone[pairs.ids[:, 1]], alone[pairs.ids[:, 0]], new_ids, PAIRS_KEPT
    )
    of_context = alone[triples.ids[:, 0]] + scores_of(pairs, triples.ids[:, :2])
    arrays["triples"], arrays["triples_bonus"] = pruned(
        triples, scores_of(pairs, triples.ids[:, 1:]), of_context, new_ids, TRIPLES_KEPT
    )
    np.savez_compressed(DATA / "english-model.npz", **arrays)
    write_notice()
    (DATA / "FORTUNES-NOTICE.txt").write_bytes(fortunes.NOTICE.read_bytes())
    print(f"{len(words):,} words, {(DATA / 'english-model.npz').stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
