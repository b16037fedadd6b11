"""Finds a board in a text, as people type, print or export one.

The grid is the block of lines that has the board's size, whatever stands above it, below it or to
its right. Each way of splitting lines into squares is tried, until one gives such a block.
"""

import csv
import re
import string
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from fastpuzzle.boards.model.cell_notation import CellNotation
from fastpuzzle.boards.model.rules import Rules
from fastpuzzle.boards.model.squares import FILLERS, Row, check_shape, read_squares
from fastpuzzle.errors import InputError, at_line

_ADVICE = "Write each empty square as a dot, and start a remark with #."
_MOST_EXTRA_LINES = 4  # that have the grid's width, and are no part of it
_LONGEST_LINE = 1_000
_BAR = re.compile("[|│┃║]")
_ROW_NUMBER = re.compile(r'[\s"|│]*+([0-9]{1,2})(?:[":)]|\.(?= ))?')
_RULED_LINE = re.compile("[-+=_|:,;\\s\u2500-\u257f]*")
_FRAME = re.compile("[+\u2500\u2501\u2550]|\\|[ :]*---")


class _Line(NamedTuple):
    number: int
    label: int | None
    """The row's number, as it is printed."""
    squares: list[str]


_Splitter = Callable[[str, bool], list[str]]
"""Gives the squares of a line, which may be known to follow a row number."""


class Grid(NamedTuple):
    rules: Rules
    rows: list[Row]
    cells: bytes
    errors: list[InputError]


def find_grid(text: str, source: str, choices: Sequence[Rules]) -> Grid:
    """The one grid in the text, under the first of some rules that it fits."""
    numbered = [
        (number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if line and len(line) <= _LONGEST_LINE
    ]
    without_remarks = [pair for pair in numbered if not pair[1].lstrip(' "').startswith("#")]
    # Some programs mark a premium square with #, so a row may look like a remark.
    versions = [without_remarks] if without_remarks == numbered else [without_remarks, numbered]
    nearest: Grid | None = None
    misfits: list[tuple[Rules, list[_Line]]] = []
    for rules, version, has_labels in product(choices, versions, (True, False)):
        for split, has_spaces in _splitters(text, rules):
            lines = _split_lines(version, split, has_labels, has_spaces, rules)
            grids = list(_grids_in(lines, rules, source, has_spaces))
            good = [grid for grid in grids if not grid.errors]
            if len({grid.cells for grid in good}) > 1:
                raise _ambiguous(good, source)
            if good:
                return good[0]
            for grid in grids:
                if nearest is None or len(grid.errors) < len(nearest.errors):
                    nearest = grid
            if not has_spaces:
                misfits.append((rules, lines))
    if nearest is not None:
        raise nearest.errors[0]
    raise _wrong_shape(misfits, source)


def _splitters(text: str, rules: Rules) -> Iterator[tuple[_Splitter, bool]]:
    """Each way to split a line, and whether it takes a space for an empty square."""
    notation = rules._notation
    width = rules._coded.width
    for delimiter in ",;\t|":
        if 2 * text.count(delimiter) >= max(width - 1, 1) * rules._coded.height:
            yield partial(_by_delimiter, delimiter, notation, width), False
            if delimiter in ",;" and 2 * text.count(delimiter) >= text.count(" ") + len(text) / 4:
                return  # It is CSV, and its commas are no squares.
    yield partial(_by_tokens, re.compile(r"[^\s|│┃║]+"), notation, width), False
    yield partial(_by_tokens, notation.square_pattern, notation, width), False
    for pitch in 2, 1:
        yield partial(_by_pitch, pitch, width), True


def _by_delimiter(
    delimiter: str, notation: CellNotation, width: int, line: str, has_label: bool
) -> list[str]:
    if delimiter == "|":
        line = line.strip().removeprefix("|").removesuffix("|")
    elif has_label:
        line = line.lstrip(" ").removeprefix(delimiter)
    squares = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter), [])]
    if len(squares) > width and (not squares[width] or not _is_square(squares[width], notation)):
        return squares[:width]
    return squares


def _by_tokens(
    pattern: re.Pattern[str], notation: CellNotation, width: int, line: str, has_label: bool
) -> list[str]:
    tokens = [token for token in pattern.finditer(line) if not _BAR.fullmatch(token[0])]
    if len(tokens) > width:
        rest = line[tokens[width - 1].end() :]
        if _is_set_apart(rest) or (rest[0] == " " and not _is_squares(rest.split()[0], notation)):
            del tokens[width:]
    return [token[0] for token in tokens]


def _by_pitch(pitch: int, width: int, line: str, has_label: bool) -> list[str]:
    """Each square takes one character or two, and an empty one may be a space."""
    is_framed = bool(_BAR.match(line.lstrip()))
    if is_framed:
        line = line.lstrip()[1:]
    elif has_label:
        line = line[1:]
    length = pitch * (width - 1) + 1
    # Editors drop the spaces at a line's end, but then only a number or a bar shows it to be a row.
    if len(line) < length and not (is_framed or has_label):
        return []
    inside, rest = line[:length].ljust(length), line[length:]
    if (pitch == 2 and inside[1::2].strip()) or (rest.strip() and not _is_set_apart(rest)):
        return []
    return [square.strip() for square in inside[::pitch]]


def _is_set_apart(rest: str) -> bool:
    """Whether the rest of a line stands clear of the row before it."""
    return rest.startswith(("  ", "\t")) or bool(_BAR.match(rest.lstrip()))


def _is_square(text: str, notation: CellNotation) -> bool:
    return text in FILLERS or notation.is_tile(text)


def _is_squares(text: str, notation: CellNotation) -> bool:
    """Whether a text carries on the row: it is one square, or has an empty one."""
    return _is_square(text, notation) or (text[0] in FILLERS and not text.startswith("->"))


