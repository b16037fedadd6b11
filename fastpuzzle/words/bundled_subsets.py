"""Names a part of the full bundled list by a bit for each word, so that its pickles are small.

Stored pickles rely on that list, so its words may never change. tests/test_promises.py guards it.
"""

import zlib

import numpy as np

from fastpuzzle.errors import InputError
from fastpuzzle.runtime.caching import RecentCache
from fastpuzzle.words._packed import PackedWords
from fastpuzzle.words.bundled import bundled_words

# A process pool pickles the same list, and unpickles it, for every task.
_bitsets: RecentCache[bytes | None] = RecentCache()
_subsets: RecentCache[PackedWords] = RecentCache()


def as_bitset(words: PackedWords) -> bytes | None:
    """The compressed bits, or None if the full list lacks one of the words."""

    def build() -> bytes | None:
        marked = bundled_words("full").shared_with(words)
        if np.count_nonzero(marked) < len(words):
            return None
        return zlib.compress(np.packbits(marked).tobytes())

    return _bitsets.get(words, build)


def from_bitset(bitset: bytes) -> PackedWords:
    def build() -> PackedWords:
        full = bundled_words("full")
        bits = np.frombuffer(zlib.decompress(bitset), np.uint8)
        if len(bits) != (len(full) + 7) // 8:
            raise InputError("This saved Lexicon is damaged: it does not match the bundled list.")
        ids = np.flatnonzero(np.unpackbits(bits, count=len(full)))
        return PackedWords(full.reordered(ids.astype(np.int32)))

    return _subsets.get(bitset, build)
