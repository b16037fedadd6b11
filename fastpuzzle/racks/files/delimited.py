"""Reads racks from CSV and TSV."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from fastpuzzle.errors import InputError, at_line, counted, quoted, warn
from fastpuzzle.racks.files._column import cut_column
from fastpuzzle.racks.files.records import (
    INPUT_ENCODING_FLAG,
    RackRecords,
    find_column,
    no_column,
    trimmed,
)
from fastpuzzle.racks.files.table_writer import FORMULA_SIGN
from fastpuzzle.text import decoding
from fastpuzzle.text.csv_records import MAX_RECORD, CsvReader

_CHARACTERS_AT_ONCE = 1 << 20
_CHARACTERS_FOR_A_CELL = 8  # about what it costs beyond its text
_TITLE_LINES = 30
_HEADER_LINES = 200
_DELIMITERS = ",;\t|"
_NAMED_DELIMITER = re.compile(r'(?i)"?sep=([^"\r\n])"?[,;\t]*[\r\n]')  # "sep=;", for Excel
_COLUMN_NUMBER = re.compile("[1-9][0-9]{0,5}")
_GUARDED = re.compile(rf"\A'(?=\s*{FORMULA_SIGN})")  # the start of "'=at"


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
    # A spreadsheet may add columns that have neither a heading nor any cell.
    names = header.names if header.names[-1] else None

    def place_among(numbers: Sequence[int]) -> Callable[[int], str]:
        return lambda position: at_line(source, header.lines + numbers[position])

    more = True
    while more:
        width = len(names or header.names)
        plain = reader.plain_lines() if names else []
        racks = cut_column(plain, header.delimiter, header.rack_column, width)
        if names and racks and racks == _cleaned(racks, blank_chars):
            place = place_among(range(reader.line + 1, reader.line + 1 + len(plain)))
            reader.skip_chunk()
            columns = [racks if at == header.rack_column else [] for at in range(width)]
            size = sum(map(len, plain)) + len(plain)
            records = RackRecords(names, columns, header.rack_column, place, size=size)
            yield records._replace(lines=plain, delimiter=header.delimiter)
            continue
        try:
            cells, numbers, more = _some_records(reader, width)
        except InputError as error:
            if str(error).startswith(source):
                raise
            raise InputError(f"{at_line(source, header.lines + reader.line)}: {error}") from None
        size = sum(map(len, cells)) + len(cells)
        columns = [cells[position::width] for position in range(width)]
        if names is None:
            while not header.names[len(columns) - 1] and not "".join(columns[-1]).strip():
                columns.pop()
            names = header.names[: len(columns)]
        columns[header.rack_column] = _cleaned(columns[header.rack_column], blank_chars)
        yield RackRecords(names, columns, header.rack_column, place_among(numbers), size=size)


def _cleaned(cells: list[str], blank_chars: str) -> list[str]:
    """Racks without the spaces around them, or the apostrophe that guards a formula."""
    racks = trimmed(cells, blank_chars)
    if "'" not in blank_chars and "'" in "".join(racks):
        return [_GUARDED.sub("", rack) for rack in racks]
    return racks


def _some_records(reader: CsvReader, width: int) -> tuple[list[str], Sequence[int], bool]:
    """Some records' cells, their line numbers, and whether there may be more.

    The cells are one flat list, as a list for each record would keep the garbage collector busy.
    """
    cells = reader.take_even(width)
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
