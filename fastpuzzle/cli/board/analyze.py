"""`fastpuzzle board analyze`: simulates a position, or solves its endgame."""

from __future__ import annotations

import argparse
import re
from itertools import groupby
from typing import TYPE_CHECKING

from fastpuzzle.cli.board import flags
from fastpuzzle.cli.board.position import add_position_arguments, load_position
from fastpuzzle.cli.common.flags import Commands, add_command, add_seed_argument, note_unused
from fastpuzzle.cli.common.output import (
    print_json,
    print_table,
    save_document,
    shows_colour,
    shows_progress,
)
from fastpuzzle.errors import InputError, counted

if TYPE_CHECKING:
    from fastpuzzle import BoardSolver, Move, Position

_EXAMPLES = """examples:
  fastpuzzle board analyze position.txt aejnosv --lead 16
  fastpuzzle board analyze game.gcg --turn 12 --workers -1
  fastpuzzle board analyze empty adeegil --after '8D WINDY' --keep nv"""


def add_to(actions: Commands) -> None:
    summary = "simulate a position's best moves, or solve its endgame"
    parser = add_command(actions, "analyze", analyze, summary, _EXAMPLES)
    add_position_arguments(parser, "a board as for moves, or a game in GCG")
    add = parser.add_argument
    add("rack", nargs="?", metavar="RACK", help="with ? for a blank (default: the file's)")
    lead = "your score less theirs (default: by the file's scores, and those of --after)"
    add("--lead", type=int, metavar="N", help=lead)
    add("--turn", type=int, metavar="N", help="the position before this turn of a game")
    add("--keep", default="", metavar="TILES", help="tiles that they are known to have")
    add("--top", type=int, default=10, metavar="N", help="moves to simulate (default: 10)")
    add("--iterations", type=int, default=1000, metavar="N", help="deals (default: 1,000)")
    add("--plies", type=int, default=2, metavar="N", help="turns after each move (default: 2)")
    add("--timeout", type=float, default=10, metavar="SECONDS", help="then stop (default: 10)")
    add_seed_argument(parser, "figures")
    add("--svg", metavar="OUT", help="draw the board with the best move to this file")
    flags.add_game_arguments(parser, leaves=True, workers=True)


def analyze(options: argparse.Namespace) -> None:
    from fastpuzzle.boards.analysis.analyst import is_endgame

    position = _given_position(options)
    solver = flags.load_solver(options, position.board.rules)
    if is_endgame(position):
        _solve(options, solver, position, position.rack)
    else:
        _simulate(options, solver, position, position.rack)
    flags.name_word_list(options)


def _given_position(options: argparse.Namespace) -> Position:
    """The file's position, with what the flags change."""
    fields = load_position(options, takes_a_game=True)
    if options.rack is not None:
        fields = fields._replace(rack=options.rack)
    elif not fields.rack:
        raise InputError("The file has no rack for the player to move. Give one after it.")
    if options.lead is not None:
        fields = fields._replace(scores=(options.lead, 0))
    return fields._replace(keep=options.keep or fields.keep).checked()


def _solve(options: argparse.Namespace, solver: BoardSolver, position: Position, rack: str) -> None:
    from fastpuzzle.boards.analysis.endgame import endgame_columns, endgame_note

    note_unused(options, ["keep", "top", "iterations", "plies", "seed"], "in an endgame")
    endgame = solver.endgame(
        position.board, rack, timeout=options.timeout, progress=shows_progress()
    )
    _draw(options, position, endgame.moves[0])
    if options.format == "json":
        print_json({"endgame": endgame.to_dict()})
        return
    _print_position(position, rack, endgame.moves[0])
    print_table(endgame_columns(endgame))
    print(f"\n{endgame_note(endgame)}")
    print(_result_in_words(position.lead + endgame.spread))
    if not endgame.proved:
        print("A longer --timeout may prove it.")


def _simulate(
    options: argparse.Namespace, solver: BoardSolver, position: Position, rack: str
) -> None:
    from fastpuzzle.boards.analysis.analyst import MAX_CANDIDATES
    from fastpuzzle.boards.analysis.outlook import outlook_columns, outlook_note
    from fastpuzzle.boards.solver import has_leaves
    from fastpuzzle.runtime.options import whole_number

    top = whole_number("--top", options.top, 1, MAX_CANDIDATES)
    outlooks = solver.simulate(
        position.board,
        rack,
        moves=top,
        lead=position.lead,
        plies=options.plies,
        iterations=options.iterations,
        keep=position.keep,
        seed=options.seed,
        workers=options.workers,
        timeout=options.timeout,
        progress=shows_progress(),
    )
    _draw(options, position, outlooks[0].move)
    if options.format == "json":
        print_json({"outlooks": [outlook.to_dict() for outlook in outlooks]})
        return
    _print_position(position, rack, outlooks[0].move)
    print_table(outlook_columns(outlooks), stressed=[0])
    print(f"\n{outlook_note(outlooks)}")
    if outlooks[0].iterations < options.iterations:
        print(f"The --timeout of {options.timeout:g} s stopped it.")
    if not has_leaves(solver, position.board.rules):
        print("There are no leaves for these tiles, so both players go by score. See --leaves.")


def _draw(options: argparse.Namespace, position: Position, move: Move | None) -> None:
    if options.svg is not None:
        title = "Pass" if move is None else f"{move}, {counted(move.score, 'point')}"
        save_document(options.svg, position.board.to_svg(title=title, move=move))


def _print_position(position: Position, rack: str, move: Move | None) -> None:
    from textwrap import fill

    from fastpuzzle.boards.games.screen import in_colour

    tiles = re.findall(r"\[[^\]]+\]|.", position.unseen)
    groups = " ".join("".join(alike) for _, alike in groupby(tiles))
    print(in_colour(position.board, move) if shows_colour() else position.board)
    print(f"\nRack    {position.rack}")
    print(f"Lead    {position.lead:+}")
    print(fill(groups, 80, initial_indent="Unseen  ", subsequent_indent=" " * 8))
    if position.keep:
        print(f"Theirs  {position.keep}")
    print(f"Bag     {counted(position.bag, 'tile')}\n")


def _result_in_words(lead: int) -> str:
    if lead == 0:
        return "This line ends in a draw."
    return f"This line {'wins' if lead > 0 else 'loses'} by {counted(abs(lead), 'point')}."
