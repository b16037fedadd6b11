"""Reads racks for `fastpuzzle racks`, a bounded block at a time."""

from collections.abc import Callable, Iterator
from itertools import compress, count
from typing import NamedTuple

from fastpuzzle import textfile
from fastpuzzle.errors import at_line


class Block(NamedTuple):
    racks: list[str]
    place: Callable[[int], str]
    """How a message refers to the rack at a position in the block."""


def from_arguments(racks: list[str]) -> Iterator[Block]:
    yield Block(racks, lambda position: f"argument {position + 1}")


def from_text(path: str, encoding: str | None, blank_chars: str) -> Iterator[Block]:
    """A rack on each line. Empty lines and comments are skipped."""
    source = textfile.name_of(path)
    for first, text in textfile.read_blocks(path, encoding, "--input-encoding"):
        lines = text.split("\n")
        if not any(map(str.isspace, blank_chars)):
            lines = list(map(str.strip, lines))
        if "#" in text and "#" not in blank_chars:
            lines = ["" if line.startswith("#") else line for line in lines]

        def place(position: int, first: int = first, lines: list[str] = lines) -> str:
            return at_line(source, list(compress(count(first), lines))[position])

        if racks := list(filter(None, lines)):
            yield Block(racks, place)
