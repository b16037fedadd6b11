"""TileSet: a game's tiles, their counts and values, and the racks that its bag gives."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fastpuzzle import data
from fastpuzzle.errors import InputError, counted, placed, quoted
from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_LETTERS, MAX_RACK_TILES, MAX_TILE_VALUE
from fastpuzzle.runtime.arrays import frozen
from fastpuzzle.stored import Value
from fastpuzzle.text import decoding
from fastpuzzle.text.letters import is_letter, normalize
from fastpuzzle.tiles import tile_file
from fastpuzzle.tiles._bag import count_ways, draw_racks, list_racks, spell_racks, widest_rack
from fastpuzzle.tiles.notation import BLANK, Notation, in_a_rack
from fastpuzzle.words.entries import as_chunks

MAX_COUNT = 10_000
MAX_TILE_LENGTH = 8
_LONGEST_TILE_LIST = 10_000
MAX_DRAWS = 100_000_000
MAX_DISTINCT_RACKS = 20_000_000


class TileSet(Value):
    """The tiles of a game.

    Args:
        tiles: Each tile's count and value. A tile may have several letters.
        blanks: How many blanks the bag holds.
        fold: How letters that have no tile are played, such as {"é": "e"}.

    Raises:
        InputError: A tile, a figure or a fold has no meaning, or is past a limit.

    >>> TileSet({"a": (9, 1), "ch": (1, 5)}).values
    {'a': 1, 'ch': 5}
    """

    __slots__ = ("_blanks", "_fold", "_tiles")
    _stored_as = "TileSet", 2

    def __init__(
        self,
        tiles: Mapping[str, tuple[int, int]],
        *,
        blanks: int = 2,
        fold: Mapping[str, str] | None = None,
    ) -> None:
        self._blanks = options.whole_number("blanks", blanks, 0, MAX_COUNT)
        self._tiles = _checked_tiles(options.mapping("tiles", tiles))
        self._fold = (
            {} if fold is None else _checked_fold(options.mapping("fold", fold), self._tiles)
        )

    @classmethod
    def named(cls, name: str) -> Self:
        """A bundled set.

        Args:
            name: english, super, wordfeud, words-with-friends, catalan, dutch, french, german,
                greek, hebrew, italian, norwegian, polish, portuguese, russian, spanish, swedish
                or turkish. Wordfeud's in other languages are named like wordfeud-dutch.

        Returns:
            The TileSet of that game.

        Raises:
            InputError: There is no such set.
        """
        name = options.instance("name", name, str).lower()
        options.one_of("The tile set", name, data.names("tile-sets"))
        return cls(**data.toml("tile-sets", name))

    @classmethod
    def from_file(cls, path: decoding.FilePath) -> Self:
        """Read a tile file.

        Args:
            path: TOML with `blanks = 2`, a [tiles] table of `a = [count, value]`, and perhaps a
                [fold] table of `"é" = "e"`.

        Returns:
            The TileSet.

        Raises:
            InputError: The file is malformed. The message names the key.
            OSError: It cannot be opened.
        """
        text = decoding.read_text(path, tile_file.MAX_TEXT)
        with placed(decoding.name_of(path)):
            return cls(**tile_file.parse(text))

    def _inputs(self) -> tuple[Any, ...]:
        return tuple(self._tiles.items()), self._blanks, tuple(self._fold.items())

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        tiles, blanks, fold = inputs
        return cls(dict(tiles), blanks=blanks, fold=dict(fold))

    @classmethod
    def _migrated(cls, version: int, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        """Format 1's French set, which could not spell cañon, becomes the bundled one."""
        if version == 1 and ("œ", "oe") in inputs[2]:
            french = cls.named("french")
            if cls._from_inputs(*inputs[:2], [*inputs[2], ("ñ", "n")]) == french:
                return french._inputs()
        return inputs

    @property
    def counts(self) -> dict[str, int]:
        """How many of each tile the bag holds, as a new dict."""
        return {tile: count for tile, (count, _) in self._tiles.items()}

    @property
    def values(self) -> dict[str, int]:
        """What each tile scores, as a new dict."""
        return {tile: value for tile, (_, value) in self._tiles.items()}

    @property
    def blanks(self) -> int:
        """How many blanks the bag holds."""
        return self._blanks

    def draw(
        self, n: int, *, size: int = 7, seed: int | None = None, keep: str = "", seen: str = ""
    ) -> NDArray[np.str_]:
        """Draw random racks, each from a full bag.

        Args:
            n: How many racks.
            size: The tiles in each, counting those that are kept.
            keep: Tiles that are already on the rack. Each rack starts with them.
            seen: Other tiles that are out of the bag.
            seed: The same seed gives the same racks, on every platform.

        Returns:
            An array of rack text, with ? for a blank.

        Raises:
            InputError: The bag cannot supply those tiles, or `n` is past the limit.

        >>> TileSet.named("english").draw(1, seed=1).tolist()
        ['athmrie']
        """
        n = options.whole_number("n", n, 0, MAX_DRAWS)
        rng = options.seeded(seed)
        spellings, counts, size, kept = self._bag(size, keep, seen)
        return frozen(draw_racks(spellings, counts, size, kept, n, int(rng() * 2**53)))

    def all_racks(
        self, *, size: int = 7, keep: str = "", seen: str = ""
    ) -> tuple[NDArray[np.str_], NDArray[np.int64]]:
        """List every rack that the bag can give.

        Args:
            size: The tiles in each, counting those that are kept.
            keep: Tiles that are already on the rack. Each rack starts with them.
            seen: Other tiles that are out of the bag.

        Returns:
            An array of the distinct racks, and one of how many equally likely draws give each.

        Raises:
            InputError: The bag cannot supply those tiles, or there are too many racks.

        >>> racks, ways = TileSet({"a": (2, 1)}, blanks=1).all_racks(size=2)
        >>> racks.tolist(), ways.tolist()
        (['aa', 'a?'], [1, 2])
        """
        spellings, counts, size, kept = self._bag(size, keep, seen)
        racks, ways = distinct_racks(counts, size)
        texts = spell_racks(spellings, racks, widest_rack(spellings, counts, size), kept)
        return frozen(texts), frozen(ways)

    def ways(self, words: Iterable[str], *, blanks: int | None = None) -> NDArray[np.int64]:
        """Count the draws from a full bag that spell each of some words.

        Args:
            words: An iterable of str, such as a Lexicon.
            blanks: The most blanks that a draw may hold; by default all that the set has.

        Returns:
            An int64 array: for each word, the draws of as many tiles as it has that can spell it.

        Raises:
            InputError: A word has anything but letters, or its number does not fit 64 bits.

        >>> TileSet.named("english").ways(["qi", "zzzz"], blanks=0).tolist()
        [9, 0]
        """
        if isinstance(words, str):
            raise TypeError("words must be many words, not one str. Put it in a list.")
        most = self._blanks if blanks is None else options.whole_number("blanks", blanks)
        notation = notation_of(self)
        text = normalize("".join(as_chunks(words)), notation.turkic)
        characters = set(text) - {"\n"}
        for character in sorted(characters):
            if not is_letter(character):
                raise InputError(f"{quoted(character)} is no letter, so it cannot be in a word.")
        coded = notation.code_words(text.encode(), characters)
        counts = [*self.counts.values(), self._blanks]
        ways = count_ways(coded, counts, min(most, self._blanks))
        if ways.max(initial=0) == 2**63 - 1:
            raise InputError("The number of draws for a word is past the limit of 2**63.")
        return frozen(ways)

    def _bag(self, size: int, keep: str, seen: str) -> tuple[list[str], list[int], int, str]:
        """How each kind of tile is written, how many are left, how many to draw, and those kept."""
        spellings = spellings_of(self)
        counts, kept = left_in_bag(self, keep, seen)
        most = min(MAX_RACK_TILES, sum(counts) + len(kept))
        size = options.whole_number("size", size, 0, most)
        if len(kept) > size:
            raise InputError(f"keep has {counted(len(kept), 'tile')}, but a rack only {size}.")
        return spellings, counts, size - len(kept), "".join(spellings[kind] for kind in kept)

    def __repr__(self) -> str:
        total = counted(sum(self.counts.values()), "tile")
        kinds = counted(len(self._tiles), "kind")
        return f"<TileSet: {total} of {kinds}, and {counted(self._blanks, 'blank')}>"


