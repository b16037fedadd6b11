"""Builds the shelves and tables for one set of words, each when racks first call for it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._core import Shelf, clustered
from fastpuzzle.racks._filter import WordFilter
from fastpuzzle.racks._parse import Racks
from fastpuzzle.racks._table import MAX_TABLE_TILES, SubrackTable
from fastpuzzle.runtime._limits import MAX_RACK_TILES
from fastpuzzle.runtime._watch import BuildLock
from fastpuzzle.words._coded import CodedWords

Part = TypeVar("Part")
Ids: TypeAlias = NDArray[np.int32]

# What a table or a cluster costs and what it saves on a rack both grow with the word list.
RACKS_TO_REPAY = 5_000


class BySize(Generic[Part]):
    """BySize of one kind, by rack size. Kernels point into them, so none is ever replaced.

    Racks of up to each of the `bounds` share a part, which leaves out the longer words.
    """

    def __init__(
        self, word_filter: WordFilter, bounds: Sequence[int], make: Callable[[Ids], Part]
    ) -> None:
        self.by_size: list[Part | None] = [None] * (MAX_RACK_TILES + 1)
        self._filter = word_filter
        self._bounds = range(MAX_RACK_TILES + 1) if word_filter.use_all else bounds
        self._make = make
        self._demand: Counter[int] = Counter()
        self._building = BuildLock()

    def build(self, size: int) -> Part:
        with self._building:
            part = self.by_size[size]
            if part is None:
                sizes = self._sharing(size)
                part = self._make(self._filter.select(sizes[-1]))
                self.by_size[sizes.start : sizes.stop] = [part] * len(sizes)
            return part

    def expect(self, size: int, racks: int, pieces_ahead: float) -> None:
        """Note `racks` more of a size, and build their part once enough have come to pay for it.

        The `pieces_ahead` in the batch, this one included, are taken to have as many each.
        """
        if racks and self.by_size[size] is None:
            bound = self._sharing(size)[-1]
            if self._demand[bound] + racks * pieces_ahead >= RACKS_TO_REPAY:
                self.build(size)
            self._demand[bound] += racks

    def _sharing(self, size: int) -> range:
        at = bisect_left(self._bounds, size)
        return range(self._bounds[at - 1] + 1 if at else 0, self._bounds[at] + 1)


class Catalog:
    """Three ways to the same words.

    `shelves` are in lexicon order and take any rack. `clusters` are shelves in the order that scans
    fastest. `tables` take short racks without blanks. The last two pass over long words at little
    cost, so more sizes share one.
    """

    def __init__(self, words: CodedWords, word_filter: WordFilter) -> None:
        def table(ids: Ids) -> SubrackTable:
            # Short words are looked up most often.
            return SubrackTable(words, ids[np.argsort(words.lengths[ids], kind="stable")])

        self.shelves = BySize(word_filter, (5, 7, 8, 9, MAX_RACK_TILES), partial(Shelf, words))
        self.clusters = BySize(
            word_filter, (7, 9, MAX_RACK_TILES), lambda ids: Shelf(words, clustered(words, ids))
        )
        self.tables = BySize(word_filter, (7, MAX_TABLE_TILES), table)

    def expect(self, racks: Racks, pieces_ahead: float, ordered: bool) -> None:
        for size, count, blank_free in racks.sizes():
            for_table = blank_free if size <= MAX_TABLE_TILES else 0
            self.tables.expect(size, for_table, pieces_ahead)
            self.clusters.expect(size, 0 if ordered else count - for_table, pieces_ahead)
