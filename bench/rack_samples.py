"""Racks from the English bag, and the name of the peer that their times are set against."""

import random
from functools import cache

TRIE = "a compiled trie walk"
COUNTS = [9, 2, 2, 4, 12, 2, 3, 2, 9, 1, 1, 4, 2, 6, 8, 2, 1, 6, 4, 6, 4, 2, 2, 1, 2, 1]
BAG = "".join(chr(ord("a") + letter) * count for letter, count in enumerate(COUNTS))
BATCH = {0: 200_000, 1: 40_000, 2: 10_000}


@cache
def racks(blanks):
    rng = random.Random(blanks)
    return ["".join(rng.sample(BAG, 7 - blanks)) + "?" * blanks for _ in range(BATCH[blanks])]