def as_tile_set(tile_set: TileSet | str) -> TileSet:
    if isinstance(tile_set, str):
        return TileSet.named(tile_set)
    return options.instance("tile_set", tile_set, TileSet)


def spellings_of(tile_set: TileSet) -> list[str]:
    """How rack text writes each kind of tile. A kind is a position here, with the blank last."""
    return [*map(in_a_rack, tile_set.counts), "?"]


def notation_of(tile_set: TileSet) -> Notation:
    return Notation(list(tile_set.counts), tile_set._fold)


def kinds_in(tile_set: TileSet, name: str, text: str) -> list[int]:
    """The tiles of an argument, which may be more than a rack holds, and in any grouping."""
    notation = notation_of(tile_set)
    if len(options.instance(name, text, str)) > _LONGEST_TILE_LIST:
        raise InputError(f"{name} is past the limit of {_LONGEST_TILE_LIST:,} characters.")
    tokens = [token for token in notation.tokens(text) if not token.isspace() and token != ","]
    with placed(f"{name} (--{name})"):
        codes = b"".join(map(notation.spell_out, tokens))
    return [len(notation.tiles) if code == BLANK else code for code in codes]


def left_in_bag(tile_set: TileSet, keep: str = "", seen: str = "") -> tuple[list[int], list[int]]:
    """How many of each kind of tile are left, and the kinds that are kept."""
    kept = kinds_in(tile_set, "keep", keep)
    out = [*kept, *kinds_in(tile_set, "seen", seen)]
    return counts_without(tile_set, out, "keep and seen"), kept


