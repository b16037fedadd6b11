"""`fastpuzzle codeword`: solves a newspaper codeword."""

from __future__ import annotations

import argparse

import fastpuzzle
from fastpuzzle.cli.flags import Commands, add_answer_arguments, add_command, split_hint
from fastpuzzle.cli.output import print_json, save_svg
from fastpuzzle.cli.solutions import add_limit_argument, solution_heading, take_all
from fastpuzzle.cli.word_list import add_word_list_arguments, load_lexicon
from fastpuzzle.errors import InputError, SearchTimeout, quoted, warn

_USUAL_MAX_UNKNOWN = 3
_EXAMPLE = """The file has a grid with 0 for black squares, or a word on each line, and any hints:
  1 2 3 0
  0 0 4 5
  3=T"""


def add_to(commands: Commands) -> None:
    parser = add_command(commands, "codeword", run, "solve a newspaper codeword", _EXAMPLE)
    add = parser.add_argument
    add("file", metavar="FILE", help="the puzzle; - is standard input")
    add("--hint", action="append", default=[], metavar="5=F", help="known letters, one or more")
    add("--layout", choices=["grid", "words"], help="what the rows are, if that is in doubt")
    add(
        "--max-unknown",
        type=int,
        metavar="N",
        help=f"how many words the list may lack (default: up to {_USUAL_MAX_UNKNOWN})",
    )
    add("--all", action="store_true", help="show every solution")
    add_limit_argument(parser)
    add("--svg", metavar="OUT", help="draw the solved puzzle to this file")
    add_answer_arguments(parser)
    add_word_list_arguments(parser)


def run(options: argparse.Namespace) -> None:
    from fastpuzzle.cipher.codeword.solver import no_key

    hints = _hints(options.hint)
    puzzle = fastpuzzle.Codeword.from_file(options.file, layout=options.layout, hints=hints)
    for number in puzzle.hints.keys() - set().union(*(puzzle.grid or puzzle.words)):
        warn(f"No cell has the number {number}, so its hint only rules that letter out.")
    max_unknown = options.max_unknown
    if max_unknown is None:
        # Leaving every word unknown would "solve" any small puzzle.
        max_unknown = min(_USUAL_MAX_UNKNOWN, len(set(puzzle.words)) - 1)
    solver = fastpuzzle.CodewordSolver(load_lexicon(options))
    solutions = solver.solutions(puzzle, max_unknown=max_unknown, timeout=options.timeout)
    if options.all:
        found, complete = take_all(solutions, options.limit)
    else:
        found = [solution for solution in [next(solutions, None)] if solution]
    if not found:
        raise no_key(max_unknown)
    save_svg(options.svg, found[0])
    if options.all:
        _print_all(puzzle, found, complete, options.format)
        return
    try:
        unique = next(solutions, None) is None
    except SearchTimeout:
        _print_one(puzzle, found[0], None, options.format)
        raise
    _print_one(puzzle, found[0], unique, options.format)


def _hints(flags: list[str]) -> dict[int, str]:
    from fastpuzzle.cipher.hints import add_hint

    hints: dict[int, str] = {}
    for flag in flags:
        number, letter = split_hint(flag, "5=F")
        if not number.isdecimal() or len(number) > 18:
            raise InputError(f"--hint {quoted(flag)} must be like 5=F.")
        add_hint(hints, int(number), letter)
    return hints


def _print_one(
    puzzle: fastpuzzle.Codeword,
    solution: fastpuzzle.CodewordSolution,
    unique: bool | None,
    form: str,
) -> None:
    from fastpuzzle.cipher.codeword import report

    if form == "json":
        print_json(report.as_json(puzzle, solution) | {"unique": unique})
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
        print_json(
            {"solutions": [report.as_json(puzzle, one) for one in found], "complete": complete}
        )
        return
    for number, solution in enumerate(found, 1):
        print(solution_heading(number, len(found), complete))
        print(report.as_text(puzzle, solution).rstrip())
