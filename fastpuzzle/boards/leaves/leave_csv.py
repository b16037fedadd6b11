"""Reads leave values from a table: CSV and its kin, with or without a header."""

import io
import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.leaves.values import LONGEST_LEAVE, MAX_RANKS, MAX_VALUE
from fastpuzzle.boards.model._codes import NO_TILE
from fastpuzzle.errors import InputError, at_line, quoted, warn
from fastpuzzle.text import decoding
from fastpuzzle.text.csv_records import CsvReader
from fastpuzzle.tiles._parse import RackParser, Racks
from fastpuzzle.tiles.alphabet import Alphabet
from fastpuzzle.tiles.notation import USUAL_BLANKS
from fastpuzzle.tiles.tile_set import TileSet
from fastpuzzle.words.lexicon import Lexicon

FORM = "Write a leave and its value on each line, as in ?AE,12.5."
_SPACES = " "
_SAMPLE_LINES = 100
_LEAVE_HEADINGS = "leave", "leaves", "rack", "tiles"
_VALUE_HEADINGS = "value", "values", "equity"
_NAMED_DELIMITER = re.compile(r'(?i)"?sep=(.)')  # "sep=;", for Excel
_NO_NUMBER = re.compile(r"(?i)[-+]?(nan|inf)")


class _Layout(NamedTuple):
    delimiter: str
    first_line: int
    """The number of the first line with a leave."""
    width: int
    leave_at: int
    value_at: int


class _Cells(NamedTuple):
    leaves: list[str]
    values: list[str]
    lines: list[int]


def read_table(
    path: decoding.FilePath, tile_set: TileSet
) -> Iterator[tuple[NDArray[np.uint8], NDArray[np.float32]]]:
    """Some leaves at a time, as rows of kinds, with their values."""
    source = decoding.name_of(path)
    if path != "-" and os.path.isfile(path):
        # Counting lines is thirty times as quick as reading them, so refuse a huge file at once.
        for _ in _chunks(path, is_quiet=True):
            pass
    parser = Alphabet(Lexicon([]), tile_set, USUAL_BLANKS, False).parser
    layout = None
    for first, text in _chunks(path, is_quiet=False):
        if text.isspace():
            continue
        lines = io.StringIO(text).readlines()
        layout = layout or _find_layout(lines[:_SAMPLE_LINES], first, source)
        skipped = max(layout.first_line - first, 0)
        cells = _split(lines[skipped:], first + skipped, layout, source)
        if cells.lines:
            yield _read_leaves(cells, source, parser, tile_set), _read_values(cells, source)


def _chunks(path: decoding.FilePath, is_quiet: bool) -> Iterator[tuple[int, str]]:
    for first, text in decoding.read_chunks(path):
        if first > MAX_RANKS:
            raise InputError(f"{decoding.name_of(path)} is past the limit of {MAX_RANKS:,} lines.")
        yield first, text


