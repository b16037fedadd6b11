"""The position that a `board` command is given: a file, and any moves after it."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING, NamedTuple

import fastpuzzle
from fastpuzzle.cli.board import flags
from fastpuzzle.cli.common.output import say
from fastpuzzle.errors import InputError, counted, placed, quoted

if TYPE_CHECKING:
    from fastpuzzle import Board, Game

FILE_HELP = "a grid, CSV, JSON or CGP; - is standard input, and the word empty a new board"


class GivenPosition(NamedTuple):
    """The rack and the lead are those of the player to move."""

    board: Board
    rack: str | None = None
    lead: int = 0


def add_position_arguments(parser: argparse.ArgumentParser, file_help: str = FILE_HELP) -> None:
    parser.add_argument("file", metavar="FILE", help=file_help)
    parser.add_argument(
        "--after", action="append", metavar="MOVE", help="first lay this move; may be repeated"
    )


def load_position(options: argparse.Namespace, takes_a_game: bool = False) -> GivenPosition:
    from fastpuzzle.boards.model.legality import is_pass
    from fastpuzzle.boards.model.move_text import pack_move

    position = _read_file(options, takes_a_game)
    if not options.after:
        return position
    if position.rack:
        say(f"The file's rack, {quoted(position.rack)}, is from before --after, and is not used.")
    board, _, lead = position
    for move in options.after:
        if not is_pass(move):
            with placed("--after"):
                packed = pack_move(move, board.rules, board._cells)  # noqa: SLF001
            lead += packed.score(board.rules._coded, board._cells)  # noqa: SLF001
            board = board.after(move)
        lead = -lead
    return GivenPosition(board, None, lead)


def _read_file(options: argparse.Namespace, takes_a_game: bool) -> GivenPosition:
    from fastpuzzle.boards.formats.board_text import MAX_TEXT, is_gcg, read_board, rule_names
    from fastpuzzle.boards.games import gcg
    from fastpuzzle.boards.games.board import board_of
    from fastpuzzle.text.decoding import clean, name_of, read_text

    text = ""
    if options.file != "empty":
        text = gcg.read_file(options.file) if takes_a_game else read_text(options.file, MAX_TEXT)
    if takes_a_game and is_gcg(text):
        return _position_in(flags.load_game(options, text, options.file), options.turn)
    if takes_a_game and options.turn is not None:
        raise InputError("--turn needs a game in GCG, but this is a single position.")
    if options.file == "empty":
        return GivenPosition(fastpuzzle.Board(rules=flags.rules_or_standard(options)))
    text, source = clean(text, MAX_TEXT), name_of(options.file)
    names = rule_names(text, source)
    parsed = read_board(text, source, *flags.given_rules(options, names))
    flags.note_other_names(options, names, parsed.rules)
    return GivenPosition(board_of(parsed.rules, parsed.cells), parsed.rack or None, parsed.lead)


def _position_in(game: Game, number: int | None) -> GivenPosition:
    """That before a turn, which counts from 1, or else at the end."""
    from fastpuzzle.boards.games.turn import CHOSEN_KINDS

    turns = game.turns
    if number is None:
        if game.player is None:
            raise InputError("The game is over. Choose one of its turns with --turn.")
        return _position_after(game, len(turns), game.player, game.board, game.racks[game.player])
    if not 1 <= number <= len(turns):
        raise InputError(f"There is no turn {number}: the game has {counted(len(turns), 'turn')}.")
    turn = turns[number - 1]
    if turn.kind not in CHOSEN_KINDS:
        raise InputError(f"Turn {number} is of the kind {turn.kind!r}, in which nobody moves.")
    return _position_after(game, number - 1, turn.player, turn.board, turn.rack)


def _position_after(
    game: Game, count: int, player: int, board: Board, rack: str | None
) -> GivenPosition:
    held = game._record.tiles_held(count, player)  # noqa: SLF001
    if rack is not None and len(board.rules._notation.read_rack(rack)) < held:  # noqa: SLF001
        say(f"The file has only {quoted(rack)} of that player's {held} tiles.")
        rack = None
    return GivenPosition(board, rack, game._record.lead_before(count, player))  # noqa: SLF001
