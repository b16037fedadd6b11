"""TileSet: a game's tiles, their counts and values, and the racks that its bag gives."""

import math
import random
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fastpuzzle import options
from fastpuzzle.errors import InputError, counted, quoted
from fastpuzzle.letters import MAX_LETTERS, is_letter, normalize
from fastpuzzle.racks._bag import draw_racks, list_racks
from fastpuzzle.racks._parse import MAX_RACK_TILES
from fastpuzzle.stored import Value, frozen

MAX_COUNT = MAX_VALUE = 10_000
MAX_TILE_LENGTH = 8
MAX_DRAWS = 100_000_000
MAX_DISTINCT_RACKS = 20_000_000


class TileSet(Value):
    """`tiles` maps each tile to its count and value. `fold` says how other letters are played."""

    __slots__ = ("_blanks", "_fold", "_tiles")

    def __init__(
        self,
        tiles: Mapping[str, tuple[int, int]],
        *,
        blanks: int = 2,
        fold: Mapping[str, str] | None = None,
    ) -> None:
        self._blanks = options.whole_number("blanks", blanks, 0, MAX_COUNT)
        self._tiles = _checked_tiles(options.mapping("tiles", tiles))
        self._fold = _checked_fold(
            options.mapping("fold", {} if fold is None else fold), self._tiles
        )

    @classmethod
    def named(cls, name: str) -> Self:
        """english, french, german, spanish, polish, catalan or dutch."""
        import pkgutil
        import tomllib

        sets = tomllib.loads(
            (pkgutil.get_data("fastpuzzle.data", "tile-sets.toml") or b"").decode()
        )
        name = options.instance("name", name, str).lower()
        return cls(**sets[options.one_of("The tile set", name, sets)])

    def _inputs(self) -> tuple[Any, ...]:
        return tuple(self._tiles.items()), self._blanks, tuple(self._fold.items())

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        tiles, blanks, fold = inputs
        return cls(dict(tiles), blanks=blanks, fold=dict(fold))

    def draw(self, n: int, *, size: int = 7, seed: int | None = None) -> NDArray[np.str_]:
        """n random racks, each from a full bag, with ? for a blank."""
        n = options.whole_number("n", n, 0, MAX_DRAWS)
        seed = None if seed is None else options.whole_number("seed", seed)
        start = int(random.Random(seed).random() * 2**53)
        return frozen(draw_racks(*self._bag(size), n, start))

    def all_racks(self, *, size: int = 7) -> tuple[NDArray[np.str_], NDArray[np.int64]]:
        """Each distinct rack, and how many of the equally likely draws give it."""
        spellings, counts, size = self._bag(size)
        distinct = [1] + [0] * size
        for count in counts:
            distinct = [sum(distinct[max(n - count, 0) : n + 1]) for n in range(size + 1)]
        if distinct[size] > MAX_DISTINCT_RACKS:
            raise InputError(
                f"There are {distinct[size]:,} distinct racks of {size} tiles, past the limit of "
                f"{MAX_DISTINCT_RACKS:,}. Sample them with draw() instead."
            )
        if math.comb(sum(counts), size) >= 2**63:
            raise InputError(f"The number of draws of {size} tiles is past the limit of 2**63.")
        racks, ways = list_racks(spellings, counts, size, distinct[size])
        return frozen(racks), frozen(ways)

    def _bag(self, size: int) -> tuple[list[str], list[int], int]:
        """How each kind of tile is written in a rack, how many there are, and the checked size."""
        counts = [count for count, _ in self._tiles.values()] + [self._blanks]
        spellings = [*map(in_a_rack, self._tiles), "?"]
        return (
            spellings,
            counts,
            options.whole_number("size", size, 0, min(MAX_RACK_TILES, sum(counts))),
        )

    def __repr__(self) -> str:
        total = counted(sum(count for count, _ in self._tiles.values()), "tile")
        kinds = counted(len(self._tiles), "kind")
        return f"<TileSet: {total} of {kinds}, and {counted(self._blanks, 'blank')}>"


def in_a_rack(tile: str) -> str:
    return tile if len(tile) == 1 else f"[{tile}]"


def _letters(what: str, value: object) -> str:
    letters = normalize(options.instance(what, value, str))
    if not 0 < len(letters) <= MAX_TILE_LENGTH or not all(map(is_letter, letters)):
        raise InputError(f"{what} must be 1 to {MAX_TILE_LENGTH} letters, not {quoted(letters)}.")
    return letters


def _checked_tiles(given: Mapping[Any, Any]) -> dict[str, tuple[int, int]]:
    if not 0 < len(given) <= MAX_LETTERS:
        raise InputError(
            f"A tile set must have from 1 to the limit of {MAX_LETTERS} kinds of tile."
        )
    tiles = {}
    for name, figures in given.items():
        tile = _letters("A tile", name)
        if tile in tiles:
            raise InputError(f"The tile {tile!r} is given twice.")
        if len(figures) != 2:
            raise InputError(f"The tile {tile!r} needs a count and a value.")
        count, value = figures
        tiles[tile] = (
            options.whole_number(f"The count of {tile!r}", count, 0, MAX_COUNT),
            options.whole_number(f"The value of {tile!r}", value, 0, MAX_VALUE),
        )
    return dict(sorted(tiles.items()))


def _checked_fold(given: Mapping[Any, Any], tiles: Mapping[str, object]) -> dict[str, str]:
    fold = {_letters("A folded letter", a): _letters("A fold", b) for a, b in given.items()}
    in_tiles = set("".join(tiles))
    for letter, played in fold.items():
        if len(letter) > 1 or letter in in_tiles:
            raise InputError(f"Only single letters that no tile has can be folded, not {letter!r}.")
        if not in_tiles.issuperset(played):
            raise InputError(f"{letter!r} is folded to {played!r}, which the tiles cannot spell.")
    return dict(sorted(fold.items()))
