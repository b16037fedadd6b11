"""`fastpuzzle blocks`: solves and generates rotating-block puzzles."""

from __future__ import annotations

import argparse
import sys

import fastpuzzle
from fastpuzzle.cli.common.block_flags import add_generator_arguments, generated
from fastpuzzle.cli.common.flags import (
    Commands,
    add_answer_arguments,
    add_command,
    note_unused,
    seed_of,
)
from fastpuzzle.cli.common.output import print_json, save_svg, say
from fastpuzzle.cli.common.solutions import (
    add_limit_argument,
    checked_limit,
    solution_heading,
    take_all,
)
from fastpuzzle.errors import InputError, counted

_DIRECTIONS = {1: "90° clockwise", 2: "180°", 3: "90° anticlockwise"}
_EXAMPLES = """examples:
  fastpuzzle blocks generate --seed 1 > puzzle.txt
  fastpuzzle blocks solve puzzle.txt --svg answer.svg"""


def add_to(commands: Commands) -> None:
    summary = "turn the blocks of a grid until each row and column has each symbol once"
    parser = add_command(commands, "blocks", None, summary, _EXAMPLES)
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    solver = add_command(actions, "solve", solve, "solve a puzzle", _EXAMPLES)
    add = solver.add_argument
    add("file", metavar="FILE", help="a boxed drawing or plain rows; - is standard input")
    add("--block", type=int, metavar="N", help="a block's side (default: as drawn, else 2)")
    add(
        "--rotated",
        type=int,
        metavar="N",
        help="turn exactly N blocks (default: as the file asks, else the fewest)",
    )
    add("--svg", metavar="OUT", help="draw the answer to this file")
    mode = solver.add_mutually_exclusive_group()
    mode.add_argument("--all", action="store_true", help="show every solution")
    mode.add_argument("--count", action="store_true", help="count the solutions")
    add_limit_argument(solver)
    add_answer_arguments(solver)

    summary = "make a puzzle with one best answer"
    maker = add_command(actions, "generate", generate, summary, _EXAMPLES)
    add = maker.add_argument
    add_generator_arguments(maker)
    add("--svg", metavar="OUT", help="draw the puzzle to this file, for printing")
    add_answer_arguments(maker)


def generate(options: argparse.Namespace) -> None:
    from fastpuzzle.blocks.puzzle import with_question

    seed = seed_of(options)
    puzzle = generated(options, seed)
    save_svg(options.svg, puzzle)
    if options.format == "json":
        rotated = puzzle.solve().rotated
        print_json({"grid": puzzle.grid, "block": options.block, "rotated": rotated, "seed": seed})
    else:
        print(with_question(puzzle))


def solve(options: argparse.Namespace) -> None:
    from fastpuzzle.blocks.puzzle import no_solution, turns_asked_for

    puzzle = fastpuzzle.BlockPuzzle.from_file(options.file, block=options.block)
    asked = turns_asked_for(puzzle)
    if options.rotated is None and asked is not None:
        options.rotated = asked
        if options.count or options.all:
            say(f"The file asks for {counted(asked, 'turned block')}, so only such answers count.")
    if not (options.count or options.all):
        note_unused(options, ["limit"], "without --all or --count")
    search = {"rotated": options.rotated, "timeout": options.timeout}
    if options.count:
        _count(puzzle, options)
        return
    if options.all:
        found, complete = take_all(puzzle.solutions(**search), options.limit)
        found.sort(key=lambda solution: (solution.rotated, solution.turns.tobytes()))
    else:
        found = [puzzle.solve(**search)]
        complete = True
    if not found:
        raise no_solution(puzzle, options.rotated)
    save_svg(options.svg, found[0])
    if options.format == "text":
        for number, solution in enumerate(found, 1):
            if options.all:
                print(solution_heading(number, len(found), complete))
            print(_as_text(solution))
    elif options.all:
        print_json({"solutions": [one.to_dict() for one in found], "complete": complete})
    else:
        print_json(found[0].to_dict())


def _count(puzzle: fastpuzzle.BlockPuzzle, options: argparse.Namespace) -> None:
    from fastpuzzle.blocks.puzzle import no_solution

    if options.svg is not None:
        raise InputError("--count has no answer for --svg to draw.")
    limit = checked_limit(options.limit)
    count = puzzle.count(rotated=options.rotated, limit=limit, timeout=options.timeout)
    # A count can have more digits than Python prints by default.
    sys.set_int_max_str_digits(0)
    if options.format == "json":
        print_json({"count": count})
    else:
        print(count)
    if count == limit:
        say("Stopped counting at the limit.")
    if not count:
        raise no_solution(puzzle, options.rotated)


def _as_text(solution: fastpuzzle.BlockSolution) -> str:
    lines = [str(solution), ""]
    if solution.rotated:
        lines.append(f"Turn {counted(solution.rotated, 'block')}, numbered in reading order:")
    else:
        lines.append("No block needs a turn.")
    width = len(str(solution.turns.size))
    for number, turn in enumerate(solution.turns.ravel().tolist(), 1):
        if turn:
            lines.append(f"  block {number:>{width}}: {_DIRECTIONS[turn]}")
    return "\n".join(lines)
