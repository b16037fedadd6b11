"""Racks as plain text, a line each, in and out."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, compress, count
from typing import BinaryIO

from fastpuzzle.errors import at_line, counted
from fastpuzzle.racks.engine import Engine
from fastpuzzle.racks.files.cells import as_strings
from fastpuzzle.racks.files.rows import INPUT_ENCODING_FLAG, Answers, RackRows, trimmed
from fastpuzzle.racks.files.writer import LineStyle, TextWriter
from fastpuzzle.text import decoding
from fastpuzzle.text.terminal import printable

_ASCII_SPACES = " \t\v\f\x1c\x1d\x1e\x1f"


def read_arguments(racks: list[str]) -> Iterator[RackRows]:
    yield RackRows(["rack"], [racks], 0, lambda position: f"argument {position + 1}")


def read_lines(path: str, encoding: str | None, blank_chars: str) -> Iterator[RackRows]:
    """Empty lines and comments are skipped."""
    source = decoding.name_of(path)
    for first, text in chain(
        decoding.read_passages(path, encoding, INPUT_ENCODING_FLAG), [(0, "")]
    ):
        lines = text.split("\n")
        if not text.isascii() or any(space in text for space in _ASCII_SPACES):
            lines = trimmed(lines, blank_chars)
        if "#" in text and "#" not in blank_chars:
            lines = ["" if line.startswith("#") else line for line in lines]

        def place(position: int, first: int = first, lines: list[str] = lines) -> str:
            return at_line(source, list(compress(count(first), lines))[position])

        yield RackRows(["rack"], [list(filter(None, lines))], 0, place, size=len(text))


class LineWriter(TextWriter):
    """A line for each rack, with a tab before each part of its answer."""

    def __init__(self, file: BinaryIO, engine: Engine) -> None:
        super().__init__(file, engine, LineStyle(before=lambda _: "\t"))

    def write(self, rows: RackRows, answers: Answers) -> None:
        racks = as_strings(rows.racks)
        is_printable = "".join(racks).isprintable()
        self.write_lines(racks if is_printable else list(map(printable, racks)), answers)


class PersonWriter(LineWriter):
    """Each rack's words, grouped by length."""

    def write(self, rows: RackRows, answers: Answers) -> None:
        import shutil
        import textwrap

        if answers.words is None:
            super().write(rows, answers)
            return
        lengths = iter(self.engine.alphabet.words.lengths[answers.words.ids].tolist())
        width = max(shutil.get_terminal_size().columns - 1, 30)
        for rack, words in zip(rows.racks, answers.words, strict=True):
            by_length = defaultdict(list)
            for word in words:
                by_length[next(lengths)].append(word)
            lines = [f"{printable(rack)}: {counted(len(words), 'word')}"]
            for length in sorted(by_length, reverse=True):
                lines += textwrap.wrap(
                    " ".join(by_length[length]),
                    width,
                    initial_indent=f"{length:4}  ",
                    subsequent_indent=" " * 6,
                    break_long_words=False,
                )
            self.file.write("".join(line + "\n" for line in lines).encode())
