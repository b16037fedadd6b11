"""Builds the shelves and tables for one set of words, once enough racks make them pay."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from itertools import product
from typing import NamedTuple, TypeAlias

from fastpuzzle._core import Shelf, clustered
from fastpuzzle.racks.engine import planning
from fastpuzzle.racks.engine._cells import (
    TABLE_BLANKS,
    TABLE_TILES,
    Builder,
    CellTable,
    TableTooLarge,
)
from fastpuzzle.racks.engine._groups import GroupBuilder, GroupShelves
from fastpuzzle.racks.engine._selection import Scorer, WordFilter
from fastpuzzle.racks.engine.budget import Budget, Entry
from fastpuzzle.racks.engine.planning import Content, Plan, Planner
from fastpuzzle.runtime._limits import MAX_RACK_TILES
from fastpuzzle.tiles._parse import BLANK_KINDS, SHAPES
from fastpuzzle.words._coded import CodedWords

Route: TypeAlias = GroupShelves | CellTable | Shelf

# What a clustered shelf costs and what it saves on a rack both grow with the word list.
MIN_RACKS_FOR_CLUSTERS = 5_000
MIN_RACKS_FOR_OWN_ROUTES = 2_000  # Until then, a filter is applied to the words that are found.
# Racks of up to each of these sizes share a whole shelf or a table, without the longer words.
_SIZES = 5, 7, 8, TABLE_TILES, MAX_RACK_TILES
_CLUSTERED_SIZES = 7, TABLE_TILES, MAX_RACK_TILES
# The shares of the budget: for a table; and for group shelves, by their racks' blanks.
_TABLE_SHARE = 0.25
_GROUP_SHARES = 0.22, 0.36, 0.34
_LONG_GROUP_SHARES = 0.42, 0.38, 0.12  # Above seven tiles, two blanks gain little over a scan.
_PINNED_SHARE = 0.75  # of the budget, so that other calls keep some room
_PREPARED_RACKS = 5_000_000  # the number of racks that a prepared route is planned for
_SPARE_BYTES = 1 << 20  # for a route that turns out larger than planned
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


class RouteCache:
    """The routes to the words that pass a filter. A filter's cache starts on its `parent`'s routes.

    Short racks with few blanks get group shelves for their lists, and a table for their counts or
    best plays. Until those pay, and for any other rack, a whole shelf is scanned. That is in
    lexicon order or, if order does not matter, clustered in the order that scans fastest.
    """

    def __init__(
        self,
        words: CodedWords,
        scorer: Callable[[Scoring], Scorer],
        passing: WordFilter,
        budget: Budget,
        parent: "RouteCache | None" = None,
    ) -> None:
        self.budget = budget
        self._words = words
        self._scorer = scorer
        self._filter = passing
        self._parent = parent
        self._racks_seen = 0
        self.entries_for_one = [Entry(0)] * SHAPES
        """Where single calls find their lists, by shape. These start as empty placeholders."""
        self._entries: dict[Scoring | str, dict[tuple[int, int], Entry]] = {}
        self._planners: dict[int, Planner] = {}

    def only(self, passing: WordFilter) -> "RouteCache":
        """A new cache, of the words that pass a filter, within the same budget."""
        return RouteCache(self._words, self._scorer, passing, self.budget, self)

    def routes(
        self, shapes: Mapping[int, int], need: Need, chunks_ahead: float
    ) -> tuple[dict[int, Route], WordFilter | None]:
        """The route for each shape of a chunk, and any filter that their words have yet to pass.

        `shapes` counts the chunk's racks, and about `chunks_ahead` like it are still to come.
        """
        owner = self._owner(sum(shapes.values()), chunks_ahead)
        if owner is not self:
            # A filter needs each word, which a table cannot give it.
            need = Need("best") if need.content == "best" else Need("lists", need.ordered)
        found = owner._find_routes(shapes, need, chunks_ahead)
        routes = {shape: route for shape, (_, route) in found.items()}
        return routes, None if owner is self else self._filter

    def route_for_one(self, shape: int, calls: int) -> tuple[Entry, Route]:
        """The route for the lists of single racks, of which there have been some more `calls`."""
        owner = self._owner(calls, 0)
        found = owner._find_routes({shape: calls}, LISTS_IN_ORDER, 0)[shape]
        self.entries_for_one[shape] = found[0]
        return found

    def prepare(self, size: int, needs: Collection[Need]) -> None:
        """Build and pin all that such racks will read, and share out the room that there is."""
        shapes = [size * BLANK_KINDS + blanks for blanks in range(min(size, TABLE_BLANKS) + 1)]
        with self.budget.building.held():
            # Nulls and the last racks of a game are shorter.
            for shape in range((size + 1) * BLANK_KINDS):
                self._pin_shelf(shape, is_clustered=False)
            if any(not need.ordered for need in needs):
                self._pin_shelf(shapes[0], is_clustered=True)
            planned = {}
            # Group shelves come last, as they can use whatever the tables leave.
            for need, shape in product(sorted(needs, key=lambda n: n.content == "lists"), shapes):
                entry = self._planned_entry(shape, need)
                if entry is not None and not entry.is_pinned:
                    planned[entry] = shape, need
            for done, (entry, (shape, need)) in enumerate(planned.items()):
                self._pin_planned(entry, shape, need, sharers=len(planned) - done)
            for entry, (shape, need) in planned.items():
                if entry.route is None:  # Its share was too small, but others may have left room.
                    self._pin_planned(entry, shape, need, sharers=1)

    def _owner(self, racks: int, chunks_ahead: float) -> "RouteCache":
        """The cache whose routes serve some more racks: this one, or else its parent."""
        self._racks_seen += racks
        if (
            self._parent is None
            or self._racks_seen + racks * chunks_ahead >= MIN_RACKS_FOR_OWN_ROUTES
        ):
            self._racks_seen = MIN_RACKS_FOR_OWN_ROUTES
            return self
        return self._parent

    def _find_routes(
        self, shapes: Mapping[int, int], need: Need, chunks_ahead: float
    ) -> dict[int, tuple[Entry, Route]]:
        entries = {shape: self._planned_entry(shape, need) for shape in shapes}
        of_entry: Counter[Entry | None] = Counter()
        with_blanks = [0] * BLANK_KINDS
        for shape, racks in shapes.items():
            of_entry[entries[shape]] += racks
            with_blanks[shape % BLANK_KINDS] += racks
        found = {}
        for shape, racks in shapes.items():
            entry = entries[shape]
            route = None
            if entry is not None:
                blanks = shape % BLANK_KINDS
                share = _TABLE_SHARE
                if need.content == "lists":  # Each size has shelves of its own, and all must fit.
                    shares = _GROUP_SHARES if entry.size <= 7 else _LONG_GROUP_SHARES
                    share = shares[blanks] * racks / max(with_blanks[blanks], 1)
                entry.racks += racks
                route = self._planned(entry, blanks, need, of_entry[entry] * chunks_ahead, share)
            if entry is None or route is None:
                found[shape] = self._whole_shelf(shape, need, racks, racks * chunks_ahead)
            else:
                found[shape] = entry, route
        return found

    def _pin_planned(self, entry: Entry, shape: int, need: Need, sharers: int) -> None:
        unpinned_bytes = int(_PINNED_SHARE * self.budget.limit) - self.budget.pinned_bytes
        most_bytes = unpinned_bytes // sharers
        if entry.route is not None and entry.route.nbytes > most_bytes:
            self.budget.evict(entry)
        self._replan(entry, shape % BLANK_KINDS, need, _PREPARED_RACKS, most_bytes)
        entry.is_pinned = True
        self.entries_for_one[shape] = Entry(0)  # so that single calls ask again

    def _pin_shelf(self, shape: int, is_clustered: bool) -> None:
        entry = self._shelf_entry(shape, is_clustered)
        entry.is_pinned = True
        self._shelf(entry, is_clustered)

    def _shelf_entry(self, shape: int, is_clustered: bool) -> Entry:
        if is_clustered:
            return self._entry("clustered", self._shared_size(shape, _CLUSTERED_SIZES))
        return self._entry("shelf", self._shared_size(shape, _SIZES))

    def _planned_entry(self, shape: int, need: Need) -> Entry | None:
        """The place of the group shelves or the table for some racks, if they can have any."""
        size, blanks = divmod(shape, BLANK_KINDS)
        if size > TABLE_TILES or blanks > TABLE_BLANKS:
            return None
        if need.content == "lists":
            return self._entry("lists", size, blanks)
        if need.content == "best" and need.scoring is None:
            return None
        return self._entry(need.scoring or need.content, self._shared_size(shape, _SIZES), blanks)

    def _shared_size(self, shape: int, sizes: tuple[int, ...]) -> int:
        size = shape // BLANK_KINDS
        return size if self._filter.use_all else sizes[bisect_left(sizes, size)]

    def _entry(self, kind: Scoring | str, size: int, blanks: int = 0) -> Entry:
        if kind not in self._entries and len(self._entries) >= _MAX_KINDS:
            self._evict_scorings()
        entries = self._entries.setdefault(kind, {})
        entry = entries.get((size, blanks))
        if entry is None:
            # Another thread may have added one meanwhile.
            entry = entries.setdefault((size, blanks), Entry(size, self._parent is not None))
        return entry

    def _evict_scorings(self) -> None:
        """Drop the entries of each way of scoring, unless one of them is pinned."""
        kept = {}
        # The loops read copies, as other threads may be adding entries.
        for kind, entries in self._entries.copy().items():
            if isinstance(kind, str) or any(entry.is_pinned for entry in list(entries.values())):
                kept[kind] = entries
        self._entries = kept

    def _whole_shelf(
        self, shape: int, need: Need, racks: int, racks_ahead: float
    ) -> tuple[Entry, Route]:
        is_clustered = False
        if not need.ordered:
            entry = self._shelf_entry(shape, is_clustered=True)
            entry.racks += racks
            pays = entry.racks + racks_ahead >= MIN_RACKS_FOR_CLUSTERS
            is_clustered = entry.route is not None or pays or need.content == "best"
        entry = self._shelf_entry(shape, is_clustered)
        return entry, self._shelf(entry, is_clustered)

    def _shelf(self, entry: Entry, is_clustered: bool) -> Shelf:
        self.budget.touch(entry)
        shelf: Shelf | None = entry.route
        if shelf is None:
            with self.budget.building.held():
                shelf = entry.route  # Another thread may have built it meanwhile.
                if shelf is None:
                    ids = self._filter.select(entry.size)
                    if is_clustered:
                        ids = clustered(self._words, ids)
                    shelf = Shelf(self._words, ids)
                    # Without these a call has no route, so a tight budget would only rebuild them.
                    if self._parent is None and self.budget.is_given:
                        entry.is_pinned = True
                    self.budget.store(entry, shelf)
        return shelf

    def _planned(
        self, entry: Entry, blanks: int, need: Need, racks_ahead: float, share: float
    ) -> Route | None:
        """The entry's route, or a better one if that pays, within a `share` of the budget.

        Assume that as many racks will come as have come, and also those that are known to.
        """
        self.budget.touch(entry)
        expected = entry.racks + racks_ahead
        due = max(entry.replan_at, planning.fewest_racks(need.content, blanks))
        if expected >= due and not entry.is_pinned:
            with self.budget.building.held():
                if expected >= entry.replan_at:
                    self._replan(entry, blanks, need, expected, int(share * self.budget.limit))
                    entry.replan_at = int(1.5 * expected)
        route: Route | None = entry.route
        return route

    def _replan(self, entry: Entry, blanks: int, need: Need, racks: float, most_bytes: int) -> None:
        """Build a route for the entry, if one pays for so many racks and fits `most_bytes`."""
        size = entry.size
        if size not in self._planners:
            self._planners[size] = Planner(self._words, self._filter.select(size))
        planner = self._planners[size]
        plans = planner.worthwhile(
            need.content, size, blanks, racks, entry.plan, most_bytes, need.ordered
        )
        # A batch's racks with other numbers of blanks must keep their routes.
        alike = [
            self._entry(need.scoring or need.content, size, n) for n in range(TABLE_BLANKS + 1)
        ]
        held = sum(other.plan.nbytes for other in alike if other.plan and other is not entry)
        for plan in plans:
            self.budget.expect(racks, held + plan.nbytes)
            self.budget.make_room(int(plan.nbytes))
            room = min(2 * int(plan.nbytes) + _SPARE_BYTES, most_bytes)
            try:
                route = self._build(plan, size, blanks, need, room)
            except TableTooLarge:
                continue
            self.budget.store(entry, route)
            entry.plan = plan
            return

    def _build(self, plan: Plan, size: int, blanks: int, need: Need, room: int) -> Route:
        planner = self._planners[size]
        ids = self._filter.select(size)
        if need.content == "lists":
            groups = planner.letter_groups(plan.fineness)
            return GroupBuilder(self._words, ids, groups, size, blanks, room).build()
        builder = Builder(self._words, ids, planner.letters, plan.fineness, size, blanks, room)
        if need.scoring is None:
            return builder.counts()
        bonus, by_length, _ = need.scoring
        return builder.best_plays(self._scorer(need.scoring), bonus, by_length)
