"""Rebuild the bundled English model for cryptograms from the `pocketsphinx` package.

    pip install pocketsphinx==5.1.1 && python tools/build_model.py

The file is a NumPy archive. Scores are in eighths of a nat.

- text: the words, the likeliest first, a line each. Word 0 is empty: the edge of a sentence.
- costs: minus the log of each word's probability.
- pair_counts: how many followers each of the first 65,536 words has.
- gaps_high, gaps_low: the bytes of the differences between successive followers, modulo 65,536.
- bonuses: the log of P(follower | word) / P(follower).
- backoffs: each word's bonus for any other follower.
"""

import importlib.metadata
import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pocketsphinx

from fastpuzzle import Lexicon
from fastpuzzle.cipher.model import NATS_PER_UNIT

DATA = Path(__file__).parent.parent / "fastpuzzle" / "data"
MODELS = Path(pocketsphinx.get_model_path(), "en-us")
PAIRS_KEPT = 1_450_000

# The log probability of a bundled word that the speech model lacks, by its smallest list.
LISTED_SCORES = {"full": -19.5, "standard": -17.5, "common": -16.5}
# A speech model has the letters' names, which a written text hardly uses.
LONE_LETTER_PENALTY = 4.0
# Any word can take 's.
POSSESSIVE_PENALTY = 4.0

# With `NGramModel.readfile`, and no LogMath of our own, the scale of the export varies.
EXPORT = """import sys, pocketsphinx
config, logs = pocketsphinx.Config(), pocketsphinx.LogMath()
model = pocketsphinx.NGramModel(config, logs, sys.argv[1])
model.write(sys.argv[2], model.str_to_type("arpa"))"""


def read_arpa() -> tuple[dict[str, float], list[tuple[str, str, float]]]:
    """The log probabilities of the words and of the pairs, with "" for a sentence's edges."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.arpa")
        # The export crashes once it has written nearly all the pairs, so it gets its own process.
        subprocess.run([sys.executable, "-c", EXPORT, MODELS / "en-us.lm.bin", path], check=False)
        _, singles, doubles = re.split(r"\\[123]-grams:", path.read_text())[:3]
    edges = {"<s>": "", "</s>": ""}
    words = {
        edges.get(word, word): float(score) * math.log(10)
        for score, word, *_ in map(str.split, singles.strip().splitlines())
        if word == "</s>" or re.fullmatch(r"[a-z]+('[a-z]+)*", word)
    }
    pairs = [
        (edges.get(row[1], row[1]), edges.get(row[2], row[2]), float(row[0]) * math.log(10))
        for row in map(str.split, doubles.strip().splitlines()[:-1])
        if len(row) >= 3 and row[1] != "</s>" and row[2] != "<s>"
    ]
    if len(pairs) < 2_000_000 or not 0.9 < sum(map(math.exp, words.values())) < 1.1:
        sys.exit("The export is cut short, or its probabilities do not add up.")
    return words, pairs


def in_units(nats: np.ndarray, dtype: type) -> np.ndarray:
    limits = np.iinfo(dtype)
    return np.clip(np.round(nats / NATS_PER_UNIT), limits.min, limits.max).astype(dtype)


def pair_arrays(words: list[str], spoken: dict[str, float], pairs: list) -> dict[str, np.ndarray]:
    ids = {word: i for i, word in enumerate(words[: 1 << 16]) if word in spoken}
    rows = sorted((ids[a], ids[b], score) for a, b, score in pairs if a in ids and b in ids)
    first, second, given = (np.array(column) for column in zip(*rows, strict=True))
    alone = np.array([spoken.get(word, -99) for word in words])

    def backoffs(kept: np.ndarray) -> np.ndarray:
        left, left_alone = (
            np.maximum(1 - np.bincount(first[kept], np.exp(scores[kept]), len(words)), 1e-3)
            for scores in (given, alone[second])
        )
        return np.log(left / left_alone)

    # Keep the pairs whose loss would change the model most.
    bonus = given - alone[second]
    worth = np.exp(alone[first] + given) * np.abs(bonus - backoffs(first >= 0)[first])
    kept = np.sort(np.argsort(-worth, kind="stable")[:PAIRS_KEPT])
    gaps = np.diff(second[kept], prepend=0).astype(np.uint16)
    return {
        "pair_counts": np.bincount(first[kept], minlength=1 << 16).astype(np.uint16),
        "gaps_high": (gaps >> 8).astype(np.uint8),
        "gaps_low": gaps.astype(np.uint8),
        "bonuses": in_units(bonus[kept], np.int8),
        "backoffs": in_units(backoffs(kept), np.int8),
    }


def write_notice() -> None:
    package = importlib.metadata.distribution("pocketsphinx")
    (DATA / "POCKETSPHINX-NOTICE.txt").write_text(
        f"english-model.npz is derived from the en-us model of PocketSphinx {package.version},\n"
        "and from SCOWL (see SCOWL-NOTICE.txt). The notices of PocketSphinx follow.\n\n"
        f"{(MODELS / 'en-us' / 'README').read_text()}\n{package.read_text('licenses/LICENSE')}"
    )


def main() -> None:
    spoken, pairs = read_arpa()
    scores = {w: score for size, score in LISTED_SCORES.items() for w in Lexicon.english(size)}
    for word, score in spoken.items():
        penalty = LONE_LETTER_PENALTY * (len(word) == 1 and word not in "ai")
        scores[word] = max(score - penalty, scores.get(word, -99))
    for word, score in spoken.items():
        if len(word) > 2 and word.isalpha() and not word.endswith("s"):
            scores.setdefault(word + "'s", min(score - POSSESSIVE_PENALTY, LISTED_SCORES["common"]))
    costs = dict(zip(scores, in_units(-np.array(list(scores.values())), np.uint8), strict=True))
    words = sorted(costs, key=lambda word: (word != "", costs[word], word))
    np.savez_compressed(
        DATA / "english-model.npz",
        text=np.frombuffer("".join(word + "\n" for word in words).encode(), np.uint8),
        costs=np.array([costs[word] for word in words]),
        **pair_arrays(words, spoken, pairs),
    )
    write_notice()
    print(f"{len(words):,} words, {(DATA / 'english-model.npz').stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
