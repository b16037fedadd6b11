"""What the commands print and save."""

from __future__ import annotations

import os
import sys
from collections.abc import Container

from fastpuzzle.text import svg
from fastpuzzle.text.escaping import printable, printable_json
from fastpuzzle.text.printed_tables import Columns, text_lines
from fastpuzzle.text.writing import output_file


def say(message: str) -> None:
    if sys.stderr is not None:
        print(f"fastpuzzle: {printable(message)}", file=sys.stderr)


def shows_colour() -> bool:
    is_wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    # A Windows console may print the codes as they are.
    return is_wanted and os.name != "nt" and sys.stdout.isatty()


def shows_progress() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def print_json(value: object) -> None:
    print(printable_json(value))


def print_table(columns: Columns, stressed: Container[int] = ()) -> None:
    """On a terminal, the rows at the `stressed` positions are bold."""
    for row, line in enumerate(text_lines(columns), -1):
        if row in stressed and shows_colour():
            line = f"\x1b[1m{line}\x1b[0m"
        print(line)


def save_svg(path: str | None, thing: svg.Drawn) -> None:
    if path is not None:
        save_document(path, svg.document_of(thing))


def save_document(path: str, text: str) -> None:
    with output_file(path) as file:
        file.write(text.encode())
