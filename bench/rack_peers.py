"""The usual ways to find a rack's words. Each takes the words and returns a function of a rack."""

import itertools
import json
import string
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np


def word_loop(words):
    def makes(rack, word):
        tiles = list(rack)
        for letter in word:
            tile = letter if letter in tiles else "?"
            if tile not in tiles:
                return False
            tiles.remove(tile)
        return True

    return lambda rack: [word for word in words if len(word) <= len(rack) and makes(rack, word)]


def anagram_dict(words):
    anagrams = defaultdict(list)
    for word in words:
        anagrams["".join(sorted(word))].append(word)

    def search(rack):
        letters = rack.replace("?", "")
        keys = set()
        for guess in itertools.combinations_with_replacement(
            string.ascii_lowercase, rack.count("?")
        ):
            tiles = sorted([*letters, *guess])
            for size in range(2, len(tiles) + 1):
                keys.update(itertools.combinations(tiles, size))
        return [word for key in keys for word in anagrams.get("".join(key), ())]

    return search


def numpy_scan(words):
    def vector(text):
        return [text.count(letter) for letter in string.ascii_lowercase]

    short = np.array([word for word in words if len(word) <= 7], object)
    needs = np.array([vector(word) for word in short], np.int8).T.copy()

    def search(rack):
        missing = np.maximum(needs - np.array(vector(rack), np.int8)[:, None], 0)
        return short[missing.sum(axis=0, dtype=np.int8) <= rack.count("?")].tolist()

    return search


def kjxqz(words):
    import kjxqz

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "dawg.json")
        path.write_text(json.dumps(kjxqz.build_dawg(words)))
        kjxqz.load(path)
    return kjxqz.search


PEERS = {
    "dict of anagrams": anagram_dict,
    "kjxqz": kjxqz,
    "NumPy count vectors": numpy_scan,
    "loop over the words": word_loop,
}
