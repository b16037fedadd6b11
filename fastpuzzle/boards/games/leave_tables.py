"""Leave values as arrays by rank: how long those are, and the values once the bag is empty."""

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.search._multisets import LeaveTable, Multisets
from fastpuzzle.boards.search.routes import MAX_RANKS
from fastpuzzle.errors import InputError
from fastpuzzle.tiles.tile_set import TileSet

MAX_VALUE = 1e12  # about the highest score


def multisets_of(tile_set: TileSet) -> Multisets:
    return Multisets(len(tile_set.counts) + 1)


def zero_values(tile_set: TileSet, rack_size: int) -> NDArray[np.float32]:
    if (size := multisets_of(tile_set).up_to(rack_size - 1)) > MAX_RANKS:
        raise InputError(
            f"Racks of {rack_size} of these tiles have {size:,} leaves, "
            f"past the limit of {MAX_RANKS:,}."
        )
    return np.zeros(size, np.float32)


def table_of(values: NDArray[np.float32], tile_set: TileSet, rack_size: int) -> LeaveTable:
    # The leaves of one size that end in a tile are, in order, the smaller ones up to that tile.
    losses = [-2 * value for value in tile_set.values.values()] + [0]
    levels, ends = [np.zeros(1, np.float32)], np.ones(len(losses), np.int64)
    for _ in range(rack_size - 1):
        blocks = [
            levels[-1][:end] + np.float32(loss) for end, loss in zip(ends, losses, strict=True)
        ]
        levels.append(np.concatenate(blocks))
        ends = np.cumsum(ends)
    return LeaveTable(values, np.concatenate(levels), len(losses), rack_size)
