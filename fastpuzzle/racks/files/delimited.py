"""Reads racks from CSV and TSV."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from fastpuzzle.errors import InputError, at_line, counted, quoted
from fastpuzzle.racks.files._column import cut_column
from fastpuzzle.racks.files.records import (
    INPUT_ENCODING_FLAG,
    MAX_RECORD,
    RackRecords,
    Trimmer,
    find_column,
    no_column,
)
from fastpuzzle.racks.files.table_writer import FORMULA_SIGN
from fastpuzzle.text import decoding
from fastpuzzle.text.table_reader import (
    MAX_TITLES,
    SPACES,
    Chunk,
    Row,
    TableReader,
    find_delimiter,
    find_header,
    take_sample,
)

_CHARACTERS_AT_ONCE = 1 << 20
_CHARACTERS_FOR_A_CELL = 8  # about what it costs beyond its text
_COLUMN_NUMBER = re.compile("[1-9][0-9]{0,5}")
_GUARDED = re.compile(rf"\A'(?=\s*{FORMULA_SIGN})")  # the start of "'=at"


class _Header(NamedTuple):
    rows: int
    """How many rows it takes, with any titles above it."""
    names: list[str]
    rack_column: int


def read_table(
    path: str, encoding: str | None, trimmer: Trimmer, wanted: str | None, usual_delimiter: str
) -> Iterator[RackRecords]:
    """Read CSV or TSV. The `usual_delimiter` serves a table that does not show one."""
    csv.field_size_limit(MAX_RECORD)  # This holds for the process, which is the command's own.
    source = decoding.name_of(path)
    read = decoding.read_chunks(
        path, encoding, INPUT_ENCODING_FLAG, longest_line=MAX_RECORD, keep_line_ends=True
    )
    sample, chunks = take_sample(read)
    delimiter = find_delimiter(sample) or usual_delimiter
    reader = TableReader(chunks, sample, delimiter, source)
    rows: list[Row] = []
    while len(rows) <= MAX_TITLES + 1 and (chunk := next(chunks, None)):
        rows += reader.rows_of(chunk)
    header = _find_header(rows, wanted, source)
    if header.rows and rows[header.rows - 1][1][header.rack_column].startswith(" "):
        trimmer.take_spaces_for_padding()  # as the racks' heading has one too
    table = _RackTable(header, rows[header.rows :], trimmer, source)
    yield table.records(rows[header.rows :])
    for chunk in chunks:
        if plain := table.plain_records(chunk, reader):
            yield plain
        else:
            yield from map(table.records, _in_parts(reader.rows_of(chunk)))


class _RackTable:
    """Turns the rows below a header into records."""

    def __init__(
        self, header: _Header, first_rows: list[Row], trimmer: Trimmer, source: str
    ) -> None:
        self._rack_column = header.rack_column
        self._trimmer = trimmer
        self._source = source
        # A spreadsheet may add empty rows at the end, so these wait until a filled one follows.
        self._empty_rows: list[Row] = []
        # It may also add columns that have neither a heading nor any cell.
        self._names = list(header.names)
        while not self._names[-1] and _is_empty(len(self._names) - 1, first_rows):
            self._names.pop()

    def records(self, rows: list[Row]) -> RackRecords:
        width = len(self._names)
        rows = self._empty_rows + rows
        filled = len(rows)
        while width > 1 and filled and not "".join(rows[filled - 1][1]).strip():
            filled -= 1
        rows, self._empty_rows = rows[:filled], rows[filled:]
        cells: list[str] = []
        for line, record in rows:
            cells += record if len(record) == width else self._fitted(record, line)
        columns = [cells[position::width] for position in range(width)]
        place = self._place([line for line, _ in rows])
        columns[self._rack_column] = self._cleaned(columns[self._rack_column], place)
        size = sum(map(len, cells)) + len(cells)
        return RackRecords(self._names, columns, self._rack_column, place, size=size)

    def plain_records(self, chunk: Chunk, reader: TableReader) -> RackRecords | None:
        """The quick route, which cuts out only the racks, if no line of a chunk needs any care."""
        first, text = chunk
        text = text.replace("\r\n", "\n")
        if '"' in text or "\r" in text or reader.has_padded_quotes or reader.delimiter == SPACES:
            return None
        lines = text.split("\n")[:-1]
        width = len(self._names)
        racks = cut_column(lines, reader.delimiter, self._rack_column, width)
        place = self._place(range(first, first + len(lines)))
        if not racks or not racks[-1] or self._empty_rows:
            return None
        if "" in lines or racks != self._cleaned(racks, place):
            return None
        columns = [racks if at == self._rack_column else [] for at in range(width)]
        records = RackRecords(self._names, columns, self._rack_column, place, size=len(text))
        return records._replace(lines=lines, delimiter=reader.delimiter)

    def _place(self, lines: Sequence[int]) -> Callable[[int], str]:
        return lambda position: at_line(self._source, lines[position])

    def _cleaned(self, cells: list[str], place: Callable[[int], str]) -> list[str]:
        """Racks without the spaces around them, or the apostrophe that guards a formula."""
        racks = self._trimmer.trimmed(cells, place)
        if "'" not in self._trimmer.blank_chars and "'" in "".join(racks):
            return [_GUARDED.sub("", rack) for rack in racks]
        return racks

    def _fitted(self, record: list[str], line: int) -> list[str]:
        width = len(self._names)
        if "".join(record[width:]).strip():
            raise InputError(
                f"{at_line(self._source, line)}: {counted(len(record), 'cell')} under "
                f"{counted(width, 'heading')}. Check the quotes and the delimiters."
            )
        return (record + [""] * width)[:width]


def _is_empty(position: int, rows: list[Row]) -> bool:
    return not any(len(cells) > position and cells[position].strip() for _, cells in rows)


def _in_parts(rows: Iterable[Row]) -> Iterator[list[Row]]:
    part = []
    size = 0
    for row in rows:
        part.append(row)
        size += sum(map(len, row[1])) + _CHARACTERS_FOR_A_CELL * len(row[1])
        if size > _CHARACTERS_AT_ONCE:
            yield part
            part = []
            size = 0
    yield part


def _find_header(rows: list[Row], wanted: str | None, source: str) -> _Header:
    if wanted is not None and _COLUMN_NUMBER.fullmatch(wanted) and rows:
        first = [cell.strip() for cell in rows[0][1]]
        if not _heads_racks(wanted, first, rows):
            return _numbered_column(int(wanted) - 1, first, rows, source)
    position = find_header(rows, lambda cells: find_column(cells, wanted) is not None, source)
    if position is None:
        seen = f"it starts with {quoted(', '.join(rows[0][1]))}" if rows else "it is empty"
        raise no_column(source, wanted, seen)
    names = [cell.strip() for cell in rows[position][1]]
    return _Header(position + 1, names, find_column(names, wanted) or 0)


def _heads_racks(number: str, first: list[str], rows: list[Row]) -> bool:
    """Whether a number is the heading of a column of text, as pandas writes one."""
    if number not in first:
        return False
    position = first.index(number)
    below = chain.from_iterable(
        cells[position : position + 1] for _, cells in islice(rows, 1, None)
    )
    return any(cell.strip() and not cell.strip().isdecimal() for cell in below)


def _numbered_column(position: int, first: list[str], rows: list[Row], source: str) -> _Header:
    """The table has no header, unless that column is headed "rack"."""
    if position >= len(first):
        seen = f"its first line has {counted(len(first), 'cell')}"
        raise no_column(source, str(position + 1), seen)
    if find_column([first[position]], None) is not None:
        return _Header(1, first, position)
    width = max(len(cells) for _, cells in rows)
    return _Header(0, [f"column{number}" for number in range(1, width + 1)], position)
