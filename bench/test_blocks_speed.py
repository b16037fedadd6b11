"""Counting all the solutions of the published puzzle and of generated ones, from their rows."""

from pathlib import Path

import numpy as np
import pytest
from block_peers import PEERS

import fastpuzzle as fp
from fastpuzzle.blocks.solving import turned

PUBLISHED = Path(__file__).parent.parent / "examples" / "blocks.txt"
COUNTERS = {"fastpuzzle": lambda grid: fp.BlockPuzzle(grid).count(), **PEERS}


@pytest.mark.parametrize("name", COUNTERS)
@pytest.mark.parametrize("side", [10, 30, 64])
def test_count(measure, name, side):
    if (name, side) == ("Python search", 64):
        pytest.skip("a search in reading order explodes at this size")
    made = fp.BlockPuzzle.generate(side, seed=0)
    puzzle = fp.BlockPuzzle.from_file(PUBLISHED) if side == 10 else made
    grid, rounds = puzzle.grid, 2 if name in PEERS else 20
    count = measure(f"blocks, {side}x{side}", name, 1, lambda: COUNTERS[name](grid), rounds)
    assert count == len(list(puzzle.solutions())) >= 2


@pytest.mark.parametrize("method", ["count", "solve"])
def test_a_million_cells(measure, method):
    rng = np.random.default_rng(0)
    grid = np.add.outer(rng.permutation(1000), rng.permutation(1000)) % 1000
    grid[:2, :2] = np.rot90(grid[:2, :2]).copy()
    name = f"fastpuzzle {method}"
    answer = measure(
        "blocks, 1000x1000", name, 1, lambda: getattr(fp.BlockPuzzle(grid), method)(), 3
    )
    assert answer >= 2 if method == "count" else answer.rotated == 1


@pytest.mark.parametrize("side, block", [(32, 2), (44, 2), (30, 3)])
def test_the_worst_case(measure, side, block):
    turns = np.random.default_rng(0).integers(4, size=(side // block,) * 2).astype(np.int8)
    table = np.add.outer(range(side), range(side)) % side
    puzzle = fp.BlockPuzzle(turned(table, turns), block=block)
    name = f"side {side}, {block}x{block} blocks"
    assert measure(
        "a scrambled addition table", name, 1, puzzle.solve, 2
    ).rotated <= np.count_nonzero(turns)
