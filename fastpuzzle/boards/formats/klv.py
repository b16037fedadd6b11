"""KLV and KLV2, the binary leave files of other engines: a graph of the leaves, and their values.

All is little-endian: a uint32 count of nodes, the nodes, a uint32 count of values, and the values.
Those are float32, or in KLV int16 in 256ths, in the order of a depth-first walk. words/_graph.pyx
describes the nodes. Tile 0 is the blank, and a leave has its tiles in ascending order.
"""

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.model._rules import NO_TILE
from fastpuzzle.boards.model.leave_values import LONGEST_LEAVE, MAX_VALUE
from fastpuzzle.errors import InputError
from fastpuzzle.text.decoding import name_of
from fastpuzzle.text.unpacking import FilePath, read_all_bytes
from fastpuzzle.tiles.tile_set import TileSet
from fastpuzzle.words._graph import ENDS_A_PATH, IS_LAST, PAST_THE_END, TILE_AT, list_paths
from fastpuzzle.words.engine_lists import KNOWN_ORDERS, order_of

MAX_NODES = 1 << 22
MAX_LEAVES = 1 << 23
_MAX_BYTES = 8 + 4 * (MAX_NODES + MAX_LEAVES)
_BYTE = np.uint64(8)


def kinds_by_number(tile_set: TileSet) -> list[int]:
    """The kind of each tile that a file numbers, the blank first."""
    tiles = list(tile_set.counts)
    order = order_of(tiles)
    if order is None:
        raise InputError(f"A KLV file is only for the tiles {KNOWN_ORDERS}. For others, use CSV.")
    return [len(tiles), *map(tiles.index, order)]


def read(
    path: FilePath, tile_set: TileSet, is_klv2: bool
) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """The leaves, as rows of kinds, and their values."""
    kinds = kinds_by_number(tile_set)
    source = name_of(path)
    content = read_all_bytes(path, source, _MAX_BYTES)
    try:
        nodes, values = _arrays(content, is_klv2)
        leaves = list_paths(nodes, len(kinds) - 1, LONGEST_LEAVE, MAX_LEAVES)
        if len(leaves) != len(values):
            raise ValueError(f"it has {len(leaves):,} leaves and {len(values):,} values")
        if np.any(leaves[:, :-1] > leaves[:, 1:]):
            raise ValueError("a leave's tiles are not in order")
    except ValueError as error:
        raise InputError(
            f"{source} is no KLV file, is damaged, or needs another tile_set= (--tile-set): "
            f"{error}."
        ) from None
    kind_of = np.full(256, NO_TILE, np.uint8)
    kind_of[: len(kinds)] = kinds
    return kind_of[leaves], values


def _arrays(content: bytearray, is_klv2: bool) -> tuple[NDArray[np.uint32], NDArray[np.float32]]:
    node_count = int.from_bytes(content[:4], "little")
    start = 8 + 4 * node_count
    value_count = int.from_bytes(content[start - 4 : start], "little")
    # A KLV2 file that has lost half its values has the length of a whole KLV file.
    lengths = [4 * value_count] if is_klv2 else [2 * value_count, 4 * value_count]
    if not node_count or len(content) - start not in lengths:
        raise ValueError("its counts do not match its length, so it may be cut short")
    if len(content) - start == 4 * value_count:
        values = np.frombuffer(content, "<f4", value_count, start).astype(np.float32)
    else:
        values = np.frombuffer(content, "<i2", value_count, start) / np.float32(256)
    if not np.all(abs(values) <= MAX_VALUE):
        raise ValueError(f"a value is no number, or is past the limit of {MAX_VALUE:g}")
    return np.frombuffer(content, "<u4", node_count, 4).astype(np.uint32), values


def as_klv2(leaves: NDArray[np.uint8], values: NDArray[np.float32], tile_set: TileSet) -> bytes:
    """The leaves are rows of eight kinds. The graph is a plain trie, stored level by level.

    MAGPIE takes every start of a leave to be a leave, so each is written, with 0 if need be.
    """
    kinds = kinds_by_number(tile_set)
    number_of = np.full(256, PAST_THE_END, np.uint8)
    number_of[kinds] = range(len(kinds))
    # A byte for each tile, plus 1, from the top down. These codes sort as a depth-first walk does.
    codes = (np.sort(number_of[leaves]) + np.uint8(1)).view(">u8").ravel().astype(np.uint64)
    order = np.argsort(codes)
    codes = codes[order]
    shifts = [np.uint64(8 * (LONGEST_LEAVE - length)) for length in range(1, LONGEST_LEAVE + 1)]
    levels = [_distinct_starts(codes, shift) for shift in shifts]
    node_count = 1 + sum(map(len, levels))
    if node_count > MAX_NODES:
        raise InputError(f"These leaves are past KLV2's limit of {MAX_NODES:,} nodes. Use CSV.")
    starts = np.concatenate([level << shift for level, shift in zip(levels, shifts, strict=True)])
    starts.sort()
    every_value = np.zeros(len(starts), "<f4")
    every_value[np.searchsorted(starts, codes)] = values[order]
    graph = np.concatenate([[node_count, 1 | IS_LAST], *_nodes(levels), [len(starts)]])
    return graph.astype("<u4").tobytes() + every_value.tobytes()


def _distinct_starts(codes: NDArray[np.uint64], shift: np.uint64) -> NDArray[np.uint64]:
    """The sorted codes, cut to the tiles above `shift`, of the leaves that have so many."""
    starts = codes >> shift
    starts = starts[starts.astype(np.uint8) != 0]
    is_new = np.ones(len(starts), bool)
    is_new[1:] = starts[1:] != starts[:-1]
    return np.compress(is_new, starts)


def _nodes(levels: list[NDArray[np.uint64]]) -> list[NDArray[np.int64]]:
    """The nodes of each level, which follow the root in this order."""
    nodes = []
    first_below = 1
    for level, below in zip(levels, [*levels[1:], levels[0][:0]], strict=True):
        first_below += len(level)
        parents = below >> _BYTE
        first_child = np.searchsorted(parents, level)
        has_child = np.searchsorted(parents, level, side="right") > first_child
        is_last = np.ones(len(level), bool)
        is_last[:-1] = (level[1:] >> _BYTE) != (level[:-1] >> _BYTE)
        tiles = level.astype(np.uint8).astype(np.int64) - 1
        child = np.where(has_child, first_below + first_child, 0)
        nodes.append((tiles << TILE_AT) | ENDS_A_PATH | np.where(is_last, IS_LAST, 0) | child)
    return nodes
