"""A board as text: a grid as people type, print or export it, or a line of CGP."""

import csv
import re
import string
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from fastpuzzle.boards.model._codes import EMPTY, MAX_BOARD_SIDE
from fastpuzzle.boards.model.cell_notation import SQUARE_TEXT
from fastpuzzle.boards.model.rules import (
    Rules,
    changed,
    foreign_names,
    names_of,
    rules_named_in_text,
    square_name,
)
from fastpuzzle.errors import InputError, at_line, counted, placed, quoted
from fastpuzzle.text.decoding import numbered_lines
from fastpuzzle.tiles.tile_set import TileSet

MAX_TEXT = 1 << 16
# Other programs print a premium square as one of the last six.
_EMPTY_TEXTS = {"", *".-_·", *"'\"=^~*"}
_NAMED_RULES = re.compile(r"(?i)#\s*+rules:\s*+([\w-]+)")
_NAMED_TILES = re.compile(r"(?i)\btile[\s_-]set:\s*+([\w-]+)")
_CGP_OPTION = re.compile(r"(?<![^\s;])(bdn|ld|bb) ++([^\s;]+)")
_CGP = re.compile(r"(?:cgp +)?((?:\S+ +)??[^\s/]*+/.*)")  # It has a / in its first or second field.
_ROW_NUMBER = re.compile(r'[\s"|]*+([0-9]{1,2})(?:[":)]|\.(?= ))?')
_RULED_LINE = re.compile("[-+=_|:\\s\u2500-\u257f]*")
_FRAME = re.compile("[+\u2500\u2501\u2550]")


class Parsed(NamedTuple):
    rules: Rules
    cells: bytes
    rack: str = ""
    """The mover's, from CGP."""
    named_tiles: str | None = None


class Row(NamedTuple):
    place: str
    squares: list[str]
    advice: str = "Write each empty square as a dot, and start a remark with #."


def read_board(
    text: str, source: str, rules: Rules | None, tile_set: TileSet | None = None
) -> Parsed:
    """Without `rules`, they are those that the text names, with any other `tile_set`."""
    every = list(numbered_lines(unicodedata.normalize("NFC", text)))
    lines = [line for line in every if not line[1].lstrip(' "').startswith("#")]
    remarks = " ".join(line for _, line in every if line.lstrip(' "').startswith("#"))
    if not any(line.strip() for _, line in lines):
        raise InputError(f"{source or 'The text'} has no board.")
    board, tiles = (
        next(iter(form.findall(remarks)), None) for form in (_NAMED_RULES, _NAMED_TILES)
    )
    options, rack = dict[str, str](), ""
    if cgp := _CGP.fullmatch(lines[0][1].strip()):
        if len(lines) > 1:
            raise InputError(f"{at_line(source, lines[1][0])}: give only one line of CGP.")
        field, *others = cgp[1].split()
        options = dict(_CGP_OPTION.findall(" ".join(others)))
        rack = others[0].partition("/")[0] if others and others[0] not in options else ""
        with placed(source):
            rows = [_cgp_row(row, number, source) for number, row in enumerate(field.split("/"), 1)]
    else:
        rows = _grid_rows(lines, source, rules)
    board, tiles = options.get("bdn", board), options.get("ld", tiles)
    if rules is None:
        with placed(source):
            rules = _with_bonus(rules_named_in_text(board, tile_set or tiles, len(rows)), options)
    has_capitals = any(square.isupper() for row in rows for square in row.squares)
    return Parsed(rules, read_rows(rows, rules, bool(cgp) or has_capitals, source), rack, tiles)


def split_row(row: str) -> list[str]:
    return re.findall(SQUARE_TEXT, "".join(unicodedata.normalize("NFC", row).split()))


