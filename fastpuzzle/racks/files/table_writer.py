"""Writes racks and their answers as CSV or TSV, in which no cell can run as a formula."""

import re
import threading
from typing import BinaryIO

from fastpuzzle.errors import warn
from fastpuzzle.racks.answers import Answers, Question
from fastpuzzle.racks.files.cells import as_strings, json_text
from fastpuzzle.racks.files.records import (
    RackRecords,
    carried_names,
)
from fastpuzzle.racks.files.writer import LineStyle, TextWriter
from fastpuzzle.racks.results import PLAY_FIELDS
from fastpuzzle.racks.searcher import Searcher
from fastpuzzle.text.escaping import printable
from fastpuzzle.text.table_reader import in_quotes

_SPREADSHEET_CELL = 32_767

FORMULA_SIGN = "[-+=@＋－＝＠]"
# "-1,5", "-.5", "+2e3", "-5%", "-$5" or a lone "-"
_SIGNED_NUMBER = r"[-+](?:[$€£]?[.,]?\d[\d.,' \xa0]*+(?:[eE][-+]?\d+)? ?[%$€£]?)?(?:[;\t]|\Z)"
# The start of "=1+1", or the middle of "a;=1+1", as some spreadsheets split a cell at ; or a tab.
_BEFORE_FORMULA = re.compile(
    rf'(?:\A|(?<=[;\t]))[\s"]*+(?P<sign>(?!{_SIGNED_NUMBER}){FORMULA_SIGN})?'
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def _may_start_a_formula(cell_ends: str) -> re.Pattern[str]:
    """A quick test for many cells at once. It passes a sign inside a word, and a plain number."""
    number = rf"(?<=[-+])[0-9]++(?:\.[0-9]++)?(?:[{cell_ends}]|\Z)"
    return re.compile(rf"{FORMULA_SIGN}(?<!\w.)(?!{number})")


def _guarded(gap: re.Match[str]) -> str:
    """A match of _BEFORE_FORMULA, with an apostrophe wherever a formula could start."""
    if gap["sign"]:
        return "'" + gap[0].replace("\t", "\t'")
    if gap.start() == 0 and gap[0].startswith(("\t", "\r")):
        return "'" + gap[0]
    return gap[0]


def _has_surrogate(text: str) -> bool:
    return not text.isascii() and bool(_SURROGATE.search(text))


class TableWriter(TextWriter):
    def __init__(
        self, file: BinaryIO, searcher: Searcher, question: Question, delimiter: str
    ) -> None:
        super().__init__(
            file, searcher, question, LineStyle(before=lambda _: delimiter, end=b"\r\n")
        )
        self._delimiter = delimiter
        self._needs_quotes = re.compile(f'[{delimiter}"\r\n]')
        self._risk_in_cells = _may_start_a_formula(";")
        self._risk_in_lines = _may_start_a_formula(delimiter + "\n")
        self._has_header = False
        # Shared with the worker writers and never released, so that only one of them warns.
        self._first_long_cell = threading.Lock()

    def write(self, records: RackRecords, answers: Answers) -> None:
        if not self._has_header:
            added = answers.names if answers.plays is None else list(PLAY_FIELDS)
            names = self._escaped(carried_names(records, added) + added)
            self.file.write(f"{self._delimiter.join(names)}\r\n".encode())
            self._has_header = True
        starts = self._unchanged_lines(records) or self._joined_cells(records.with_all_columns())
        if answers.plays is None:
            self.write_lines(starts, answers)
            self._note_longest(self.buffer.longest)
        else:
            columns = self.play_columns(records, answers.plays, self._escaped)
            empty_cells = self._delimiter.encode() * len(columns)
            self.write_plays(starts, answers.plays, columns, empty_cells)

    def _unchanged_lines(self, records: RackRecords) -> list[str] | None:
        """The input's own lines, if none of their cells needs any care."""
        if not records.lines or records.delimiter != self._delimiter or self.to_terminal:
            return None
        text = "\n".join(records.lines)
        if (self._delimiter != "\t" and "\t" in text) or self._risk_in_lines.search(text):
            return None
        if _has_surrogate(text) or max(map(len, records.lines)) > _SPREADSHEET_CELL:
            return None
        return records.lines

    def _joined_cells(self, records: RackRecords) -> list[str]:
        columns = []
        for column in records.columns:
            cells = list(map(json_text, column)) if records.json_types else as_strings(column)
            columns.append(self._escaped(cells))
        if len(columns) == 1:
            return columns[0]
        self._note_longest(max(max(map(len, column), default=0) for column in columns))
        return list(map(self._delimiter.join, zip(*columns, strict=True)))

    def _note_longest(self, length: int) -> None:
        if length > _SPREADSHEET_CELL and self._first_long_cell.acquire(blocking=False):
            warn(
                f"A cell has more than {_SPREADSHEET_CELL:,} characters. The file is whole, but a "
                "spreadsheet will cut or split that cell."
            )

    def _escaped(self, cells: list[str]) -> list[str]:
        """The cells as they are written: no formulas, and in quotes where they need them."""
        if self.to_terminal:
            cells = list(map(printable, cells))
        joined = "".join(cells)
        if _has_surrogate(joined):
            cells = [cell.encode(errors="backslashreplace").decode() for cell in cells]
        if "\t" in joined or "\r" in joined or self._risk_in_cells.search(";".join(cells)):
            cells = [_BEFORE_FORMULA.sub(_guarded, cell) for cell in cells]
        if self._needs_quotes.search(joined):
            needs_quotes = self._needs_quotes.search
            cells = [in_quotes(cell) if needs_quotes(cell) else cell for cell in cells]
        return cells
