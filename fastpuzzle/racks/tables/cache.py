"""Builds the shelves and tables for one set of words, once enough racks make them pay."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from itertools import product
from typing import NamedTuple, TypeAlias

from fastpuzzle._core import Shelf, clustered
from fastpuzzle.racks.selection._best_play import Scorer
from fastpuzzle.racks.selection._filter import WordFilter
from fastpuzzle.racks.tables import planning
from fastpuzzle.racks.tables._cell_builder import Builder, TableTooLarge
from fastpuzzle.racks.tables._cells import TABLE_BLANKS, TABLE_TILES, CellTable
from fastpuzzle.racks.tables.budget import Budget, Entry
from fastpuzzle.racks.tables.planning import Content, Planner
from fastpuzzle.runtime._limits import MAX_RACK_TILES
from fastpuzzle.simd._steps import sorts_in_vectors
from fastpuzzle.tiles._parse import BLANK_KINDS, SHAPES
from fastpuzzle.words._coded import CodedWords

Route: TypeAlias = CellTable | Shelf

# What a clustered shelf costs and what it saves on a rack both grow with the word list.
MIN_RACKS_FOR_CLUSTERS = 5_000
# Racks of up to each of these sizes share a shelf or a table, which leaves out the longer words.
_SIZES = 5, 7, 8, TABLE_TILES, MAX_RACK_TILES
_CLUSTERED_SIZES = 7, TABLE_TILES, MAX_RACK_TILES
_TABLES_IN_BUDGET = 4
_PINNED_SHARE = 0.75  # of the budget, so that other calls keep some room
_PREPARED_RACKS = 5_000_000  # the number of racks that a prepared table is planned for
_SPARE_BYTES = 1 << 20  # for a table that turns out larger than planned
_MAX_KINDS = 12  # Each way of scoring is a kind of entry. Past this many, those are evicted.


class Scoring(NamedTuple):
    bingo_bonus: int
    by_length: bool
    by_frequency: bool = False
    """Whether a word's frequency counts first, before its length and score."""


class Need(NamedTuple):
    """What a call wants to know of each rack."""

    content: Content
    ordered: bool = False
    scoring: Scoring | None = None


LISTS_IN_ORDER = Need("lists", ordered=True)


