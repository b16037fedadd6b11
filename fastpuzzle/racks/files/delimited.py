"""Racks in CSV and TSV, in and out."""

import csv
import io
import re
import threading
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import BinaryIO, NamedTuple

from fastpuzzle.errors import InputError, at_line, counted, quoted, warn
from fastpuzzle.racks.files.cells import as_strings, json_text
from fastpuzzle.racks.files.records import (
    INPUT_ENCODING_FLAG,
    PLAY_FIELDS,
    Answers,
    RackRecords,
    carried_names,
    fields_of,
    find_column,
    no_column,
    trimmed,
)
from fastpuzzle.racks.files.writer import LineStyle, TextWriter
from fastpuzzle.racks.results import Play
from fastpuzzle.racks.searcher import Searcher
from fastpuzzle.text import decoding
from fastpuzzle.text.csv_records import MAX_RECORD, CsvReader, in_quotes
from fastpuzzle.text.escaping import printable

_CHARACTERS_AT_ONCE = 1 << 20
_CHARACTERS_FOR_A_CELL = 8  # about what it costs beyond its text
_TITLE_LINES = 30
_HEADER_LINES = 200
_DELIMITERS = ",;\t|"
_NAMED_DELIMITER = re.compile(r'(?i)"?sep=([^"\r\n])"?[,;\t]*[\r\n]')  # "sep=;", for Excel
_COLUMN_NUMBER = re.compile("[1-9][0-9]{0,5}")
_SPREADSHEET_CELL = 32_767