def counts_without(tile_set: TileSet, out: Sequence[int], holders: str) -> list[int]:
    """How many of each kind the set has beyond some tiles. Too many of one are an error."""
    counts = [*tile_set.counts.values(), tile_set.blanks]
    for kind, taken in Counter(out).items():
        if taken > counts[kind]:
            raise InputError(
                f"{holders} have {taken} of the tile {spellings_of(tile_set)[kind]!r}, "
                f"but the set has {counts[kind]}."
            )
        counts[kind] -= taken
    return counts


def distinct_racks(counts: list[int], size: int) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """Each rack that a bag gives, as kinds in order, and its number of draws."""
    distinct = [1] + [0] * size  # [n]: the distinct racks of n tiles from the kinds so far
    for count in counts:
        distinct = [sum(distinct[max(n - count, 0) : n + 1]) for n in range(size + 1)]
    if distinct[size] > MAX_DISTINCT_RACKS:
        raise InputError(
            f"There are {distinct[size]:,} distinct racks of {size} tiles, past the limit of "
            f"{MAX_DISTINCT_RACKS:,}. Sample them with draw() instead."
        )
    if math.comb(sum(counts), size) >= 2**63:
        raise InputError(f"The number of draws of {size} tiles is past the limit of 2**63.")
    return list_racks(counts, size, distinct[size])


def _letters(what: str, value: object, turkic: bool = False) -> str:
    letters = normalize(options.instance(what, value, str), turkic)
    if not 0 < len(letters) <= MAX_TILE_LENGTH or not all(map(is_letter, letters)):
        raise InputError(f"{what} must be 1 to {MAX_TILE_LENGTH} letters, not {quoted(letters)}.")
    return letters


def _checked_tiles(given: Mapping[Any, Any]) -> dict[str, tuple[int, int]]:
    if not 0 < len(given) <= MAX_LETTERS:
        raise InputError(
            f"A tile set must have from 1 to the limit of {MAX_LETTERS} kinds of tile."
        )
    turkic = "I" in given and "İ" in given
    tiles = {}
    for name, figures in given.items():
        tile = _letters("A tile", name, turkic)
        if tile in tiles:
            raise InputError(f"The tile {tile!r} is given twice.")
        if len(figures) != 2:
            raise InputError(f"The tile {tile!r} needs a count and a value.")
        count, value = figures
        tiles[tile] = (
            options.whole_number(f"The count of {tile!r}", count, 0, MAX_COUNT),
            options.whole_number(f"The value of {tile!r}", value, 0, MAX_TILE_VALUE),
        )
    return dict(sorted(tiles.items()))


def _checked_fold(given: Mapping[Any, Any], tiles: Mapping[str, object]) -> dict[str, str]:
    fold = {
        _letters("A folded letter", letter): _letters("A fold", played)
        for letter, played in given.items()
    }
    in_tiles = set("".join(tiles))
    for letter, played in fold.items():
        if len(letter) > 1 or letter in in_tiles:
            raise InputError(f"Only single letters that no tile has can be folded, not {letter!r}.")
        if not in_tiles.issuperset(played):
            raise InputError(f"{letter!r} is folded to {played!r}, which the tiles cannot spell.")
    return dict(sorted(fold.items()))
