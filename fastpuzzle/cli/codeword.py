"""`fastpuzzle codeword`: solves a newspaper codeword."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import chain

import fastpuzzle
from fastpuzzle.cli import codeword_help
from fastpuzzle.cli.common.flags import (
    Commands,
    add_answer_arguments,
    add_command,
    each_hint,
    note_unused,
    split_hint,
)
from fastpuzzle.cli.common.output import print_json, save_svg
from fastpuzzle.cli.common.solutions import add_limit_argument, solution_heading, take_all
from fastpuzzle.cli.common.word_list import add_word_list_arguments, load_lexicon
from fastpuzzle.errors import InputError, SearchTimeout, quoted, warn

_USUAL_MAX_UNKNOWN = 3
_EXAMPLE = """The file has a grid with 0 for black squares, or a word on each line, and any hints:
  1 2 3 0
  0 0 4 5
  3=T"""


def add_to(commands: Commands) -> None:
    parser = add_command(
        commands, "codeword", run, "solve a newspaper codeword, or get a nudge", _EXAMPLE
    )
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="text, ipuz or JPZ; - is standard input")
    add("--hint", action="append", default=[], metavar="5=F", help="known letters, one or more")
    add("--layout", choices=["grid", "words"], help="what the rows are, if that is in doubt")
    add(
        "--max-unknown",
        type=int,
        metavar="N",
        help=f"how many words the list may lack (default: up to {_USUAL_MAX_UNKNOWN})",
    )
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--all", action="store_true", help="show every solution")
    mode("--nudge", action="store_true", help="show only the next step")
    mode("--explain", action="store_true", help="show every step, and a grade")
    mode("--check", action="append", metavar="20=W", help="only say whether guesses are right")
    mode("--word", metavar="SQUARES", help="list the words that fit one, such as 'S 20 4 E R'")
    add_limit_argument(parser)
    add("--svg", metavar="OUT", help="draw the solved puzzle to this file")
    add_answer_arguments(parser)
    add_word_list_arguments(parser)


def run(options: argparse.Namespace) -> None:
    from fastpuzzle.cipher.codeword.engine.keys import no_key

    if (options.file is None) == (options.word is None):
        raise InputError("Give either the puzzle's file, or one word with --word.")
    wants_help = options.word is not None or options.nudge or options.explain or options.check
    if wants_help and options.svg:
        raise InputError("--svg draws the whole answer, so it goes only with solving.")
    solver = fastpuzzle.CodewordSolver(load_lexicon(options))
    hints = _hints(each_hint(options.hint))
    if not options.all:
        note_unused(options, ["limit"], "without --all")
    if options.word is not None:
        note_unused(options, ["layout", "max_unknown", "timeout"], "with --word")
        codeword_help.print_fits(solver, hints, options)
        return
    puzzle = fastpuzzle.Codeword.from_file(options.file, layout=options.layout, hints=hints)
    numbers_in_cells = set(chain.from_iterable(puzzle.grid or puzzle.words))
    for number in puzzle.hints.keys() - numbers_in_cells:
        warn(f"No cell has the number {number}, so its hint only rules that letter out.")
    trusts_hints = options.max_unknown is not None
    if options.max_unknown is None:
        # Leaving every word unknown would "solve" any small puzzle.
        options.max_unknown = min(_USUAL_MAX_UNKNOWN, len(set(puzzle.words)) - 1)
    solutions = solver.solutions(puzzle, max_unknown=options.max_unknown, timeout=options.timeout)
    first = next(solutions, None)
    # A hint is in doubt if leaving it out gives a key, or one with fewer unknown words.
    if first is None:
        most_unknown = options.max_unknown
    else:
        most_unknown = len({puzzle.words[position] for position in first.unknown}) - 1
    codeword_help.doubt_hints(solver, puzzle, most_unknown, trusts_hints)
    if first is None:
        raise no_key(options.max_unknown)
    if options.check:
        guesses = dict(map(_guess, each_hint(options.check)))
        codeword_help.print_check(solver, puzzle, guesses, options)
    elif wants_help:
        codeword_help.print_steps(solver, puzzle, options)
    else:
        _print_solutions(puzzle, first, solutions, options)


def _print_solutions(
    puzzle: fastpuzzle.Codeword,
    first: fastpuzzle.CodewordSolution,
    others: Iterator[fastpuzzle.CodewordSolution],
    options: argparse.Namespace,
) -> None:
    if options.all:
        found, complete = take_all(chain([first], others), options.limit)
        save_svg(options.svg, first)
        _print_all(puzzle, found, complete, options.format)
        return
    save_svg(options.svg, first)
    try:
        unique = next(others, None) is None
    except SearchTimeout:
        _print_one(puzzle, first, None, options.format)
        raise
    _print_one(puzzle, first, unique, options.format)


def _guess(text: str, flag: str = "--check") -> tuple[int, str]:
    number, letter = split_hint(text, "5=F", flag)
    if not number.isdecimal() or len(number) > 18:
        raise InputError(f"{flag} {quoted(text)} must be like 5=F.")
    return int(number), letter


def _hints(flags: list[str]) -> dict[int, str]:
    from fastpuzzle.cipher.hints import add_hint

    hints: dict[int, str] = {}
    for text in flags:
        number, letter = _guess(text, "--hint")
        add_hint(hints, number, letter)
    return hints


def _print_one(
    puzzle: fastpuzzle.Codeword,
    solution: fastpuzzle.CodewordSolution,
    unique: bool | None,
    form: str,
) -> None:
    from fastpuzzle.cipher.codeword import report

    if form == "json":
        print_json(solution.to_dict() | {"unique": unique})
        return
    verdict = {
        True: "The key is unique.",
        False: "The key is not unique; --all shows the others.",
        None: "There was no time to tell whether the key is unique.",
    }
    print(report.as_text(puzzle, solution), verdict[unique], sep="\n")


def _print_all(
    puzzle: fastpuzzle.Codeword, found: list[fastpuzzle.CodewordSolution], complete: bool, form: str
) -> None:
    from fastpuzzle.cipher.codeword import report

    if form == "json":
        solutions = [solution.to_dict() for solution in found]
        print_json({"solutions": solutions, "complete": complete})
        return
    for number, solution in enumerate(found, 1):
        print(solution_heading(number, len(found), complete))
        print(report.as_text(puzzle, solution).rstrip())
