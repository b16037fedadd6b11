"""What `fastpuzzle codeword` prints for a solver who does not want the whole answer."""

from __future__ import annotations

import argparse
import re

import fastpuzzle
from fastpuzzle.cli.common.output import print_json
from fastpuzzle.errors import InputError, NoSolutionError, counted, quoted, warn
from fastpuzzle.text.letters import upper

_VERDICTS = {True: "is right", False: "is wrong", None: "is possible, but so are other letters"}


def _capitals(solver: fastpuzzle.CodewordSolver, text: str) -> str:
    from fastpuzzle.cipher.codeword.solver import is_turkic

    return upper(text, is_turkic(solver))


def print_fits(
    solver: fastpuzzle.CodewordSolver, hints: dict[int, str], options: argparse.Namespace
) -> None:
    squares: list[int | str] = []
    for square in re.findall(r"[0-9]{1,18}|[^\s,-]", options.word):
        if not square.isalnum():
            raise InputError(
                f"{quoted(square)} in --word is no number or letter. Write 'S 20 4 E R'."
            )
        squares.append(int(square) if square.isdecimal() else square)
    words = solver.fits(squares, hints=hints)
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
        objects = [
            {"letters": step.letters, "word": step.word, "reason": step.reason} for step in steps
        ]
        print_json({"steps": objects, "grade": explanation.grade})
        return
    for count, step in enumerate(steps, 1):
        letters = " ".join(
            f"{number}={_capitals(solver, letter)}" for number, letter in step.letters.items()
        )
        prefix = "" if options.nudge else f"{count:2}. "
        print(f"{prefix}{step.reason} So {letters}.")
    if not steps:
        print("The hints already give every letter.")
    elif options.explain:
        print(f"Grade: {explanation.grade}")


def doubt_hints(
    solver: fastpuzzle.CodewordSolver,
    puzzle: fastpuzzle.Codeword,
    most_unknown: int,
    trusts_hints: bool,
) -> None:
    """Name each hint without which the list would lack at most `most_unknown` words.

    If it would lack none, that is an error, unless the user `trusts_hints` more than the list.
    """
    from fastpuzzle.cipher.codeword.solver import hints_in_doubt

    doubtful = hints_in_doubt(solver, puzzle, most_unknown)
    if not doubtful:
        return
    hints = " or ".join(f"{n}={_capitals(solver, puzzle.hints[n])}" for n in doubtful)
    unknown = min(doubtful.values())
    gain = f"the list lacks only {counted(unknown, 'word')}" if unknown else "every word is listed"
    doubt = f"The hint {hints} may be wrong: without it, {gain}."
    if not unknown and not trusts_hints:
        raise NoSolutionError(f"{doubt} If it is right, allow unlisted words with --max-unknown.")
    warn(doubt)
