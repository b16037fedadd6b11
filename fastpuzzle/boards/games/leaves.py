"""Leaves: what it is worth to keep some tiles on the rack."""

import os
from functools import cache
from typing import BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.model.cell_notation import cell_notation
from fastpuzzle.boards.model.leave_values import (
    USUAL_RACK_SIZE,
    LeaveValues,
    bundled_leaves,
    multisets_of,
    obstacle_to_reuse,
)
from fastpuzzle.boards.model.rules import Rules, as_rules
from fastpuzzle.errors import InputError, counted
from fastpuzzle.runtime import options, threads
from fastpuzzle.runtime.progress import Meter, Progress
from fastpuzzle.text import decoding
from fastpuzzle.text.writing import output_file
from fastpuzzle.tiles.tile_set import TileSet, as_tile_set
from fastpuzzle.words.engine_lists import tiles_of_file
from fastpuzzle.words.lexicon import Lexicon, lexicon_or_english


class Leaves(LeaveValues):
    """The points that keeping some tiles is worth: `leaves["ERS"]`, in any order and case.

    A leave that a file lacks, and the empty one, are worth 0.

    >>> Leaves.english()["s"] > 0 > Leaves.english()["q"]
    True
    """

    __slots__ = ("_multisets", "_notation")
    __iter__ = None  # Otherwise Python would try leaves[0], leaves[1] and so on.

    def __init__(self, tile_set: TileSet, rack_size: int, values: NDArray[np.float32]) -> None:
        super().__init__(tile_set, rack_size, values)
        self._notation = cell_notation(tile_set)
        self._multisets = multisets_of(tile_set)

    @classmethod
    def english(cls) -> "Leaves":
        """The bundled values, trained on the default list under the standard rules.

        Returns:
            Leaves for English tiles and racks of seven.
        """
        return _english()

    @classmethod
    def from_file(cls, path: decoding.FilePath, *, tile_set: TileSet | str | None = None) -> Self:
        """Read leave values.

        Args:
            path: CSV with lines such as `?AE,12.5`, or a .klv or .klv2 file.
            tile_set: The tiles that they are for: a TileSet, or the name of a bundled one. By
                default those of a name such as FRA20.klv2, or else the English ones.

        Returns:
            Leaves for racks of seven, or for larger ones if the file has longer leaves.

        Raises:
            InputError: The file is malformed, or past a limit.
            OSError: It cannot be opened.
        """
        from fastpuzzle.boards.formats.leave_files import read_leaves

        if tile_set is None:
            tile_set = tiles_of_file(path) or "english"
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
        progress: Progress = None,
    ) -> Self:
        """Work out leave values from self-play. For English that takes up to a minute.

        Args:
            lexicon: The words; by default the bundled English list.
            rules: Rules, or the name of bundled ones.
            seed: The same seed gives the same values, whatever the number of workers.
            workers: How many threads to use; -1 means all cores.
            progress: True shows a bar. A callable gets `(done, total)`, in boards.

        Returns:
            Leaves for the tiles and the rack size of those rules.

        Raises:
            InputError: The rules have too many different racks, or too few tiles.
        """
        from fastpuzzle.boards.games.training import ROUNDS, train

        game = as_rules(rules)
        count = threads.thread_count(workers)
        with Meter(progress, "boards", sum(ROUNDS)) as meter:
            values = train(lexicon_or_english(lexicon), game, options.seeded(seed), count, meter)
        return cls(game.tile_set, game.rack_size, values)

    def for_rules(self, rules: Rules | str) -> "Leaves":
        """Use the same values under other rules. Leaves that are trained for them play better.

        Args:
            rules: Rules, or the name of bundled ones. They must have the same letters, with any
                counts and values, and a rack that is no larger.

        Returns:
            Leaves that suit those rules.

        Raises:
            InputError: The rules have other letters, or a larger rack.
        """
        game = as_rules(rules)
        if problem := obstacle_to_reuse(self._tile_set, self._rack_size, game):
            raise InputError(f"{problem} Make others with Leaves.train (fastpuzzle board train).")
        size = self._multisets.up_to(game.rack_size - 1)
        return Leaves(game.tile_set, game.rack_size, self._values[:size])

    def save(self, path: decoding.FilePath) -> None:
        """Write the leaves whose value is not 0. An old file is replaced only on success.

        Args:
            path: A name that ends in .csv, .csv.gz or .klv2.

        Returns:
            None.

        Raises:
            InputError: The name has another ending, or KLV2 cannot hold these leaves.
            OSError: The file cannot be written.
        """
        from fastpuzzle.boards.formats.leave_files import check_name

        name = os.fsdecode(path)
        check_name(name, self._tile_set)
        with output_file(name) as file:
            write_leaves_to(file, name, self)

    def __getitem__(self, leave: str) -> float:
        kinds = self._notation.read_rack(options.instance("A leave", leave, str))
        if len(kinds) >= self._rack_size:
            return 0.0
        return float(self._values[self._multisets.rank_of(kinds)])

    def __repr__(self) -> str:
        values = counted(int(np.count_nonzero(self._values)), "value")
        return f"<Leaves: {values}, for racks of {self._rack_size}>"


def write_leaves_to(file: BinaryIO, name: str, leaves: Leaves) -> None:
    """Write in the format that a checked name asks for."""
    from fastpuzzle.boards.formats.leave_files import write_leaves

    write_leaves(file, name, leaves._tile_set, leaves._values)


@cache
def _english() -> Leaves:
    return Leaves(*bundled_leaves()._inputs())