def read_rows(rows: Sequence[Row], rules: Rules, small_is_blank: bool, source: str = "") -> bytes:
    height, width, notation = rules._coded.height, rules._coded.width, rules._notation
    cells: list[int] = []
    while len(rows) > height and not any(rows[-1].squares):  # A spreadsheet may add empty rows.
        rows = rows[:-1]
    sizes = {len(row.squares) for row in rows}
    if len(sizes) == 1 and len(rows) != height and sizes != {width}:
        raise InputError(
            f"{source or 'The text'} has {len(rows)} by {sizes.pop()} squares, but the board has "
            f"{height} by {width}. For another board, pass rules= (--rules)."
        )
    for number, (place, squares, advice) in enumerate(rows[:MAX_BOARD_SIDE]):
        if len(squares) < width or any(squares[width:]):
            if long_tiles := [capital for capital in notation.capitals if len(capital) > 1]:
                advice += f" Write a tile of several letters as [{long_tiles[0]}]."
            raise InputError(
                f"{place}: the row has {counted(len(squares), 'square')}, but the board's have "
                f"{width}. {advice}"
            )
        for column, square in enumerate(squares[:width]):
            try:
                read = [EMPTY] if square in _EMPTY_TEXTS else notation.read(square, small_is_blank)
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
            "Write the empty rows too; a spreadsheet saves them if the last square has a dot."
        )
    return bytes(cells)


def _grid_rows(lines: list[tuple[int, str]], source: str, rules: Rules | None) -> list[Row]:
    """Without the column letters, the row numbers and any frame."""
    is_numbered = sum(bool(_ROW_NUMBER.match(line)) for _, line in lines) > len(lines) / 3
    signs = (sign for sign in ",;\t" if sum(sign in line for _, line in lines) > len(lines) / 2)
    delimiter, rows = next(signs, ""), list[Row]()
    has_extra_lines = len(lines) not in ([rules._coded.height] if rules else [15, 21])
    for number, line in lines:
        place, label = at_line(source, number), _ROW_NUMBER.match(line)
        if not (delimiter or line.strip()):
            continue
        if not label and (is_numbered or has_extra_lines) and _is_column_letters(line, is_numbered):
            continue
        is_ruled = not label and _RULED_LINE.fullmatch(line.replace(delimiter, ""))
        if is_ruled and (is_numbered or _FRAME.search(line)):
            continue
        if label and int(label[1]) != len(rows) + 1:
            raise InputError(
                f"{place}: this is row {len(rows) + 1}, but it is numbered {label[1]}."
            )
        if delimiter:
            squares = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]
            squares = squares[bool(label) :]
        else:
            squares = _plain_squares(line[label.end() if label else 0 :], label[1] if label else "")
        rows.append(Row(place, squares))
    return rows


def _is_column_letters(line: str, may_be_short: bool) -> bool:
    letters = re.sub(r'[\s,;|"]', "", line).upper()
    return len(letters) > (0 if may_be_short else 2) and string.ascii_uppercase.startswith(letters)


def _plain_squares(text: str, label: str) -> list[str]:
    # Between two bars, other programs give a square two characters, and a plain one spaces.
    _, *framed = re.split("[|│]", text)
    if len(framed) == 2 and "  " in framed[0] and not framed[0][1::2].strip():
        return [square.strip() for square in framed[0][::2]]
    return split_row(re.sub("[|│]", " ", text).strip().removesuffix(label))


def _with_bonus(rules: Rules, options: dict[str, str]) -> Rules:
    if not re.fullmatch("[0-9]{1,7}", bonus := options.get("bb", str(rules.bingo_bonus))):
        raise InputError(f"the bonus {quoted(bonus)} after bb must be a number, up to a million.")
    return rules if int(bonus) == rules.bingo_bonus else changed(rules, bingo_bonus=int(bonus))


def _cgp_row(row: str, number: int, source: str) -> Row:
    squares: list[str] = []
    for run, face in re.findall(f"([0-9]+)|({SQUARE_TEXT})", row):
        if len(run) > 2 or int(run or 0) > MAX_BOARD_SIDE or len(squares) > 2 * MAX_BOARD_SIDE:
            raise InputError(
                f"row {number}: {quoted(row)} is past the limit of {MAX_BOARD_SIDE} squares."
            )
        squares += ["."] * int(run) if run else [face]
    place = f"{source}, row {number}" if source else f"row {number}"
    return Row(place, squares, "In CGP, its numbers and its tiles must add up to that.")


def in_rows(squares: list[str], rules: Rules) -> list[list[str]]:
    width = rules._coded.width
    return [squares[start : start + width] for start in range(0, len(squares), width)]


def as_grid(rules: Rules, cells: bytes) -> str:
    rows = in_rows(rules._notation.unmistakable(cells), rules)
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
    rows = "/".join(map(counted_gaps, in_rows(rules._notation.written(cells), rules)))
    return f"{rows} / 0/0 0 bdn {board}; ld {tiles};"
