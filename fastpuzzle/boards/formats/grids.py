"""Finds a board in a text, as people type, print or export one.

The grid is the block of lines that has the board's size, whatever stands above it, below it or to
its right. Each way of splitting lines into squares is tried, until one gives such a block.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from fastpuzzle.boards.formats import grid_doubts
from fastpuzzle.boards.formats.grid_doubts import Line, carries_on
from fastpuzzle.boards.formats.squares import FILLERS, Row, check_shape, read_squares
from fastpuzzle.boards.model.cell_notation import CellNotation
from fastpuzzle.boards.model.rules import Rules
from fastpuzzle.errors import InputError, at_line
from fastpuzzle.text.spaced_rows import (
    exact_widths,
    heading_spans,
    is_heading,
    of_exact_width,
    under_headings,
)
from fastpuzzle.text.table_reader import DELIMITERS, find_delimiter, split_line

_ADVICE = "Write each empty square as a dot, and start a remark with #."
_MOST_EXTRA_LINES = 4  # that have the grid's width, and are no part of it
_LONGEST_LINE = 1_000
_BARS = str.maketrans("│┃║", "|||")
_TOKEN = re.compile(r"[^\s|]+")
_ROW_NUMBER = re.compile(r'[\s"|]*+([0-9]{1,2})(?:[":)]|\.(?= ))?')
_RULED_LINE = re.compile("[-+=_|:,;\\s\u2500-\u257f]*")
_FRAME = re.compile("\\+[-=]{2}|[\u2500\u2501\u2550]|\\|[ :]*---")
# The column headings of a printed table: "0  1  2  ...  13  14"
_CUT_HEADING = re.compile(r"(?m)^ *+(?:0 ++1|1 ++2|A ++B) ++(?:\w++ ++)*+\.\.\. ++\w")


class _Splitter(NamedTuple):
    split: Callable[[str, int], list[str]]
    """Gives the cells of a line, from the position where its row number ends, or 0."""
    is_table: bool = False
    """Whether it also gives the cells to the right of the board."""
    has_spaces: bool = False
    """Whether it takes a space for an empty square."""


class Grid(NamedTuple):
    rules: Rules
    rows: list[Row]
    cells: bytes
    errors: list[InputError]
    spare: str | None = None
    """The word "columns" or "rows", if a table has empty ones before the board and after it."""


def find_grid(text: str, source: str, choices: Sequence[Rules]) -> Grid:
    """The one grid in the text, under the first of some rules that it fits."""
    if _CUT_HEADING.search(text):
        raise InputError(
            f'{source or "The text"} leaves out columns, where it has "...". Save the whole table, '
            "as with DataFrame.to_csv."
        )
    text = text.translate(_BARS)
    numbered = [
        (number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if line and len(line) <= _LONGEST_LINE
    ]
    without_remarks = [pair for pair in numbered if not pair[1].lstrip(' "').startswith("#")]
    # Some programs mark a premium square with #, so a row may look like a remark.
    versions = [without_remarks] if without_remarks == numbered else [without_remarks, numbered]
    nearest: Grid | None = None
    misfits: list[tuple[Rules, list[Line]]] = []
    for rules, version, has_labels in product(choices, versions, (True, False)):
        for splitter in _splitters(text, rules):
            lines, is_lettered = _split_lines(version, splitter, has_labels, rules)
            grids = list(_grids_in(lines, rules, source, splitter.has_spaces, is_lettered))
            good = [grid for grid in grids if not grid.errors]
            if len({grid.cells for grid in good}) > 1:
                raise _ambiguous(good, source)
            if good and good[0].spare:
                raise InputError(
                    f"{source or 'The text'} has more empty {good[0].spare} than the board, so the "
                    "first may be a margin. Remove the spare ones, or add the board's row numbers."
                )
            if good:
                return good[0]
            for grid in grids:
                if nearest is None or len(grid.errors) < len(nearest.errors):
                    nearest = grid
            if not splitter.has_spaces:
                misfits.append((rules, lines))
    if nearest is not None:
        raise nearest.errors[0]
    if _has_spaces_for_squares(text, choices[0]):
        raise InputError(
            f"{source or 'The text'} seems to have spaces for empty squares, but no whole board "
            f"lines up under column headings, or has rows of just the board's width. {_ADVICE}"
        )
    raise _wrong_shape(misfits, source)


def _has_spaces_for_squares(text: str, rules: Rules) -> bool:
    fillers = sum(map(text.count, [*FILLERS - {""}, *DELIMITERS.replace("|", "")]))
    area = rules._coded.width * rules._coded.height
    return "   " in text and 4 * fillers < area and text.count("|") < area / 2


def _splitters(text: str, rules: Rules) -> Iterator[_Splitter]:
    notation = rules._notation
    width = rules._coded.width
    delimiter = find_delimiter(text)
    if delimiter and 2 * text.count(delimiter) >= max(width - 1, 1) * rules._coded.height:
        yield _Splitter(partial(_by_delimiter, delimiter), is_table=True)
        if delimiter in ",;" and 2 * text.count(delimiter) >= text.count(" ") + len(text) / 4:
            return  # It is CSV, and its commas are no squares.
    yield _Splitter(partial(_by_tokens, _TOKEN, notation, width))
    yield _Splitter(partial(_by_tokens, notation.square_pattern, notation, width))
    if columns := heading_spans(text, width):
        yield _Splitter(partial(under_headings, columns), has_spaces=True)
    for length, offset in exact_widths(width):
        yield _Splitter(partial(of_exact_width, length, offset, width), has_spaces=True)


def _by_delimiter(delimiter: str, line: str, start: int) -> list[str]:
    line = line[start:]
    if delimiter == "|":
        line = line.strip().removeprefix("|").removesuffix("|")
    elif start:
        line = line.lstrip(" ").removeprefix(delimiter)
    return [cell.strip() for cell in split_line(line, delimiter)]


def _by_tokens(
    pattern: re.Pattern[str], notation: CellNotation, width: int, line: str, start: int
) -> list[str]:
    tokens = [token for token in pattern.finditer(line, start) if token[0] != "|"]
    squares = [token[0] for token in tokens]
    if len(tokens) > width:
        rest = line[tokens[width - 1].end() :]
        # A wide gap ends the row only if its own squares have no such gaps.
        has_wide_gaps = width > 1 and _is_set_apart(line[tokens[width - 2].end() :])
        if _is_set_apart(rest) and not has_wide_gaps:
            return squares[:width]
        if rest[0] in " \t|" and not _goes_on(rest, squares[:width], notation):
            return squares[:width]
    return squares


def _is_set_apart(rest: str) -> bool:
    """Whether the rest of a line stands clear of the row before it."""
    return rest.startswith(("  ", "\t")) or rest.lstrip().startswith("|")


def _goes_on(rest: str, squares: list[str], notation: CellNotation) -> bool:
    """Whether the rest of a line starts with one more square, or with several and an empty one."""
    text = _TOKEN.findall(rest)[0]
    return carries_on(text, squares, notation) or (text[0] in FILLERS and not text.startswith("->"))


def _split_lines(
    numbered: list[tuple[int, str]], splitter: _Splitter, has_labels: bool, rules: Rules
) -> tuple[list[Line], bool]:
    """The lines that could be rows, and whether the letters of just the board's columns head them.

    Those are not the headings, a frame or, if rows have labels, any line without one.
    """
    width = rules._coded.width
    lines = []
    is_lettered = False
    for number, line in numbered:
        numeral = _ROW_NUMBER.match(line) if has_labels else None
        if has_labels and numeral is None:
            continue
        label = int(numeral[1]) if numeral else None
        cells = splitter.split(line, numeral.end() if numeral else 0)
        squares = cells[:width] if splitter.is_table else cells
        is_empty_record = len(cells) > 1 and not any(cells)
        is_ruled = not numeral and not is_empty_record and _RULED_LINE.fullmatch(line)
        if is_ruled and (len(squares) != width or _FRAME.search(line)):
            continue
        # A row with a number is no heading, even if its tiles are ABCDE.
        if not label and (is_heading(cells, width) or is_heading(squares, width)):
            is_lettered = cells[0].isalpha() and is_heading(cells, width)
            continue
        if squares or not splitter.has_spaces:
            lines.append(Line(number, label, squares, cells[len(squares) :]))
    return lines, is_lettered


def _grids_in(
    lines: list[Line], rules: Rules, source: str, has_spaces: bool, is_lettered: bool
) -> Iterator[Grid]:
    height = rules._coded.height
    for whole in _runs(lines, rules._coded.width):
        if has_spaces and any(FILLERS.intersection(line.squares) - {"", "-"} for line in whole):
            continue
        run = _trimmed(whole, height, starts_the_text=whole[0] is lines[0])
        if len(run) > height + _MOST_EXTRA_LINES:
            continue
        for start in range(len(run) - height + 1):
            block = run[start : start + height]
            rows = [Row(at_line(source, line.number), line.squares) for line in block]
            cells, errors = read_squares(rows, rules, has_marks=True)
            errors = [
                *grid_doubts.misnumbered(block, run, source),
                *grid_doubts.too_long(block, rules._notation, source),
                *errors,
                *grid_doubts.titles(block, cells, rules, source),
            ]
            spare = None if is_lettered else grid_doubts.spare_lines(block, whole)
            yield Grid(rules, rows, cells, errors, spare)


def _runs(lines: list[Line], width: int) -> Iterator[list[Line]]:
    """The unbroken runs of lines that have the board's width."""
    run: list[Line] = []
    for line in [*lines, Line(0, None, [], [])]:
        starts_again = len(run) > 1 and line.label is not None and line.label == run[0].label
        if run and (len(line.squares) != width or starts_again):
            yield run
            run = []
        if len(line.squares) == width:
            run.append(line)


