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

# What a table or a cluster costs and what it saves on a rack both grow with the word list.
RACKS_TO_REPAY = 5_000


class Catalog:
    """Three lists by rack size. Kernels point into their items, so none is ever replaced.

    `shelves` are in lexicon order and take any rack. `clusters` are shelves in the order that scans
    fastest. `tables` take short racks without blanks.
    """

    def __init__(self, words: CodedWords, word_filter: WordFilter) -> None:
        self._words = words
        self._filter = word_filter
        self._demand: Counter[tuple[str, int]] = Counter()
        self.shelves: list[Shelf | None] = [None] * (MAX_RACK_TILES + 1)
        self.clusters: list[Shelf | None] = [None] * (MAX_RACK_TILES + 1)
        self.tables: list[SubrackTable | None] = [None] * (MAX_RACK_TILES + 1)

    def build_shelf(self, size: int) -> Shelf:
        return self._build(self.shelves, size, lambda ids: Shelf(self._words, ids))

    def build_cluster(self, size: int) -> Shelf:
        words = self._words
        return self._build(self.clusters, size, lambda ids: Shelf(words, words.clustered(ids)))

    def build_table(self, size: int) -> SubrackTable:
        def shortest_first(ids: NDArray[np.int32]) -> SubrackTable:
            # Short words are looked up most often.
            order = np.argsort(self._words.lengths[ids], kind="stable")
            return SubrackTable(self._words, ids[order])

        return self._build(self.tables, size, shortest_first)

    def expect(self, racks: Racks, pieces_ahead: float, ordered: bool) -> None:
        """Build what past racks, and so many pieces like this one, would repay."""
        for size, count, blank_free in racks.sizes():
            short = blank_free if size <= MAX_TABLE_TILES else 0
            if self.tables[size] is None and self._repaid("table", size, short, pieces_ahead):
                self.build_table(size)
            scanned = 0 if ordered else count - short
            if self.clusters[size] is None and self._repaid("cluster", size, scanned, pieces_ahead):
                self.build_cluster(size)

    def _repaid(self, part: str, size: int, racks: int, pieces_ahead: float) -> bool:
        key = part, self._sharing(size)[-1]
        self._demand[key] += racks
        return racks > 0 and self._demand[key] + racks * (pieces_ahead - 1) >= RACKS_TO_REPAY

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
