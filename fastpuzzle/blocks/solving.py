"""Puts the solutions of a grid's independent groups together into answers for the whole grid."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.blocks._bands import MOST_TRIED, Bands, ParitySearch
from fastpuzzle.blocks._rotate import RotationSearch
from fastpuzzle.blocks.totals import Totals, ways_to_total
from fastpuzzle.runtime._watch import Watch

Codes: TypeAlias = NDArray[np.uint16]
Turns: TypeAlias = NDArray[np.int8]

_ANY_TURNED = 2**31 - 1  # no bound on the number of turned blocks
_NO_LIMIT = 2**63 - 1
_QUICK_GUESSES = 500
# The parity search tries this many settings in about four times the time of one guess.
_SETTINGS_FOR_A_GUESS = 200


def turned(grid: Codes, turns: Turns) -> Codes:
    """The grid with each block given its clockwise quarter turns."""
    across = len(turns)
    size = len(grid) // across
    blocks = grid.reshape(across, size, across, size).swapaxes(1, 2).copy()
    for turn in 1, 2, 3:
        blocks[turns == turn] = np.rot90(blocks[turns == turn], -turn, (1, 2))
    return blocks.swapaxes(1, 2).reshape(grid.shape)


def _start(bands: Bands, watch: Watch) -> RotationSearch | None:
    """A search at its start, or None if a first look shows that there is no solution."""
    if not bands.balanced:
        return None
    search = RotationSearch(bands, watch)
    if not search.possible:
        return None
    if len(search) > 1:
        # No group should be searched at length while another has no solution.
        for group in range(len(search)):
            if search.advance(group) is None:
                return None
            search.reset(group)
    return search


def count(grid: Codes, block: int, rotated: int | None, limit: int | None, watch: Watch) -> int:
    """The number of solutions, or some number from `limit` up if there are that many."""
    bands = Bands(grid, block, watch)
    if block == 2 and rotated is None and bands.balanced:
        choices, _ = bands.parities(watch)
        return 0 if choices is None else (1 << choices)
    search = _start(bands, watch)
    if search is None:
        return 0
    groups = range(len(search))
    most = min(limit, _NO_LIMIT) if limit else _NO_LIMIT
    if rotated is None:
        sizes = Counter(sum(search.tally(group, 0, _ANY_TURNED, most).values()) for group in groups)
        return math.prod(size**copies for size, copies in sizes.items())
    total = rotated - search.forced_turns
    if len(search) == 1:
        return sum(search.tally(0, total, total, most).values())
    tallies = (search.tally(group, 0, total, _NO_LIMIT) for group in groups)
    return ways_to_total(tallies, total, watch)


def fewest(grid: Codes, block: int, watch: Watch) -> Turns | None:
    """The first of the solutions that turn the fewest blocks."""
    bands = Bands(grid, block, watch)
    search = _start(bands, watch)
    if search is None:
        return None
    groups = range(len(search))
    if block != 2:
        for group in groups:
            if not search.settle_on_fewest(group):
                return None
        return search.turns()
    hard = [group for group in groups if not search.settle_on_fewest(group, _QUICK_GUESSES)]
    if not hard:
        return search.turns()
    choices, nodes = bands.parities(watch)
    if choices is None:
        return None
    found = []
    for group in hard:
        members = search.blocks(group)
        numbered, tried = _tried_classes_first(nodes[members])
        # Guessing ends early if few blocks are turned, so it gets a share of the time first.
        guesses = (2**tried // _SETTINGS_FOR_A_GUESS) if tried <= MOST_TRIED else _NO_LIMIT
        if not search.settle_on_fewest(group, guesses):
            found.append((members, ParitySearch(numbered, tried).fewest(watch)))
    turns = search.turns()
    for members, its_turns in found:
        turns[members] = its_turns
    return turns


def _tried_classes_first(nodes: NDArray[np.int32]) -> tuple[NDArray[np.int32], int]:
    """Renumber the classes for a ParitySearch: those to be tried, and then independent ones.

    Returns the new nodes, and the number of classes to be tried.
    """
    _, classes = np.unique(nodes >> 1, return_inverse=True)
    classes = classes.reshape(-1, 2)
    neighbours: list[set[int]] = [set() for _ in range(classes.max() + 1)]
    for one, other in np.unique(classes, axis=0).tolist():
        neighbours[one].add(other)
        neighbours[other].add(one)
    # A greedy independent set, which starts with the classes that have the fewest neighbours
    independent: set[int] = set()
    for number in sorted(range(len(neighbours)), key=lambda number: len(neighbours[number])):
        if number not in neighbours[number] and independent.isdisjoint(neighbours[number]):
            independent.add(number)
    order = sorted(range(len(neighbours)), key=lambda number: number in independent)
    new_classes = np.argsort(order)[classes]
    new_nodes = (2 * new_classes + nodes % 2).astype(np.int32)
    return new_nodes, len(order) - len(independent)


def first_with(grid: Codes, block: int, rotated: int, watch: Watch) -> Turns | None:
    """The first solution, in reading order, that turns exactly `rotated` of the blocks."""
    search = _start(Bands(grid, block, watch), watch)
    if search is None:
        return None
    total = rotated - search.forced_turns
    if len(search) == 1:
        if search.advance(0, total, total) is None:
            return None
        return search.turns()
    choices = [search.first_of_each_count(group, total) for group in range(len(search))]
    if not all(choices):
        return None
    totals = Totals()
    for options in choices:
        watch.check()
        totals.add(options)
    if total not in totals:
        return None

    # Settle each block at which a group's choices differ, in reading order over all the groups.
    turns = search.turns()
    members = [search.blocks(group) for group in range(len(search))]
    pending = [(blocks[0], group, 0) for group, blocks in enumerate(members)]
    while pending:
        watch.check()
        _, group, position = heapq.heappop(pending)
        options = choices[group]
        totals.remove(options)
        viable = {number: way for number, way in options.items() if total - number in totals}
        smallest = min(way[position] for way in viable.values())
        options = {number: way for number, way in viable.items() if way[position] == smallest}
        totals.add(options)
        choices[group] = options
        first = min(options.values())
        last = max(options.values())
        if len(options) == 1:
            turns[members[group]] = list(first)
        else:
            position = next(i for i, turn in enumerate(first) if turn != last[i])
            heapq.heappush(pending, (members[group][position], group, position))
    return turns


def every(grid: Codes, block: int, rotated: int | None, watch: Watch) -> Iterator[Turns]:
    """Every solution, as the product of the groups' solutions, in odometer order."""
    search = _start(Bands(grid, block, watch), watch)
    if search is None:
        return
    # The totals of the first group are never needed, so the largest goes there.
    groups = sorted(range(len(search)), key=search.size, reverse=True)
    left = (rotated or 0) - search.forced_turns  # the blocks that are still to be turned
    options: list[dict[int, int]] = [{0: 1} for _ in groups]
    later = Totals()  # of the groups after the one that is advanced next
    if rotated is not None:
        options[1:] = [search.tally(group, 0, left, _NO_LIMIT) for group in groups[1:]]
        if not all(options) or (left and not groups):
            return
        for numbers in options[1:]:
            watch.check()
            later.add(numbers)

    def advance(group: int) -> int | None:
        """Go to a group's next solution that the later groups can complete. Returns its count."""
        if rotated is None:
            return search.advance(group)
        while True:
            number = search.advance(group, left - later.most, left - later.least)
            if number is None or (left - number) in later:
                return number

    chosen: list[int] = []  # how many blocks each group so far turns
    while True:
        watch.check()
        number = advance(groups[len(chosen)]) if len(chosen) < len(groups) else None
        if number is not None:
            chosen.append(number)
            left -= number
            if len(chosen) < len(groups):
                later.remove(options[len(chosen)])
            continue
        if len(chosen) == len(groups):
            yield search.turns()
        elif chosen:
            later.add(options[len(chosen)])
        if not chosen:
            return
        left += chosen.pop()