def _trimmed(run: list[Line], height: int, starts_the_text: bool) -> list[Line]:
    """A run that is too long, without the lines at its ends that only happen to fit."""
    [(filler, _)] = Counter(text for line in run for text in line.squares).most_common(1)
    start, stop = 0, len(run)
    while stop - start > height and filler not in run[start].squares:
        start += 1
    while stop - start > height and filler not in run[stop - 1].squares:
        stop -= 1
    # A spreadsheet may add empty rows. Below a title, though, the first may be the one too many,
    # and a table that is also too wide may be a larger board.
    first = run[start]
    is_first_row = all(len(text) < 4 for text in first.squares)
    if starts_the_text and is_first_row and not first.beyond:
        while stop - start > height and not any(run[stop - 1].squares):
            stop -= 1
    return run[start:stop]


def _ambiguous(grids: list[Grid], source: str) -> InputError:
    first = grids[0]
    second = next(grid for grid in grids if grid.cells != first.cells)
    starts = [grid.rows[0].place.removeprefix(f"{source}, ") for grid in (first, second)]
    return InputError(
        f"{source or 'The text'} has more than {len(first.rows)} rows, so a board could start in "
        f"{starts[0]} or in {starts[1]}. Keep only one board's rows, or number them."
    )


def _wrong_shape(misfits: list[tuple[Rules, list[Line]]], source: str) -> InputError:
    """Judge the reading that comes nearest to a grid."""

    def nearness(misfit: tuple[Rules, list[Line]]) -> tuple[bool, int, int]:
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
    rows = []
    for line in lines[start:stop]:
        # Below the board's last row, the cells to its right are more likely squares than notes.
        beyond = line.beyond if stop - start > rules._coded.height else []
        rows.append(Row(at_line(source, line.number), line.squares + beyond))
    try:
        check_shape(rows, rules, source, _ADVICE)
    except InputError as error:
        return error
    return InputError(f"{source or 'The text'} has no board. {_ADVICE}")
