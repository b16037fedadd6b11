"""Racks as plain text, a line each, in and out."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import chain, cycle, islice
from typing import Any, BinaryIO

import numpy as np

from fastpuzzle.errors import at_line, counted
from fastpuzzle.racks.answers import Answers, Question
from fastpuzzle.racks.engine.batch_search import Ranked
from fastpuzzle.racks.files.cells import as_strings
from fastpuzzle.racks.files.records import INPUT_ENCODING_FLAG, RackRecords, Trimmer
from fastpuzzle.racks.files.writer import LineStyle, TextWriter
from fastpuzzle.racks.searcher import Searcher
from fastpuzzle.runtime.arrays import Texts
from fastpuzzle.text import decoding
from fastpuzzle.text.escaping import printable

_ASCII_SPACES = " \t\v\f\x1c\x1d\x1e\x1f"


def read_arguments(racks: list[str]) -> Iterator[RackRecords]:
    yield RackRecords(["rack"], [racks], 0, lambda position: f"argument {position + 1}")


def read_lines(path: str, encoding: str | None, trimmer: Trimmer) -> Iterator[RackRecords]:
    """Empty lines and comments are skipped."""
    source = decoding.name_of(path)
    chunks = decoding.read_chunks(path, encoding, INPUT_ENCODING_FLAG)
    # With an empty chunk at the end, even an empty file gives its column's name.
    for first, text in chain(chunks, [(0, "")]):
        lines = text.split("\n")
        if "#" in text and "#" not in trimmer.blank_chars:
            lines = ["" if line.lstrip().startswith("#") else line for line in lines]
        if not text.isascii() or any(space in text for space in _ASCII_SPACES):
            lines = trimmer.trimmed(lines, partial(_line_at, source, first))
        else:
            trimmer.note_widths(lines)

        def place(position: int, first: int = first, lines: list[str] = lines) -> str:
            numbers = [number for number, line in enumerate(lines, first) if line]
            return at_line(source, numbers[position])

        yield RackRecords(["rack"], [list(filter(None, lines))], 0, place, size=len(text))


def _line_at(source: str, first: int, position: int) -> str:
    return at_line(source, first + position)


class LineWriter(TextWriter):
    """A line for each rack, with a tab before each part of its answer."""

    def __init__(self, file: BinaryIO, searcher: Searcher, question: Question) -> None:
        super().__init__(file, searcher, question, LineStyle(before=lambda _: "\t"))

    def write(self, records: RackRecords, answers: Answers) -> None:
        racks = as_strings(records.racks)
        if not "".join(racks).isprintable():
            racks = list(map(printable, racks))
        if answers.plays is None:
            self.write_lines(racks, answers)
        else:
            self.write_plays(racks, answers.plays, self._columns(records, answers.plays), b"")

    def _columns(self, records: RackRecords, plays: Ranked) -> list[Any]:
        found = self.play_columns(records, plays, lambda leaves: list(map(printable, leaves)))
        columns = [found.spelling, found.score, found.leave]
        return columns if found.start is None else [*columns, found.start]


class PrettyWriter(LineWriter):
    """Each rack's words, grouped by length, or its plays in columns."""

    _has_written = False

    def write(self, records: RackRecords, answers: Answers) -> None:
        import shutil
        import textwrap

        if answers.plays is not None:
            self._write_plays(records, answers.plays)
            return
        if answers.words is None:
            super().write(records, answers)
            return
        lengths = iter(self.searcher.alphabet.words.lengths[answers.words.ids].tolist())
        width = max(shutil.get_terminal_size().columns - 1, 30)
        for rack, words in zip(records.racks, answers.words, strict=True):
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

    def _write_plays(self, records: RackRecords, plays: Ranked) -> None:
        columns = [_cells(column, len(plays.ids)) for column in self._columns(records, plays)]
        rows = zip(*columns, strict=True)
        for rack, count in zip(records.racks, np.diff(plays.offsets).tolist(), strict=True):
            table = list(islice(rows, count))
            widths = [max(map(len, column)) for column in zip(*table, strict=True)]
            # The columns alternate: words stand to the left, and numbers to the right.
            specs = [f"{side}{max(width, 1)}" for side, width in zip(cycle("<>"), widths)]
            form = "  ".join("{:" + spec + "}" for spec in specs)
            lines = [form.format(*cells).rstrip() for cells in table]
            if len(records.racks) > 1 or self._has_written or not count:
                lines.insert(0, f"{printable(rack)}: {counted(count, 'play')}")
            self.file.write("".join(line + "\n" for line in lines).encode())
        self._has_written = True


def _cells(column: Any, count: int) -> list[str]:
    if column is None:
        return [""] * count
    return column.strings() if isinstance(column, Texts) else list(map(str, column.tolist()))
