import itertools
import math
import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle.blocks import solving
from fastpuzzle.blocks._latin import random_latin_square
from fastpuzzle.blocks.totals import Totals, ways_to_total
from fastpuzzle.runtime._watch import Watch


def plain_solutions(grid, size):
    """Place the blocks in reading order. Gives each solution's turns, smallest first."""
    corners = list(itertools.product(range(0, len(grid), size), repeat=2))

    def place(turns, taken):
        if len(turns) == len(corners):
            yield turns
            return
        (top, left), looks = corners[len(turns)], []
        for turn in range(4):
            look = np.rot90(grid[top : top + size, left : left + size], -turn).tolist()
            cells = [(top + i, left + j, look[i][j]) for i in range(size) for j in range(size)]
            marks = {("row", r, s) for r, _, s in cells} | {("column", c, s) for _, c, s in cells}
            if look not in looks and len(marks) == 2 * size * size and not marks & taken:
                yield from place((*turns, turn), taken | marks)
            looks.append(look)

    return list(place((), set()))


def scramble(square, size, rng):
    grid = np.array(square)
    for top, left in itertools.product(range(0, len(grid), size), repeat=2):
        cells = np.s_[top : top + size, left : left + size]
        grid[cells] = np.rot90(grid[cells], rng.integers(4)).copy()
    return grid


def is_latin(grid):
    return all(len(set(line)) == len(grid) for line in [*grid, *zip(*grid, strict=True)])


def cyclic(side):
    return np.add.outer(np.arange(side), np.arange(side)) % side


def xor_table(side):
    return np.bitwise_xor.outer(np.arange(side), np.arange(side))


@st.composite
def puzzles(draw):
    shapes = [
        (1, 1),
        (3, 1),
        (2, 2),
        (4, 2),
        (6, 2),
        (8, 2),
        (3, 3),
        (6, 3),
        (9, 3),
        (8, 4),
        (10, 5),
    ]
    side, size = draw(st.sampled_from(shapes))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    squares = [cyclic(side), random_latin_square(side, int(rng.integers(2**60)), Watch())]
    if side in (4, 8):
        squares.append(xor_table(side))
    if side == 6:
        squares.append(np.kron(cyclic(3), np.full((2, 2), 2)) + np.tile(cyclic(2), (3, 3)))
    square = squares[rng.integers(len(squares))]
    for _ in range(draw(st.integers(side == 8, 3))):
        pair = rng.permutation(side)[:2]
        square[pair] = square[pair[::-1]]
        square = square.T.copy()
    grid = scramble(square, size, rng)
    if draw(st.integers(0, 3)) == 0:
        grid[:size, :size] = rng.permutation(grid[:size, :size].ravel()).reshape(size, size)
    return grid, size


