"""Gives racks to the slot search, the vector search or a sheet. All find the same moves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.engine._keys import FOUND
from fastpuzzle.boards.engine._sheet import Sheet, TooLarge
from fastpuzzle.boards.engine._slots import MOST_BY_VECTORS, RackBatch, SlotSearch, find_best
from fastpuzzle.boards.engine._vectors import suits_vectors
from fastpuzzle.boards.engine.tiled_words import TiledWords
from fastpuzzle.boards.model._leave_table import LeaveTable
from fastpuzzle.boards.model._rules import CodedRules
from fastpuzzle.boards.model.leave_values import MAX_RANKS
from fastpuzzle.runtime import threads
from fastpuzzle.runtime._watch import Watch

# Making a sheet costs as much as the slot search does for a rack, for each so many of these.
_RANKS_FOR_A_RACK = 4_000
_WORDS_FOR_A_RACK = 200
_FEWEST_RACKS = 50
# The vector search's tables take as long to build, for this many words, as they save in one search.
_WORDS_FOR_A_SEARCH = 50
_CHUNKS_PER_THREAD = 8
_LARGEST_CHUNK = 1 << 16


class SearchPool:
    """The slot searches of one list and one set of rules. Each serves a thread at a time."""

    def __init__(self, words: TiledWords, rules: CodedRules) -> None:
        self.table = words.table
        self.rules = rules
        self._runs = words.runs
        self._suits_vectors = suits_vectors(rules)
        self._idle: list[SlotSearch] = []
        self._searches = 0

    def expect(self, searches: int, top: int = 1) -> None:
        """Count searches that are about to run. Tables are built once there are enough in all."""
        if 0 < top <= MOST_BY_VECTORS:
            self._searches += searches

    def _tables_pay(self) -> bool:
        return self._searches * _WORDS_FOR_A_SEARCH >= self.table().count

    def take(self) -> SlotSearch:
        try:
            search = self._idle.pop()
        except IndexError:
            search = SlotSearch(self.table(), self.rules)
        if self._suits_vectors and not search.has_vectors and self._tables_pay():
            search.use_vectors(self._runs())
        return search

    def give_back(self, search: SlotSearch) -> None:
        self._idle.append(search)

    @contextmanager
    def borrowed(self, watch: Watch | None = None) -> Iterator[SlotSearch]:
        """With a watch, the search obeys its timeout. One that ends in an error is dropped."""
        search = self.take()
        if watch is not None:
            search.set_watch(watch)
        yield search
        if watch is not None:
            search.set_watch(Watch())
        self.give_back(search)


class Goal(NamedTuple):
    """What makes a move the best. Without leaves, moves are ranked by score."""

    leaves: LeaveTable | None = None
    exchanges: bool = False
    fewest_tiles: int = 1


BestMoveWriter = Callable[[NDArray[np.uint8], NDArray[Any]], None]
"""Takes some racks and an array of FOUND, and writes each rack's first move there."""


def sheet_pays(pool: SearchPool, racks: int, workers: int) -> bool:
    ranks = pool.rules.multisets.up_to(pool.rules.rack_size)
    cost = _FEWEST_RACKS + ranks / _RANKS_FOR_A_RACK + pool.table().count / _WORDS_FOR_A_RACK
    return ranks <= MAX_RANKS and racks >= cost * workers


def choose_route(
    pool: SearchPool, cells: bytes, racks: NDArray[np.uint8], goal: Goal, workers: int
) -> BestMoveWriter:
    """The quicker search for these racks on one board. It also serves any part of them."""

    def by_slots(some: NDArray[np.uint8], out: NDArray[Any]) -> None:
        _search_each(pool, RackBatch(pool.rules, cells, some), goal, out)

    def by_sheet(some: NDArray[np.uint8], out: NDArray[Any]) -> None:
        sheet.best(some, goal.leaves, out, goal.exchanges)

    if not sheet_pays(pool, len(racks), workers):
        pool.expect(len(racks))
        return by_slots
    blanks = pool.rules.multisets.most_blanks(racks)
    try:
        sheet = Sheet(
            pool.table(), pool.rules, cells, blanks, goal.leaves is None, goal.fewest_tiles
        )
    except TooLarge:
        pool.expect(len(racks))
        return by_slots
    return by_sheet


def _search_each(pool: SearchPool, batch: RackBatch, goal: Goal, out: NDArray[Any]) -> None:
    with pool.borrowed() as search:
        find_best(search, batch, goal.leaves, out, goal.exchanges, goal.fewest_tiles)


def batch_of(rules: CodedRules, boards: bytes, racks: NDArray[np.uint8], at: slice) -> RackBatch:
    """Some of the racks. `boards` has the cells of one board, or of one for each rack."""
    area = rules.height * rules.width
    if len(boards) == area:
        return RackBatch(rules, boards, racks[at])
    return RackBatch(rules, memoryview(boards)[at.start * area : at.stop * area], racks[at])


def chunks(count: int, workers: int) -> list[slice]:
    step = _LARGEST_CHUNK
    if workers > 1:
        step = min(count // (workers * _CHUNKS_PER_THREAD) + 1, step)
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def first_moves(
    pool: SearchPool, boards: bytes, racks: NDArray[np.uint8], goal: Goal, workers: int
) -> NDArray[Any]:
    """`boards` has the cells of one board, or of one for each rack."""
    found = np.empty(len(racks), FOUND)
    route = None
    if len(boards) == pool.rules.height * pool.rules.width:
        route = choose_route(pool, boards, racks, goal, workers)
    else:
        pool.expect(len(racks))

    def answer(at: slice) -> None:
        if route is not None:
            route(racks[at], found[at])
        else:
            _search_each(pool, batch_of(pool.rules, boards, racks, at), goal, found[at])

    pieces = chunks(len(racks), workers)
    threads.run_all(answer, pieces, workers)
    return found
