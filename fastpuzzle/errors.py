"""The errors and the warning that fastpuzzle raises, and helpers that word them."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


class PuzzleError(Exception):
    """The base of fastpuzzle's errors."""


class InputError(PuzzleError, ValueError):
    """The input is malformed or past a limit. The message says where, and how to mend it."""


class IllegalMove(InputError):
    """A move cannot be made.

    Attributes:
        reason: "text" if it is not understood; "place" if it is off the board, is not joined to it
            or clashes with a tile; "rack"; "bag" if too few tiles are left to exchange; "words";
            or "over" if the game is.
        words: The words that it makes, and that the list lacks.
    """

    def __init__(self, message: str, reason: str, words: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.reason = reason
        self.words = words

    def __reduce__(self) -> tuple[type["IllegalMove"], tuple[str, str, tuple[str, ...]]]:
        return IllegalMove, (str(self), self.reason, self.words)


class NoSolutionError(PuzzleError):
    """The puzzle is proved to have no solution."""


class SearchTimeout(PuzzleError, TimeoutError):
    """The search did not finish within its `timeout`."""


class PuzzleWarning(UserWarning):
    """Something that is no data was skipped, or the answer may not be the best."""


def warn(message: str) -> None:
    """Issue a PuzzleWarning from the nearest caller outside this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("fastpuzzle."):
        frame = frame.f_back
        level += 1
    warnings.warn(message, PuzzleWarning, stacklevel=level)


def quoted(text: str) -> str:
    """A user's text for a message: short, and with control characters escaped."""
    return repr(text if len(text) <= 70 else text[:60] + "...")


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun: 1 word, 2,000 words."""
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,} {noun}"


def at_line(source: str, number: int) -> str:
    """The place of a line, with its file's name if it has one."""
    return f"{source}, line {number}" if source else f"line {number}"


@contextmanager
def placed(place: str) -> Iterator[None]:
    """Put a file's name, or a line's, before the message of an InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None
