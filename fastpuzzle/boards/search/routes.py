"""Gives the racks of one board to the slot search or to a sheet. Both find the same moves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.search._multisets import LeaveTable
from fastpuzzle.boards.search._packed import FOUND
from fastpuzzle.boards.search._position import CodedRules
from fastpuzzle.boards.search._sheet import Sheet, TooLarge
from fastpuzzle.boards.search._slots import SlotSearch
from fastpuzzle.boards.search._word_table import WordTable
from fastpuzzle.runtime import threads

MAX_RANKS = 25_000_000
"""The most multisets for which a sheet, or a table of leaves, has a value."""
# Making a sheet costs as much as the slot search does for a rack, for each so many of these.
_RANKS_FOR_A_RACK, _WORDS_FOR_A_RACK = 4_000, 200
_FEWEST_RACKS = 50
_CHUNKS_PER_THREAD = 8
_CHUNK = 1 << 16


class Searches:
    """The slot searches of one list and one set of rules. Each serves a thread at a time."""

    def __init__(self, words: WordTable, rules: CodedRules) -> None:
        self.words, self.rules = words, rules
        self.idle: list[SlotSearch] = []

    def take(self) -> SlotSearch:
        """Put it back among the `idle` when done."""
        try:
            return self.idle.pop()
        except IndexError:
            return SlotSearch(self.words, self.rules)

    @contextmanager
    def borrowed(self) -> Iterator[SlotSearch]:
        search = self.take()
        yield search
        self.idle.append(search)


class Goal(NamedTuple):
    leaves: LeaveTable | None = None
    """Without them, moves are ranked by score."""
    exchanges: bool = False
    fewest_tiles: int = 1


Route = Callable[[NDArray[np.uint8], NDArray[Any]], None]
"""Writes the first move of each of some racks."""


def sheet_pays(searches: Searches, racks: int, workers: int) -> bool:
    ranks = searches.rules.multisets.up_to(searches.rules.rack_size)
    cost = _FEWEST_RACKS + ranks / _RANKS_FOR_A_RACK + searches.words.count / _WORDS_FOR_A_RACK
    return ranks <= MAX_RANKS and racks >= cost * workers


def route_for(
    searches: Searches, cells: bytes, racks: NDArray[np.uint8], goal: Goal, workers: int
) -> Route:
    """One that serves these racks, or any of them."""
    leaves, exchanges, fewest_tiles = goal
    if sheet_pays(searches, len(racks), workers):
        blanks = searches.rules.multisets.most_blanks(racks)
        with suppress(TooLarge):
            sheet = Sheet(searches.words, searches.rules, cells, blanks, not leaves, fewest_tiles)
            return lambda some, out: sheet.best(some, leaves, out, exchanges)

    def by_slots(some: NDArray[np.uint8], out: NDArray[Any]) -> None:
        with searches.borrowed() as search:
            search.best(cells, some, leaves, out, exchanges, fewest_tiles)

    return by_slots


def chunks(count: int, workers: int) -> list[slice]:
    step = _CHUNK if workers == 1 else min(count // (workers * _CHUNKS_PER_THREAD) + 1, _CHUNK)
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def first_moves(
    searches: Searches, boards: bytes, racks: NDArray[np.uint8], goal: Goal, workers: int
) -> NDArray[Any]:
    """`boards` has the cells of one board, or of one for each rack."""
    found, area = np.empty(len(racks), FOUND), searches.rules.height * searches.rules.width
    route = route_for(searches, boards, racks, goal, workers) if len(boards) == area else None

    def answer(at: slice) -> None:
        if route:
            route(racks[at], found[at])
            return
        with searches.borrowed() as search:
            own = boards[at.start * area : at.stop * area]
            search.best(own, racks[at], goal.leaves, found[at], goal.exchanges, goal.fewest_tiles)

    pieces = chunks(len(racks), workers)
    with threads.pool(min(workers, len(pieces))) as run:
        run(answer, pieces)
    return found
