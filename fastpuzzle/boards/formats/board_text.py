"""A board as text: tells a grid from CGP and JSON, settles its rules, and writes a grid."""

import re
import string
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from fastpuzzle.boards.formats import board_json, cgp
from fastpuzzle.boards.formats.grid_doubts import check_fillers
from fastpuzzle.boards.formats.grids import Grid, find_grid
from fastpuzzle.boards.formats.printouts import printed_mover
from fastpuzzle.boards.formats.rule_names import GivenRules, RuleNames, own_names
from fastpuzzle.boards.formats.squares import Row, check_shape, read_squares
from fastpuzzle.boards.model._rules import AS_BLANK, EMPTY, MAX_BOARD_SIDE
from fastpuzzle.boards.model.rules import Rules
from fastpuzzle.errors import InputError, placed, warn
from fastpuzzle.text import decoding
from fastpuzzle.text.table_reader import split_grid_row

MAX_TEXT = 1 << 16
_SUPER_SIDE = 21
_NAMED_RULES = re.compile(r"(?i)#\s*+rules:\s*+([\w-]+)")
_NAMED_TILES = re.compile(r"(?i)\btile[\s_-]set:\s*+([\w-]+)")
_NUMBER_LABELS = {
    "bingo_bonus": "bonus",
    "exchange_minimum": "exchange minimum",
    "scoreless_limit": "scoreless limit",
}
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+m")
_REMARK_OR_FENCE = re.compile(r"(?m)^(?:#|//|```).*")
_GCG_LINE = re.compile(r"(?m)^(?:#player1\s|>[^:\n]{1,200}:.*\s[-+][0-9]+\s+-?[0-9])")


class ParsedBoard(NamedTuple):
    rules: Rules
    cells: bytes
    mover: cgp.Mover
    word_list: str | None


def is_gcg(text: str) -> bool:
    return bool(_GCG_LINE.search(text))


def read_board(text: str, source: str, given: GivenRules) -> ParsedBoard:
    text = _plain(text)
    if is_gcg(text):
        raise InputError(
            f"{source or 'The text'} is a game in GCG, not a board. Read it with Game.from_file "
            "(fastpuzzle board review or analyze)."
        )
    names = rule_names(text, source)
    bare = _REMARK_OR_FENCE.sub("", text)
    line = _cgp_in(text, source)

    def rules_for(side: int) -> Rules:
        with placed(source):
            return names.rules(given, "super" if side == _SUPER_SIDE else "standard")

    if line is not None:
        found = rules_for(len(line.rows))
        rows = cgp.cgp_rows(line, found._notation, source)
        grid = _exact_grid(rows, found, source, cgp.ADVICE, has_marks=False)
        return ParsedBoard(found, grid.cells, line.mover, names.word_list)
    sides = [0] if given.rules or names.board else [0, _SUPER_SIDE]
    choices = [rules_for(side) for side in sides]
    if board_json.is_json(bare):
        sizes = [(choice._coded.height, choice._coded.width) for choice in choices]
        with placed(source):
            items = board_json.json_rows(bare, sizes)
        grid = _given_grid(items, choices[-1 if len(items) == _SUPER_SIDE else 0], source)
    else:
        grid = find_grid(_in_rows_if_one_line(text, bare, choices), source, choices)
    is_ours = names.board is not None
    texts = [square for row in grid.rows for square in row.squares]
    if not is_ours:
        check_fillers(texts, grid.cells, grid.rules, source)
    cells = _settle_case(grid, texts, source, is_ours)
    return ParsedBoard(grid.rules, cells, printed_mover(text), None)


def read_rows(rows: Iterable[str], rules: Rules) -> bytes:
    """The cells of a str for each row, in which every small letter is a blank."""
    texts = [decoding.clean(row, MAX_TEXT) for row in islice(rows, 2 * MAX_BOARD_SIDE)]
    return _given_grid(texts, rules, "").cells


def rule_names(text: str, source: str) -> RuleNames:
    """What a board's text says of its rules, in CGP's options or else in remarks."""
    text = _plain(text)
    remarks = " ".join(line for line in text.split("\n") if line.lstrip(' "').startswith("#"))
    found = [pattern.search(remarks) for pattern in (_NAMED_RULES, _NAMED_TILES)]
    names = RuleNames(*(match[1] if match else None for match in found))
    for key, label in _NUMBER_LABELS.items():
        number = re.search(rf"(?i), {label}:\s*+([0-9]+)", remarks)
        if number and names.board:
            names = names._replace(**{key: number[1]})
    line = _cgp_in(text, source)
    if line is None:
        return names
    return RuleNames(*(own or other for own, other in zip(line.names, names, strict=True)))


