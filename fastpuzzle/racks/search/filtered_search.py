"""Chooses between filtering the words that are found, and tables of just the filtered words."""

import weakref
from functools import partial

from fastpuzzle.racks.search._many_racks import Chunk
from fastpuzzle.racks.search._one_rack import Finder
from fastpuzzle.racks.selection._filter import WordFilter
from fastpuzzle.racks.tables.cache import LISTS_IN_ORDER, Need, TableCache
from fastpuzzle.tiles._parse import RackParser, Racks
from fastpuzzle.words._packed import PackedWords

MIN_RACKS_FOR_OWN_CACHE = 2_000


class FilteredSearch:
    """At first it filters what the index's tables find. Once much used, it has its own tables."""

    def __init__(
        self,
        parser: RackParser,
        packed: PackedWords,
        cache: TableCache,
        word_filter: WordFilter | None,
        wildcards: bool,
    ) -> None:
        self._racks_seen = 0
        # A cycle would keep the tables of a dropped index in memory until a collection.
        on_calls = partial(FilteredSearch._note_calls, weakref.proxy(self))
        self._new_finder = partial(
            Finder, parser=parser, packed=packed, wildcards=wildcards, on_calls=on_calls
        )
        self.new_racks = partial(Racks, parser, wildcards=wildcards)
        self.finder = self._new_finder(cache, word_filter)

    def chunk(self, racks: Racks, need: Need, racks_ahead: int) -> Chunk:
        """The racks with their routes, after building what they and those ahead will pay for."""
        finder = self._finder_for(len(racks), racks_ahead)
        if finder.word_filter is not None:
            # A filter needs each word, which only a list or a scan can give it.
            need = Need("best") if need.content == "best" else Need("lists", need.ordered)
        routes = finder.cache.routes(racks.shapes(), need, racks_ahead / len(racks))
        return Chunk(racks, routes, finder.word_filter)

    def _note_calls(self, shape: int, calls: int) -> None:
        self._finder_for(calls, 0).cache.routes({shape: calls}, LISTS_IN_ORDER, 0)

    def _finder_for(self, racks: int, racks_ahead: int) -> Finder:
        self._racks_seen += racks
        pays = self._racks_seen + racks_ahead >= MIN_RACKS_FOR_OWN_CACHE
        if pays and self.finder.word_filter is not None:
            with self.finder.cache.budget.building:
                # Another thread may have switched while this one waited for the lock.
                word_filter = self.finder.word_filter
                if word_filter is not None:
                    self.finder = self._new_finder(self.finder.cache.only(word_filter), None)
        return self.finder
