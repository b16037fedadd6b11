"""Leave values as an array by rank, and whether they suit a set of rules."""

from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle import data
from fastpuzzle.boards.model._leave_table import LeaveTable
from fastpuzzle.boards.model._rules import GOING_OUT_FACTOR, MAX_RACK_SIZE, Multisets
from fastpuzzle.boards.model.rules import Rules
from fastpuzzle.errors import InputError
from fastpuzzle.runtime.arrays import frozen
from fastpuzzle.runtime.caching import Lazy
from fastpuzzle.stored import Stored
from fastpuzzle.tiles.tile_set import TileSet

MAX_VALUE = 1e12  # about the highest score
MAX_RANKS = 25_000_000
"""The most multisets for which a table of leaves, or a sheet, has a value."""
USUAL_RACK_SIZE = 7
LONGEST_LEAVE = MAX_RACK_SIZE - 1
BUNDLED_STEPS = 8
"""The bundled values are stored in eighths of a point."""


class LeaveValues(Stored):
    """What the searches need of `Leaves`, whose training itself needs the searches."""

    __slots__ = ("_rack_size", "_table", "_tile_set", "_values")
    _stored_as = "Leaves", 1

    def __init__(self, tile_set: TileSet, rack_size: int, values: NDArray[np.float32]) -> None:
        """`values` has each leave's value at its rank."""
        self._tile_set = tile_set
        self._rack_size = rack_size
        self._values = frozen(values)
        self._table = Lazy(partial(leave_table, self._values, tile_set, rack_size))

    def _inputs(self) -> tuple[Any, ...]:
        return self._tile_set, self._rack_size, self._values

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LeaveValues):
            return NotImplemented
        return self._tile_set == other._tile_set and np.array_equal(self._values, other._values)

    def __hash__(self) -> int:
        return hash((self._tile_set, self._rack_size))


@cache
def bundled_leaves() -> LeaveValues:
    with np.load(data.FOLDER / "english-leaves.npz") as stored:
        values = stored["values"] / np.float32(BUNDLED_STEPS)
    return LeaveValues(TileSet.named("english"), USUAL_RACK_SIZE, values)


def suit(leaves: LeaveValues | None, rules: Rules) -> bool:
    """Whether they are for these tiles and racks. None stands for the bundled leaves."""
    if leaves is None:
        return rules.rack_size == USUAL_RACK_SIZE and rules.tile_set == TileSet.named("english")
    return rules.rack_size == leaves._rack_size and rules.tile_set == leaves._tile_set


def table_for(leaves: LeaveValues | None, rules: Rules) -> LeaveTable:
    """The values for the kernels. None stands for the bundled leaves."""
    if suit(leaves, rules):
        return (leaves or bundled_leaves())._table()
    name, flag = "leaves", ""
    if leaves is None:
        name, flag = "Leaves.english()", " (--leaves english)"
        problem = obstacle_to_reuse(TileSet.named("english"), USUAL_RACK_SIZE, rules)
    else:
        problem = obstacle_to_reuse(leaves._tile_set, leaves._rack_size, rules)
    advice = problem or f"To borrow the values, use {name}.for_rules(rules){flag}."
    raise InputError(
        f"Equity needs leave values for these tiles and this size of rack. {advice} To make some, "
        "use Leaves.train (fastpuzzle board train), and pass them as leaves= (--leaves). "
        "Or go by score (--by score, --players score,score)."
    )


def obstacle_to_reuse(tile_set: TileSet, rack_size: int, rules: Rules) -> str | None:
    """Why leaves for these tiles and racks have no values for the rules, if that is so."""
    if list(tile_set.counts) != list(rules.tile_set.counts):
        return "The leaves are for other letters."
    if rack_size < rules.rack_size:
        return f"The leaves are for racks of {rack_size}, but these hold {rules.rack_size}."
    return None


def multisets_of(tile_set: TileSet) -> Multisets:
    return Multisets(len(tile_set.counts) + 1)


def zero_values(tile_set: TileSet, rack_size: int) -> NDArray[np.float32]:
    size = multisets_of(tile_set).up_to(rack_size - 1)
    if size > MAX_RANKS:
        raise InputError(
            f"Racks of {rack_size} of these tiles have {size:,} leaves, "
            f"past the limit of {MAX_RANKS:,}."
        )
    return np.zeros(size, np.float32)


def leave_table(values: NDArray[np.float32], tile_set: TileSet, rack_size: int) -> LeaveTable:
    """Add the values for the endgame, in which each tile that is kept costs twice its value."""
    costs = [-GOING_OUT_FACTOR * value for value in tile_set.values.values()] + [0]
    by_size = [np.zeros(1, np.float32)]
    # The leaves of one size that end in a tile are, in order, the smaller ones up to that tile.
    ends = np.ones(len(costs), np.int64)
    for _ in range(rack_size - 1):
        smaller = by_size[-1]
        blocks = [smaller[:end] + np.float32(cost) for end, cost in zip(ends, costs, strict=True)]
        by_size.append(np.concatenate(blocks))
        ends = np.cumsum(ends)
    return LeaveTable(values, np.concatenate(by_size), len(costs), rack_size)
