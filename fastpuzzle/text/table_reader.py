"""Splits CSV and its kin into rows of cells, for every kind of file that may be a table.

- The delimiter is the one that a first line such as `sep=;` names, or else the sign that the most
  lines have.
- A cell in quotes may hold the delimiter, doubled quotes and line breaks. Any other quote is text.
- An empty line is no row. A line of delimiters is a row of empty cells.
- Titles may stand above a header, unless they are like the rows below it.
"""

import csv
import io
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count, islice
from typing import TypeAlias

from fastpuzzle.errors import InputError, at_line, quoted, warn

Chunk: TypeAlias = tuple[int, str]
"""The number of a line, and the text of some whole lines from there on."""
Row: TypeAlias = tuple[int, list[str]]
"""The number of a row's first line, and its cells, which keep the spaces around them."""

DELIMITERS = "\t;|,"
SPACES = " "
"""As a delimiter, any run of white space."""
SAMPLE_LINES = 2_000
MAX_TITLES = 29
_SEP_LINE = re.compile(r'(?i)"?sep=([^"\r\n])"?[,;\t ]*(?:\r\n?|\n|\Z)')  # "sep=;", for Excel
_NO_ROW = re.compile(r"(?:```\w*)?\s*")  # an empty line, or a fence from Markdown
_IN_QUOTES = re.compile(r'"[^"]*"')
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_NUMBER = re.compile(r"(?i)[-−+#(]?\.?\d[\d.,]*(?:e[-+]?\d+)?[%):]?")  # "7.5", "-2" or "3)"
_ROUNDING = 0.002  # of a sum of decimals, as a spreadsheet shows it
_SUMMARY = re.compile(r"(?i)(?:grand )?(?:totals?|sum|mean|average):?")


def take_sample(chunks: Iterable[Chunk]) -> tuple[str, Iterator[Chunk]]:
    """The first lines, from which a layout is judged, and all the chunks again."""
    rest = iter(chunks)
    taken = []
    lines: list[str] = []
    for chunk in rest:
        if not lines and chunk[1].isspace():
            continue
        taken.append(chunk)
        text = chunk[1] if lines else chunk[1].lstrip("\r\n")
        lines += islice(io.StringIO(text, newline=None), SAMPLE_LINES - len(lines))
        if len(lines) == SAMPLE_LINES:
            break
    return "".join(lines), chain(taken, rest)


