"""The command line. A command's module adds its arguments, and imports its solver only to run."""

import argparse
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress

import fastpuzzle
from fastpuzzle.cli import blocks, census, cipher, codeword, cryptogram, racks
from fastpuzzle.cli.output import say
from fastpuzzle.errors import InputError, NoSolutionError, PuzzleError, PuzzleWarning, SearchTimeout

_COMMANDS = (racks, census, cipher, codeword, cryptogram, blocks)
_EXIT_CODES = "exit status: 0 done, 1 no solution, 2 bad input, 3 timed out, 130 interrupted"
_STATUS_OF_ERROR: dict[type, int] = {NoSolutionError: 1, SearchTimeout: 3}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    # No solver uses BLAS, and starting its threads is a large part of importing NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        options = _parser().parse_args(_with_a_flag_per_hint(arguments))
        _protect_inputs(options)
        with warnings.catch_warnings():
            warnings.simplefilter("always", PuzzleWarning)
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            options.run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        _discard_output()
    except (PuzzleError, ImportError) as error:
        say(str(error))
        return _STATUS_OF_ERROR.get(type(error), 2)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        say(f"{place}{error.strerror or error}.")
        _discard_output()
        return 2
    except MemoryError:
        say("Out of memory.")
        return 2
    return 0


def _with_a_flag_per_hint(arguments: Sequence[str] | None) -> list[str]:
    """Allow "--hint 5=F 6=A FILE", in which argparse would take the file for a third hint."""
    flagged: list[str] = []
    for argument in sys.argv[1:] if arguments is None else arguments:
        if flagged[-2:-1] == ["--hint"] and re.fullmatch(r"\w+=\w", argument):
            flagged.append("--hint")
        flagged.append(argument)
    return flagged


def _protect_inputs(options: argparse.Namespace) -> None:
    given = vars(options)
    output = given.get("output") or given.get("svg")
    if output and os.path.isfile(output):
        named = [given.get("input"), given.get("file"), given.get("dictionary")]
        for path in filter(None, [*named, *given.get("racks", [])[:1]]):
            with suppress(OSError):
                if os.path.samestat(os.stat(0 if path == "-" else path), os.stat(output)):
                    raise InputError(f"{output} is an input, so it cannot be the output too.")


def _discard_output() -> None:
    """If standard output is what failed, keep Python from failing on it again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fastpuzzle",
        description="Fast solvers for tile racks, ciphers and rotating blocks.",
        epilog=_EXIT_CODES,
    )
    parser.add_argument("--version", action="version", version=fastpuzzle.__version__)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in _COMMANDS:
        command.add_to(commands)
    return parser
