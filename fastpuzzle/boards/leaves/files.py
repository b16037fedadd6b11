"""Leave values in files: CSV, and through `klv` the binary forms."""

import gzip
import io
import os
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.leaves import klv
from fastpuzzle.boards.leaves.values import MAX_RANKS, MAX_VALUE, multisets_of, zero_values
from fastpuzzle.boards.model._codes import MAX_RACK_SIZE, NO_TILE
from fastpuzzle.boards.model.cell_notation import CellNotation
from fastpuzzle.errors import InputError, at_line, placed, quoted
from fastpuzzle.text import decoding
from fastpuzzle.text.csv_records import CsvReader
from fastpuzzle.tiles._bag import spell_racks
from fastpuzzle.tiles._parse import RackParser, Racks
from fastpuzzle.tiles.alphabet import Alphabet
from fastpuzzle.tiles.notation import USUAL_BLANKS
from fastpuzzle.tiles.tile_set import TileSet
from fastpuzzle.words.lexicon import Lexicon

_LONGEST_LEAVE = MAX_RACK_SIZE - 1
_LEAVES_AT_ONCE = 1 << 16
_HEADINGS = "leave", "leaves", "rack", "tiles"
_FORM = "Write a leave and its value on each line, as in ?AE,12.5."

Chunk = tuple[NDArray[np.uint8], NDArray[np.float32]]
"""Some leaves, as rows of kinds, and their values"""


def read_leaves(
    path: decoding.FilePath, tile_set: TileSet, rack_size: int
) -> tuple[int, NDArray[np.float32]]:
    """The size of rack, which is larger if the leaves need that, and each rank's value."""
    source, multisets = decoding.name_of(path), multisets_of(tile_set)
    is_klv = os.fsdecode(path).lower().removesuffix(".gz").endswith((".klv", ".klv2"))
    values, count = np.zeros(0, np.float32), 0
    for leaves, given in [klv.read(path, tile_set)] if is_klv else _read_csv(path, tile_set):
        count += len(given)
        rack_size = max(rack_size, int((leaves != NO_TILE).any(axis=0).sum()) + 1)
        if len(values) < multisets.up_to(rack_size - 1):
            with placed(source):
                values, earlier = zero_values(tile_set, rack_size) + np.nan, values
            values[: len(earlier)] = earlier
        ranks = multisets.ranks(leaves)
        earlier, values[ranks] = values[ranks], given
        for at in np.flatnonzero((values[ranks] != given) | (abs(earlier - given) > 0))[:1]:
            leave = CellNotation(tile_set).in_capitals(leaves[at][leaves[at] != NO_TILE].tolist())
            raise InputError(f"{source} gives the leave {quoted(leave)} two different values.")
    if not count:
        raise InputError(f"{source} has no leaves. {_FORM}")
    values[0] = 0
    return rack_size, np.nan_to_num(values, copy=False)


def _read_csv(path: decoding.FilePath, tile_set: TileSet) -> Iterator[Chunk]:
    source, delimiter = decoding.name_of(path), ""
    parser = Alphabet(Lexicon([]), tile_set, USUAL_BLANKS, False).parser
    for first, text in decoding.read_chunks(path, flag=""):
        if first > MAX_RANKS:
            raise InputError(f"{source} is past the limit of {MAX_RANKS:,} lines.")
        if text.isspace():
            continue
        is_first = not delimiter
        lines = io.StringIO(text).readlines()
        signs = (
            sign for line in reversed(lines) if line[0] != "#" for sign in "\t;," if sign in line
        )
        delimiter = delimiter or next(signs, ",")
        reader = CsvReader([lines], delimiter, stray_quotes=True)
        is_plain = "#" not in text and f"\n{delimiter}\n" not in "\n" + text
        cells = reader.take_plain(2) if is_plain else []
        numbers = list(range(first, first + len(cells) // 2))
        for record in reader:
            if "".join(record).strip() and not record[0].startswith("#"):
                if len(record) < 2 or "".join(record[2:]).strip():
                    raise InputError(f"{at_line(source, first + reader.line - 1)}: {_FORM}")
                cells += record[:2]
                numbers.append(first + reader.line - 1)
        is_headed = is_first and cells and cells[0].strip().lower() in _HEADINGS
        if is_headed and not any(map(str.isdigit, cells[1])):  # LEAVE is also a leave.
            del cells[:2], numbers[0]
        if cells:
            yield _parse(cells, numbers, source, parser, len(tile_set.counts))


def _parse(
    cells: list[str], lines: list[int], source: str, parser: RackParser, blank: int
) -> Chunk:
    parsed, leaves = (
        Racks(parser, len(lines), True, False),
        np.empty((len(lines), _LONGEST_LEAVE), np.uint8),
    )
    parsed.read_list(list(map(str.strip, cells[::2])), 0, len(lines))
    if parsed.bad_count:
        raise InputError(
            f"{at_line(source, lines[parsed.first_bad])}: {parsed.problem} "
            "For other tiles, pass tile_set= (--tile-set)."
        )
    for at in parsed.copy_to(leaves, blank, NO_TILE):
        raise InputError(
            f"{at_line(source, lines[at])}: the leave is past the limit of {_LONGEST_LEAVE} tiles."
        )
    values = np.fromiter(map(_number, cells[1::2]), np.float64, len(lines))
    for at in np.flatnonzero(~(abs(values) <= MAX_VALUE)).tolist():
        raise InputError(
            f"{at_line(source, lines[at])}: {quoted(cells[2 * at + 1])} is no number, or is past "
            f"the limit of {MAX_VALUE:g}. {_FORM}"
        )
    return leaves, values.astype(np.float32)


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return np.nan


def check_name(path: str, tile_set: TileSet) -> None:
    if not path.lower().endswith((".csv", ".csv.gz", ".klv2")) and path != "-":
        raise InputError(f"{quoted(path)} must end in .csv, .csv.gz or .klv2.")
    if path.lower().endswith(".klv2"):
        klv.check_tiles(tile_set)


def write_leaves(file: BinaryIO, path: str, tile_set: TileSet, values: NDArray[np.float32]) -> None:
    ranks = np.flatnonzero(values) if values.any() else np.ones(1, np.int64)
    leaves = multisets_of(tile_set).with_ranks(ranks, _LONGEST_LEAVE)
    # In files the blank comes first.
    blank = len(tile_set.counts)
    leaves = np.sort(
        np.where(leaves == NO_TILE, NO_TILE, (leaves + 1) % (blank + 1)).astype(np.uint8)
    )
    if path.lower().endswith(".klv2"):
        pieces = iter([klv.as_klv2(leaves, values[ranks])])
    else:
        pieces = _as_csv(leaves, values[ranks], CellNotation(tile_set))
    for piece in pieces:
        file.write(gzip.compress(piece, 6, mtime=0) if path.lower().endswith(".gz") else piece)


def _as_csv(
    leaves: NDArray[np.uint8], values: NDArray[np.float32], notation: CellNotation
) -> Iterator[bytes]:
    spellings = [
        notation.in_capitals([kind]) for kind in chain([notation.blank], range(notation.blank))
    ]
    for start in range(0, len(values), _LEAVES_AT_ONCE):
        at = slice(start, start + _LEAVES_AT_ONCE)
        texts = spell_racks(spellings, leaves[at], _LONGEST_LEAVE * max(map(len, spellings)))
        lines = map("{},{}\n".format, texts.tolist(), values[at].astype(str).tolist())
        yield "".join(lines).encode()