def _split_lines(
    numbered: list[tuple[int, str]],
    split: _Splitter,
    has_labels: bool,
    has_spaces: bool,
    rules: Rules,
) -> list[_Line]:
    """The lines that could be rows: not column headings, frames or, if rows have labels, others."""
    width = rules._coded.width
    lines = []
    for number, line in numbered:
        label = _ROW_NUMBER.match(line) if has_labels else None
        if has_labels and label is None:
            continue
        squares = split(line[label.end() :] if label else line, has_labels)
        is_empty_record = len(squares) > 1 and not any(squares)
        is_ruled = not label and not is_empty_record and _RULED_LINE.fullmatch(line)
        if is_ruled and (len(squares) != width or _FRAME.search(line)):
            continue
        if not _is_heading(squares, width) and (squares or not has_spaces):
            lines.append(_Line(number, int(label[1]) if label else None, squares))
    return lines


def _is_heading(squares: list[str], width: int) -> bool:
    """Whether these are the columns' letters, or their numbers from 0 or 1."""
    shown = [square.upper() for square in squares if square]
    numbers = list(map(str, range(width + 1)))
    # On a very narrow board, "ABC" may well be a row.
    if shown == list(string.ascii_uppercase[:width]):
        return width > 4 or len(squares) != width
    return width > 1 and shown in (numbers[:-1], numbers[1:], numbers[1:-1])


def _grids_in(lines: list[_Line], rules: Rules, source: str, has_spaces: bool) -> Iterator[Grid]:
    height = rules._coded.height
    for run in _runs(lines, rules._coded.width):
        if has_spaces and any(FILLERS.intersection(line.squares) - {"", "-"} for line in run):
            continue
        run = _trimmed(run, height, starts_the_text=run[0] is lines[0])
        if len(run) > height + _MOST_EXTRA_LINES:
            continue
        for start in range(len(run) - height + 1):
            block = run[start : start + height]
            rows = [Row(at_line(source, line.number), line.squares) for line in block]
            cells, errors = read_squares(rows, rules, has_marks=True)
            yield Grid(rules, rows, cells, _misnumbered(block, source) + errors)


def _runs(lines: list[_Line], width: int) -> Iterator[list[_Line]]:
    """The unbroken runs of lines that have the board's width."""
    run: list[_Line] = []
    for line in [*lines, _Line(0, None, [])]:
        starts_again = len(run) > 1 and line.label is not None and line.label == run[0].label
        if run and (len(line.squares) != width or starts_again):
            yield run
            run = []
        if len(line.squares) == width:
            run.append(line)


def _trimmed(run: list[_Line], height: int, starts_the_text: bool) -> list[_Line]:
    """A run that is too long, without the lines at its ends that only happen to fit."""
    [(filler, _)] = Counter(text for line in run for text in line.squares).most_common(1)
    start, stop = 0, len(run)
    while stop - start > height and filler not in run[start].squares:
        start += 1
    while stop - start > height and filler not in run[stop - 1].squares:
        stop -= 1
    # A spreadsheet may add empty rows. Below a title, though, the first may be the one too many.
    if starts_the_text and all(len(text) < 4 for text in run[start].squares):
        while stop - start > height and not any(run[stop - 1].squares):
            stop -= 1
    return run[start:stop]


def _misnumbered(block: list[_Line], source: str) -> list[InputError]:
    """pandas numbers its rows from 0."""
    first = 0 if block[0].label == 0 else 1
    return [
        InputError(
            f"{at_line(source, line.number)}: this is row {row}, but it is numbered {label}."
        )
        for row, line in enumerate(block, first)
        if (label := line.label) not in (None, row)
    ]


def _ambiguous(grids: list[Grid], source: str) -> InputError:
    first = grids[0]
    second = next(grid for grid in grids if grid.cells != first.cells)
    starts = [grid.rows[0].place.removeprefix(f"{source}, ") for grid in (first, second)]
    return InputError(
        f"{source or 'The text'} has more than {len(first.rows)} rows, so a board could start in "
        f"{starts[0]} or in {starts[1]}. Keep only one board's rows, or number them."
    )


def _wrong_shape(misfits: list[tuple[Rules, list[_Line]]], source: str) -> InputError:
    """Judge the reading that comes nearest to a grid."""

    def nearness(misfit: tuple[Rules, list[_Line]]) -> tuple[bool, int, int]:
        rules, lines = misfit
        widths = Counter(len(line.squares) for line in lines)
        usual = max((min(width, count) for width, count in widths.items()), default=0)
        fitting = widths[rules._coded.width]
        return 2 * fitting > rules._coded.height, usual, fitting

    rules, lines = max(misfits, key=nearness)
    if not lines:
        return InputError(f"{source or 'The text'} has no board.")
    widths = Counter(len(line.squares) for line in lines)
    usual = max(widths, key=lambda width: min(width, widths[width]))
    full = [at for at, line in enumerate(lines) if len(line.squares) == usual]
    start, stop = full[0], full[-1] + 1
    # A first or a last row that is wrong lies just outside the others.
    if stop - start == rules._coded.height - 1 and usual == rules._coded.width:
        outside = [at for at in (start - 1, stop) if 0 <= at < len(lines)]
        for at in outside:
            if FILLERS.intersection(lines[at].squares):
                start, stop = min(start, at), max(stop, at + 1)
                break
    rows = [Row(at_line(source, line.number), line.squares) for line in lines[start:stop]]
    try:
        check_shape(rows, rules, source, _ADVICE)
    except InputError as error:
        return error
    return InputError(f"{source or 'The text'} has no board. {_ADVICE}")
