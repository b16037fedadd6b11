"""Splits text into records and cells: CSV and its kin, and JSON.

The csv module is not used. Its limit on a cell is global to the process, and after a stray quote
it cannot go back for the lines that it has swallowed.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import repeat

from fastpuzzle.errors import InputError

MAX_RECORD = 1 << 27
_LINES_AFTER_A_STRAY_QUOTE = 100
_QUOTED = r' *"((?:[^"]++|"")*+)'  # the start of: "a ""big"" cat"


class Records:
    """Yields the cells of each record in some passages. An empty line has none.

    A passage is a list of lines that keep their ends.

    A cell in quotes may hold the delimiter, doubled quotes and line breaks. Any other quote is
    text. A quote that opens a cell and never closes it is an error, unless `stray_quotes`, as in
    tab-separated files, which mostly have no quoting at all.
    """

    def __init__(self, passages: Iterable[list[str]], delimiter: str, stray_quotes: bool) -> None:
        self.line = 0
        """The number of the latest line that was read."""
        self._passages = filter(None, passages)
        self._delimiter, self._stray_quotes = delimiter, stray_quotes
        self._waiting: deque[str] = deque()
        gap = re.escape(delimiter)
        self._cell = re.compile(rf'(?:{_QUOTED}" *|{_QUOTED}\Z|([^{gap}]*+))({gap}|\Z)')

    def __iter__(self) -> Iterator[list[str]]:
        while line := self._next_line():
            if '"' in line:
                yield self._with_quotes(line)
            else:
                yield text.split(self._delimiter) if (text := line.rstrip("\r\n")) else []

    @property
    def is_between_passages(self) -> bool:
        return not self._waiting

    def take_plain(self, width: int) -> list[str]:
        """All the cells of a passage at once, if it has no quotes and each line has `width`."""
        lines = self._fill()
        text = "".join(lines).replace("\r\n", "\n")
        counts = set(map(str.count, lines, repeat(self._delimiter)))
        if '"' in text or "\r" in text or "\n\n" in "\n" + text or counts != {width - 1}:
            return []
        self.line += len(lines)
        lines.clear()
        return text[:-1].replace("\n", self._delimiter).split(self._delimiter)

    def _fill(self) -> deque[str]:
        if not self._waiting:
            self._waiting.extend(next(self._passages, []))
        return self._waiting

    def _next_line(self) -> str:
        line = self._waiting.popleft() if self._waiting or self._fill() else ""
        self.line += bool(line)
        return line

    def _with_quotes(self, first: str) -> list[str]:
        cells = self._split(first)
        lines, size, opened_in = [first], len(first), self.line
        most = _LINES_AFTER_A_STRAY_QUOTE if self._stray_quotes else MAX_RECORD
        while cells is None and len(lines) < most and size <= MAX_RECORD:
            if not (line := self._next_line()):
                break
            lines.append(line)
            size += len(line)
            if '"' in line.replace('""', ""):
                cells = self._split("".join(lines))
                if cells is not None and not any("\n" in c or "\r" in c for c in cells):
                    cells = None
                    break
        # Lines that are each as wide as the first are records of their own.
        widths = {line.count(self._delimiter) for line in lines if line.strip()}
        are_records = self._stray_quotes and len(lines) > 1 and len(widths) == 1
        if cells is not None and not are_records:
            return cells
        self.line = opened_in
        if not self._stray_quotes:
            raise InputError("a cell's opening quote is never closed. Check the quotes.")
        self._waiting.extendleft(reversed(lines[1:]))
        return first.rstrip("\r\n").split(self._delimiter)

    def _split(self, record: str) -> list[str] | None:
        """None if the record ends inside quotes."""
        cells = []
        for cell in self._cell.finditer(record.rstrip("\r\n")):
            closed, unclosed, plain, delimiter = cell.groups()
            if unclosed is not None:
                return None
            if plain and ("\n" in plain or "\r" in plain):
                return []
            cells.append(plain if closed is None else closed.replace('""', '"'))
            if not delimiter:
                break
        return cells