def _records(lines: list[str], first: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The number and the cells of each line that is neither empty nor a remark."""
    if delimiter == _SPACES:
        lines = [_SPACES.join(line.split()) + "\n" for line in lines]
    reader = CsvReader([lines], delimiter, stray_quotes=True)
    for record in reader:
        if "".join(record).strip() and not record[0].startswith(("#", "```")):
            yield first + reader.line - 1, [cell.strip() for cell in record]


def _find_delimiter(lines: list[str]) -> str:
    """A title may hold any sign, so the last lines decide, unless the first names one."""
    if named := _NAMED_DELIMITER.match(lines[0]):
        return named[1]
    for line in reversed(lines):
        if not line.startswith("#") and any(map(str.isdigit, line)):
            for sign in "\t;|":
                if sign in line.strip():
                    return sign
            # The comma of "ERS 17,25" is a decimal one.
            is_spaced = re.fullmatch(r"\s*[^\s,]+(?:\s+[^\s,]+(?:,\d+)?)+\s*", line)
            return _SPACES if is_spaced else ","
    return ","


def _find_layout(lines: list[str], first: int, source: str) -> _Layout:
    delimiter = _find_delimiter(lines)
    records = list(_records(lines, first, delimiter))
    headers = [at for at, (_, record) in enumerate(records) if _is_header(record, records[-1][1])]
    if headers:
        titles = headers[0]
        body = records[titles + 1 :]
        # pandas prints the name of its index on a line of its own.
        if body and len(body[0][1]) == 1 and body[0][1][0].lower() in _LEAVE_HEADINGS:
            body = body[1:]
        header = _aligned(records[titles][1], body[0][1] if body else [])
        named = _find_heading(header, _LEAVE_HEADINGS)
        leave_at = _first_text_column([record for _, record in body]) if named is None else named
    else:
        header = []
        leave_at = _first_text_column([record for _, record in records])
        with_leaves = [at for at, pair in enumerate(records) if _has_a_leave(pair[1], leave_at)]
        titles = with_leaves[0] if with_leaves else 0
        body = records[titles:]
    for number, _ in records[:titles]:
        line = lines[number - first].strip()
        if not _NAMED_DELIMITER.match(line):
            warn(f"{at_line(source, number)}: skipped {quoted(line)}, which looks like a title.")
    first_line, example = body[0] if body else (first + len(lines), [])
    value_at = _find_heading(header, _VALUE_HEADINGS)
    # A cell past the headings may be the rest of a value with a decimal comma.
    may_be_split = value_at == leave_at + 1 == len(header) - 1 and len(example) > len(header)
    if value_at is None or value_at == leave_at or may_be_split:
        value_at = _first_number_column(example, leave_at, delimiter, at_line(source, first_line))
    width = max(len(header), len(example), leave_at + 1, value_at + 1)
    return _Layout(delimiter, first_line, width, leave_at, value_at)


def _is_header(record: list[str], example: list[str]) -> bool:
    """LEAVE and VALUE are also leaves, but then a number stands beside them."""
    if any(map(_is_number, record)) or (len(record) == 1 and record[0].isupper()):
        return False
    names = {cell.lower() for cell in record}
    if names.intersection(_LEAVE_HEADINGS):
        return len(record) > 1
    # The leaves' own column may have no name. A title, though, may have more words than a line.
    return bool(names.intersection(_VALUE_HEADINGS)) and len(record) <= len(example)


def _aligned(headings: list[str], example: list[str]) -> list[str]:
    """The headings in lower case, with an empty one for an index that they leave out."""
    header = [cell.lower() for cell in headings]
    leave_at = _find_heading(header, _LEAVE_HEADINGS)
    if len(example) == len(header) + 1 and (leave_at is None or _is_number(example[leave_at])):
        return ["", *header]
    return header


def _find_heading(header: list[str], names: tuple[str, ...]) -> int | None:
    for name in names:
        if name in header:
            return header.index(name)
    return None


def _first_text_column(records: list[list[str]]) -> int:
    """Where most lines have their first text that is no number. pandas puts an index before it."""
    firsts: Counter[int] = Counter()
    for record in reversed(records):
        texts = [at for at, cell in enumerate(record) if cell and not _is_number(cell)]
        firsts.update(texts[:1])
    return firsts.most_common(1)[0][0] if firsts else 0


def _has_a_leave(record: list[str], leave_at: int) -> bool:
    if len(record) <= leave_at or _is_number(record[leave_at]):
        return False
    return any(_is_number(cell) or _NO_NUMBER.fullmatch(cell) for cell in record[leave_at + 1 :])


def _first_number_column(record: list[str], leave_at: int, delimiter: str, place: str) -> int:
    numbers = [at for at in range(leave_at + 1, len(record)) if _is_number(record[at])]
    if len(numbers) > 1:
        first, second = record[numbers[0]], record[numbers[1]]
        if delimiter == "," and "." not in first and second.isdigit():
            raise InputError(
                f"{place}: {first},{second} may be one value or two. Write decimals with a point, "
                'or name the columns "leave" and "value" in a header.'
            )
        warn(f'{place}: took {first} for the value. A heading "value" can choose another.')
    return numbers[0] if numbers else leave_at + 1


def _split(lines: list[str], first: int, layout: _Layout, source: str) -> _Cells:
    delimiter, _, width, leave_at, value_at = layout
    text = "\n" + "".join(lines)
    has_empty_record = f"\n{delimiter * (width - 1)}\n" in text
    if "#" not in text and not has_empty_record and delimiter != _SPACES:
        cells = CsvReader([lines], delimiter, stray_quotes=True).take_even(width)
        if cells:
            numbers = list(range(first, first + len(lines)))
            return _Cells(cells[leave_at::width], cells[value_at::width], numbers)
    least = max(leave_at, value_at) + 1
    if delimiter == _SPACES and value_at > leave_at + 1:
        least = width  # Spaces hide an empty cell, and another would be taken for the value.
    found = _Cells([], [], [])
    for number, record in _records(lines, first, delimiter):
        if len(record) < least or any(record[width:]):
            raise InputError(f"{at_line(source, number)}: this is not like the other lines. {FORM}")
        if record[leave_at] == "...":
            raise InputError(
                f'{at_line(source, number)}: "..." stands for rows that were left out. Save the '
                "whole table, as with DataFrame.to_csv."
            )
        found.leaves.append(record[leave_at])
        found.values.append(record[value_at])
        found.lines.append(number)
    return found


def _read_leaves(
    cells: _Cells, source: str, parser: RackParser, tile_set: TileSet
) -> NDArray[np.uint8]:
    count = len(cells.lines)
    parsed = Racks(parser, count, True, False)
    parsed.read_list(list(map(str.strip, cells.leaves)), 0, count)
    if parsed.bad_count:
        raise InputError(
            f"{at_line(source, cells.lines[parsed.first_bad])}: {parsed.problem} "
            "For other tiles, pass tile_set= (--tile-set)."
        )
    leaves = np.empty((count, LONGEST_LEAVE), np.uint8)
    too_long = parsed.copy_to(leaves, len(tile_set.counts), NO_TILE)
    if too_long:
        place = at_line(source, cells.lines[too_long[0]])
        raise InputError(f"{place}: the leave is past the limit of {LONGEST_LEAVE} tiles.")
    return leaves


def _read_values(cells: _Cells, source: str) -> NDArray[np.float32]:
    values = np.fromiter(map(_number, cells.values), np.float64, len(cells.values))
    is_good = abs(values) <= MAX_VALUE
    if not is_good.all():
        at = int(is_good.argmin())
        raise InputError(
            f"{at_line(source, cells.lines[at])}: {quoted(cells.values[at])} is no number, or is "
            f"past the limit of {MAX_VALUE:g}. {FORM}"
        )
    return values.astype(np.float32)


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return np.nan


def _is_number(cell: str) -> bool:
    """NAN and INF are leaves."""
    return bool(np.isfinite(_number(cell)))
