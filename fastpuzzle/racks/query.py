"""The kernels for one choice of filters."""

import weakref
from functools import partial

from fastpuzzle.racks._filter import WordFilter
from fastpuzzle.racks._parse import Racks
from fastpuzzle.racks._search import Piece
from fastpuzzle.racks._single import Finder
from fastpuzzle.racks.alphabet import Alphabet
from fastpuzzle.racks.budget import Budget
from fastpuzzle.racks.catalog import LISTS_IN_ORDER, Catalog, Need
from fastpuzzle.words._packed import PackedWords

RACKS_TO_REPAY_CATALOG = 2_000
"""From this many racks on, a filter gets a catalog of just its words."""


class Query:
    """At first a filter sifts what the index's catalog finds. Once much used, it has its own."""

    def __init__(
        self,
        alphabet: Alphabet,
        packed: PackedWords,
        catalog: Catalog,
        budget: Budget,
        word_filter: WordFilter | None,
        wildcards: bool,
    ) -> None:
        self._alphabet, self._budget = alphabet, budget
        self._racks_seen = 0
        # A cycle would keep the tables of a dropped index in memory until a collection.
        report = partial(Query._note_calls, weakref.proxy(self))
        self._new_finder = partial(
            Finder, parser=alphabet.parser, packed=packed, wildcards=wildcards, report=report
        )
        self.new_racks = partial(Racks, alphabet.parser, wildcards=wildcards)
        self.finder = self._new_finder(catalog, word_filter)

    def piece(self, racks: Racks, need: Need, racks_ahead: int) -> Piece:
        """The racks with their routes, after building what they and those ahead will pay for."""
        finder = self._finder_for(len(racks), racks_ahead)
        if finder.word_filter is not None:
            # A filter needs each word, which only a list or a scan can give it.
            need = Need("best") if need.content == "best" else Need("lists", need.ordered)
        routes = finder.catalog.routes(racks.shapes(), need, racks_ahead / len(racks))
        return Piece(racks, routes, finder.word_filter)

    def _note_calls(self, shape: int, calls: int) -> None:
        self._finder_for(calls, 0).catalog.routes({shape: calls}, LISTS_IN_ORDER, 0)

    def _finder_for(self, racks: int, racks_ahead: int) -> Finder:
        self._racks_seen += racks
        if self.finder.word_filter and self._racks_seen + racks_ahead >= RACKS_TO_REPAY_CATALOG:
            with self._budget.building:
                if word_filter := self.finder.word_filter:
                    catalog = Catalog(self._alphabet, word_filter, self._budget)
                    self.finder = self._new_finder(catalog, None)
        return self.finder
