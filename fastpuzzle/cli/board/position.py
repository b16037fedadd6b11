"""The position that a `board` command is given: a file, and any moves after it."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING, NamedTuple

import fastpuzzle
from fastpuzzle.cli.board import flags
from fastpuzzle.cli.common.output import say
from fastpuzzle.errors import InputError, counted, placed, quoted

if TYPE_CHECKING:
    from fastpuzzle import Game, Move
    from fastpuzzle.boards.games.position import PositionFields

FILE_HELP = "a grid, CSV, JSON or CGP; - is standard input, and the word empty a new board"


def add_position_arguments(parser: argparse.ArgumentParser, file_help: str = FILE_HELP) -> None:
    parser.add_argument("file", metavar="FILE", help=file_help)
    parser.add_argument(
        "--after", action="append", metavar="MOVE", help="first lay this move; may be repeated"
    )


class Loaded(NamedTuple):
    position: PositionFields
    played: Move | str | None = None
    """The move that a game has there, with "-" for a pass."""


def load_position(options: argparse.Namespace, takes_a_game: bool = False) -> Loaded:
    position, played = _read_file(options, takes_a_game)
    if takes_a_game and options.lead is None and position.board.tiles and not any(position.scores):
        say("The file has no scores but 0, so its lead is taken as 0. See --lead.")
    if not options.after:
        return Loaded(position, played)
    if position.rack:
        say(f"The file's rack, {quoted(position.rack)}, is from before --after, and is not used.")
    for move in options.after:
        with placed("--after"):
            position = position.after(move)
    return Loaded(position)


def _read_file(options: argparse.Namespace, takes_a_game: bool) -> Loaded:
    from fastpuzzle.boards.formats.board_text import MAX_TEXT, is_gcg, read_board, rule_names
    from fastpuzzle.boards.games import gcg
    from fastpuzzle.boards.games.position import PositionFields, fields_of
    from fastpuzzle.text.decoding import clean, name_of, read_text

    text = ""
    if options.file != "empty":
        text = gcg.read_file(options.file) if takes_a_game else read_text(options.file, MAX_TEXT)
    if takes_a_game and is_gcg(text):
        return _position_in(flags.load_game(options, text, options.file), options.turn)
    if takes_a_game and options.turn is not None:
        raise InputError("--turn needs a game in GCG, but this is a single position.")
    if options.file == "empty":
        return Loaded(PositionFields(fastpuzzle.Board(rules=flags.rules_or_standard(options))))
    text, source = clean(text, MAX_TEXT), name_of(options.file)
    parsed = read_board(text, source, flags.given_rules(options, rule_names(text, source)))
    flags.check_word_list(options, parsed.word_list, source)
    return Loaded(fields_of(parsed))


def _position_in(game: Game, number: int | None) -> Loaded:
    """The position before turn `number`, which counts from 1, or else the final one."""
    from fastpuzzle.boards.games.game import fields_before

    turns = game.turns
    if number is not None and not 1 <= number <= len(turns):
        raise InputError(f"There is no turn {number}: the game has {counted(len(turns), 'turn')}.")
    position = fields_before(game, None if number is None else number - 1)
    recorded = game.racks[game.player or 0] if number is None else turns[number - 1].rack
    if recorded and not position.rack:
        say(
            f"The file has {quoted(recorded)} for that player's rack, which is not the whole of it."
        )
    if number is None:
        return Loaded(position)
    turn = turns[number - 1]
    return Loaded(position, "-" if turn.kind == "pass" else turn.move)
