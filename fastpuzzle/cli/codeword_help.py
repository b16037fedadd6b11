"""What `fastpuzzle codeword` prints for a solver who does not want the whole answer."""

from __future__ import annotations

import argparse
import re

import fastpuzzle
from fastpuzzle.cli.output import print_json
from fastpuzzle.errors import InputError, NoSolutionError, counted, quoted, warn
from fastpuzzle.text.letters import upper

_VERDICTS = {True: "is right", False: "is wrong", None: "is possible, but so are other letters"}


def _capitals(solver: fastpuzzle.CodewordSolver, text: str) -> str:

    return upper(text, solver._finder.turkic)


def print_fits(
    solver: fastpuzzle.CodewordSolver, hints: dict[int, str], options: argparse.Namespace
) -> None:
    squares = re.findall(r"[0-9]{1,18}|[^\s,-]", options.word)
    if odd := [square for square in squares if not square.isalnum()]:
        raise InputError(f"{quoted(odd[0])} in --word is no number or letter. Write 'S 20 4 E R'.")
    words = solver.fits([int(s) if s.isdecimal() else s for s in squares], hints=hints)
    if options.format == "json":
        print_json({"words": words})
    elif words:
        print(_capitals(solver, "\n".join(words)))
    if not words:
        raise NoSolutionError("No listed word fits.")


def print_check(
    solver: fastpuzzle.CodewordSolver,
    puzzle: fastpuzzle.Codeword,
    guesses: dict[int, str],
    options: argparse.Namespace,
) -> None:
    verdicts = solver.check(
        puzzle, guesses, max_unknown=options.max_unknown, timeout=options.timeout
    )
    if options.format == "json":
        print_json({"check": verdicts})
        return
    for number, verdict in verdicts.items():
        print(f"{number}={_capitals(solver, guesses[number].strip())} {_VERDICTS[verdict]}.")


def print_steps(
    solver: fastpuzzle.CodewordSolver, puzzle: fastpuzzle.Codeword, options: argparse.Namespace
) -> None:
    explanation = solver.explain(puzzle, max_unknown=options.max_unknown, timeout=options.timeout)
    steps = explanation.steps[:1] if options.nudge else explanation.steps
    if options.format == "json":
        objects = [{"letters": s.letters, "word": s.word, "reason": s.reason} for s in steps]
        print_json({"steps": objects, "grade": explanation.grade})
        return
    for count, step in enumerate(steps, 1):
        letters = " ".join(f"{n}={_capitals(solver, c)}" for n, c in step.letters.items())
        print(f"{'' if options.nudge else f'{count:2}. '}{step.reason} So {letters}.")
    if not steps:
        print("The hints already give every letter.")
    elif options.explain:
        print(f"Grade: {explanation.grade}")


def doubt_hints(
    solver: fastpuzzle.CodewordSolver, puzzle: fastpuzzle.Codeword, most_unknown: int
) -> None:
    """Name each hint without which the list would lack at most `most_unknown` words."""
    from fastpuzzle.cipher.codeword.solving.advice import doubtful_hints

    for number, unknown in doubtful_hints(solver._finder, puzzle._encoded, most_unknown).items():
        gain = (
            f"the list lacks only {counted(unknown, 'word')}" if unknown else "every word is listed"
        )
        hint = f"{number}={_capitals(solver, puzzle.hints[number])}"
        warn(f"The hint {hint} may be wrong: without it, {gain}.")
