"""Leaves: what it is worth to keep some tiles on the rack."""

import os
from functools import cache, partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fastpuzzle import data
from fastpuzzle.boards.faces import Faces
from fastpuzzle.boards.games.leave_tables import multisets_of, table_of
from fastpuzzle.boards.rules import Rules, as_rules
from fastpuzzle.boards.search._multisets import LeaveTable
from fastpuzzle.errors import InputError, counted
from fastpuzzle.runtime import options, threads
from fastpuzzle.runtime.arrays import frozen
from fastpuzzle.runtime.caching import Lazy
from fastpuzzle.stored import Stored
from fastpuzzle.text import decoding
from fastpuzzle.text.writing import output_file
from fastpuzzle.tiles.tile_set import TileSet, as_tile_set
from fastpuzzle.words.lexicon import Lexicon, lexicon_or_english

BUNDLED_STEPS = 8
"""The bundled values are stored in eighths of a point."""
USUAL_RACK_SIZE = 7


class Leaves(Stored):
    """The points that keeping some tiles is worth: `leaves["ERS"]`, in any order and case.

    A leave that a file lacks, and the empty one, are worth 0.

    >>> Leaves.english()["s"] > 0 > Leaves.english()["q"]
    True
    """

    __slots__ = ("_faces", "_multisets", "_rack_size", "_table", "_tile_set", "_values")
    _stored_as = "Leaves", 1
    __iter__ = None  # Otherwise Python would try leaves[0], leaves[1] and so on.

    def __init__(self, tile_set: TileSet, rack_size: int, values: NDArray[np.float32]) -> None:
        """`values` has each leave's at its rank."""
        self._tile_set, self._rack_size, self._values = tile_set, rack_size, frozen(values)
        self._faces, self._multisets = Faces(tile_set), multisets_of(tile_set)
        self._table = Lazy(partial(table_of, self._values, tile_set, rack_size))

    def _inputs(self) -> tuple[Any, ...]:
        return self._tile_set, self._rack_size, self._values

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Leaves):
            return NotImplemented
        return self._tile_set == other._tile_set and np.array_equal(self._values, other._values)

    def __hash__(self) -> int:
        return hash((self._tile_set, self._rack_size))

    @classmethod
    def english(cls) -> "Leaves":
        """The bundled values, trained on the default list under the standard rules.

        Returns:
            Leaves for English tiles and racks of seven.
        """
        return _english()

    @classmethod
    def from_file(cls, path: decoding.FilePath, *, tile_set: TileSet | str = "english") -> Self:
        """Read leave values.

        Args:
            path: CSV with lines such as `?AE,12.5`; or, for the tiles a to z, a .klv or .klv2 file.
            tile_set: The tiles that they are for: a TileSet, or the name of a bundled one.

        Returns:
            Leaves for racks of seven, or for larger ones if the file has longer leaves.

        Raises:
            InputError: The file is malformed, or past a limit.
            OSError: It cannot be opened.
        """
        from fastpuzzle.boards.games.leave_files import read_leaves

        tiles = as_tile_set(tile_set)
        return cls(tiles, *read_leaves(path, tiles, USUAL_RACK_SIZE))

    @classmethod
    def train(
        cls,
        lexicon: Lexicon | None = None,
        *,
        rules: Rules | str = "standard",
        seed: int | None = None,
        workers: int = 1,
    ) -> Self:
        """Work out leave values from self-play. For English that takes up to a minute.

        Args:
            lexicon: The words; by default the bundled English list.
            rules: Rules, or the name of bundled ones.
            seed: The same seed gives the same values, whatever the number of workers.
            workers: How many threads to use; -1 means all cores.

        Returns:
            Leaves for the tiles and the rack size of those rules.

        Raises:
            InputError: The rules have too many different racks, or too few tiles.
        """
        from fastpuzzle.boards.games.training import train

        game, count = as_rules(rules), threads.thread_count(workers)
        values = train(lexicon_or_english(lexicon), game, options.seeded(seed), count)
        return cls(game.tile_set, game.rack_size, values)

    def save(self, path: decoding.FilePath) -> None:
        """Write the leaves whose value is not 0. An old file is replaced only on success.

        Args:
            path: A name that ends in .csv, .csv.gz or, for the tiles a to z, .klv2.

        Returns:
            None.

        Raises:
            InputError: The name has another ending, or KLV2 cannot hold these leaves.
            OSError: The file cannot be written.
        """
        from fastpuzzle.boards.games.leave_files import check_name, write_leaves

        check_name(name := os.fsdecode(path), self._tile_set)
        with output_file(name) as file:
            write_leaves(file, name, self._tile_set, self._values)

    def __getitem__(self, leave: str) -> float:
        kinds = self._faces.read_rack(options.instance("A leave", leave, str))
        if len(kinds) >= self._rack_size:
            return 0.0
        return float(self._values[self._multisets.rank_of(bytes(kinds))])

    def __repr__(self) -> str:
        values = counted(int(np.count_nonzero(self._values)), "value")
        return f"<Leaves: {values}, for racks of {self._rack_size}>"


def table_for(leaves: Leaves | None, rules: Rules) -> LeaveTable | None:
    """The values for the kernels, if they suit the rules. None stands for the bundled leaves."""
    game = rules.tile_set, rules.rack_size
    if leaves is None and game == (TileSet.named("english"), USUAL_RACK_SIZE):
        leaves = _english()
    if leaves is None or game != (leaves._tile_set, leaves._rack_size):  # noqa: SLF001
        return None
    return leaves._table()  # noqa: SLF001


def no_leaves(leaves: Leaves | None, rules: Rules) -> InputError:
    if leaves is not None and leaves._tile_set == rules.tile_set:  # noqa: SLF001
        return InputError(
            f"The leaves are for racks of {leaves._rack_size}, but these hold {rules.rack_size}. "  # noqa: SLF001
            "Those from a file are for racks of seven at least. Pickle others, or train them anew."
        )
    return InputError(
        "Equity needs leave values for these tiles and this size of rack. Make some with "
        "Leaves.train (fastpuzzle board train), and pass them as leaves= (--leaves). "
        "Or go by score (--by score, --players score,score)."
    )


@cache
def _english() -> Leaves:
    with np.load(data.FOLDER / "english-leaves.npz") as stored:
        values = stored["values"] / np.float32(BUNDLED_STEPS)
    return Leaves(TileSet.named("english"), USUAL_RACK_SIZE, values)