class TableCache:
    """Three routes to the same words.

    A shelf is in lexicon order and takes any rack. A clustered shelf is in the order that scans
    fastest. A table takes short racks with few blanks, and is built for one kind of answer.
    """

    def __init__(
        self,
        words: CodedWords,
        scorer: Callable[[Scoring], Scorer],
        passing: WordFilter,
        budget: Budget,
    ) -> None:
        self.is_unfiltered = True
        self.budget = budget
        self._words = words
        self._scorer = scorer
        self._filter = passing
        # Single calls read these two directly, by shape. They start as empty placeholders.
        self.shelves = [Entry(0)] * SHAPES
        self.sorted_lists = [Entry(0)] * SHAPES
        self._entries: dict[Scoring | str, dict[tuple[int, int], Entry]] = {}
        self._planners: dict[int, Planner] = {}

    def only(self, passing: WordFilter) -> "TableCache":
        """A new cache, of the words that pass a filter, within the same budget."""
        cache = TableCache(self._words, self._scorer, passing, self.budget)
        cache.is_unfiltered = False
        return cache

    def routes(self, shapes: Mapping[int, int], need: Need, ahead: float) -> dict[int, Route]:
        """The route for each shape of a chunk. About `ahead` chunks like it are still to come."""
        tables = {shape: self._table_entry(shape, need) for shape in shapes}
        racks: Counter[Entry | None] = Counter()
        for shape, count in shapes.items():
            racks[tables[shape]] += count
        routes: dict[int, Route] = {}
        for shape, count in shapes.items():
            entry = tables[shape]
            table = None
            if entry is not None:
                table = self._table(entry, shape, need, count, racks[entry] * ahead)
            if table is not None:
                routes[shape] = table
            else:
                routes[shape] = self._any_shelf(shape, need, count, count * ahead)
        return routes

    def prepare(self, size: int, needs: Collection[Need]) -> None:
        """Build and pin all that such racks will read, with tables that share what room is left."""
        shapes = [size * BLANK_KINDS + blanks for blanks in range(min(size, TABLE_BLANKS) + 1)]
        with self.budget.building:
            # Nulls and the last racks of a game are shorter.
            for shape in range((size + 1) * BLANK_KINDS):
                self._pin_shelf(shape, is_clustered=False)
            if any(not need.ordered for need in needs):
                self._pin_shelf(shapes[0], is_clustered=True)
            tables = {}
            for need, shape in product(needs, shapes):
                entry = self._table_entry(shape, need)
                if entry is not None and not entry.is_pinned:
                    tables[entry] = shape, need
            for done, (entry, (shape, need)) in enumerate(tables.items()):
                self._pin_table(entry, shape, need, share=len(tables) - done)
            for entry, (shape, need) in tables.items():
                if entry.route is None:  # Its share was too small, but others may have left room.
                    self._pin_table(entry, shape, need, share=1)

    def _pin_table(self, entry: Entry, shape: int, need: Need, share: int) -> None:
        most_bytes = (int(_PINNED_SHARE * self.budget.limit) - self.budget.pinned_bytes) // share
        if entry.route is not None and entry.route.nbytes > most_bytes:
            self.budget.evict(entry)
        self._replan(entry, shape % BLANK_KINDS, need, _PREPARED_RACKS, most_bytes)
        entry.is_pinned = True

    def _pin_shelf(self, shape: int, is_clustered: bool) -> None:
        if is_clustered:
            entry = self._entry("clustered", shape, _CLUSTERED_SIZES)
        else:
            entry = self._entry("shelf", shape, _SIZES)
            self.shelves[shape] = entry
        entry.is_pinned = True
        self._shelf(entry, is_clustered)

    def shelf(self, shape: int) -> Shelf:
        entry = self._entry("shelf", shape, _SIZES)
        self.shelves[shape] = entry
        return self._shelf(entry, is_clustered=False)

    def _entry(
        self, kind: Scoring | str, shape: int, sizes: tuple[int, ...], blanks: int = 0
    ) -> Entry:
        size = shape // BLANK_KINDS
        if not self._filter.use_all:
            size = sizes[bisect_left(sizes, size)]
        if kind not in self._entries and len(self._entries) >= _MAX_KINDS:
            self._evict_scorings()
        entries = self._entries.setdefault(kind, {})
        entry = entries.get((size, blanks))
        if entry is None:
            # Another thread may have added one meanwhile.
            entry = entries.setdefault((size, blanks), Entry(size))
        return entry

    def _evict_scorings(self) -> None:
        """Drop the entries of each way of scoring, unless one of them is pinned."""
        kept = {}
        # The loops read copies, as other threads may be adding entries.
        for kind, entries in self._entries.copy().items():
            if isinstance(kind, str) or any(entry.is_pinned for entry in list(entries.values())):
                kept[kind] = entries
        self._entries = kept

    def _any_shelf(self, shape: int, need: Need, racks: int, racks_ahead: float) -> Shelf:
        if not need.ordered:
            entry = self._entry("clustered", shape, _CLUSTERED_SIZES)
            entry.racks += racks
            pays = entry.racks + racks_ahead >= MIN_RACKS_FOR_CLUSTERS
            if entry.route or pays or need.content == "best":
                return self._shelf(entry, is_clustered=True)
        return self.shelf(shape)

    def _shelf(self, entry: Entry, is_clustered: bool) -> Shelf:
        self.budget.touch(entry)
        shelf: Shelf | None = entry.route
        if shelf is None:
            with self.budget.building:
                shelf = entry.route  # Another thread may have built it meanwhile.
                if shelf is None:
                    ids = self._filter.select(entry.size)
                    if is_clustered:
                        ids = clustered(self._words, ids)
                    shelf = Shelf(self._words, ids)
                    # Without these a call has no route, so a tight budget would only rebuild them.
                    if self.is_unfiltered and self.budget.is_given:
                        entry.is_pinned = True
                    self.budget.store(entry, shelf)
        return shelf

    def _table_entry(self, shape: int, need: Need) -> Entry | None:
        size, blanks = divmod(shape, BLANK_KINDS)
        # With more blanks, sorting the words takes as long as a scan, which finds them in order.
        is_sortable = blanks <= (1 if sorts_in_vectors() else 0)
        if size > TABLE_TILES or blanks > TABLE_BLANKS or (need.ordered and not is_sortable):
            return None
        if need.content == "best" and need.scoring is None:
            return None
        entry = self._entry(need.scoring or need.content, shape, _SIZES, blanks)
        if need.content == "lists" and is_sortable:
            self.sorted_lists[shape] = entry
        return entry

    def _table(
        self, entry: Entry, shape: int, need: Need, racks: int, racks_ahead: float
    ) -> CellTable | None:
        """The entry's table, or a better one if that pays. Past racks stand for future ones."""
        entry.racks += racks
        self.budget.touch(entry)
        expected = entry.racks + racks_ahead
        blanks = shape % BLANK_KINDS
        due = max(entry.replan_at, planning.fewest_racks(need.content, blanks))
        if expected >= due and not entry.is_pinned:
            with self.budget.building:
                if expected >= entry.replan_at:
                    most_bytes = self.budget.limit // _TABLES_IN_BUDGET
                    self._replan(entry, blanks, need, expected, most_bytes)
                    entry.replan_at = int(1.5 * expected)
        table: CellTable | None = entry.route
        return table

    def _replan(self, entry: Entry, blanks: int, need: Need, racks: float, most_bytes: int) -> None:
        """Build a table for the entry, if one pays for so many racks and fits `most_bytes`."""
        size = entry.size
        words = self._words
        if size not in self._planners:
            self._planners[size] = Planner(words, self._filter.select(size))
        planner = self._planners[size]
        for plan in planner.worthwhile(need.content, size, blanks, racks, entry.plan, most_bytes):
            self.budget.expect(racks)
            self.budget.make_room(int(plan.nbytes))
            room = min(2 * int(plan.nbytes) + _SPARE_BYTES, most_bytes)
            ids = self._filter.select(size)
            try:
                builder = Builder(words, ids, planner.letters, plan.common, size, blanks, room)
                table = self._build(builder, need)
            except TableTooLarge:
                continue
            self.budget.store(entry, table)
            entry.plan = plan
            return

    def _build(self, builder: Builder, need: Need) -> CellTable:
        scoring = need.scoring
        if scoring is not None:
            return builder.best_plays(self._scorer(scoring), scoring.bingo_bonus, scoring.by_length)
        if need.content == "lists":
            return builder.lists()
        return builder.counts()