def find_delimiter(sample: str, signs: str = DELIMITERS) -> str | None:
    """The delimiter of some lines, or None if they have none of the signs outside quotes."""
    if named := _SEP_LINE.match(sample):
        return named[1]
    lines = _IN_QUOTES.sub("x", sample).split("\n")
    others = signs.replace(",", "")
    for position, line in enumerate(lines):
        if any(sign in line for sign in others):
            lines[position] = _DECIMAL_COMMA.sub("", line)

    first_places = "\n".join(lines).find

    def evidence(sign: str) -> tuple[int, ...]:
        """A tie goes to a tab, then to a sign with no space after it, then to the earlier."""
        without_space = sum(line.count(sign) > line.count(sign + " ") for line in lines)
        return sum(sign in line for line in lines), sign == "\t", without_space, -first_places(sign)

    present = [sign for sign in signs if any(sign in line for line in lines)]
    return max(present, key=evidence, default=None)


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of one line, in which no quoted cell runs on."""
    line = line.rstrip("\r\n")
    if delimiter == SPACES:
        cells = line.replace('"', "").split()
        if cells and line[0].isspace():
            cells[0] = " " + cells[0]
        return cells
    if '"' not in line:
        return line.split(delimiter)
    # The csv module takes no spaces around quotes, and no quotes around only a part of a cell.
    gap = re.escape(delimiter)
    cell = re.compile(rf' *+("(?:[^"]|"")*+") *+{gap}|([^{gap}]*+){gap}')
    mended = (whole or in_quotes(text) for whole, text in cell.findall(line + delimiter))
    try:
        return next(csv.reader([delimiter.join(mended)], delimiter=delimiter))
    except csv.Error:
        return line.split(delimiter)  # A cell is past the module's limit.


def in_quotes(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def split_grid_row(line: str) -> list[str]:
    """The cells of a row of symbols or numbers. None holds a space or a delimiter."""
    cells = [cell.strip() for cell in split_line(line, find_delimiter(line, "\t;,") or SPACES)]
    if re.search(r"[\s,;]", "".join(cells)):
        return re.sub('[,;"]', " ", line).split()
    return cells


class TableReader:
    """Yields the rows of some chunks. `sample` is their start, from `take_sample`."""

    def __init__(self, chunks: Iterator[Chunk], sample: str, delimiter: str, source: str) -> None:
        self.chunks = chunks
        self.delimiter = delimiter
        self.has_padded_quotes = f'{delimiter} "' in _IN_QUOTES.sub('"', sample)
        self._source = source
        self._has_sep_line = bool(_SEP_LINE.match(sample))
        self._dialect = csv.reader(
            [],
            delimiter=delimiter,
            skipinitialspace=self.has_padded_quotes and delimiter != SPACES,
            strict=True,
        ).dialect

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(map(self.rows_of, self.chunks))

    def rows_of(self, chunk: Chunk) -> Iterator[Row]:
        """A chunk's rows. If it ends inside a quoted cell, those of the next chunk follow."""
        first, text = chunk
        lines = io.StringIO(text, newline="").readlines()
        if self._has_sep_line:
            self._has_sep_line = False
            skipped = next(at for at, line in enumerate(lines, 1) if _SEP_LINE.match(line))
            first, lines = first + skipped, lines[skipped:]
        if self.delimiter != SPACES:
            with suppress(csv.Error):
                records = list(csv.reader(lines, self._dialect))
                if len(records) == len(lines) and min(map(len, records), default=0) > 1:
                    return zip(count(first), records)
        return self._line_by_line(first, deque(lines))

    def _line_by_line(self, number: int, waiting: deque[str]) -> Iterator[Row]:
        while waiting:
            lines = [waiting.popleft()]
            if '"' in lines[0] and self.delimiter != SPACES:
                yield from self._rows_with_quotes(number, lines, waiting)
            elif not _NO_ROW.fullmatch(lines[0]) or (self.delimiter == "\t" and "\t" in lines[0]):
                yield number, split_line(lines[0], self.delimiter)
            number += len(lines)

    def _rows_with_quotes(self, number: int, lines: list[str], waiting: deque[str]) -> list[Row]:
        """`lines` starts as a row's first line, and ends as all the lines that were used."""
        place = at_line(self._source, number)
        try:
            cells = next(csv.reader(chain(lines[:1], self._run_on(lines, waiting)), self._dialect))
        except csv.Error:
            # Most tab-separated files have no quoting at all, so there a lone quote is text.
            if self.delimiter != "\t" and (len(lines) > 1 or lines[0].count('"') % 2):
                raise InputError(
                    f"{place}: a cell's opening quote is never closed. Check the quotes."
                ) from None
            if len(lines) > 1:
                waiting.appendleft(lines.pop())  # Its own quotes may open a cell.
            numbered = enumerate(lines, number)
            return [(at, split_line(line, self.delimiter)) for at, line in numbered if line.strip()]
        # A whole row, and then more lines with tabs, may be rows that a stray quote has joined.
        is_whole = lines[0].count("\t") >= len(cells) - 1
        if self.delimiter == "\t" and is_whole and "\t" in "".join(lines[1:]):
            raise InputError(
                f"{place}: the quote may be text, or start a cell that ends in line "
                f"{number + len(lines) - 1}. Remove it, or save the table with commas."
            )
        return [(number, cells)]

    def _run_on(self, lines: list[str], waiting: deque[str]) -> Iterator[str]:
        """The further lines of a quoted cell, which are also added to `lines`."""
        while True:
            if not waiting:
                _, text = next(self.chunks, (0, ""))
                waiting.extend(io.StringIO(text, newline=""))
            if not waiting:
                return
            lines.append(waiting.popleft())
            yield lines[-1]


