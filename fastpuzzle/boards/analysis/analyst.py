"""Checks a position that is to be analysed, and hands it to the simulation or the endgame."""

import numbers
from collections.abc import Iterable
from itertools import islice

from fastpuzzle.boards.analysis.endgame import Endgame, solved_endgame
from fastpuzzle.boards.analysis.endgame_solving import Start
from fastpuzzle.boards.analysis.outlook import Outlooks
from fastpuzzle.boards.analysis.simulation import Effort, simulate
from fastpuzzle.boards.analysis.win_chances import fit_win_chances
from fastpuzzle.boards.engine.checking import checked_move
from fastpuzzle.boards.engine.finder import MoveFinder
from fastpuzzle.boards.games.board import Board, kinds_on
from fastpuzzle.boards.games.position import Position
from fastpuzzle.boards.model.legality import is_pass
from fastpuzzle.boards.model.move import Move
from fastpuzzle.errors import InputError, counted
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

    def endgame(
        self,
        board: Board,
        rack: str,
        other: str | None,
        watch: Watch,
        meter: Meter | None = None,
    ) -> Endgame:
        tiles = _not_empty(self.finder.read_rack(rack))
        if other is None:
            others = Position(board, rack)._unknown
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
        self, position: Position, moves: int | Iterable[Move | str], effort: Effort
    ) -> Outlooks:
        board, tiles = position.board, _not_empty(position._tiles)
        if is_endgame(position):
            raise InputError("The bag is empty, so there is nothing to simulate. Call endgame.")
        if isinstance(moves, Iterable):
            candidates = self._checked_moves(board, tiles, moves)
        else:
            count = options.whole_number("moves", moves, 1, MAX_CANDIDATES)
            candidates = self.first_moves(board, tiles, count)
        return simulate(self.finder, self.win_chances(), position, candidates, effort)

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


def is_endgame(position: Position) -> bool:
    return len(position._unknown + position._kept) <= position.board.rules.rack_size


def _not_empty(rack: bytes) -> bytes:
    if not rack:
        raise InputError("The rack is empty, so there is no move to choose.")
    return rack
