"""Checks what is asked of a position, and hands it to the simulation or to a search."""

import numbers
from collections.abc import Iterable
from itertools import islice

from fastpuzzle.boards.analysis.analysis import Analysis
from fastpuzzle.boards.analysis.endgame import Endgame, solved_endgame
from fastpuzzle.boards.analysis.endgame_solving import Start
from fastpuzzle.boards.analysis.late_game import analyze_endgame, analyze_pre_endgame
from fastpuzzle.boards.analysis.outlook import Outlooks
from fastpuzzle.boards.analysis.simulation import race_moves, simulate
from fastpuzzle.boards.analysis.tools import Asked, Effort, Tools
from fastpuzzle.boards.engine.checking import checked_move
from fastpuzzle.boards.games.board import Board, kinds_on
from fastpuzzle.boards.games.position import MAX_SCORE, Position
from fastpuzzle.boards.model.legality import is_pass
from fastpuzzle.boards.model.move import Move
from fastpuzzle.errors import InputError, counted
from fastpuzzle.runtime import options
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.progress import Meter

MAX_CANDIDATES = 1_000
_MOST_TILES_TO_PROVE = 2
_GAME_OVER = "The other player has no tiles, so the game is over."


def analyze(tools: Tools, position: Position, asked: Asked, effort: Effort) -> Analysis:
    _check_rack(position._tiles)
    method = method_for(position)
    if method == "simulation":
        return Analysis(method, tuple(race_moves(tools, position, asked, effort)), False, None)
    if method == "pre-endgame":
        return analyze_pre_endgame(tools, position, asked, effort)
    if not position.unseen:
        raise InputError(_GAME_OVER)
    return analyze_endgame(tools, position, asked, effort)


def method_for(position: Position) -> str:
    """A short rack beside a bag with tiles is taken as it is, and can only be simulated."""
    if not position.bag:
        return "endgame"
    is_full = len(position._tiles) == position.board.rules.rack_size
    return "pre-endgame" if is_full and position.bag <= _MOST_TILES_TO_PROVE else "simulation"


def win_chance(tools: Tools, board: Board, lead: float) -> float:
    if isinstance(lead, bool) or not isinstance(lead, numbers.Real):
        raise TypeError(f"lead must be a number, not {type(lead).__name__}")
    if not -MAX_SCORE <= lead <= MAX_SCORE:
        raise InputError(f"lead must be from {-MAX_SCORE:,} to {MAX_SCORE:,}.")
    return tools.win_chances().chance(len(kinds_on(board)), lead)


def endgame(
    tools: Tools, board: Board, rack: str, other: str | None, watch: Watch, meter: Meter
) -> Endgame:
    finder = tools.finder
    tiles = finder.read_rack(rack)
    _check_rack(tiles)
    if other is None:
        others = Position(board, rack)._unknown
    else:
        others = finder.read_tiles(options.instance("other", other, str))
    if len(others) > finder.rules.rack_size:
        raise InputError(
            f"The other player would hold {len(others):,} tiles, which is more than a rack. "
            "With tiles in the bag, call simulate or analyze."
        )
    if not others:
        raise InputError(_GAME_OVER)
    return solved_endgame(finder, tools.endgames, Start(board._cells, tiles, others), watch, meter)


def simulated(
    tools: Tools, position: Position, moves: int | Iterable[Move | str], effort: Effort
) -> Outlooks:
    _check_rack(position._tiles)
    if method_for(position) == "endgame":
        raise InputError("The bag is empty, so there is nothing to simulate. Call endgame.")
    if isinstance(moves, Iterable):
        candidates = checked_moves(tools, position, "moves", moves, 1)
    else:
        count = options.whole_number("moves", moves, 1, MAX_CANDIDATES)
        candidates = tools.first_moves(position, count)
    return simulate(tools, position, candidates, effort)


def checked_moves(
    tools: Tools, position: Position, name: str, moves: Iterable[Move | str | None], fewest: int
) -> list[Move | None]:
    """Each of a caller's moves once, with None for a pass. `name` is the argument's."""
    if isinstance(moves, str | Move):
        raise TypeError(f"{name} must be many moves, not one. Put it in a list.")
    given = list(islice(moves, MAX_CANDIDATES + 1))
    if not fewest <= len(given) <= MAX_CANDIDATES:
        raise InputError(f"{name} must have from {fewest} to {counted(MAX_CANDIDATES, 'move')}.")
    checked: list[Move | None] = []
    for move in given:
        if move is None or is_pass(move):
            checked.append(None)
        else:
            checked.append(checked_move(tools.finder, position.board._cells, move, position._tiles))
    return list(dict.fromkeys(checked))


def _check_rack(rack: bytes) -> None:
    if not rack:
        raise InputError("The rack is empty, so there is no move to choose.")
