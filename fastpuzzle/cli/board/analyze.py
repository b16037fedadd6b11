"""`fastpuzzle board analyze`: the moves of a position that win most."""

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
    say,
    shows_colour,
    shows_progress,
)
from fastpuzzle.errors import IllegalMove, InputError, counted

if TYPE_CHECKING:
    from fastpuzzle import Analysis, BoardSolver, Move, Position
    from fastpuzzle.boards.games.position import PositionFields

_EXAMPLES = """examples:
  fastpuzzle board analyze position.txt aejnosv --lead 16 --include '6B JA' --include=-JV
  fastpuzzle board analyze game.gcg --turn 12 --workers -1
  fastpuzzle board analyze empty adeegil --after '8D WINDY' --keep nv"""
_WIDTH = 80


def add_to(actions: Commands) -> None:
    summary = "find the moves that win most, by simulation or, near the end, by proof"
    parser = add_command(actions, "analyze", analyze, summary, _EXAMPLES)
    add_position_arguments(parser, "a board as for moves, or a game in GCG")
    add = parser.add_argument
    add("rack", nargs="?", metavar="RACK", help="with ? for a blank (default: the file's)")
    lead = "your score less theirs (default: by the file's scores, and those of --after)"
    add("--lead", type=int, metavar="N", help=lead)
    add("--turn", type=int, metavar="N", help="the position before this turn of a game")
    add("--keep", default="", metavar="TILES", help="all of their tiles that you know")
    add("--top", type=int, default=10, metavar="N", help="moves to show (default: 10)")
    add("--include", action="append", default=[], metavar="MOVE", help="show this move too")
    add("--iterations", type=int, default=1000, metavar="N", help="most deals (default: 1,000)")
    add("--plies", type=int, default=2, metavar="N", help="turns after each move (default: 2)")
    add("--timeout", type=float, default=10, metavar="SECONDS", help="then stop (default: 10)")
    add_seed_argument(parser, "figures")
    add("--svg", metavar="OUT", help="draw the board with the best move to this file")
    flags.add_game_arguments(parser, leaves=True, workers=True)


def analyze(options: argparse.Namespace) -> None:
    fields, recorded = load_position(options, takes_a_game=True)
    position = _with_flags(fields, options)
    solver = flags.load_solver(options, position.board.rules)
    played = _if_legal(solver, position, recorded)
    analysis = solver.analyze(
        position,
        top=options.top,
        include=[*options.include, *played],
        iterations=options.iterations,
        plies=options.plies,
        timeout=options.timeout,
        seed=options.seed,
        workers=options.workers,
        progress=shows_progress(),
    )
    if analysis.method == "endgame":
        note_unused(options, ["iterations", "plies", "seed"], "in an endgame")
    if options.svg is not None:
        best = analysis.best
        title = "Pass" if best is None else f"{best}, {counted(best.score, 'point')}"
        save_document(options.svg, position.board.to_svg(title=title, move=best))
    if options.format == "json":
        print_json(analysis.to_dict())
    else:
        _print_position(position, analysis.best)
        _print_analysis(solver, position, analysis, played)
    flags.name_word_list(options)


def _with_flags(fields: PositionFields, options: argparse.Namespace) -> Position:
    if options.rack is not None:
        fields = fields._replace(rack=options.rack)
    elif not fields.rack:
        raise InputError("The file has no rack for the player to move. Give one after it.")
    if options.lead is not None:
        fields = fields._replace(scores=(options.lead, 0))
    return fields._replace(keep=options.keep or fields.keep).checked()


def _if_legal(
    solver: BoardSolver, position: Position, played: Move | str | None
) -> list[Move | None]:
    """The move that was played, with None for a pass; or nothing, if it cannot be analysed."""
    if played is None:
        return []
    try:
        return [None if played == "-" else solver.check(position.board, played, rack=position.rack)]
    except IllegalMove as error:
        say(f"The move that was played is left out. {error}")
        return []


def _print_position(position: Position, move: Move | None) -> None:
    from textwrap import fill

    from fastpuzzle.boards.games.screen import in_colour

    tiles = re.findall(r"\[[^\]]+\]|.", position.unseen)
    groups = " ".join("".join(alike) for _, alike in groupby(tiles))
    print(in_colour(position.board, move) if shows_colour() else position.board)
    print(f"\nRack    {position.rack}")
    print(f"Lead    {position.lead:+}")
    print(fill(groups, _WIDTH, initial_indent="Unseen  ", subsequent_indent=" " * 8))
    if position.keep:
        print(f"Theirs  {position.keep}")
    print(f"Bag     {counted(position.bag, 'tile')}\n")


def _print_analysis(
    solver: BoardSolver, position: Position, analysis: Analysis, played: list[Move | None]
) -> None:
    from textwrap import fill

    from fastpuzzle.boards.analysis.analysis import analysis_columns, analysis_note
    from fastpuzzle.boards.analysis.endgame import endgame_columns, endgame_note
    from fastpuzzle.boards.solver import has_leaves

    marks = ["played" if outlook.move in played else "" for outlook in analysis.outlooks]
    print_table({**analysis_columns(analysis), " ": marks}, stressed=[0])
    print(f"\n{fill(analysis_note(analysis), _WIDTH)}")
    if analysis.endgame is not None:
        print()
        print_table(endgame_columns(analysis.endgame))
        print(f"\n{endgame_note(analysis.endgame)}")
        print(_result_in_words(position.lead + analysis.endgame.spread))
    if not (analysis.proved or all(outlook.iterations for outlook in analysis.outlooks)):
        print("A longer --timeout may prove it.")
    if analysis.method == "simulation" and not has_leaves(solver, position.board.rules):
        print("There are no leaves for these tiles, so both players go by score. See --leaves.")


def _result_in_words(lead: int) -> str:
    if lead == 0:
        return "This line ends in a draw."
    return f"This line {'wins' if lead > 0 else 'loses'} by {counted(abs(lead), 'point')}."
