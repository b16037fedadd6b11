"""The plain twin of the rack kernels."""

import random
from collections import Counter
from fnmatch import fnmatchcase

BAG = "aaaaaaaaabbccddddeeeeeeeeeeeeffggghhiiiiiiiiijkllllmmnnnnnnooooooooppqrrrrrrssssttttttuuuuvvwwxyyz"  # noqa: E501


def words(
    lexicon,
    rack,
    min_length=1,
    max_length=None,
    use_all=False,
    wildcards=True,
    pattern=None,
    contains="",
    without="",
):
    rack = rack if wildcards else rack.replace("?", "")
    held = Counter(rack)
    return [
        word
        for word in lexicon
        if min_length <= len(word) <= (len(rack) if max_length is None else max_length)
        and (not use_all or len(word) == len(rack))
        and (Counter(word) - held).total() <= held["?"]
        and Counter(contains) <= Counter(word)
        and not set(without) & set(word)
        and (pattern is None or fnmatchcase(word, pattern))
    ]


def plays(lexicon, rack, values, bonus, **filters):
    """Each word with its score and spelling, best first."""
    found = []
    for word in words(lexicon, rack, **filters):
        real = [word[: i + 1].count(letter) <= rack.count(letter) for i, letter in enumerate(word)]
        score = sum(values[letter] for letter, held in zip(word, real, strict=True) if held)
        spelling = "".join(c.upper() if held else c for c, held in zip(word, real, strict=True))
        found.append((word, score + bonus * (len(word) >= 7), spelling))
    return sorted(found, key=lambda play: (-play[1], -len(play[0]), play[0]))


def draw(count, blanks=0, size=7, seed=0):
    rng = random.Random(seed)
    return ["".join(rng.sample(BAG, size - blanks)) + "?" * blanks for _ in range(count)]
