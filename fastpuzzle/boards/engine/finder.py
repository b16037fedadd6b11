"""A word list under one set of rules: reads racks for the kernels, and gives their moves."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.engine import routes
from fastpuzzle.boards.engine._keys import expanded
from fastpuzzle.boards.engine._results import FinderContext
from fastpuzzle.boards.engine.tiled_words import TiledWords
from fastpuzzle.boards.model._leave_table import LeaveTable
from fastpuzzle.boards.model._rules import NO_TILE
from fastpuzzle.boards.model.leave_values import LeaveValues, suit, table_for
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.rules import Rules
from fastpuzzle.errors import InputError, counted, quoted
from fastpuzzle.runtime import options, threads
from fastpuzzle.runtime.caching import RecentCache
from fastpuzzle.tiles._parse import Racks
from fastpuzzle.tiles.batch import BadRacks, Batch
from fastpuzzle.tiles.notation import BLANK
from fastpuzzle.words.lexicon import Lexicon

_unpickled: "RecentCache[MoveFinder]" = RecentCache()


class MoveFinder:
    """`leaves` is None for the bundled ones. Tables are built when they are first needed."""

    def __init__(self, words: TiledWords, rules: Rules, leaves: LeaveValues | None) -> None:
        self.lexicon = words.lexicon
        self.words = words
        self.rules = rules
        self.leaves = leaves
        self.has_leaves = suit(leaves, rules)
        self.pool = routes.SearchPool(words, rules._coded)
        self._leave_table: LeaveTable | None = None
        self._kinds_of_codes = bytes.maketrans(bytes([BLANK]), bytes([rules._coded.blank]))

    def inputs(self) -> tuple[Any, ...]:
        """What a result pickles of it, for `unpickled_finder`."""
        return self.lexicon, self.rules, self.leaves

    def leave_table(self) -> LeaveTable:
        """Raises an InputError if there are no leaves that suit the rules."""
        if self._leave_table is None:
            self._leave_table = table_for(self.leaves, self.rules)
        return self._leave_table

    def leave_table_if_any(self) -> LeaveTable | None:
        if self._leave_table is None and self.has_leaves:
            return self.leave_table()
        return self._leave_table

    def ranking(self, name: str, by: str) -> LeaveTable | None:
        """The values to rank moves by, or None for their scores. `name` is the argument's."""
        if options.one_of(name, by, ("score", "equity")) == "score":
            return None
        return self.leave_table()

    def read_tiles(self, text: str) -> bytes:
        """The kinds of any number of tiles."""
        return self.words.alphabet().parser.codes_of(text).translate(self._kinds_of_codes)

    def read_rack(self, text: str) -> bytes:
        rack = self.read_tiles(str(options.instance("rack", text, str)))
        size = self.rules._coded.rack_size
        if len(rack) > size:
            raise InputError(f"rack {quoted(text)} has {len(rack)} tiles, but a rack holds {size}.")
        return rack

    def read_racks(self, batch: Batch, workers: int, bad: BadRacks) -> NDArray[np.uint8]:
        """A row of kinds for each rack. A bad one that is ignored has no tiles."""
        parser = self.words.alphabet().parser
        size = self.rules.rack_size
        racks = np.empty((batch.size, size), np.uint8)

        def read(at: slice) -> None:
            parsed = Racks(parser, at.stop - at.start, True, bad.ignore)
            batch.read(parsed, at.start, at.stop)
            too_long = parsed.copy_to(racks[at][: len(parsed)], self.rules._coded.blank, NO_TILE)
            faults = []
            if too_long:
                problem = f"the rack has more than the {counted(size, 'tile')} that one holds."
                faults.append((at.start + too_long[0], len(too_long), problem))
            if parsed.bad_count:
                faults.append((at.start + parsed.first_bad, parsed.bad_count, str(parsed.problem)))
            for position, count, problem in sorted(faults):
                bad.note(count, position, f"{batch.place(position)}: {problem}")

        pieces = routes.chunks(batch.size, workers)
        threads.run_all(read, pieces, workers)
        return racks

    def moves(
        self,
        cells: bytes,
        rack: bytes,
        leaves: LeaveTable | None,
        top: int,
        through: tuple[int, int] | None = None,
        exchanges: bool = False,
    ) -> list[Move]:
        """In order, by equity if there are `leaves`. `top` is 0 for all."""
        if through is None:
            self.pool.expect(1, top)
        search = self.pool.take()
        packed, scores = search.moves(cells, rack, leaves, top, through, exchanges)
        self.pool.give_back(search)
        context = FinderContext(self, cells, rack)
        # Unlike map(), a comprehension hears Ctrl-C.
        return [Move(move, score, context) for move, score in zip(packed, scores, strict=True)]

    def moves_of_keys(
        self, keys: list[int], scores: list[int], cells: bytes, padded_rack: bytes
    ) -> list[Move]:
        """The moves that a search found for that board and rack."""
        rack = padded_rack.replace(bytes([NO_TILE]), b"")
        packed = expanded(keys, self.words.alphabet().words, self.rules._coded, cells, rack)
        context = FinderContext(self, cells, rack)
        return [Move(move, score, context) for move, score in zip(packed, scores, strict=True)]


def unpickled_finder(lexicon: Lexicon, rules: Rules, leaves: LeaveValues | None) -> MoveFinder:
    """Results that come from a process pool share one finder, and so its tables."""
    key = lexicon._inputs(), rules, leaves
    return _unpickled.get(
        key, lambda: MoveFinder(TiledWords(lexicon, rules.tile_set), rules, leaves)
    )
