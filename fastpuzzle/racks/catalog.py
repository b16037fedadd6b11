"""Builds the shelves and tables for one set of words, each when racks first call for it."""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from fastpuzzle import threads
from fastpuzzle._core import CodedWords, Shelf
from fastpuzzle.racks._filter import WordFilter
from fastpuzzle.racks._parse import MAX_RACK_TILES, Racks
from fastpuzzle.racks._table import MAX_TABLE_TILES, SubrackTable

Part = TypeVar("Part")

# Racks of up to each size share a shelf, which leaves out the words that are too long for them.
SHELF_SIZES = (5, 7, 8, 9, MAX_RACK_TILES)

# A table's cost and its saving on each rack both grow with the word list, so one number serves.
RACKS_TO_REPAY_TABLE = 5_000


class Catalog:
    """`shelves` and `tables` go by rack size. Kernels point into them, so none is ever replaced."""

    def __init__(self, words: CodedWords, word_filter: WordFilter) -> None:
        self._words = words
        self._filter = word_filter
        self._table_demand: Counter[int] = Counter()
        self.shelves: list[Shelf | None] = [None] * (MAX_RACK_TILES + 1)
        self.tables: list[SubrackTable | None] = [None] * (MAX_RACK_TILES + 1)

    def build_shelf(self, size: int) -> Shelf:
        return self._build(self.shelves, size, lambda ids: Shelf(self._words, ids))

    def expect(self, racks: Racks, pieces_ahead: float) -> None:
        """Build the tables that past racks, and so many pieces like this one, would repay."""
        for size, _, blank_free in racks.sizes():
            if size <= MAX_TABLE_TILES and self.tables[size] is None:
                largest = self._sharing(size)[-1]
                if self._table_demand[largest] + blank_free * pieces_ahead >= RACKS_TO_REPAY_TABLE:
                    self._build(self.tables, size, self._new_table)
                self._table_demand[largest] += blank_free

    def _new_table(self, ids: NDArray[np.int32]) -> SubrackTable:
        # Short words are looked up most often.
        return SubrackTable(self._words, ids[np.argsort(self._words.lengths[ids], kind="stable")])

    def _sharing(self, size: int) -> range:
        """The rack sizes that use the same words as this one."""
        if self._filter.use_all:
            return range(size, size + 1)
        below = max((bound for bound in SHELF_SIZES if bound < size), default=-1)
        return range(below + 1, min(bound for bound in SHELF_SIZES if bound >= size) + 1)

    def _build(
        self, parts: list[Part | None], size: int, make: Callable[[NDArray[np.int32]], Part]
    ) -> Part:
        with threads.building():
            part = parts[size]
            if part is None:
                sizes = self._sharing(size)
                part = make(self._filter.select(sizes[-1]))
                parts[sizes.start : sizes.stop] = [part] * len(sizes)
            return part
