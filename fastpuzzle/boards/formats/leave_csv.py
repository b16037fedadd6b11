"""Reads leave values from a table: CSV and its kin, with or without a header."""

import os
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.model._rules import NO_TILE
from fastpuzzle.boards.model.leave_values import LONGEST_LEAVE, MAX_RANKS, MAX_VALUE
from fastpuzzle.errors import InputError, at_line, quoted, warn
from fastpuzzle.text import decoding
from fastpuzzle.text.table_reader import (
    MAX_TITLES,
    SPACES,
    Chunk,
    Row,
    TableReader,
    filled_rows,
    find_delimiter,
    find_header,
    is_number,
    take_sample,
    without_total,
)
from fastpuzzle.tiles._parse import RackParser, Racks
from fastpuzzle.tiles.alphabet import Alphabet
from fastpuzzle.tiles.notation import USUAL_BLANKS
from fastpuzzle.tiles.tile_set import TileSet
from fastpuzzle.words.lexicon import Lexicon

FORM = "Write a leave and its value on each line, as in ?AE,12.5."
_LEAVE_HEADINGS = "leave", "leaves", "rack", "tiles", "letters"
_VALUE_HEADINGS = "value", "values", "equity"
_LEAVES_AT_ONCE = 1 << 12
_REMARK = re.compile(r"(?m)^(?:#|```).*")
_SPACED_VALUE = re.compile(r"(?m)^ *[^\s,;]+ +[-+−]?[0-9]+,[0-9]+ *$")  # "ERS 17,25"


class _Layout(NamedTuple):
    leave_at: int
    value_at: int
    fewest_cells: int
    most_cells: int


def read_table(
    path: decoding.FilePath, tile_set: TileSet
) -> Iterator[tuple[NDArray[np.uint8], NDArray[np.float32]]]:
    """Some leaves at a time, as rows of kinds, with their values."""
    source = decoding.name_of(path)
    if path != "-" and os.path.isfile(path):
        # Counting lines is thirty times as quick as reading them, so refuse a huge file at once.
        for _ in _chunks(path):
            pass
    parser = Alphabet(Lexicon([]), tile_set, USUAL_BLANKS, False).parser
    sample, chunks = take_sample(_chunks(path))
    delimiter = _delimiter_of(sample)
    rows = filled_rows(TableReader(chunks, sample, delimiter, source))
    header, body = _split_top(list(islice(rows, MAX_TITLES + 2)), source)
    if not body:
        return
    layout = _find_layout(header, body[0], delimiter, source)
    rows = without_total(chain(body, rows), layout.leave_at, [layout.value_at], source)
    while some := list(islice(rows, _LEAVES_AT_ONCE)):
        _check_widths(some, layout, source)
        leaves = _read_leaves(some, layout.leave_at, source, parser, tile_set)
        yield leaves, _read_values(some, layout.value_at, source)


def _chunks(path: decoding.FilePath) -> Iterator[Chunk]:
    with closing(decoding.read_chunks(path)) as chunks:
        for first, text in chunks:
            if first > MAX_RANKS:
                source = decoding.name_of(path)
                raise InputError(f"{source} is past the limit of {MAX_RANKS:,} lines.")
            yield first, _REMARK.sub("", text) if "#" in text or "`" in text else text


def _delimiter_of(sample: str) -> str:
    """Spaces part the cells unless most lines have a delimiter that is no decimal comma."""
    sample = _SPACED_VALUE.sub("", sample)
    lines = list(filter(str.strip, sample.split("\n")))
    delimiter = find_delimiter(sample)
    if delimiter is None or 2 * sum(delimiter in line for line in lines) < len(lines):
        return SPACES
    return delimiter


def _split_top(top: list[Row], source: str) -> tuple[list[str], list[Row]]:
    """The headings in lower case, if there are any, and the first rows of leaves."""
    widest = max((len(cells) for _, cells in top if any(map(is_number, cells))), default=2)
    header_at = find_header(top, lambda cells: _is_header(cells, widest), source)
    if header_at is not None:
        header = [cell.strip().lower() for cell in top[header_at][1]]
        body = top[header_at + 1 :]
        # pandas prints the name of its index on a line of its own.
        is_index_name = body and "".join(body[0][1]).strip().lower() in _LEAVE_HEADINGS
        return header, body[1:] if is_index_name else body
    while top and _is_title(top[0][1]):
        line, cells = top.pop(0)
        warn(f"{at_line(source, line)}: skipped the title {quoted(' '.join(cells).strip())}.")
    return [], top


