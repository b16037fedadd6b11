"""Splits CSV and its kin into records and cells."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from fastpuzzle.errors import InputError

MAX_RECORD = 1 << 27
_LINES_AFTER_A_STRAY_QUOTE = 100


class CsvReader:
    """Yields the cells of each record in some chunks. An empty line has none.

    A chunk is a list of lines that keep their ends.

    A cell in quotes may hold the delimiter, doubled quotes and line breaks. Any other quote is
    text. A quote that opens a cell and never closes it is an error, unless `stray_quotes`, as in
    tab-separated files, which mostly have no quoting at all.
    """

    def __init__(self, chunks: Iterable[list[str]], delimiter: str, stray_quotes: bool) -> None:
        self.line = 0
        """The number of the latest line that was read."""
        self._chunks = filter(None, chunks)
        self._delimiter = delimiter
        self._stray_quotes = stray_quotes
        self._waiting: deque[str] = deque()
        gap = re.escape(delimiter)
        self._dialect = csv.reader([], delimiter=delimiter, strict=True).dialect
        self._padded_quote = re.compile(f'{gap} +"')
        # A cell in quotes, which may run past the line's end, or else any other cell
        self._cell = re.compile(rf' *+("(?:[^"]++|"")*+(?:"(?= *(?:{gap}|\Z))|\Z)) *|([^{gap}]+)')

    def __iter__(self) -> Iterator[list[str]]:
        while line := self._next_line():
            if '"' in line:
                yield self._with_quotes(line)
            else:
                text = line.rstrip("\r\n")
                yield text.split(self._delimiter) if text else []

    @property
    def is_between_chunks(self) -> bool:
        return not self._waiting

    def plain_lines(self) -> list[str]:
        """A chunk's lines without their ends, if none is empty or has quotes. See `skip_chunk`."""
        text = "".join(self._fill())
        if '"' in text:
            return []
        text = text.replace("\r\n", "\n")
        lines = text.split("\n")[:-1]
        return [] if "\r" in text or "" in lines else lines

    def skip_chunk(self) -> None:
        self.line += len(self._waiting)
        self._waiting.clear()

    def take_even(self, width: int) -> list[str]:
        """All the cells of a chunk at once, if each line is a well-formed record of `width`."""
        lines = self._fill()
        if self._padded_quote.search(self._delimiter.join(["", *lines])):
            return []
        try:
            records = list(csv.reader(lines, self._dialect))
        except csv.Error:
            return []
        if len(records) != len(lines) or set(map(len, records)) != {width}:
            return []
        self.skip_chunk()
        return list(chain.from_iterable(records))

    def _fill(self) -> deque[str]:
        if not self._waiting:
            self._waiting.extend(next(self._chunks, []))
        return self._waiting

    def _next_line(self) -> str:
        """The next line, or "" at the end."""
        if not self._waiting and not self._fill():
            return ""
        line = self._waiting.popleft()
        if line:
            self.line += 1
        return line

    def _with_quotes(self, first: str) -> list[str]:
        if not self._padded_quote.search(self._delimiter + first):
            with suppress(csv.Error):
                return next(csv.reader([first], self._dialect))
        lines = [first]
        opened_in = self.line
        with suppress(csv.Error):
            record = chain([self._mended(first)], self._run_on(lines))
            cells = next(csv.reader(record, self._dialect))
            # Lines that are each as wide as the first are records of their own.
            widths = {line.count(self._delimiter) for line in lines if line.strip()}
            if not (self._stray_quotes and len(lines) > 1 and len(widths) == 1):
                return cells
        self.line = opened_in
        if not self._stray_quotes:
            raise InputError("a cell's opening quote is never closed. Check the quotes.")
        self._waiting.extendleft(reversed(lines[1:]))
        return first.rstrip("\r\n").split(self._delimiter)

    def _mended(self, line: str) -> str:
        """The line with each cell in quotes.

        csv.reader takes no spaces around quotes, and no quotes around only part of a cell.
        """
        text = line.rstrip("\r\n")
        line_end = line[len(text) :]
        return self._cell.sub(lambda cell: cell[1] or in_quotes(cell[2]), text) + line_end

    def _run_on(self, lines: list[str]) -> Iterator[str]:
        """Further lines of a record, which are also added to `lines`."""
        most_lines = _LINES_AFTER_A_STRAY_QUOTE if self._stray_quotes else MAX_RECORD
        size = 0
        while len(lines) < most_lines and size <= MAX_RECORD:
            line = self._next_line()
            if not line:
                return
            lines.append(line)
            size += len(line)
            # The line starts inside a quoted cell, so it is read as if a quote came before it.
            first_cell = self._cell.match('"' + line.rstrip("\r\n"))
            if first_cell and first_cell[1]:
                yield self._mended('"' + line)[1:]
            else:
                yield line


def in_quotes(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'
