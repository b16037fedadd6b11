"""Checks a position that is to be analysed, and hands it to the simulation or the endgame."""

import numbers
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from fastpuzzle.boards.analysis.endgame import Endgame, solved_endgame
from fastpuzzle.boards.analysis.endgame_solving import Start
from fastpuzzle.boards.analysis.outlook import Outlooks
from fastpuzzle.boards.analysis.simulation import Effort, Situation, simulate
from fastpuzzle.boards.analysis.win_chances import fit_win_chances
from fastpuzzle.boards.engine.checking import checked_move
from fastpuzzle.boards.engine.finder import MoveFinder
from fastpuzzle.boards.games.board import Board, kinds_on
from fastpuzzle.boards.model.legality import is_pass
from fastpuzzle.boards.model.move import Move
from fastpuzzle.errors import InputError, counted, placed, quoted
from fastpuzzle.runtime import options
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.caching import Lazy
from fastpuzzle.runtime.progress import Meter

MAX_CANDIDATES = 1_000
MAX_LEAD = 10**15


class Analyst:
    """The analysis of one word list under one set of rules."""

    def __init__(self, finder: MoveFinder) -> None:
        self.finder = finder
        self.win_chances = Lazy(lambda: fit_win_chances(finder))

    def win_chance(self, board: Board, lead: float) -> float:
        if isinstance(lead, bool) or not isinstance(lead, numbers.Real):
            raise TypeError(f"lead must be a number, not {type(lead).__name__}")
        if not -MAX_LEAD <= lead <= MAX_LEAD:
            raise InputError(f"lead must be from {-MAX_LEAD:,} to {MAX_LEAD:,}.")
        return self.win_chances().chance(len(kinds_on(board)), lead)

    def unseen(self, board: Board, rack: bytes, kept: bytes = b"") -> bytes:
        """The rest of the set, or an InputError if it lacks some of those tiles."""
        tile_set = self.finder.rules.tile_set
        seen = Counter([*kinds_on(board), *rack, *kept])
        unseen = bytearray()
        for kind, count in enumerate([*tile_set.counts.values(), tile_set.blanks]):
            if seen[kind] > count:
                holders = "The board, the rack and keep" if kept else "The board and the rack"
                tile = quoted(self.finder.rules._notation.rack_text([kind]))
                raise InputError(
                    f"{holders} have {seen[kind]} of the tile {tile}, but the set has {count}."
                )
            unseen += bytes([kind]) * (count - seen[kind])
        return bytes(unseen)

    def is_endgame(self, board: Board, rack: bytes) -> bool:
        return len(self.unseen(board, rack)) <= self.finder.rules.rack_size

    def endgame(
        self,
        board: Board,
        rack: str,
        other: str | None,
        watch: Watch,
        meter: Meter | None = None,
    ) -> Endgame:
        tiles = self._read_rack(rack)
        if other is None:
            others = self.unseen(board, tiles)
        else:
            others = self.finder.read_tiles(options.instance("other", other, str))
        if len(others) > self.finder.rules.rack_size:
            raise InputError(
                f"The other player would hold {len(others):,} tiles, which is more than a rack. "
                "With tiles in the bag, call simulate."
            )
        if not others:
            raise InputError("The other player has no tiles, so the game is over.")
        return solved_endgame(self.finder, Start(board._cells, tiles, others), watch, meter)

    def simulate(
        self,
        board: Board,
        rack: str,
        moves: int | Iterable[Move | str],
        lead: int,
        keep: str,
        effort: Effort,
    ) -> Outlooks:
        tiles = self._read_rack(rack)
        with placed("keep"):
            kept = self.finder.read_rack(options.instance("keep", keep, str))
        lead = options.whole_number("lead", lead, -MAX_LEAD, MAX_LEAD)
        situation = Situation(board._cells, tiles, kept, self.unseen(board, tiles, kept), lead)
        if self.is_endgame(board, tiles):
            raise InputError("The bag is empty, so there is nothing to simulate. Call endgame.")
        if isinstance(moves, Iterable):
            candidates = self._checked_moves(board, tiles, moves)
        else:
            count = options.whole_number("moves", moves, 1, MAX_CANDIDATES)
            candidates = self.first_moves(board, tiles, count)
        return simulate(self.finder, self.win_chances(), situation, candidates, effort)

    def first_moves(self, board: Board, rack: bytes, count: int) -> list[Move | None]:
        """The best by equity, or else just a pass."""
        leaves = self.finder.leave_table_if_any()
        return [*self.finder.moves(board._cells, rack, leaves, count, exchanges=True)] or [None]

    def _checked_moves(
        self, board: Board, rack: bytes, moves: Iterable[Move | str]
    ) -> list[Move | None]:
        if isinstance(moves, str):
            raise TypeError("moves must be a number or many moves, not one str. Put it in a list.")
        given = list(islice(moves, MAX_CANDIDATES + 1))
        if not 0 < len(given) <= MAX_CANDIDATES:
            raise InputError(f"moves must have from 1 to {counted(MAX_CANDIDATES, 'move')}.")
        checked: list[Move | None] = []
        for move in given:
            if move is None or is_pass(move):
                checked.append(None)
            else:
                checked.append(checked_move(self.finder, board._cells, move, rack))
        return list(dict.fromkeys(checked))

    def _read_rack(self, rack: str) -> bytes:
        tiles = self.finder.read_rack(rack)
        if not tiles:
            raise InputError("The rack is empty, so there is no move to choose.")
        return tiles
