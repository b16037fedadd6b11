"""KWG, the binary word list of other engines: little-endian nodes of a graph, and no header.

Node 1 may point to a GADDAG, which is not needed. Nothing inside the file tells its tiles.
"""

import os
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import InputError
from fastpuzzle.runtime._limits import MAX_WORD_LENGTH
from fastpuzzle.text.decoding import name_of
from fastpuzzle.text.unpacking import FilePath, read_all_bytes
from fastpuzzle.words._graph import IS_LAST, PAST_THE_END, list_paths
from fastpuzzle.words.engine_lists import KNOWN_ORDERS, order_in_file
from fastpuzzle.words.entries import MAX_ENTRIES

_MAX_BYTES = 4 * IS_LAST + 1024  # A node can point no further, but for the last one's siblings.
_WORDS_AT_ONCE = 1 << 16
_FEWEST_ALPHAGRAMS = 20  # Fewer words may all have their letters in order by chance.
_OTHER_BINARIES = {
    ".kbwg": "a word graph with wider nodes",
    ".kad": "a graph of alphagrams",
    ".dawg": "another engine's word graph",
    ".gaddag": "another engine's word graph",
    ".wmp": "MAGPIE's word map",
    ".klv": "a file of leaves",
    ".klv2": "a file of leaves",
}


def is_kwg(path: FilePath) -> bool:
    """It goes by the ending. That of another binary kind is an error."""
    ending = os.path.splitext(os.fsdecode(path).lower().removesuffix(".gz"))[1]
    if ending in _OTHER_BINARIES:
        raise InputError(
            f"{name_of(path)} is {_OTHER_BINARIES[ending]}. Of binary word lists only .kwg can be "
            "read, so use that or a text file."
        )
    return ending == ".kwg"


def read_kwg(path: FilePath, given_tiles: Iterable[str] | None) -> Iterator[str]:
    """Chunks of text, with a word on each line."""
    source = name_of(path)
    tiles = order_in_file(path, given_tiles)
    if tiles is None:
        raise InputError(
            f"{source} does not say which tiles it has. Name them with tile_set= (--tile-set), "
            f"or name the file like its list, such as CSW21.kwg. KWG has the tiles {KNOWN_ORDERS}."
        )
    content = read_all_bytes(path, source, _MAX_BYTES)
    try:
        if len(content) % 4:
            raise ValueError("it is cut short")
        nodes = np.frombuffer(content, "<u4").astype(np.uint32)
        words = list_paths(nodes, len(tiles), MAX_WORD_LENGTH, MAX_ENTRIES)
        if not words.size or words.min() == 0:
            raise ValueError("it has no words, or one with a blank")
    except ValueError as error:
        raise InputError(
            f"{source} is no KWG file, is damaged, or needs another tile_set= (--tile-set): "
            f"{error}."
        ) from None
    if len(words) >= _FEWEST_ALPHAGRAMS and np.all(words[:, :-1] <= words[:, 1:]):
        raise InputError(f"{source} holds alphagrams, not words. Use the list's own KWG file.")
    return _as_text(words, tiles)


def _as_text(words: NDArray[np.uint8], tiles: Sequence[str]) -> Iterator[str]:
    letters = {0: "\n", **dict(enumerate(tiles, 1))}
    for start in range(0, len(words), _WORDS_AT_ONCE):
        lines = np.pad(words[start : start + _WORDS_AT_ONCE], [(0, 0), (0, 1)])
        yield lines[lines != PAST_THE_END].tobytes().decode("ascii").translate(letters)
