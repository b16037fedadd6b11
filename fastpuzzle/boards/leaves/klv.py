"""KLV and KLV2, the binary leave files of other engines: a graph of the leaves, and their values.

All is little-endian: a uint32 count of nodes, the nodes, a uint32 count of values, and the values.
Those are float32, or in KLV int16 in 256ths, in the order of a depth-first walk. Siblings lie side
by side. Node 0 only points to the first tiles. A tile is 0 for the blank and 1 for A, and a leave
has its tiles in ascending order.
"""

import string

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.leaves.values import MAX_VALUE
from fastpuzzle.boards.model._codes import MAX_RACK_SIZE, NO_TILE
from fastpuzzle.errors import InputError
from fastpuzzle.text.decoding import name_of
from fastpuzzle.text.unpacking import FilePath, read_bytes
from fastpuzzle.tiles.tile_set import TileSet

MAX_NODES = 1 << 22
MAX_PATHS = 1 << 23
_MAX_BYTES = 8 + 4 * (MAX_NODES + MAX_PATHS)
_CHILD, _IS_LAST, _ENDS_A_LEAVE, _TILE_AT = (1 << 22) - 1, 1 << 22, 1 << 23, 24
_LETTERS = 26


def check_tiles(tile_set: TileSet) -> None:
    if list(tile_set.counts) != list(string.ascii_lowercase):
        raise InputError("A KLV file is only for the tiles a to z. For others, use CSV.")


def read(path: FilePath, tile_set: TileSet) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """The leaves, as rows of kinds, and their values."""
    check_tiles(tile_set)
    source, content = name_of(path), bytearray()
    for piece in read_bytes(path, source):
        content += piece
        if len(content) > _MAX_BYTES:
            raise InputError(f"{source} is past the limit of {_MAX_BYTES >> 20} MB.")
    try:
        nodes, values = _arrays(content)
        tiles = _walk(nodes, len(values))
    except ValueError as error:
        raise InputError(f"{source} is no KLV file, or is damaged: {error}.") from None
    kinds = np.where(tiles == 0, _LETTERS, tiles - (tiles != NO_TILE))
    return kinds.astype(np.uint8), values


def _arrays(content: bytearray) -> tuple[NDArray[np.uint32], NDArray[np.float32]]:
    node_count = int.from_bytes(content[:4], "little")
    start = 8 + 4 * node_count
    value_count = int.from_bytes(content[start - 4 : start], "little")
    if not node_count or len(content) - start not in (2 * value_count, 4 * value_count):
        raise ValueError("its counts do not match its length")
    if len(content) - start == 4 * value_count:
        values = np.frombuffer(content, "<f4", value_count, start).astype(np.float32)
    else:
        values = np.frombuffer(content, "<i2", value_count, start) / np.float32(256)
    if not np.all(abs(values) <= MAX_VALUE):
        raise ValueError(f"a value is no number, or is past the limit of {MAX_VALUE:g}")
    return np.frombuffer(content, "<u4", node_count, 4), values


def _walk(nodes: NDArray[np.uint32], expected: int) -> NDArray[np.uint8]:
    """The leaves in depth-first order. Nodes may be shared, so the paths are counted first."""
    lasts = np.flatnonzero(nodes & _IS_LAST)
    ends, paths = nodes[:1], np.full((1, MAX_RACK_SIZE - 1), NO_TILE, np.uint8)
    leaves, budget = [paths[:0]], min(MAX_PATHS, MAX_RACK_SIZE * expected)
    for depth in range(MAX_RACK_SIZE):
        firsts, paths = (
            (ends & _CHILD)[ends & _CHILD != 0].astype(np.int64),
            paths[ends & _CHILD != 0],
        )
        if not len(firsts):
            break
        if depth == paths.shape[1]:
            raise ValueError(f"it has a cycle, or a leave past the limit of {depth} tiles")
        if not len(lasts) or firsts.max() > lasts[-1]:
            raise ValueError("a node points past the end")
        sizes = lasts[np.searchsorted(lasts, firsts)] - firsts + 1
        if (budget := budget - sizes.sum()) < 0:
            raise ValueError(f"it has more leaves than values, or than the limit of {MAX_PATHS:,}")
        steps = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        ends, paths = nodes[np.repeat(firsts, sizes) + steps], np.repeat(paths, sizes, axis=0)
        tiles = paths[:, depth] = ends >> _TILE_AT
        is_unsorted = (steps[1:] > 0) & (tiles[1:] <= tiles[:-1])
        if (
            tiles.max() > _LETTERS
            or is_unsorted.any()
            or np.any(tiles < paths[:, max(depth - 1, 0)])
        ):
            raise ValueError("its tiles are not a to z, in order")
        leaves.append(paths[ends & _ENDS_A_LEAVE != 0])
    found = np.concatenate(leaves)
    if len(found) != expected:
        raise ValueError(f"it has {len(found):,} leaves and {expected:,} values")
    return found[np.argsort(_as_numbers(found))]


def _as_numbers(leaves: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """A byte for each tile, plus 1, from the top down. They sort as a depth-first walk does."""
    return (leaves + np.uint8(1)).view(">u8").ravel().astype(np.uint64)


def as_klv2(leaves: NDArray[np.uint8], values: NDArray[np.float32]) -> bytes:
    """The leaves have the file's tiles, in order, in rows of eight. The graph is a plain trie."""
    numbers = _as_numbers(leaves)
    shifts = [np.uint64(shift) for shift in range(56, -8, -8)]
    prefixes = (np.unique(numbers >> shift) for shift in shifts)
    levels = [np.zeros(1, np.uint64), *(level[level.astype(np.uint8) != 0] for level in prefixes)]
    if sum(map(len, levels)) > MAX_NODES:
        raise InputError(f"These leaves are past KLV2's limit of {MAX_NODES:,} nodes. Use CSV.")
    nodes, first_child, byte = [], 0, np.uint64(8)
    for level, below, shift in zip(
        levels, [*levels[1:], levels[0][:0]], [byte, *shifts], strict=True
    ):
        first_child += len(level)
        has_child = np.isin(level, below >> byte)
        node = has_child * (first_child + np.searchsorted(below >> byte, level))
        node |= _IS_LAST * np.append(np.diff(level >> byte) != 0, True)[: len(level)]
        node |= _ENDS_A_LEAVE * np.isin(level << shift, numbers)
        nodes.append(node | np.maximum(level.astype(np.uint8).astype(np.int64) - 1, 0) << _TILE_AT)
    graph = np.concatenate([[first_child], *nodes, [len(values)]]).astype("<u4")
    return graph.tobytes() + values[np.argsort(numbers)].astype("<f4").tobytes()
