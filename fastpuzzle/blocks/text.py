"""The text of a grid: reads one as people type it, and writes the boxed drawing."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

from fastpuzzle.blocks.grid import Symbol, split_cells
from fastpuzzle.errors import InputError, counted, quoted
from fastpuzzle.runtime._limits import MAX_SIDE
from fastpuzzle.text.decoding import JSON_START, MAX_LINE, numbered_lines
from fastpuzzle.text.literals import read_literal
from fastpuzzle.text.values import without_decimals

MAX_TEXT = 1 << 27
_MAX_LINES = 5 * MAX_SIDE
_MAX_DIFFERENT_CELLS = 100 * MAX_SIDE
_WIDE_HEADINGS = 2
_SAMPLE_ROWS = 99
# A line is a row if this share of its cells are the grid's symbols.
_KNOWN_SHARE = 2 / 3
_SHORTEST_PROSE_WORD = 3
_ROWS_WITH_A_SYMBOL = 1 / 3  # at least, however the blocks are turned
_BARS = str.maketrans("│┃║", "|||")
_BORDER = re.compile(r"[-+=_|:\s,;─-╿]*")  # +---+---+
_PROSE_COMMENT = re.compile(r"\s*#\s.*\w\w")  # "# from the Sunday paper"
_REMARK = re.compile(r"\s#\s*[^\W\d_]{3}.*")  # the end of "1 2 3 4 # row 1"
_QUESTION = re.compile(r"Turn exactly ([0-9][0-9,]{0,8}) block")
_END_OF_TEXT = 1_000
_CELL = re.compile(r"[^\s,;]+")  # each number of "10, 2, 7"
_BETWEEN_BOXES = re.compile(r"\|\s*\|")  # the middle of "| C | D | | I | H |"
_BETWEEN_CELLS = re.compile(r"\||(?<=\w)\s?[,;]")  # each sign of "1, 2 | 3, 4"


class TextLine(NamedTuple):
    number: int
    text: str
    cells: list[str]
    block: int | None
    """The size of the blocks, if the line shows it."""


def question(rotated: int | None) -> str:
    blocks = "as few blocks as you can"
    if rotated is not None:
        blocks = f"exactly {counted(rotated, 'block')}"
    return f"Turn {blocks}, so that each row and column has each symbol once."


def find_question(text: str) -> int | None:
    found = _QUESTION.search(text[-_END_OF_TEXT:])
    return int(found[1].replace(",", "")) if found else None


def find_json(text: str) -> dict[str, Any] | None:
    """What `blocks generate --format json` prints, or just its rows, if the text is that."""
    if not JSON_START.match(text):
        return None
    saved = read_literal(text)
    fields = saved if isinstance(saved, dict) else {"grid": saved}
    if not isinstance(fields.get("grid"), list):
        raise InputError('the JSON has no rows under "grid".')
    return fields


def find_grid(text: str) -> tuple[list[TextLine], int | None]:
    """The lines of the grid, without any prose around it, and the block size that they show."""
    lines: list[TextLine] = []
    shared: dict[str, str] = {}  # one string for all equal cells, to save memory
    too_wide = 0
    hash_is_symbol = "#" in text and _has_hash_symbol(text)
    for count, (number, line) in enumerate(numbered_lines(text)):
        too_long = len(line) > MAX_LINE or count > _MAX_LINES or len(shared) > _MAX_DIFFERENT_CELLS
        if too_long:
            raise InputError(f"line {number} is past the limit of {MAX_SIDE:,} cells on a side.")
        if _is_comment(line, hash_is_symbol) or _is_border(line):
            continue
        if not hash_is_symbol:
            line = line.partition("#")[0]
        cells, block = _read_line(line)
        # A grid may have a heading or two that are wider than its rows.
        too_wide += len(cells) > MAX_SIDE + 1
        if too_wide > _WIDE_HEADINGS:
            raise InputError(f"line {number} is past the limit of {MAX_SIDE:,} cells on a side.")
        if "." in line:
            cells = list(map(without_decimals, cells))
        cells = list(map(shared.setdefault, cells, cells))
        lines.append(TextLine(number, line, cells, block))
    rows = _grid_lines(_unclumped(lines))
    return rows, _block_size(rows)


def _is_comment(line: str, hash_is_symbol: bool) -> bool:
    if line.startswith("```"):  # a fence from Markdown
        return True
    if hash_is_symbol:
        return bool(_PROSE_COMMENT.match(line))
    return line.lstrip().startswith("#")


def _is_border(line: str) -> bool:
    if "#" in line:
        line = _REMARK.sub("", line)
    return bool(_BORDER.fullmatch(line))


def _has_hash_symbol(text: str) -> bool:
    """Whether # is a symbol, which stands in many rows. A comment's mostly starts a line."""
    lines = [line.strip() for _, line in islice(numbered_lines(text), _SAMPLE_ROWS)]
    lines = [line for line in lines if line[:1] != "#" and not _BORDER.fullmatch(line[:MAX_SIDE])]
    with_hash = sum("#" in _REMARK.sub("", line) for line in lines)
    return with_hash >= max(len(lines) * _ROWS_WITH_A_SYMBOL, 1)