@pytest.mark.parametrize("round_", range(3))
@given(puzzles())
def test_agrees_with_plain_search(round_, case):
    grid, size = case
    puzzle = fp.BlockPuzzle(np.rot90(grid, round_), block=size)
    assume(puzzle.count(limit=600) < 600)
    expected = plain_solutions(np.rot90(grid, round_), size)

    def flat(solution):
        return tuple(solution.turns.ravel().tolist())

    assert sorted(map(flat, puzzle.solutions())) == expected
    assert puzzle.count() == len(expected) and puzzle.count(limit=2) == min(len(expected), 2)
    if expected:
        best = puzzle.solve()
        assert flat(best) == min(expected, key=np.count_nonzero) and is_latin(best.grid)
    for rotated in range((len(grid) // size) ** 2 + 2):
        matching = [turns for turns in expected if np.count_nonzero(turns) == rotated]
        assert sorted(map(flat, puzzle.solutions(rotated=rotated))) == matching
        assert puzzle.count(rotated=rotated) == len(matching)
        if matching:
            assert flat(puzzle.solve(rotated=rotated)) == matching[0]
        else:
            with pytest.raises(fp.NoSolutionError):
                puzzle.solve(rotated=rotated)


@given(
    st.lists(st.sampled_from([{0: 1, 1: 1}, {0: 2, 3: 1}, {1: 1, 2: 3, 6: 1}, {2: 4}]), max_size=7)
)
def test_totals_agree_with_multiplying_out(tallies):
    expected, totals = Counter(), Totals()
    for terms in itertools.product(*(tally.items() for tally in tallies)):
        expected[sum(power for power, _ in terms)] += math.prod(ways for _, ways in terms)
    for tally in [*tallies, {0: 1, 9: 1}]:
        totals.add(tally)
    totals.remove([0, 9])
    for total in range(-1, 45):
        assert ways_to_total(tallies, total, Watch()) == expected[total]
        assert (total in totals) == (total in expected)


@pytest.mark.parametrize("side, size", [(200, 2), (150, 3), (160, 4), (140, 7), (210, 70)])
def test_large_grids(side, size):
    rng = np.random.default_rng(0)
    square = cyclic(side)[rng.permutation(side)][:, rng.permutation(side)]
    assert is_latin(fp.BlockPuzzle(scramble(square, size, rng), block=size).solve().grid)


def test_huge_counts():
    puzzle = fp.BlockPuzzle(xor_table(64))
    assert (puzzle.count(), puzzle.count(rotated=500)) == (2**1024, math.comb(1024, 500))
    assert puzzle.solve(rotated=1000).turns.ravel().tolist() == [0] * 24 + [1] * 1000
    assert [s.rotated for s in itertools.islice(puzzle.solutions(rotated=1023), 3)] == [1023] * 3
    assert fp.BlockPuzzle(cyclic(100)).count() == 2**100


def test_timeouts():
    puzzle = fp.BlockPuzzle(scramble(cyclic(100), 2, np.random.default_rng(0)))
    assert is_latin(next(puzzle.solutions(timeout=60)).grid)
    for search in [
        lambda: puzzle.solve(timeout=0.05),
        lambda: puzzle.count(rotated=1875, timeout=0.05),
        lambda: sum(1 for _ in puzzle.solutions(timeout=0.05)),
        lambda: fp.BlockPuzzle.generate(timeout=0),
    ]:
        with pytest.raises(fp.SearchTimeout):
            search()


@pytest.mark.parametrize(
    "rows, cause",
    [
        (
            ["ABCD", "CAAB", "BADC", "DCBA"],
            "'A' stands 3 times in rows 1 to 2, and 'D' 1 time; .*columns 1 to 2",
        ),
        (["AA", "BB"], "block 1 has 'A' twice"),
    ],
)
def test_a_simple_cause_is_named(rows, cause):
    assert fp.BlockPuzzle(rows).count() == 0 and not list(fp.BlockPuzzle(rows).solutions())
    with pytest.raises(fp.NoSolutionError, match=cause):
        fp.BlockPuzzle(rows).solve()


@pytest.mark.parametrize(
    "size, block, rotated",
    [
        (10, 2, 16),
        (10, 2, 0),
        (10, 2, 24),
        (9, 3, 5),
        (4, 2, None),
        (2, 2, None),
        (64, 2, 700),
        (3, 1, None),
    ],
)
def test_generated_puzzles_have_one_best_answer(size, block, rotated):
    puzzle = fp.BlockPuzzle.generate(size, block=block, rotated=rotated, seed=1)
    counts = sorted(solution.rotated for solution in puzzle.solutions())
    assert rotated in (None, counts[0]) and counts.count(counts[0]) == 1
    assert puzzle == fp.BlockPuzzle.generate(size, block=block, rotated=rotated, seed=1)


@pytest.mark.parametrize("options", [{"size": 66}, {"size": 9}, {"rotated": 25}, {"seed": -1}])
def test_requests_that_cannot_be_met(options):
    with pytest.raises(fp.InputError):
        fp.BlockPuzzle.generate(**options)


def test_latin_squares_are_evenly_drawn():
    draws = Counter(random_latin_square(4, seed, Watch()).tobytes() for seed in range(576 * 20))
    chi_squared = sum((count - 20) ** 2 / 20 for count in draws.values())
    assert len(draws) == 576 and chi_squared < 720


def test_results_are_values():
    solution = fp.BlockPuzzle.generate(seed=2).solve()
    assert pickle.loads(pickle.dumps(solution)) == solution
    assert not solution.turns.flags.writeable


@given(st.sampled_from([4, 6, 8, 10]), st.integers(0, 10**6))
def test_the_parity_search_breaks_ties_as_a_list_of_all_solutions_does(side, seed):
    turns = np.random.default_rng(seed).integers(4, size=(side // 2,) * 2).astype(np.int8)
    puzzle = fp.BlockPuzzle(solving.turned(np.add.outer(range(side), range(side)) % side, turns))
    expected = min((found.rotated, found.turns.tolist()) for found in puzzle.solutions())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solving, "_QUICK_GUESSES", 0)
        patch.setattr(solving, "_SETTINGS_FOR_A_GUESS", 10**9)
        assert puzzle.solve().turns.tolist() == expected[1]


@pytest.mark.parametrize("block, side", [(2, 10), (3, 9), (4, 8), (5, 10), (6, 12)])
def test_the_default_side_suits_the_block(block, side):
    assert len(fp.BlockPuzzle.generate(block=block, seed=1).grid) == side
