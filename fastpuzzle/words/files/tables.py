"""Reads a word list whose lines hold more than the word: counts, definitions or hooks."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, takewhile

from fastpuzzle.errors import InputError, at_line, placed, quoted
from fastpuzzle.text.table_reader import (
    DELIMITERS,
    SAMPLE_LINES,
    SPACES,
    Chunk,
    Row,
    TableReader,
    filled_rows,
    find_delimiter,
    find_header,
    is_number,
    split_line,
    without_total,
)
from fastpuzzle.words.files.columns import (
    WORD_HEADINGS,
    Record,
    WantedColumn,
    cell_at,
    has_headings,
    have_sorted_letters,
    is_most,
    is_text,
    is_word,
    named_column,
    number_columns,
    text_columns,
    word_column,
)
from fastpuzzle.words.files.counts import EntryCounts

# The start of "cat: a pet" or of "hot tub - a bath"
_DEFINED_ENTRY = re.compile(r"(?m)^([^\s:,;|]++(?= *:)|\w[^\n\t:,;|.]*?(?= [-–—=] )) *[-–—=:] *")
_QUOTED_CELL = re.compile(r'(?<=[,;])"(?:[^"]|"")*+"')
_HOOKS = re.compile(r"(?m)^([a-z]+) +(?=[A-Z]{2})")  # the start of "bcfm AA hls"
# What a column of figures may hold: "12", "about 12", "NaN", "#REF!", "-" or nothing
_FIGURE_OR_GAP = re.compile(r"(?i)|.*\d.*|nan?|n/a|none|null|inf|infinity|#.*|\W+")
_FEWEST_BELOW_ANY_HEADING = 20
_PROSE_SIGN = re.compile(r"[.,;:()\[\]]|[^\W\d]\d")
_SPACED_COUNT = re.compile(r"(?<!\S)[0-9]{1,3}(?: [0-9]{3})+(?!\S)")  # "23 135"


def table_entries(
    chunks: Iterator[Chunk],
    sample: str,
    source: str,
    wanted: WantedColumn,
    has_phrases: bool,
    counter: EntryCounts | None,
) -> Iterator[str] | None:
    """The entries of a table, or None if most lines have only one cell."""
    in_one_line = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), sample)
    lines = [line for line in in_one_line.split("\n") if line.strip()]
    rewrite = None
    if is_most(list(map(_DEFINED_ENTRY.match, lines))):
        rewrite = partial(_DEFINED_ENTRY.sub, "\\1\t")
    elif wanted is None and have_sorted_letters(_HOOKS.findall(sample)):
        rewrite = partial(_HOOKS.sub, "")
    if rewrite:
        chunks = ((number, rewrite(text)) for number, text in chunks)
        lines = list(map(rewrite, lines))
    delimiter = _choose_delimiter(lines, has_phrases)
    if delimiter is None and wanted is None and counter is None:
        return None
    rows = filled_rows(TableReader(chunks, sample, delimiter or SPACES, source))
    table = _WordTable(rows, source, delimiter in (None, SPACES), wanted, has_phrases, counter)
    return table.entries()


def _choose_delimiter(lines: list[str], has_phrases: bool) -> str | None:
    """A sign may also be a part of the definitions, and then another sign or a space goes first."""
    signs = DELIMITERS
    while (sign := find_delimiter("\n".join(lines), signs)) is not None:
        if sign not in signs:
            return sign  # A `sep=` line names it.
        # No phrase has a tab, or a count after a sign, so even a few show that there are cells.
        rests = [line.partition(sign)[2].strip() for line in lines if sign in line]
        is_usual = sign == "\t" or 2 * len(rests) > len(lines) or all(map(is_number, rests))
        if is_usual and _parts_the_words(sign, lines, has_phrases):
            return sign
        signs = signs.replace(sign, "")
    return SPACES if is_most([len(line.split()) > 1 for line in lines]) else None


def _parts_the_words(sign: str, lines: list[str], has_phrases: bool) -> bool:
    records = [_stripped(split_line(line, sign)) for line in lines]
    if any(len(record) > 1 and record[0].lower() in WORD_HEADINGS for record in records[:1]):
        return True
    records = [record for record in records if any(record)]
    for position in text_columns(records)[:1]:
        before = [[cell for cell in record[:position] if not is_number(cell)] for record in records]
        if sign != "\t" and is_most([re.search(r"[ ,;|]", "".join(cells)) for cells in before]):
            return False
        cells = [cell_at(record, position) for record in records]
        if is_most(list(map(is_word, cells))):
            return True
        is_prose = is_most([sign + " " in line for line in lines])
        has_capitals = is_most([_starts_in_capitals(cell.split()) for cell in cells])
        is_sparse = not is_most([sign in line for line in lines])
        return not (is_sparse or has_capitals or (is_prose and not has_phrases))
    return False


class _WordTable:
    """`is_spaced` says that spaces part the cells, so that a phrase takes several."""

    def __init__(
        self,
        rows: Iterator[Row],
        source: str,
        is_spaced: bool,
        wanted: WantedColumn,
        has_phrases: bool,
        counter: EntryCounts | None,
    ) -> None:
        self._source = source
        self._is_spaced = is_spaced
        self._counter = counter
        top = list(islice(rows, SAMPLE_LINES))
        names = [name for name in (wanted, counter and counter.column) if isinstance(name, str)]
        named = [name.lower() for name in names if name != "all"]
        header, body = _split_header(top, named, is_spaced, wanted == "all", source)
        self._rows: Iterable[Row] = chain(body, rows)
        records = [_stripped(cells) for _, cells in body]
        is_unaided = wanted is None and not header

        self._has_capitals = is_most(list(map(_starts_in_capitals, records)))
        has_definitions = self._has_capitals or is_most(list(map(_has_prose, records)))
        self._position: int | None = None
        with placed(source):
            if is_spaced and is_unaided:
                self._position = _only_entry(records, has_definitions or has_phrases)
            if self._position is None:
                self._position = word_column(wanted, header, records)
            if counter and self._position is None:
                raise InputError('frequencies need one column of words, not "all".')
            self._count_at = named_column(counter.column, header, records) if counter else 0

        # Between spaces, "New York 9" has one entry if most records have a word and then no text.
        rests = [record[(self._position or 0) + 1 :] for record in records]
        is_one_cell = is_most([not is_text(cell_at(rest, 0)) for rest in rests])
        is_all_phrase = is_unaided and has_phrases and not has_definitions
        self._joins_cells = is_spaced and wanted != "all" and (is_one_cell or is_all_phrase)
        self._has_figures = is_most([any(map(is_number, rest)) for rest in rests])

        joined = list(map(self._joined, records))
        self._numbers = number_columns(joined)
        widths = [len(record) for record in [header, *joined] if len(record) > self._count_at]
        self._narrowest = min(widths, default=0)
        self._may_run_on = is_unaided and self._position == 0 and _are_definitions(body, joined)
        if is_unaided and len(joined) > 1:
            self._refuse_a_title(body[0][0], joined, has_phrases)

    def entries(self) -> Iterator[str]:
        """The entries of the whole file. Their counts go to the counter, if there is one."""
        position = self._position
        rows = without_total(
            map(self._record, self._rows), position or 0, self._numbers, self._source
        )
        for line, record in rows:
            if position is None:
                yield from (cell for cell in record if not is_number(cell))
                continue
            entry = cell_at(record, position).replace("\n", " ")
            # In a corpus's counts, 's and l' are parts of words, and must not count for s and l.
            if not self._counter or entry.startswith("'") == entry.endswith("'"):
                entry = entry.strip("'")
            if self._counter and any(map(str.isalpha, entry)):
                self._count(self._counter, entry, record, line)
            yield entry

    def _record(self, row: Row) -> Row:
        line, cells = row
        record = self._joined(_stripped(cells))
        if self._may_run_on and (self._is_spaced or len(record) == 1):
            is_indented = cells[0][0].isspace()
            is_odd = self._has_capitals and not record[0].isupper() and is_word(record[0])
            if is_indented and self._has_capitals and not record[0].isupper():
                return line, []  # the rest of a definition
            if is_odd or (is_indented and not self._has_capitals):
                raise self._doubt(line, record, "a title or the rest of a definition")
        return line, record

    def _joined(self, record: Record) -> Record:
        """The record with its phrase as one cell, if spaces part the cells: "New York", "9"."""
        if not self._joins_cells:
            return record
        start = self._position or 0
        phrase = record[start:]
        if self._has_figures:
            rest = takewhile(lambda cell: not _FIGURE_OR_GAP.fullmatch(cell), phrase[1:])
            phrase = [*phrase[:1], *rest]
        return [*record[:start], " ".join(phrase), *record[start + len(phrase) :]]

    def _count(self, counter: EntryCounts, entry: str, record: Record, line: int) -> None:
        cell = cell_at(record, self._count_at)
        if not cell and " " in entry:
            return  # a title
        try:
            is_wide = self._is_spaced and len(record) > self._narrowest
            if is_wide and (spaced := _SPACED_COUNT.search(" ".join(record[self._count_at :]))):
                raise InputError(
                    f"{quoted(spaced[0])} may be one count or two cells. Take the spaces out of "
                    "the numbers, or part the columns with tabs."
                )
            counter.add(entry, cell)
        except InputError as error:
            raise InputError(f"{at_line(self._source, line)}: {error}") from None

    def _refuse_a_title(self, line: int, records: list[Record], has_phrases: bool) -> None:
        """Raise if the first record would give a word, but is unlike the others."""
        first, *others = records
        entry = cell_at(first, self._position or 0)
        if not (is_word(entry) or (has_phrases and " " in entry)):
            return
        figures = [cell_at(first, position) for position in self._numbers]
        if not all(_FIGURE_OR_GAP.fullmatch(figure) for figure in figures):
            raise self._doubt(line, first, "a header")
        entries = [cell_at(record, self._position or 0) for record in others]
        has_lone_capital = not entry.islower() and _case_of(entry) not in map(_case_of, entries)
        is_out_of_order = entry.lower() > entries[0].lower()
        lacks_figures = figures and not any(figures)
        may_be_prose = self._may_run_on and (self._is_spaced or not any(first[1:]))
        if has_lone_capital and (lacks_figures or (may_be_prose and is_out_of_order)):
            raise self._doubt(line, first, "a title")

    def _doubt(self, line: int, record: Record, other_reading: str) -> InputError:
        column = (self._position or 0) + 1
        return InputError(
            f"{at_line(self._source, line)}: {quoted(' '.join(record).strip())} may be an entry, "
            f"or {other_reading}. If it is no entry, start it with #. If each line is one, pass "
            f"column={column} (--word-column {column})."
        )


def _split_header(
    top: list[Row], named: list[str], is_spaced: bool, is_all_words: bool, source: str
) -> tuple[Record, list[Row]]:
    """A table's header, if it has one, and its first rows of entries."""
    first, *others = [_stripped(cells) for _, cells in top] or [[]]
    numbers = number_columns(others)
    # Text above a long column that has nothing but numbers is a heading, known or not.
    for column in numbers if len(others) >= _FEWEST_BELOW_ANY_HEADING else []:
        has_only_numbers = all(is_number(cell_at(record, column)) for record in others)
        if has_only_numbers and not _FIGURE_OR_GAP.fullmatch(cell_at(first, column)):
            return first, top[1:]

    def is_header(record: Record) -> bool:
        if any(cell.lower() in named for cell in record):
            return True
        if numbers:
            return has_headings(record, numbers, is_spaced)
        # Without numbers to show it, a header stands only below titles that have fewer cells.
        is_placed = record == first or sum(map(bool, first)) < sum(map(bool, record))
        return is_placed and not is_all_words and has_headings(record, numbers, is_spaced)

    position = find_header(top, is_header, source)
    return ([], top) if position is None else (_stripped(top[position][1]), top[position + 1 :])