def _block_size(rows: list[TextLine]) -> int | None:
    """The size that most rows draw, or else the smallest that the gaps of the rows all show."""
    [(drawn, _)] = Counter(row.block for row in rows).most_common(1)
    if drawn:
        return drawn
    periods = set.intersection(*map(_gap_periods, rows[:_SAMPLE_ROWS]))
    return min(periods, default=None)


def _gap_periods(line: TextLine) -> set[int]:
    """Each n for which every nth gap is the wide one, however the cells are aligned."""
    spans = [cell.span() for cell in _CELL.finditer(line.text.replace("\t", " " * 8))]
    periods = set()
    # Measure from start to start, from end to end, and from one cell's end to the next's start.
    for before, after in [(0, 0), (1, 1), (1, 0)]:
        steps = [right[after] - left[before] for left, right in pairwise(spans)]
        narrow = min(steps, default=0)
        wide = [cells for cells, step in enumerate(steps, 1) if step > narrow]
        if not wide:
            continue
        period = wide[0]
        if [*wide, len(spans)] == list(range(period, len(spans) + 1, period)):
            periods.add(period)
    return periods


def _unclumped(lines: list[TextLine]) -> list[TextLine]:
    """Split cells such as "CD" if they are really a block's row: then there are too many lines."""
    shapes: Counter[tuple[int, int]] = Counter()
    for line in lines:
        if len(set(map(len, line.cells))) == 1:
            shapes[len(line.cells), len(line.cells[0])] += 1
    if not shapes:
        return lines
    [((clumps, size), count)] = shapes.most_common(1)
    # The number of lines is nearer to that of the letters in a line than of its clumps.
    if size > 1 and count > (clumps + clumps * size) / 2:
        return [_split_clumps(line, size) for line in lines]
    return lines


def _split_clumps(line: TextLine, size: int) -> TextLine:
    """Make each character a cell, if at least half of the line's cells have `size` of them."""
    clumps = sum(len(cell) == size for cell in line.cells)
    if 2 * clumps < len(line.cells):
        return line
    return line._replace(cells=list("".join(line.cells)), block=size)


def _read_line(line: str) -> tuple[list[str], int | None]:
    """A line's cells, and the size of the blocks if its bars show that."""
    line = line.translate(_BARS)
    if "|" not in line:
        return split_cells(line), None
    cells = _cells_between_bars(line)
    first_box, *other_boxes = _BETWEEN_BOXES.split(line, maxsplit=1)
    if other_boxes:
        return cells, len(_cells_between_bars(first_box))
    first_part = line.strip("| \t").partition("|")[0]
    size = len(_cells_between_bars(first_part))
    return cells, (size if size > 1 else None)


def _cells_between_bars(text: str) -> list[str]:
    return _BETWEEN_CELLS.sub(" ", text).split()


def _grid_lines(lines: list[TextLine]) -> list[TextLine]:
    """The lines that are the grid's rows. Any other line among them is an error."""
    terse = [line for line in lines if line.block or not _is_prose(line)]
    if not terse:
        terse = lines
    widths = Counter(len(line.cells) for line in terse)
    if not widths:
        raise InputError("There is no grid in the text.")
    # The width that gives the largest square, and then the most cells
    width = max(widths, key=lambda width: (min(width, widths[width]), widths[width] * width))
    full = [line for line in terse if len(line.cells) == width]
    uses = Counter(chain.from_iterable(map(_folded, full[:_SAMPLE_ROWS])))
    symbols = {cell for cell, count in uses.most_common(width + 1) if count > 1}

    def is_row(line: TextLine) -> bool:
        known = sum(map(symbols.__contains__, _folded(line)))
        return known >= _KNOWN_SHARE * len(line.cells) and len(line.cells) >= width / 2

    rows = list(filter(is_row, terse))
    if not rows or (len(full) == width and len(rows) < width):
        rows = full
    numbers = {row.number for row in rows}
    for line in lines:
        if rows[0].number < line.number < rows[-1].number and line.number not in numbers:
            raise InputError(
                f"line {line.number}: {quoted(line.text.strip())} is not like the rows around it."
            )
    return rows


def _folded(line: TextLine) -> list[str]:
    return list(map(str.upper, line.cells))


def _is_prose(line: TextLine) -> bool:
    """Whether a line has words of several lengths. Symbols are short, or all of one length."""
    lengths = set(map(len, line.cells))
    return len(lengths) > 1 and any(
        len(cell) >= _SHORTEST_PROSE_WORD and cell.isalpha() for cell in line.cells
    )


def boxed(grid: Sequence[Sequence[Symbol]], block: int) -> str:
    width = max(len(str(symbol)) for symbol in set(chain.from_iterable(grid)))
    if block == len(grid) > 2:
        # A lone box with a bar between its cells would read back as an ordinary table.
        rule = f"+{'-' * (block * (width + 1) + 1)}+"
        rows = ["| " + " ".join(f"{symbol:>{width}}" for symbol in row) + " |" for row in grid]
        return "\n".join([rule, *rows, rule])
    boxes = len(grid) // block
    cell_rule = "-" * (width + 2) + "+"  # ---+
    cell_template = " {:>" + str(width) + "} |"
    rule = " ".join(["+" + cell_rule * block] * boxes)
    template = " ".join(["|" + cell_template * block] * boxes)
    lines = []
    for position, row in enumerate(grid):
        if position % block == 0:
            lines.append(rule)
        lines += [template.format(*row), rule]
    return "\n".join(lines)
