"""`fastpuzzle board`: the moves of a position, and the odds of the replies to one."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING, NoReturn

from fastpuzzle.cli.board import analyze, flags, games, review
from fastpuzzle.cli.board.position import add_position_arguments, load_position
from fastpuzzle.cli.common.flags import Commands, add_command
from fastpuzzle.cli.common.output import (
    print_json,
    print_table,
    save_document,
    save_svg,
    say,
    shows_colour,
)
from fastpuzzle.errors import IllegalMove, InputError, NoSolutionError, counted, quoted

if TYPE_CHECKING:
    from fastpuzzle import Board, Move, Replies

_EXAMPLES = """examples:
  fastpuzzle board moves empty 'retain?'
  fastpuzzle board moves position.txt aejnosv --by equity --svg best.svg
  fastpuzzle board check position.txt 'E3 JAVELIN' --rack aejnosv
  fastpuzzle board replies empty --after '8D WINDY' --seen nv

8D runs across and D8 down. A small letter among capitals is a blank.
A grid has a line for each row, with a dot for an empty square. A rules file is like:
  premiums = ["T.d.T", ".D.D.", "T.d.T"]
  tile_set = "english"
  rack_size = 5"""


def add_to(commands: Commands) -> None:
    parser = add_command(
        commands,
        "board",
        None,
        "find moves on a whole board, analyze them, and play or review games",
        _EXAMPLES,
    )
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    parser = add_command(actions, "moves", moves, "list a rack's best moves", _EXAMPLES)
    add_position_arguments(parser)
    add = parser.add_argument
    add("rack", nargs="?", metavar="RACK", help="with ? for a blank (default: the file's)")
    add("--top", type=int, default=10, metavar="N", help="how many moves (default: 10)")
    add("--by", choices=["score", "equity"], default="score", help="default: score")
    add("--through", metavar="SQUARE", help="only moves whose main word covers it, such as H8")
    add("--exchanges", action="store_true", help="list exchanges too")
    add("--svg", metavar="OUT", help="draw the board with the first move to this file")
    flags.add_game_arguments(parser, leaves=True)

    parser = add_command(
        actions, "check", check, "score a move, or say why it is illegal", _EXAMPLES
    )
    add_position_arguments(parser)
    add = parser.add_argument
    add(
        "move",
        nargs="+",
        metavar="MOVE",
        help="such as '8D WINDY'; put an exchange last, as -- -QV",
    )
    add("--rack", metavar="RACK", help="the tiles that it must come from (default: the file's)")
    flags.add_game_arguments(parser, leaves=True)
    _explain_exchanges(parser)

    summary = "work out the exact odds of the next player's top score"
    parser = add_command(actions, "replies", replies, summary, _EXAMPLES)
    add_position_arguments(parser)
    add = parser.add_argument
    add("--seen", default="", metavar="TILES", help="tiles that they cannot have, such as your own")
    add("--keep", default="", metavar="TILES", help="tiles that they are known to have")
    add("--svg", metavar="OUT", help="draw the histogram to this file")
    flags.add_game_arguments(parser, workers=True)
    analyze.add_to(actions)
    review.add_to(actions)
    games.add_to(actions)


def _explain_exchanges(parser: argparse.ArgumentParser) -> None:
    """argparse takes -QV for a flag, and then only says that the move is missing."""
    fail = parser.error

    def error(message: str) -> NoReturn:
        if message.endswith("required: MOVE"):
            message += ". An exchange looks like a flag, so put it last, after --, as in: -- -QV"
        fail(message)

    parser.error = error  # type: ignore[method-assign]


def _board_and_rack(options: argparse.Namespace) -> tuple[Board, str | None]:
    position = load_position(options).position
    return position.board, (position.rack or None) if options.rack is None else options.rack


def moves(options: argparse.Namespace) -> None:
    board, rack = _board_and_rack(options)
    if rack is None:
        raise InputError("Give a rack after the board, such as 'retain?'.")
    found = flags.load_solver(options, board.rules).moves(
        board,
        rack,
        top=options.top,
        by=options.by,
        through=options.through,
        exchanges=options.exchanges,
    )
    if options.svg is not None:
        title = f"{found[0]}, {counted(found[0].score, 'point')}" if found else None
        save_document(options.svg, board.to_svg(title=title, move=found[0] if found else None))
    if options.format == "json":
        print_json({"moves": [move.to_dict() for move in found]})
    else:
        _print_moves(board, found)
        print()
    flags.name_word_list(options)
    if options.top and not found:
        raise NoSolutionError(f"The rack {quoted(rack)} has no such move.")


def check(options: argparse.Namespace) -> None:
    board, rack = _board_and_rack(options)
    solver = flags.load_solver(options, board.rules)
    try:
        move = solver.check(board, " ".join(options.move), rack=rack)
    except IllegalMove as error:
        if options.format == "json":
            print_json({"error": str(error), "reason": error.reason, "words": error.words})
        if error.words:
            say(flags.word_list_note(options))
        raise
    if options.format == "json":
        print_json(move.to_dict())
    else:
        _print_moves(board, [move])
    flags.name_word_list(options)


def replies(options: argparse.Namespace) -> None:
    board, rack, *_ = load_position(options).position
    if rack and not (options.seen or options.keep):
        say(f"The rack {quoted(rack)} is not used. Pass yours as --seen, or theirs as --keep.")
    odds = flags.load_solver(options, board.rules).replies(
        board, seen=options.seen, keep=options.keep, workers=options.workers
    )
    save_svg(options.svg, odds)
    if options.format == "json":
        print_json(odds.to_dict())
    else:
        _print_odds(odds)
    flags.name_word_list(options)


def _print_odds(odds: Replies) -> None:
    from fastpuzzle.boards.games.replies import bars_of
    from fastpuzzle.text.histogram import histogram_lines

    print(
        f"{counted(odds.racks, 'distinct rack')}, from {counted(odds.draws, 'draw')}\n",
        f"Mean top score      {odds.mean_score:,.2f}",
        f"Chance of a bingo   {odds.bingo_chance:.3%}\n",
        *histogram_lines(bars_of(odds), "Score"),
        "",
        sep="\n",
    )


def _print_moves(board: Board, found: list[Move]) -> None:
    from fastpuzzle.boards.games.screen import in_colour

    print(in_colour(board, found[0] if found else None) if shows_colour() else board)
    columns = {
        "Move": list(map(str, found)),
        ">Score": [str(move.score) for move in found],
        ">Equity": ["" if move.equity is None else f"{move.equity:.1f}" for move in found],
        "Leave": [move.leave or "" for move in found],
        "Also makes": [" ".join(move.cross_words) for move in found],
    }
    if found:
        print()
        print_table(columns)
