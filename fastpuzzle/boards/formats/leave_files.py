"""Leave values in files, whose form goes by the ending of their name."""

import gzip
import os
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.formats import klv, leave_csv
from fastpuzzle.boards.model._rules import NO_TILE
from fastpuzzle.boards.model.cell_notation import cell_notation
from fastpuzzle.boards.model.leave_values import LONGEST_LEAVE, multisets_of, zero_values
from fastpuzzle.errors import InputError, placed, quoted
from fastpuzzle.text import decoding
from fastpuzzle.tiles._bag import spell_racks
from fastpuzzle.tiles.tile_set import TileSet
from fastpuzzle.words.engine_lists import order_in_file

_LEAVES_AT_ONCE = 1 << 16


def read_leaves(
    path: decoding.FilePath, tile_set: TileSet, rack_size: int
) -> tuple[int, NDArray[np.float32]]:
    """The size of rack, which is larger if the leaves need that, and each rank's value."""
    source = decoding.name_of(path)
    multisets = multisets_of(tile_set)
    chunks: Iterable[tuple[NDArray[np.uint8], NDArray[np.float32]]]
    name = os.fsdecode(path).lower().removesuffix(".gz")
    if name.endswith((".klv", ".klv2")):
        chunks = [klv.read(path, tile_set, is_klv2=name.endswith("2"))]
    else:
        chunks = leave_csv.read_table(path, tile_set)
    values = np.zeros(0, np.float32)  # NaN for a leave that has not come yet
    for leaves, given in chunks:
        longest = int((leaves != NO_TILE).any(axis=0).sum())
        rack_size = max(rack_size, longest + 1)
        if len(values) < multisets.up_to(rack_size - 1):
            with placed(source):
                larger = zero_values(tile_set, rack_size) + np.nan
            larger[: len(values)] = values
            values = larger
        ranks = multisets.ranks(leaves)
        earlier = values[ranks]
        values[ranks] = given
        clashes = (values[ranks] != given) | (abs(earlier - given) > 0)
        if clashes.any():
            kinds = leaves[clashes.argmax()]
            leave = cell_notation(tile_set).in_capitals(kinds[kinds != NO_TILE].tolist())
            raise InputError(f"{source} gives the leave {quoted(leave)} two different values.")
    if np.isnan(values).all():
        raise InputError(f"{source} has no leaves. {leave_csv.FORM}")
    values[0] = 0
    return rack_size, np.nan_to_num(values, copy=False)


def check_name(path: str, tile_set: TileSet) -> None:
    """Raise an error unless these tiles' leaves can be written to a file of that name."""
    if not path.lower().endswith((".csv", ".csv.gz", ".klv2")) and path != "-":
        raise InputError(f"{quoted(path)} must end in .csv, .csv.gz or .klv2.")
    if path.lower().endswith(".klv2"):
        klv.kinds_by_number(tile_set)
        order_in_file(path, tile_set.counts)  # raises if the name promises other tiles


def write_leaves(file: BinaryIO, path: str, tile_set: TileSet, values: NDArray[np.float32]) -> None:
    # A file needs one leave at least.
    ranks = np.flatnonzero(values) if values.any() else np.ones(1, np.int64)
    leaves = multisets_of(tile_set).with_ranks(ranks, LONGEST_LEAVE)
    if path.lower().endswith(".klv2"):
        file.write(klv.as_klv2(leaves, values[ranks], tile_set))
        return
    for piece in _as_csv(leaves, values[ranks], tile_set):
        file.write(gzip.compress(piece, 6, mtime=0) if path.lower().endswith(".gz") else piece)


def _as_csv(
    leaves: NDArray[np.uint8], values: NDArray[np.float32], tile_set: TileSet
) -> Iterator[bytes]:
    notation = cell_notation(tile_set)
    # In files the blank comes first.
    kinds = [notation.blank, *range(notation.blank)]
    place_of = np.full(256, NO_TILE, np.uint8)
    place_of[kinds] = range(len(kinds))
    spellings = [notation.in_capitals([kind]) for kind in kinds]
    width = LONGEST_LEAVE * max(map(len, spellings))
    for start in range(0, len(values), _LEAVES_AT_ONCE):
        at = slice(start, start + _LEAVES_AT_ONCE)
        texts = spell_racks(spellings, np.sort(place_of[leaves[at]]), width)
        lines = map("{},{}\n".format, texts.tolist(), values[at].astype(str).tolist())
        yield "".join(lines).encode()
