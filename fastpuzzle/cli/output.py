"""What the commands print and save."""

from __future__ import annotations

import sys

from fastpuzzle.text import svg
from fastpuzzle.text.terminal import printable
from fastpuzzle.text.writing import output_file


def say(message: str) -> None:
    print(f"fastpuzzle: {printable(message)}", file=sys.stderr)


def print_json(value: object) -> None:
    import json

    print(json.dumps(value, ensure_ascii=False))


def save_svg(path: str | None, thing: svg.Drawn) -> None:
    if path is not None:
        picture = svg.picture_of(thing)
        with output_file(path) as file:
            file.write(picture.encode())
