"""Anagrams of several words: from a text to the kernel's classes, and from those to words."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain, combinations_with_replacement, groupby, product

import numpy as np

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.racks._anagrams import AnagramSearch
from fastpuzzle.racks.engine.filters import Filters
from fastpuzzle.racks.searcher import Searcher
from fastpuzzle.runtime._limits import MAX_RACK_TILES
from fastpuzzle.runtime._watch import Watch, timed
from fastpuzzle.text.letters import as_written, normalize
from fastpuzzle.tiles.notation import Notation

Words = tuple[str, ...]

_NO_LETTERS = re.compile(r"(?:(?!(?<=l)·l)[\W\d_])+")  # all but the letters, and the dot of l·l


def find_anagrams(
    searcher: Searcher,
    text: str,
    include: str,
    max_words: int,
    filters: Filters,
    timeout: float | None,
) -> Iterator[Words]:
    notation = searcher.alphabet.notation
    words = _words_of(text, notation)
    included = _words_of(include, notation)
    if not words:
        raise InputError(f"{quoted(text)} has no letters.")
    tiles = _tiles_of(words, notation)
    taken = _tiles_of(included, notation)
    if taken - tiles:
        raise InputError(f"{quoted(text)} lacks some of the letters of {quoted(include)}.")
    left = tiles - taken
    if any(tile not in notation.codes for tile in left):
        return iter(())
    given = tuple(map(as_written, included))
    codes = bytes(notation.codes[tile] for tile in left.elements())
    search = partial(_search, searcher, filters, codes, given, max_words - len(given))
    return timed(search, timeout)


def _words_of(text: str, notation: Notation) -> list[str]:
    words = (_NO_LETTERS.sub("", word) for word in normalize(text, notation.turkic).split())
    return list(filter(None, words))


def _tiles_of(words: list[str], notation: Notation) -> Counter[str]:
    """The words' tiles, and their letters that are on no tile."""
    longest_first = sorted(notation.tiles, key=len, reverse=True)
    tile = re.compile("|".join([*longest_first, "."]))
    tiles: Counter[str] = Counter()
    for word in words:
        played = "".join(map(notation.played, word))
        tiles.update(tile.findall(played))
    if tiles.total() > MAX_RACK_TILES:
        raise InputError(f"The text is past the limit of {MAX_RACK_TILES} letters.")
    return tiles


def _search(
    searcher: Searcher, filters: Filters, tiles: bytes, given: Words, max_words: int, watch: Watch
) -> Iterator[Words]:
    watch.check()
    if not tiles and max_words >= 0:
        yield given
    ids = np.frombuffer(searcher.filtered(filters).ids(tiles), np.int32).copy()
    if not len(ids):
        return
    search = AnagramSearch(searcher.alphabet.words, ids, tiles)

    @cache
    def words_of(number: int) -> list[str]:
        return searcher.packed.take(search.ids[search.bounds[number] : search.bounds[number + 1]])

    shortest = int(searcher.alphabet.words.lengths[ids].min())
    fixed = [[word] for word in given]
    for size in range(1, min(max_words, len(tiles) // shortest) + 1):
        search.start(size)
        while classes := search.advance(watch):
            if len(set(classes)) == size:
                yield from product(*fixed, *map(words_of, classes))
                continue
            # A class that is used twice must not give the same two words in both orders.
            choices = [
                combinations_with_replacement(words_of(number), len(list(repeats)))
                for number, repeats in groupby(classes)
            ]
            yield from ((*given, *chain(*choice)) for choice in product(*choices))