def _is_header(cells: list[str], widest: int) -> bool:
    """LEAVE and VALUE are also leaves, but then a number stands beside them."""
    names = [cell.lower() for cell in cells]
    if names in (["", "0"], ["0", "1"], ["", "0", "1"]):  # as pandas heads nameless columns
        return True
    if any(map(is_number, cells)) or len(cells) > widest:
        return False
    if len(cells) == 1:
        return cells[0] in _VALUE_HEADINGS
    return any(name in _LEAVE_HEADINGS + _VALUE_HEADINGS for name in names)


def _is_title(cells: list[str]) -> bool:
    """Whether a row has no value, and starts with a phrase or with a word like "Table"."""
    words = " ".join(cells).split()
    has_value = is_number(words[-1]) or any(is_number(cell.strip()) for cell in cells)
    is_prose = " " in cells[0].strip() or (words[0].istitle() and not words[0].isupper())
    return len(words) > 1 and is_prose and not has_value


def _find_layout(header: list[str], first: Row, delimiter: str, source: str) -> _Layout:
    line, cells = first
    cells = [cell.strip() for cell in cells]
    leave_at = _find_heading(header, _LEAVE_HEADINGS)
    # Some programs give their index no heading.
    if len(cells) == len(header) + 1 > 1 and (leave_at is None or is_number(cells[leave_at])):
        header = ["", *header]
        leave_at = _find_heading(header, _LEAVE_HEADINGS)
    if leave_at is None:
        leave_at = next((at for at, cell in enumerate(cells) if cell and not is_number(cell)), 0)
    value_at = _find_heading(header, _VALUE_HEADINGS)
    if value_at is None or value_at == leave_at or any(cells[len(header) :]):
        numbers = [at for at in range(leave_at + 1, len(cells)) if is_number(cells[at])]
        if len(numbers) > 1:
            raise InputError(
                f"{at_line(source, line)}: {cells[numbers[0]]} and {cells[numbers[1]]} could both "
                'be the value. Head the columns "leave" and "value", and write any decimals with '
                "a point."
            )
        value_at = numbers[0] if numbers else leave_at + 1
    fewest = max(leave_at, value_at) + 1
    most = max(len(header), len(cells), fewest)
    # Spaces hide an empty cell, and another would be taken for the value.
    is_hidden = delimiter == SPACES and value_at > leave_at + 1
    return _Layout(leave_at, value_at, most if is_hidden else fewest, most)


def _find_heading(header: list[str], names: tuple[str, ...]) -> int | None:
    return next((header.index(name) for name in names if name in header), None)


def _check_widths(rows: list[Row], layout: _Layout, source: str) -> None:
    leave_at, _, fewest, most = layout
    for line, cells in rows:
        if len(cells) < fewest or (len(cells) > most and "".join(cells[most:]).strip()):
            raise InputError(f"{at_line(source, line)}: this is not like the other lines. {FORM}")
        if cells[leave_at] == "...":
            raise InputError(
                f'{at_line(source, line)}: "..." stands for rows that were left out. Save the '
                "whole table, as with DataFrame.to_csv."
            )


def _read_leaves(
    rows: list[Row], position: int, source: str, parser: RackParser, tile_set: TileSet
) -> NDArray[np.uint8]:
    parsed = Racks(parser, len(rows), True, False)
    parsed.read_list([cells[position].strip() for _, cells in rows], 0, len(rows))
    if parsed.bad_count:
        raise InputError(
            f"{at_line(source, rows[parsed.first_bad][0])}: {parsed.problem} "
            "For other tiles, pass tile_set= (--tile-set)."
        )
    leaves = np.empty((len(rows), LONGEST_LEAVE), np.uint8)
    too_long = parsed.copy_to(leaves, len(tile_set.counts), NO_TILE)
    if too_long:
        place = at_line(source, rows[too_long[0]][0])
        raise InputError(f"{place}: the leave is past the limit of {LONGEST_LEAVE} tiles.")
    return leaves


def _read_values(rows: list[Row], position: int, source: str) -> NDArray[np.float32]:
    values = np.array([_number(cells[position]) for _, cells in rows])
    is_good = abs(values) <= MAX_VALUE
    if not is_good.all():
        line, cells = rows[int(is_good.argmin())]
        raise InputError(
            f"{at_line(source, line)}: {quoted(cells[position].strip())} is no number, or is past "
            f"the limit of {MAX_VALUE:g}. {FORM}"
        )
    return values.astype(np.float32)


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return np.nan
