"""The command line. A command's module adds its arguments, and imports its solver only to run."""

import argparse
import errno
import io
import os
import re
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import fastpuzzle
from fastpuzzle.cli import (
    anagrams,
    blocks,
    board,
    census,
    cipher,
    codeword,
    cryptogram,
    make,
    profile,
    racks,
)
from fastpuzzle.cli.common.file_checks import check_files
from fastpuzzle.cli.common.output import say
from fastpuzzle.errors import NoSolutionError, PuzzleError, PuzzleWarning, SearchTimeout
from fastpuzzle.text.escaping import printable
from fastpuzzle.text.writing import delete_drafts

_COMMANDS = (racks, census, anagrams, profile, board, cipher, codeword, cryptogram, blocks, make)
_EXIT_CODES = "exit status: 0 done, 1 no solution, 2 bad input, 3 timed out, 130 interrupted"
_HINT = re.compile(r"(?:(?:\w+=\w+|[^\s-]=\w)(?:,|\Z))+")  # "UIF=the", "@=t" or "O=T,W=E"
_IS_WINDOWS = os.name == "nt"
_STATUS_OF_ERROR: dict[type, int] = {NoSolutionError: 1, SearchTimeout: 3}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    # No solver uses BLAS, and starting its threads is a large part of importing NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        options = _parsed(_with_a_flag_per_hint(arguments))
        check_files(options)
        # Importing NumPy here is a fifth faster than from deep in a chain of imports.
        import numpy  # noqa: F401

        with warnings.catch_warnings(), _cleaning_up_when_killed():
            warnings.simplefilter("always", PuzzleWarning)
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            options.run(options)
        if sys.stdout is not None:
            sys.stdout.flush()
        if hasattr(options, "new_seed"):
            say(f"To make this again, pass --seed {options.new_seed}.")
    except KeyboardInterrupt:
        return 130
    except (PuzzleError, ImportError) as error:
        say(str(error))
        return _STATUS_OF_ERROR.get(type(error), 2)
    except OSError as error:
        _discard_output()
        if not _is_closed_pipe(error):
            place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
            say(f"{place}{error.strerror or error}.")
            return 2
    except MemoryError:
        say("Out of memory.")
        return 2
    return 0


def _parsed(arguments: list[str]) -> argparse.Namespace:
    """argparse would answer a mistyped flag with the usage of the whole program."""
    options, unknown = _parser().parse_known_args(arguments)
    if unknown:
        from difflib import get_close_matches

        flags = list(options.parser._option_string_actions)  # noqa: SLF001
        message = f"unrecognized arguments: {printable(' '.join(unknown))}"
        for argument in unknown:
            flag = argument.partition("=")[0]
            near = [other for other in flags if len(flag) > 2 and other.startswith(flag)]
            near = near or get_close_matches(flag, flags, 1)
            if argument.startswith("-") and near:
                message += f". Did you mean {near[0]}?"
                break
        if not any(argument.startswith("-") for argument in unknown):
            message += ". Put all plain arguments before any flag, and quote one that has spaces."
        options.parser.error(message)
    return options


def _with_a_flag_per_hint(arguments: Sequence[str] | None) -> list[str]:
    """Allow "--hint 5=F 6=A FILE", in which argparse would take the file for a third hint."""
    flagged: list[str] = []
    if arguments is None:
        arguments = sys.argv[1:]
    for argument in arguments:
        follows_a_hint = len(flagged) >= 2 and flagged[-2] in ("--hint", "--check")
        if follows_a_hint and _HINT.fullmatch(argument):
            flagged.append(flagged[-2])
        flagged.append(argument)
    return flagged


def _delete_drafts_and_die(number: int, _frame: object) -> None:
    # Raising would not do: an exception can be swallowed, or skip a block that is being entered.
    delete_drafts()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # The first process of a container outlives its own signal.


@contextmanager
def _cleaning_up_when_killed() -> Iterator[None]:
    """Leave no draft file behind on SIGTERM or SIGHUP."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    handled = []
    with suppress(ValueError):  # Only the main thread may handle signals.
        for number in numbers:
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, _delete_drafts_and_die)
                handled.append(number)
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)


def _is_closed_pipe(error: OSError) -> bool:
    if isinstance(error, BrokenPipeError):
        return True
    # Windows reports it as an invalid argument.
    return _IS_WINDOWS and error.errno == errno.EINVAL and error.filename is None


def _discard_output() -> None:
    """If standard output is what failed, keep Python from failing on it again at exit."""
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from fastpuzzle.simd._steps import use_fastest_instruction_set

        print(fastpuzzle.__version__, flush=True)
        parser.exit(message=f"instruction set: {use_fastest_instruction_set()}\n")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fastpuzzle",
        description="Fast solvers for tile racks and boards, ciphers and rotating blocks.",
        epilog=_EXIT_CODES,
    )
    parser.add_argument(
        "--version", action=_ShowVersion, nargs=0, help="show the version and the instruction set"
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in _COMMANDS:
        command.add_to(commands)
    return parser
