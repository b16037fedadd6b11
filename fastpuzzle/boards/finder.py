"""A word list under one set of rules: reads racks for the kernels, and describes their moves."""

from functools import cached_property, partial
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.games.leaves import Leaves, table_for
from fastpuzzle.boards.laying import Laying, in_bag, without
from fastpuzzle.boards.move import Details, Move, details_of_exchange, details_of_laying
from fastpuzzle.boards.rules import Rules
from fastpuzzle.boards.search import routes
from fastpuzzle.boards.search._multisets import LeaveTable
from fastpuzzle.boards.search._packed import EXCHANGE_AT, NO_TILE, unpack
from fastpuzzle.boards.tiled_words import TiledWords
from fastpuzzle.errors import InputError, counted, quoted
from fastpuzzle.runtime import options, threads
from fastpuzzle.tiles._parse import Racks
from fastpuzzle.tiles.batch import BadRacks, Batch
from fastpuzzle.tiles.notation import BLANK


class MoveFinder:
    """`leaves` is None for the bundled ones."""

    def __init__(self, words: TiledWords, rules: Rules, leaves: Leaves | None) -> None:
        self.lexicon, self.words, self.rules, self.leaves = (
            words.lexicon,
            words.table,
            rules,
            leaves,
        )
        self.searches = routes.Searches(words.table, rules._coded)
        self._parser, self._blank = words.parser, rules._faces.blank
        self._kinds = bytes.maketrans(bytes([BLANK]), bytes([self._blank]))
        self._rack_size = rules.rack_size

    @cached_property
    def table(self) -> LeaveTable | None:
        """The leaves' values, if they suit the rules."""
        return table_for(self.leaves, self.rules)

    def read_tiles(self, text: str) -> bytes:
        """Their kinds."""
        return self._parser.codes_of(text).translate(self._kinds)

    def read_rack(self, text: str) -> bytes:
        if len(rack := self.read_tiles(str(options.instance("rack", text, str)))) > self._rack_size:
            raise InputError(
                f"rack {quoted(text)} has {len(rack)} tiles, but a rack holds {self._rack_size}."
            )
        return rack

    def read_racks(self, batch: Batch, workers: int, bad: BadRacks) -> NDArray[np.uint8]:
        """A row of kinds for each rack. A bad one that is ignored has no tiles."""
        racks = np.empty((batch.size, self._rack_size), np.uint8)

        def read(at: slice) -> None:
            parsed = Racks(self._parser, at.stop - at.start, True, bad.ignore)
            batch.read(parsed, at.start, at.stop)
            too_long = parsed.copy_to(racks[at][: len(parsed)], self._blank, NO_TILE)
            problem = (
                f"the rack has more than the {counted(self._rack_size, 'tile')} that one holds."
            )
            faults = [(position, len(too_long), problem) for position in too_long[:1]]
            if parsed.bad_count:
                faults.append((parsed.first_bad, parsed.bad_count, str(parsed.problem)))
            for position, count, message in sorted(faults):
                bad.note(
                    count, at.start + position, f"{batch.place(at.start + position)}: {message}"
                )

        pieces = routes.chunks(batch.size, workers)
        with threads.pool(min(workers, len(pieces))) as run:
            run(read, pieces)
        return racks

    def word_for(self, codes: bytes) -> str:
        """As the list spells it or, if the list lacks it, as the tiles do."""
        if (word_id := self.words.id_of(codes)) >= 0:
            return self.lexicon._packed.word(word_id)
        return self.rules._faces.word_of(codes)

    def moves(
        self,
        cells: bytes,
        rack: bytes,
        ranking: LeaveTable | None,
        top: int,
        through: tuple[int, int] | None,
        exchanges: bool,
    ) -> list[Move]:
        """In order, by equity if there is a `ranking`. `top` is 0 for all."""
        search = self.searches.take()
        scores, moves = search.moves(cells, rack, ranking, top, through, exchanges)
        self.searches.idle.append(search)
        return list(map(Move, scores, moves, repeat(partial(self.describe, cells, rack))))

    def equity(self, cells: bytes, score: int, leave: list[int] | None) -> float | None:
        if leave is None or self.table is None:
            return None
        return score + self.table.value_of(bytes(leave), in_bag(self.rules, cells))

    def describe(self, cells: bytes, rack: bytes, score: int, move: int) -> Details:
        """A packed move that was found for that board and rack."""
        held = sorted(kind for kind in rack if kind != NO_TILE)
        if move >> EXCHANGE_AT:
            kinds = [kind for at, kind in enumerate(held) if unpack(move)[-1] >> at & 1]
            leave = without(held, kinds, self.rules)
            return details_of_exchange(self.rules, kinds, leave, self.equity(cells, 0, leave))
        laying = Laying.unpacked(self.rules, cells, self.words, move)
        leave = without(held, laying.kinds, self.rules)
        return details_of_laying(laying, self.word_for, leave, self.equity(cells, score, leave))