_SIGN = "[-+=@＋－＝＠]"
# "-1,5", "-.5", "+2e3", "-5%", "-$5" or a lone "-"
_SIGNED_NUMBER = r"[-+](?:[$€£]?[.,]?\d[\d.,' \xa0]*+(?:[eE][-+]?\d+)? ?[%$€£]?)?(?:[;\t]|\Z)"
# The start of "=1+1", or the middle of "a;=1+1", as some spreadsheets split a cell at ; or a tab.
_BEFORE_FORMULA = re.compile(rf'(?:\A|(?<=[;\t]))[\s"]*+(?P<sign>(?!{_SIGNED_NUMBER}){_SIGN})?')
_MAY_HOLD_FORMULA = re.compile(rf"{_SIGN}|[\t\r]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_GUARDED = re.compile(rf"\A'(?=\s*{_SIGN})")  # the start of "'=at"


class _Header(NamedTuple):
    lines: int
    """How many lines it takes, with any titles above it."""
    delimiter: str
    names: list[str]
    rack_column: int


def read_table(
    path: str, encoding: str | None, blank_chars: str, wanted: str | None, delimiter: str
) -> Iterator[RackRecords]:
    """Read CSV or TSV. `delimiter` is the default, for a header that does not show one."""
    csv.field_size_limit(MAX_RECORD)  # This holds for the process, which is the command's own.
    source = decoding.name_of(path)
    chunks = decoding.read_chunks(
        path, encoding, INPUT_ENCODING_FLAG, longest_line=MAX_RECORD, keep_line_ends=True
    )
    lines = (io.StringIO(text, newline="").readlines() for _, text in chunks)
    top: list[str] = []
    for chunk in lines:
        top += chunk
        if len(top) >= _HEADER_LINES:
            break
    if wanted is not None and _COLUMN_NUMBER.fullmatch(wanted):
        header = _numbered_column(top[:_HEADER_LINES], source, wanted, delimiter)
    else:
        header = _find_header(top[:_HEADER_LINES], source, wanted, delimiter)
    body = chain([top[header.lines :]], lines)
    reader = CsvReader(body, header.delimiter, stray_quotes=header.delimiter == "\t")
    names = None
    more = True
    while more:
        width = len(names or header.names)
        try:
            cells, numbers, more = _some_records(reader, width)
        except InputError as error:
            if str(error).startswith(source):
                raise
            raise InputError(f"{at_line(source, header.lines + reader.line)}: {error}") from None
        size = sum(map(len, cells)) + len(cells)
        columns = [cells[position::width] for position in range(width)]
        if names is None:
            # A spreadsheet may add columns that have neither a heading nor any cell.
            while not header.names[len(columns) - 1] and not "".join(columns[-1]).strip():
                columns.pop()
            names = header.names[: len(columns)]
        racks = trimmed(columns[header.rack_column], blank_chars)
        if "'" not in blank_chars and "'" in "".join(racks):
            racks = [_GUARDED.sub("", rack) for rack in racks]
        columns[header.rack_column] = racks

        def place(position: int, numbers: Sequence[int] = numbers) -> str:
            return at_line(source, header.lines + numbers[position])

        yield RackRecords(names, columns, header.rack_column, place, size=size)


def _some_records(reader: CsvReader, width: int) -> tuple[list[str], Sequence[int], bool]:
    """Some records' cells, their line numbers, and whether there may be more.

    The cells are one flat list, as a list for each record would keep the garbage collector busy.
    """
    cells = reader.take_plain(width)
    if cells:
        first_line = reader.line - len(cells) // width + 1
        return cells, range(first_line, reader.line + 1), True
    numbers = []
    size = 0
    for record in reader:
        if len(record) != width:
            if not record or (len(record) == 1 and record[0].isspace()):
                continue
            record = _fitted(record, width)
        cells += record
        numbers.append(reader.line)
        size += sum(map(len, record)) + _CHARACTERS_FOR_A_CELL * width
        if size > _CHARACTERS_AT_ONCE or reader.is_between_chunks:
            return cells, numbers, True
    return cells, numbers, False


def _fitted(record: list[str], width: int) -> list[str]:
    if "".join(record[width:]).strip():
        raise InputError(
            f"{counted(len(record), 'cell')} under {counted(width, 'heading')}. "
            "Check the quotes and the delimiters."
        )
    return (record + [""] * width)[:width]


def _find_header(top: list[str], source: str, wanted: str | None, usual: str) -> _Header:
    titles: list[str] = []
    delimiters = usual + _DELIMITERS.replace(usual, "")
    for skipped, line in enumerate(top[:_TITLE_LINES]):
        if named := _NAMED_DELIMITER.match(line):
            delimiters = named[1]
            continue
        for delimiter in sorted(delimiters, key=line.count, reverse=True):
            reader = CsvReader([top[skipped:]], delimiter, stray_quotes=delimiter == "\t")
            try:
                names = [cell.strip() for cell in next(iter(reader))]
            except InputError:
                continue
            rack_column = find_column(names, wanted)
            below = top[skipped + 1 : _TITLE_LINES]
            if rack_column is not None and not _is_title(names, below, delimiter, wanted):
                if titles:
                    warn(
                        f"{source}: skipped {quoted(titles[0])} above the header in line "
                        f"{skipped + 1}."
                    )
                return _Header(skipped + reader.line, delimiter, names, rack_column)
        if line.strip(_DELIMITERS + " \r\n") and not line.startswith("#"):
            titles.append(line.strip())
    seen = f"it starts with {quoted(titles[0])}" if titles else "it is empty"
    raise no_column(source, wanted, seen)


def _numbered_column(top: list[str], source: str, wanted: str, usual: str) -> _Header:
    """A number counts from 1 in a table without a header, unless it is a heading above racks."""
    start = 0
    delimiters = usual + _DELIMITERS.replace(usual, "")
    if top and (named := _NAMED_DELIMITER.match(top[0])):
        start, delimiters = 1, named[1]
    delimiter = max(delimiters, key="".join(top[start:]).count)
    reader = CsvReader([top[start:]], delimiter, stray_quotes=True)
    records = [[cell.strip() for cell in record] for record in reader if record]
    first = records[0] if records else []
    if wanted in first:
        at = first.index(wanted)
        if any(cell and not cell.isdecimal() for row in records[1:] for cell in row[at : at + 1]):
            return _find_header(top, source, wanted, usual)
    position = int(wanted) - 1
    if position >= len(first):
        raise no_column(source, wanted, f"its first line has {counted(len(first), 'cell')}")
    if find_column([first[position]], None) is not None:
        return _find_header(top, source, first[position], usual)
    names = [f"column{number}" for number in range(1, max(map(len, records)) + 1)]
    return _Header(start, delimiter, names, position)


def _is_title(names: list[str], below: list[str], delimiter: str, wanted: str | None) -> bool:
    """Whether a line like "Racks,," is a title that a spreadsheet padded, above the true header."""
    if len(names) == 1 or any(names[1:]) or names[0] == (wanted or "rack"):
        return False
    records = ([cell.strip('" \r\n') for cell in line.split(delimiter)] for line in below)
    return any(
        find_column(cells, wanted) is not None and not any(map(str.isdecimal, cells))
        for cells in records
    )


def _guarded(gap: re.Match[str]) -> str:
    """A match of _BEFORE_FORMULA, with an apostrophe wherever a formula could start."""
    if gap["sign"]:
        return "'" + gap[0].replace("\t", "\t'")
    if gap.start() == 0 and gap[0].startswith(("\t", "\r")):
        return "'" + gap[0]
    return gap[0]


class TableWriter(TextWriter):
    def __init__(self, file: BinaryIO, searcher: Searcher, delimiter: str) -> None:
        super().__init__(file, searcher, LineStyle(before=lambda _: delimiter, end=b"\r\n"))
        self._delimiter = delimiter
        self._needs_quotes = re.compile(f'[{delimiter}"\r\n]')
        self._has_header = False
        # Shared with the worker writers and never released, so that only one of them warns.
        self._first_long_cell = threading.Lock()

    def write(self, records: RackRecords, answers: Answers) -> None:
        if not self._has_header:
            added = answers.names if answers.plays is None else list(PLAY_FIELDS)
            names = self._escaped(carried_names(records, added) + added)
            self.file.write(f"{self._delimiter.join(names)}\r\n".encode())
            self._has_header = True
        columns = []
        for column in records.columns:
            cells = list(map(json_text, column)) if records.json_types else as_strings(column)
            columns.append(self._escaped(cells))
        if len(columns) > 1:
            self._note_longest(max(max(map(len, column), default=0) for column in columns))
            columns[0] = list(map(self._delimiter.join, zip(*columns, strict=True)))
        if answers.plays is None:
            self.write_lines(columns[0], answers)
            self._note_longest(self.buffer.longest)
        else:
            self.write_plays(columns[0], answers.plays, self._cells)

    def _cells(self, play: Play | None) -> list[str]:
        values = fields_of(play).values() if play else [None] * len(PLAY_FIELDS)
        return self._escaped(list(map(json_text, values)))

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
        if not joined.isascii() and _SURROGATE.search(joined):
            cells = [cell.encode(errors="backslashreplace").decode() for cell in cells]
        if _MAY_HOLD_FORMULA.search(joined):
            cells = [_BEFORE_FORMULA.sub(_guarded, cell) for cell in cells]
        if self._needs_quotes.search(joined):
            needs_quotes = self._needs_quotes.search
            cells = [in_quotes(cell) if needs_quotes(cell) else cell for cell in cells]
        return cells