def _only_entry(records: list[Record], may_go_on: bool) -> int | None:
    """Where the entry of a line with spaces starts, if no later word of the line can be another.

    That is so if there are none, or if the entry `may_go_on` as a phrase or with a definition.
    """
    for position in text_columns(records)[:1]:
        is_first = not is_most([any(map(is_text, record[:position])) for record in records])
        is_alone = is_most([sum(map(is_text, record)) == 1 for record in records])
        if is_first and (may_go_on or is_alone):
            return position
    return None


def _are_definitions(rows: list[Row], records: list[Record]) -> bool:
    """Whether most lines start at the margin, and have text after their word."""
    is_flush = not is_most([cells[0][:1].isspace() for _, cells in rows])
    return is_flush and is_most([is_text(cell_at(record, 1)) for record in records])


def _case_of(entry: str) -> tuple[bool, bool]:
    """Whether its first letter is a capital, and its second."""
    return entry[:1].isupper(), entry[1:2].isupper()


def _stripped(cells: list[str]) -> Record:
    return [cell.strip() for cell in cells]


def _starts_in_capitals(record: Record) -> bool:
    """Whether the first cell is in capitals, though the whole record is not."""
    return bool(record) and record[0].isupper() and not " ".join(record).isupper()


def _has_prose(record: Record) -> bool:
    """Whether the cells after the first have punctuation, which no run of words or phrase has."""
    return any(_PROSE_SIGN.search(cell) and not is_number(cell) for cell in record[1:])
