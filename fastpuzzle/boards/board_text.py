"""A board as text: a grid as people type, print or export it, or a line of CGP."""

import csv
import re
import string
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from fastpuzzle.boards.faces import FACE
from fastpuzzle.boards.rules import (
    Rules,
    changed,
    coded,
    faces_of,
    foreign_names,
    names_of,
    rules_named_in_text,
    square_name,
)
from fastpuzzle.boards.search._packed import EMPTY, MAX_BOARD_SIDE
from fastpuzzle.errors import InputError, at_line, counted, placed, quoted
from fastpuzzle.text.decoding import numbered_lines
from fastpuzzle.tiles.tile_set import TileSet

MAX_TEXT = 1 << 16
# Other programs print a premium square as one of the last six.
_EMPTY_TEXTS = {"", *".-_·", *"'\"=^~*"}
_NAMED_RULES = re.compile(r"(?mi)^ *# *rules: *([\w-]+)(?:[,;] *tile set: *([\w-]+))?")
_CGP = re.compile(r"(?:cgp +)?((?:\S+ +)??[^\s/]*+/.*)")  # It has a / in its first or second field.
_ROW_NUMBER = re.compile(r'[\s"|]*+([0-9]{1,2})(?:[":)]|\.(?= ))?')
_RULED_LINE = re.compile("[-+=_\\s\u2500-\u257f]*")


class Parsed(NamedTuple):
    rules: Rules
    cells: bytes
    rack: str = ""
    """The mover's, from CGP."""


class Row(NamedTuple):
    place: str
    squares: list[str]


def read_board(
    text: str, source: str, rules: Rules | None, tile_set: TileSet | None = None
) -> Parsed:
    """Without `rules`, they are those that the text names, with any other `tile_set`."""
    text = unicodedata.normalize("NFC", text)
    lines = [line for line in numbered_lines(text) if not line[1].lstrip(' "').startswith("#")]
    if not any(line.strip() for _, line in lines):
        raise InputError(f"{source or 'The text'} has no board.")
    if len(lines) == 1 and (cgp := _CGP.fullmatch(lines[0][1].strip())):
        with placed(source):
            return _read_cgp(cgp[1], rules, tile_set)
    rows = _grid_rows(lines, source, rules)
    named = _NAMED_RULES.search(text)
    with placed(source):
        board, own_tiles = named.groups() if named else (None, None)
        rules = rules or rules_named_in_text(board, tile_set or own_tiles, len(rows))
    has_capitals = any(square.isupper() for row in rows for square in row.squares)
    return Parsed(rules, read_rows(rows, rules, has_capitals, source))


def split_row(row: str) -> list[str]:
    return re.findall(FACE, "".join(unicodedata.normalize("NFC", row).split()))


def read_rows(rows: Sequence[Row], rules: Rules, small_is_blank: bool, source: str = "") -> bytes:
    height, width, faces = coded(rules).height, coded(rules).width, faces_of(rules)
    cells: list[int] = []
    for number, (place, squares) in enumerate(rows[:MAX_BOARD_SIDE]):
        if len(squares) < width or any(squares[width:]):
            raise InputError(
                f"{place}: the row has {counted(len(squares), 'square')}, but the board's have "
                f"{width}. Write each empty square as a dot, and start a remark with #."
            )
        for column, square in enumerate(squares[:width]):
            try:
                read = [EMPTY] if square in _EMPTY_TEXTS else faces.read(square, small_is_blank)
                if len(read) > 1:
                    raise InputError(f"{quoted(square)} is two tiles, so it needs two squares.")
            except InputError as error:
                raise InputError(
                    f"{place}, square {square_name(number, column)}: {error}"
                ) from None
            cells += read
    if len(rows) != height:
        raise InputError(
            f"{source or 'The text'} has {counted(len(rows), 'row')}, but the board has {height}. "
            "Write the empty rows too or, for another board, pass rules= (--rules)."
        )
    return bytes(cells)


