"""Racks as plain text, a line each, in and out."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, compress, count
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import at_line, counted
from fastpuzzle.racks.files.cells import as_strings
from fastpuzzle.racks.files.rows import INPUT_ENCODING_FLAG, Answers, RackRows, trimmed
from fastpuzzle.racks.files.writer import Writer, answer_cells
from fastpuzzle.text import decoding
from fastpuzzle.text.terminal import printable


def read_arguments(racks: list[str]) -> Iterator[RackRows]:
    yield RackRows(["rack"], [racks], 0, lambda position: f"argument {position + 1}")


def read_lines(path: str, encoding: str | None, blank_chars: str) -> Iterator[RackRows]:
    """Empty lines and comments are skipped."""
    source = decoding.name_of(path)
    for first, text in chain(
        decoding.read_passages(path, encoding, INPUT_ENCODING_FLAG), [(0, "")]
    ):
        lines = trimmed(text.split("\n"), blank_chars)
        if "#" in text and "#" not in blank_chars:
            lines = ["" if line.startswith("#") else line for line in lines]

        def place(position: int, first: int = first, lines: list[str] = lines) -> str:
            return at_line(source, list(compress(count(first), lines))[position])

        yield RackRows(["rack"], [list(filter(None, lines))], 0, place)


class LineWriter(Writer):
    """A line for each rack, with a tab before each part of its answer."""

    def write(self, rows: RackRows, answers: Answers) -> None:
        lines = zip(map(printable, as_strings(rows.racks)), *answer_cells(answers), strict=True)
        self.file.write("".join("\t".join(line) + "\n" for line in lines).encode())


class PersonWriter(LineWriter):
    """Each rack's words, grouped by length. `lengths` has that of each word, in tiles."""

    def __init__(self, file: BinaryIO, lengths: NDArray[np.uint8]) -> None:
        super().__init__(file)
        self._lengths = lengths

    def write(self, rows: RackRows, answers: Answers) -> None:
        import shutil
        import textwrap

        if answers.words is None:
            super().write(rows, answers)
            return
        lengths = iter(self._lengths[answers.words.ids].tolist())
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