def filled_rows(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows that have any text."""
    return (row for row in rows if "".join(row[1]).strip())


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def find_header(
    rows: Sequence[Row], is_header: Callable[[list[str]], bool], source: str
) -> int | None:
    """The position of the header among a table's first rows. A warning names any title above it.

    `is_header` says whether some stripped cells have the headings that the caller looks for.
    """
    records = [[cell.strip() for cell in cells] for _, cells in rows[: MAX_TITLES + 2]]
    headers = []
    for position, record in enumerate(records[: MAX_TITLES + 1]):
        if is_header(record) and _may_be_the_header(records, position):
            headers.append(position)
    if not headers:
        return None
    # A spreadsheet pads a title such as "Racks" with empty cells, but the true header has more.
    header = max(headers, key=lambda position: sum(map(bool, records[position])))
    titles = [record for record in records[:header] if any(record) and record[0][:1] != "#"]
    if titles:
        title = quoted(" ".join(titles[0]).strip())
        warn(f"{source}: skipped {title} above the header in line {rows[header][0]}.")
    return header


def _may_be_the_header(records: list[list[str]], position: int) -> bool:
    """Whether the records above this one can only be titles."""
    above = [record for record in records[:position] if any(record) and record[0][:1] != "#"]
    if not above:
        return True
    if position + 1 == len(records) or any(map(is_number, records[position])):
        return False
    return _shape(records[position + 1]) not in map(_shape, above)


def _shape(record: list[str]) -> list[str]:
    """What kind of thing each filled cell holds."""
    kinds = []
    for cell in filter(None, record):
        if is_number(cell):
            kinds.append("number")
        elif " " in cell:
            kinds.append("phrase")
        else:
            kinds.append("name" if cell.istitle() else "word")
    return kinds


def without_total(
    rows: Iterable[Row], label_at: int, figures_at: Sequence[int], source: str
) -> Iterator[Row]:
    """The rows, less a last one such as "Total,120" that has the sum of a column of figures."""
    sums = dict.fromkeys(figures_at, 0.0)
    latest: deque[Row] = deque(maxlen=2)
    above = 0
    for above, row in enumerate(rows):  # noqa: B007
        if latest:
            for position in figures_at:
                sums[position] += _figure(latest[-1][1], position)
            yield latest[-1]
        latest.append(row)
    if (
        len(latest) < 2
        or not sums
        or not _is_total(latest[0], latest[1], label_at, sums, above, source)
    ):
        yield from list(latest)[-1:]


def _is_total(
    previous: Row, last: Row, label_at: int, sums: dict[int, float], above: int, source: str
) -> bool:
    line, cells = last
    label = "".join(cells[label_at : label_at + 1]).strip()
    if not _SUMMARY.fullmatch(label):
        return False
    other = "".join(previous[1][label_at : label_at + 1]).strip()
    stands_out = label.istitle() and (other.isupper() or other.islower())
    for position, total in sums.items():
        figure, before = _figure(cells, position), _figure(previous[1], position)
        is_chance = total == before or (total, before) == (1 + 2, 2)  # one row, or ranks from 1
        expected = total / above if label.lower().startswith(("mean", "average")) else total
        rounding = 0 if expected.is_integer() else _ROUNDING
        if abs(figure - expected) <= rounding * abs(expected) and (stands_out or not is_chance):
            warn(
                f"{at_line(source, line)}: skipped {quoted(label)}, which sums up the lines above."
            )
            return True
    if stands_out:
        raise InputError(
            f"{at_line(source, line)}: {quoted(label)} may sum up the lines above, but has not "
            "their sum. Remove the line, or write it in the letter case of the others."
        )
    return False


def _figure(cells: list[str], position: int) -> float:
    """A cell's number, with a comma before three digits for thousands, or 0 if it has none."""
    try:
        return float(cells[position])
    except IndexError:
        return 0
    except ValueError:
        plain = re.sub(r",(?=\d{3}\b)|[\s%]", "", cells[position]).replace(",", ".")
        return float(plain) if re.fullmatch(r"-?\d+\.?\d*", plain) else 0