def _plain(text: str) -> str:
    return _COLOUR_CODE.sub("", unicodedata.normalize("NFC", text)).replace("\xa0", " ")


def _cgp_in(text: str, source: str) -> cgp.Cgp | None:
    is_json = board_json.is_json(_REMARK_OR_FENCE.sub("", text))
    return None if is_json else cgp.find_cgp(text, source)


def _in_rows_if_one_line(text: str, bare: str, choices: Sequence[Rules]) -> str:
    """The text, or a line for each row if one line has all the squares. `bare` has no remarks."""
    line = bare.strip("\n")
    if "\n" in line:
        return text
    for rules in choices:
        for squares in (
            split_grid_row(line),
            rules._notation.square_pattern.findall(line),
            list(line),
        ):
            if len(squares) == rules._coded.width * rules._coded.height:
                cells = [square.strip() or "." for square in squares]
                return "\n".join(map(" ".join, in_rows(cells, rules)))
    return text


def _given_grid(items: Sequence[str | list[Any]], rules: Rules, source: str) -> Grid:
    """Each row is a text, or a list of cells."""
    rows = []
    for number, item in enumerate(items, 1):
        if isinstance(item, list):
            squares = ["" if cell is None else str(cell).strip() for cell in item]
        else:
            squares = rules._notation.square_pattern.findall(unicodedata.normalize("NFC", item))
            if len(squares) < len(item) == rules._coded.width and " " in item and "." not in item:
                squares = [square.strip() for square in item]  # A space is an empty square.
        rows.append(Row(f"{source}, row {number}" if source else f"row {number}", squares))
    advice = "Write each empty square as a dot."
    return _exact_grid(rows, rules, source, advice, has_marks=True)


def _exact_grid(rows: list[Row], rules: Rules, source: str, advice: str, has_marks: bool) -> Grid:
    check_shape(rows, rules, source, advice)
    cells, errors = read_squares(rows, rules, has_marks)
    if errors:
        raise errors[0]
    return Grid(rules, rows, cells, errors)


def _settle_case(grid: Grid, texts: list[str], source: str, is_ours: bool) -> bytes:
    """Small letters are blanks, unless there are no capitals, or only the capitals can be."""
    tiles = [at for at, cell in enumerate(grid.cells) if cell != EMPTY and texts[at][0] != "?"]
    small = [at for at in tiles if texts[at].islower()]
    capitals = [at for at in tiles if texts[at].isupper()]
    blanks = grid.rules.tile_set.blanks
    if capitals and (is_ours or len(small) <= blanks):
        return grid.cells
    if capitals:
        problem = f"{source or 'The text'} has more small letters than the set has blanks"
        # The capital of "Windy" may be no blank at all.
        if len(capitals) > blanks or any(_starts_a_word(grid, at) for at in capitals):
            raise InputError(
                f"{problem}. Write all the tiles in one case, with a ? before each blank."
            )
        warn(f"{problem}, so its capitals are taken for the blanks.")
    cells = bytearray(grid.cells)
    for at in [*small, *capitals]:
        cells[at] ^= AS_BLANK
    return bytes(cells)


def _starts_a_word(grid: Grid, square: int) -> bool:
    """Whether a tile is the first of a word, across or down."""
    width = grid.rules._coded.width
    row, column = divmod(square, width)
    across = grid.cells[row * width : (row + 1) * width], column
    down = grid.cells[column::width], row
    for line, position in across, down:
        padded = bytes([EMPTY]) + line + bytes([EMPTY])
        if padded[position] == EMPTY != padded[position + 2]:
            return True
    return False


def in_rows(squares: list[str], rules: Rules) -> list[list[str]]:
    width = rules._coded.width
    return [squares[start : start + width] for start in range(0, len(squares), width)]


def as_grid(rules: Rules, cells: bytes) -> str:
    rows = in_rows(rules._notation.unmistakable(cells), rules)
    table = [list(string.ascii_uppercase[: len(rows[0])]), *rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    names = own_names(rules)
    numbers = "".join(f", {_NUMBER_LABELS[key]}: {n}" for key, n in names.numbers.items())
    lines = [f"# rules: {names.board}, tile set: {names.tiles}{numbers}"]
    for number, row in enumerate(table):
        squares = " ".join(map(str.ljust, row, widths)).rstrip()
        lines.append(f"{number or '':>2} {squares}")
    return "\n".join(lines)
