"""What the commands print and save."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence

from fastpuzzle.text import svg
from fastpuzzle.text.escaping import printable, printable_json
from fastpuzzle.text.writing import output_file


def say(message: str) -> None:
    if sys.stderr is not None:
        print(f"fastpuzzle: {printable(message)}", file=sys.stderr)


def shows_colour() -> bool:
    is_wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return is_wanted and sys.stdout.isatty()


def print_json(value: object) -> None:
    print(printable_json(value))


def print_table(columns: Mapping[str, Sequence[str]]) -> None:
    """A heading that starts with > aligns its column to the right. Empty columns are left out."""
    padded = []
    for heading, cells in columns.items():
        if not any(cells):
            continue
        texts = [heading.lstrip(">"), *map(printable, cells)]
        width = max(map(len, texts))
        pad = str.rjust if heading.startswith(">") else str.ljust
        padded.append([pad(text, width) for text in texts])
    for line in zip(*padded, strict=True):
        print("  ".join(line).rstrip())


def save_svg(path: str | None, thing: svg.Drawn) -> None:
    if path is not None:
        save_document(path, svg.document(thing._draw()))


def save_document(path: str, text: str) -> None:
    with output_file(path) as file:
        file.write(text.encode())
