"""Builds the shelves and tables for one set of words, once enough racks have come to pay."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

from fastpuzzle._core import Shelf, clustered
from fastpuzzle.racks import planning
from fastpuzzle.racks._cell_builder import Builder, TooLarge
from fastpuzzle.racks._cells import TABLE_BLANKS, TABLE_TILES, CellTable
from fastpuzzle.racks._filter import WordFilter
from fastpuzzle.racks._parse import BLANK_KINDS, SHAPES
from fastpuzzle.racks.alphabet import Alphabet
from fastpuzzle.racks.budget import Budget, Holder
from fastpuzzle.racks.planning import Content, Plan, Planner
from fastpuzzle.runtime._limits import MAX_RACK_TILES
from fastpuzzle.simd._steps import sorts_in_vectors

Route: TypeAlias = CellTable | Shelf

# What a clustered shelf costs and what it saves on a rack both grow with the word list.
RACKS_TO_REPAY_CLUSTERS = 5_000
# Racks of up to each of these sizes share a shelf or a table, which leaves out the longer words.
_SIZES = 5, 7, 8, TABLE_TILES, MAX_RACK_TILES
_CLUSTERED_SIZES = 7, TABLE_TILES, MAX_RACK_TILES
_TABLES_IN_BUDGET = 4
_SPARE_BYTES = 1 << 20  # for a table that turns out larger than planned
_RULES_KEPT = 8


class Scoring(NamedTuple):
    bingo_bonus: int
    by_length: bool


class Need(NamedTuple):
    """What a call wants to know of each rack."""

    content: Content
    ordered: bool = False
    scoring: Scoring | None = None


LISTS_IN_ORDER = Need("lists", ordered=True)


class _TableHolder(Holder):
    plan: Plan | None = None
    next_review = 0

    def put(self, part: Any) -> None:
        super().put(part)
        if part is None:
            self.plan, self.next_review = None, 0


class Catalog:
    """Three ways to the same words.

    A shelf is in lexicon order and takes any rack. A clustered shelf is in the order that scans
    fastest. A table takes short racks with few blanks, and is built for one kind of answer.
    """

    def __init__(self, alphabet: Alphabet, word_filter: WordFilter, budget: Budget) -> None:
        self._alphabet, self._filter, self._budget = alphabet, word_filter, budget
        # What single calls read, by shape.
        self.shelves: list[Shelf | None] = [None] * SHAPES
        self.sorted_lists: list[CellTable | None] = [None] * SHAPES
        self._shelves: dict[tuple[bool, int], Holder] = {}
        self._tables: dict[Scoring | Content, dict[tuple[int, int], _TableHolder]] = {}
        self._planners: dict[int, Planner] = {}

    def routes(self, shapes: Mapping[int, int], need: Need, ahead: float) -> dict[int, Route]:
        """The route for each shape of a piece. About so many pieces like it lie `ahead`."""
        tables = {shape: self._table_holder(shape, need) for shape in shapes}
        racks: dict[_TableHolder | None, int] = dict.fromkeys(tables.values(), 0)
        for shape, count in shapes.items():
            racks[tables[shape]] += count
        routes = {}
        for shape, count in shapes.items():
            holder = tables[shape]
            table = holder and self._table(holder, shape, need, count, racks[holder] * ahead)
            routes[shape] = table or self._any_shelf(shape, need, count, count * ahead)
        return routes

    def shelf(self, shape: int) -> Shelf:
        return self._shelf(self._shelf_holder(shape, False), shape, False)

    def _sharing(self, shape: int, bounds: tuple[int, ...]) -> range:
        """The sizes of rack that are served together with those of a shape."""
        size = shape // BLANK_KINDS
        if self._filter.use_all:
            return range(size, size + 1)
        at = bisect_left(bounds, size)
        return range(bounds[at - 1] + 1 if at else 0, bounds[at] + 1)

    def _any_shelf(self, shape: int, need: Need, racks: int, racks_ahead: float) -> Shelf:
        if not need.ordered:
            holder = self._shelf_holder(shape, True)
            holder.racks += racks
            repays = holder.racks + racks_ahead >= RACKS_TO_REPAY_CLUSTERS
            if holder.part or repays or need.content == "best":
                return self._shelf(holder, shape, True)
        return self.shelf(shape)

    def _shelf_holder(self, shape: int, is_clustered: bool) -> Holder:
        sizes = self._sharing(shape, _CLUSTERED_SIZES if is_clustered else _SIZES)
        holder = self._shelves.get((is_clustered, sizes[-1]))
        if holder is None:
            shapes = range(
                sizes.start * BLANK_KINDS, 0 if is_clustered else sizes.stop * BLANK_KINDS
            )
            holder = Holder(self.shelves, list(shapes))
        return self._shelves.setdefault((is_clustered, sizes[-1]), holder)

    def _shelf(self, holder: Holder, shape: int, is_clustered: bool) -> Shelf:
        self._budget.touch(holder)
        shelf: Shelf | None = holder.part
        if shelf is None:
            with self._budget.building:
                shelf = holder.part
                if shelf is None:
                    size = self._sharing(shape, _CLUSTERED_SIZES if is_clustered else _SIZES)[-1]
                    words, ids = self._alphabet.words, self._filter.select(size)
                    shelf = Shelf(words, clustered(words, ids) if is_clustered else ids)
                    self._budget.keep(holder, shelf)
        return shelf

    def _table_holder(self, shape: int, need: Need) -> _TableHolder | None:
        size, blanks = divmod(shape, BLANK_KINDS)
        # With more blanks, sorting the words takes as long as a scan, which finds them in order.
        is_sortable = blanks <= (1 if sorts_in_vectors() else 0)
        if size > TABLE_TILES or blanks > TABLE_BLANKS or (need.ordered and not is_sortable):
            return None
        if need.content == "best" and need.scoring is None:
            return None
        kind = need.scoring or need.content
        if kind not in self._tables and len(self._tables) > _RULES_KEPT:
            self._tables = {k: v for k, v in self._tables.copy().items() if isinstance(k, str)}
        holders, sizes = self._tables.setdefault(kind, {}), self._sharing(shape, _SIZES)
        holder = holders.get((sizes[-1], blanks))
        if holder is None:
            is_sorted = need.content == "lists" and is_sortable
            shapes = [size * BLANK_KINDS + blanks for size in sizes if is_sorted]
            holder = _TableHolder(self.sorted_lists, shapes)
        return holders.setdefault((sizes[-1], blanks), holder)

    def _table(
        self, holder: _TableHolder, shape: int, need: Need, racks: int, racks_ahead: float
    ) -> CellTable | None:
        """The holder's table, or a better one if that pays. Past racks stand for future ones."""
        holder.racks += racks
        self._budget.touch(holder)
        expected = holder.racks + racks_ahead
        fewest = planning.fewest_racks(need.content, shape % BLANK_KINDS)
        if expected >= max(holder.next_review, fewest):
            with self._budget.building:
                if expected >= holder.next_review:
                    self._review(holder, shape, need, expected)
                    holder.next_review = int(1.5 * expected)
        table: CellTable | None = holder.part
        return table

    def _review(self, holder: _TableHolder, shape: int, need: Need, racks: float) -> None:
        size, blanks = self._sharing(shape, _SIZES)[-1], shape % BLANK_KINDS
        if size not in self._planners:
            self._planners[size] = Planner(self._alphabet.words, self._filter.select(size))
        planner, most_bytes = self._planners[size], self._budget.limit // _TABLES_IN_BUDGET
        for plan in planner.worthwhile(need.content, size, blanks, racks, holder.plan, most_bytes):
            self._budget.expect(racks)
            self._budget.make_room(int(plan.nbytes))
            room = min(2 * int(plan.nbytes) + _SPARE_BYTES, most_bytes)
            words, ids = self._alphabet.words, self._filter.select(size)
            try:
                builder = Builder(words, ids, planner.letters, plan.common, size, blanks, room)
                if need.scoring:
                    table = builder.best_plays(self._alphabet.scorer(), *need.scoring)
                else:
                    table = builder.lists() if need.content == "lists" else builder.counts()
            except TooLarge:
                continue
            self._budget.keep(holder, table)
            holder.plan = plan
            return
