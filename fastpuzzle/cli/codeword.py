"""`fastpuzzle codeword`: solves a newspaper codeword."""

from __future__ import annotations

import argparse

import fastpuzzle
from fastpuzzle.cli import common
from fastpuzzle.errors import InputError, SearchTimeout, quoted, warn
from fastpuzzle.letters import upper

_USUAL_MAX_UNKNOWN = 3
_EXAMPLE = """The file has a grid with 0 for black squares, or a word on each line, and any hints:
  1 2 3 0
  0 0 4 5
  3=T"""


def add_to(commands: common.Commands) -> None:
    parser = common.add_command(commands, "codeword", run, "solve a newspaper codeword", _EXAMPLE)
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
    common.add_limit_argument(parser)
    add("--svg", metavar="OUT", help="draw the solved puzzle to this file")
    common.add_answer_arguments(parser)
    common.add_word_list_arguments(parser)


def run(options: argparse.Namespace) -> None:
    from fastpuzzle.cipher.solver import no_key

    hints = _hints(options.hint)
    puzzle = fastpuzzle.Codeword.from_file(options.file, layout=options.layout, hints=hints)
    for number in puzzle._hints.keys() - set().union(*(puzzle._grid or puzzle._words)):
        warn(f"No cell has the number {number}, so its hint only rules that letter out.")
    max_unknown = options.max_unknown
    if max_unknown is None:
        # Leaving every word unknown would "solve" any small puzzle.
        max_unknown = min(_USUAL_MAX_UNKNOWN, len(set(puzzle._encoded)) - 1)
    solver = fastpuzzle.CodewordSolver(common.load_lexicon(options))
    solutions = solver.solutions(puzzle, max_unknown=max_unknown, timeout=options.timeout)
    if options.all:
        found, complete = common.take_all(solutions, options.limit)
    else:
        found = [solution for solution in [next(solutions, None)] if solution]
    if not found:
        raise no_key(max_unknown)
    common.save_svg(options.svg, found[0]._draw)
    if options.all:
        _print_all(found, complete, options.format)
        return
    try:
        unique = next(solutions, None) is None
    except SearchTimeout:
        _print_one(found[0], None, options.format)
        raise
    _print_one(found[0], unique, options.format)


def _hints(flags: list[str]) -> dict[int, str]:
    from fastpuzzle.cipher.hints import add_hint

    hints: dict[int, str] = {}
    for flag in flags:
        number, letter = common.split_hint(flag, "5=F")
        if not number.isdecimal() or len(number) > 18:
            raise InputError(f"--hint {quoted(flag)} must be like 5=F.")
        add_hint(hints, int(number), letter)
    return hints


def _print_one(solution: fastpuzzle.CodewordSolution, unique: bool | None, form: str) -> None:
    if form == "json":
        common.print_json(_as_json(solution) | {"unique": unique})
        return
    verdict = {
        True: "The key is unique.",
        False: "The key is not unique; --all shows the others.",
        None: "There was no time to tell whether the key is unique.",
    }
    print(_as_text(solution), verdict[unique], sep="\n")


def _print_all(found: list[fastpuzzle.CodewordSolution], complete: bool, form: str) -> None:
    if form == "json":
        common.print_json({"solutions": list(map(_as_json, found)), "complete": complete})
        return
    for number, solution in enumerate(found, 1):
        print(common.solution_heading(number, len(found), complete))
        print(_as_text(solution).rstrip())


def _filled_grid(solution: fastpuzzle.CodewordSolution) -> list[str]:
    key = solution.key | {0: "#"}
    return ["".join(key.get(number, "?") for number in row) for row in solution._puzzle._grid or ()]


def _as_json(solution: fastpuzzle.CodewordSolution) -> dict[str, object]:
    grid = {"grid": rows} if (rows := _filled_grid(solution)) else {}
    return {"key": solution.key, "words": solution.words, "unknown": solution.unknown, **grid}


def _as_text(solution: fastpuzzle.CodewordSolution) -> str:
    key, words, numbers = solution.key, solution.words, solution._puzzle._numbers
    lines = [" ".join(upper(row)) for row in _filled_grid(solution)] or list(map(upper, words))
    pairs = [f"{n:>{len(str(numbers[-1]))}}={upper(key.get(n, '?'))}" for n in numbers]
    lines += ["", *(" ".join(pairs[at : at + 13]) for at in range(0, len(pairs), 13)), ""]
    if missing := dict.fromkeys(upper(words[position]) for position in solution.unknown):
        lines.append(f"Not in the word list: {', '.join(missing)}")
    return "\n".join(lines)