def _grid_rows(lines: list[tuple[int, str]], source: str, rules: Rules | None) -> list[Row]:
    """Without the column letters, the row numbers and any frame."""
    is_numbered = sum(bool(_ROW_NUMBER.match(line)) for _, line in lines) > len(lines) / 3
    signs = (sign for sign in ",;\t" if sum(sign in line for _, line in lines) > len(lines) / 2)
    delimiter, rows = next(signs, ""), list[Row]()
    has_extra_lines = len(lines) not in ([coded(rules).height] if rules else [15, 21])
    for number, line in lines:
        place, label = at_line(source, number), _ROW_NUMBER.match(line)
        if not (delimiter or line.strip()):
            continue
        if not label and (is_numbered or has_extra_lines) and _is_column_letters(line, is_numbered):
            continue
        if is_numbered and not label and _RULED_LINE.fullmatch(line.replace(delimiter, "")):
            continue
        if label and int(label[1]) != len(rows) + 1:
            raise InputError(
                f"{place}: this is row {len(rows) + 1}, but it is numbered {label[1]}."
            )
        if delimiter:
            squares = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]
            squares = squares[bool(label) :]
        else:
            text = re.sub("[|│]", " ", line[label.end() if label else 0 :]).strip()
            text = text.removesuffix(label[1]) if label else text
            squares = split_row(text)
        rows.append(Row(place, squares))
    return rows


def _is_column_letters(line: str, may_be_short: bool) -> bool:
    letters = re.sub(r'[\s,;|"]', "", line).upper()
    return len(letters) > (0 if may_be_short else 2) and string.ascii_uppercase.startswith(letters)


def _read_cgp(line: str, rules: Rules | None, tile_set: TileSet | None) -> Parsed:
    board, *fields = line.split()
    rows = [Row(f"row {n}", _expanded(row, n)) for n, row in enumerate(board.split("/"), 1)]
    if rules is None:
        named = dict(re.findall(r"(?<![^\s;])(bdn|ld|bb) ([^\s;]+)", " ".join(fields[1:])))
        rules = rules_named_in_text(named.get("bdn"), tile_set or named.get("ld"), len(rows))
        if not re.fullmatch("[0-9]{1,7}", bonus := named.get("bb", str(rules.bingo_bonus))):
            raise InputError(
                f"the bonus {quoted(bonus)} after bb must be a number, up to a million."
            )
        if int(bonus) != rules.bingo_bonus:
            rules = changed(rules, bingo_bonus=int(bonus))
    return Parsed(
        rules, read_rows(rows, rules, True), fields[0].partition("/")[0] if fields else ""
    )


def _expanded(row: str, number: int) -> list[str]:
    squares: list[str] = []
    for run, face in re.findall(f"([0-9]+)|({FACE})", row):
        if len(run) > 2 or int(run or 0) > MAX_BOARD_SIDE or len(squares) > 2 * MAX_BOARD_SIDE:
            raise InputError(
                f"row {number}: {quoted(row)} is past the limit of {MAX_BOARD_SIDE} squares."
            )
        squares += ["."] * int(run) if run else [face]
    return squares


def in_rows(squares: list[str], rules: Rules) -> list[list[str]]:
    width = coded(rules).width
    return [squares[start : start + width] for start in range(0, len(squares), width)]


def as_grid(rules: Rules, cells: bytes) -> str:
    rows = in_rows(faces_of(rules).unmistakable(cells), rules)
    table = [list(string.ascii_uppercase[: len(rows[0])]), *rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = (" ".join(map(str.ljust, row, widths)).rstrip() for row in table)
    grid = "\n".join(f"{number or '':>2} {line}" for number, line in enumerate(lines))
    return "# rules: {}, tile set: {}\n".format(*names_of(rules)) + grid


def as_cgp(rules: Rules, cells: bytes) -> str:
    def counted_gaps(row: list[str]) -> str:
        runs = groupby(row, ".".__eq__)
        return "".join(str(len(list(run))) if is_empty else "".join(run) for is_empty, run in runs)

    board, tiles = foreign_names(rules)
    rows = "/".join(map(counted_gaps, in_rows(faces_of(rules).written(cells), rules)))
    return f"{rows} / 0/0 0 bdn {board}; ld {tiles};"
