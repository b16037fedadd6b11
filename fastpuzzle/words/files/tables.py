"""Reads a word list whose lines hold more than the word: counts, definitions or hooks."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, takewhile

from fastpuzzle.errors import InputError, at_line, counted, placed, quoted, warn
from fastpuzzle.text.csv_records import CsvReader
from fastpuzzle.words.files.columns import (
    HEADER_RECORDS,
    MOST,
    NEARLY_ALL,
    ColumnChoice,
    Record,
    WantedColumn,
    are_two_letter_words,
    cell_at,
    choose_column,
    has_word_heading,
    is_number,
    is_word,
    number_columns,
    usual_width,
    word_columns,
)
from fastpuzzle.words.files.counts import EntryCounts

SPACES = " "
DASH = " - "
_DELIMITERS = "\t,;|:"
_SAMPLE_RECORDS = 2_000
_DASH = re.compile(r"(?<! ) ++[-–—=] ")  # the middle of "cat - a pet"
# What follows the first cell: the comma of '"a b",c', or the space of "a b,c"
_FIRST_GAP = re.compile(rf'(?:"[^"]*"|[^\s{_DELIMITERS}]+)(?: *([{_DELIMITERS}])|( +[-–—=] )|\s)')
_BEFORE_A_NUMBER = re.compile(rf"[^\d\s] *([{_DELIMITERS}]) *-?[\d.]+$")  # the ; of "hot tub;50"
_INDENTED = re.compile(r"(?:  |\t)\s*[^\s\d][^\t]*$")  # "    with whiskers", but not "  12 cat"
_WIDE_GAP = re.compile(r"[^\W\d]   *+[^\W\d]")
_FIGURE = re.compile(r"[0-9]*\.?[0-9]+")  # the start of "7.5%"
_SPACED_COUNT = re.compile(r"(?<!\S)[0-9]{1,3}(?: [0-9]{3})+(?!\S)")  # "23 135"
_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum):?", re.IGNORECASE)


def find_separator(sample: str, phrases: bool) -> str | None:
    """What stands between the cells of most lines, if they have several.

    If the entries may be `phrases`, any other separator goes before a space.
    """
    if not any(mark in sample for mark in _DELIMITERS + " \xa0"):
        return None
    lines = [line.strip().lstrip("| ") for line in _sample_lines(sample)]
    firsts = _count_first_separators(lines)
    if firsts.total() <= MOST * len(lines):
        # A tab is never part of a phrase, so even a few show that some words have a definition.
        return "\t" if firsts["\t"] else None
    signs = Counter(found[1] for found in map(_BEFORE_A_NUMBER.search, lines) if found)
    signs["\t"] = sum("\t" in line for line in lines)
    for sign in _DELIMITERS:
        if phrases or (sign in lines[0] and has_word_heading(lines[0].split(sign))):
            signs[sign] = sum(sign in line for line in lines)
    if phrases:
        signs[DASH] = sum(1 for line in lines if _DASH.search(line))
    likely = [sign for sign in [DASH, *_DELIMITERS] if signs[sign] > MOST * len(lines)]
    [(commonest_first, _)] = firsts.most_common(1)
    likely.append(commonest_first)
    for sign in [*likely, SPACES]:
        if word_columns(_sample_records(sample, sign)):
            return sign
    return likely[0]


def _count_first_separators(lines: list[str]) -> Counter[str]:
    """How many lines have each separator after their first cell."""
    counts: Counter[str] = Counter()
    for line in lines:
        gap = _FIRST_GAP.match(line)
        if gap:
            delimiter, dash = gap.groups()
            if delimiter:
                counts[delimiter] += 1
            elif dash:
                counts[DASH] += 1
            else:
                counts[SPACES] += 1
    return counts


def _sample_lines(sample: str) -> list[str]:
    """The first lines that have text, without indented ones if those look like run-on lines."""
    lines = [line for line in sample.split("\n") if line.strip(_DELIMITERS + " ")][:_SAMPLE_RECORDS]
    flush = [line for line in lines if not _INDENTED.match(line)]
    starts_flush = lines[:1] == flush[:1]
    if starts_flush and len(flush) > (1 - NEARLY_ALL) * len(lines):
        return flush
    return lines


def _sample_records(sample: str, separator: str) -> list[Record]:
    return list(_records((line + "\n" for line in _sample_lines(sample)), separator))


def _records(lines: Iterable[str], separator: str) -> Iterator[Record]:
    """The cells of each line that has any, without their quotes and outer spaces."""
    split: Iterable[Record]
    if separator == SPACES:
        split = (line.replace('"', "").split() for line in lines)
    elif separator == DASH:
        split = (_DASH.split(line, maxsplit=1) for line in lines)
    else:
        split = CsvReader(([line] for line in lines), separator, stray_quotes=True)
    stripped = (list(map(str.strip, cells)) for cells in split)
    return filter(any, stripped)


def warn_of_doubt(source: str, taken: str, record: Record) -> None:
    warn(
        f"{source}: took {taken}, but the rest of {quoted(' '.join(record))} could be words too. "
        'Choose with column= (--word-column): a number from 1, or "all".'
    )


class TableReader:
    """Reads the entries of a table.

    The layout is judged from `sample`, the start of the file, so that the rest can stream.
    """

    def __init__(
        self, sample: str, separator: str, wanted: WantedColumn, phrases: bool, source: str
    ) -> None:
        self._separator = separator
        self._source = source
        records = _sample_records(sample, separator)
        self._sample = records
        self._usual_width = usual_width(records)
        self._choice = choose_column(records, wanted, has_delimiter=separator != SPACES)
        position, header, _ = self._choice
        body = records if header is None else records[header + 1 :]
        self._numbers = number_columns(body)

        has_capitals = _holds_for_most(body, _starts_in_capitals)
        is_guessed = wanted is None and header is None
        is_spaced = separator == SPACES and is_guessed and not has_capitals
        self._is_all_phrase = phrases and is_spaced and not _has_wide_gaps(sample)
        self._starts_with_number = _holds_for_most(body, lambda record: is_number(record[0]))
        self._ends_with_number = _holds_for_most(body, lambda record: is_number(record[-1]))
        is_one_line = len(records) == 1 and separator != "\t" and not self._numbers
        if wanted is None and is_one_line and not self._is_all_phrase:
            raise InputError(
                'all the text is on one line. If every cell is a word, pass column="all" '
                "(--word-column all)."
            )
        self._has_hooks = is_guessed and _have_hooks(records)
        self._warn_of_guess(body)

        may_be_titled = separator == SPACES and not self._is_all_phrase
        self._titles = _count_titles(records, self._choice, self._numbers, may_be_titled)
        # A column that counts the records says nothing about a total.
        self._figures = [at for at in self._numbers if not _is_ranking(body, at)]
        self._largest = max((self._figure(record) for record in body[:-1]), default=0)

        # A definition may run on, in an indented line or, under words in capitals, a small one.
        defines = position == 0 and not self._numbers and not self._has_hooks
        self._skips_indented = defines and not any(map(_INDENTED.match, _sample_lines(sample)))
        self._skips_small = defines and has_capitals
        # Between spaces, "New York 9" is one entry if others have a number or nothing there.
        after = (position or 0) + 1
        ends = _holds_for_most(body, lambda record: _is_number_or_empty(cell_at(record, after)))
        self._keeps_phrases = separator == SPACES and ends and bool(self._numbers or not wanted)

        self._has_counts = False
        self._narrowest = 0  # of the header and the records that have a count
        self._line = 0  # the number of the latest line, kept only if there are counts
        self._run_ons = 0
        self._first_run_on = ""

    def _warn_of_guess(self, body: list[Record]) -> None:
        if self._has_hooks:
            warn_of_doubt(self._source, "the word in capitals from each line", self._sample[0])
        elif self._is_all_phrase:
            numbers = [self._starts_with_number, self._ends_with_number].count(True)
            if body and all(len(record) > 1 + numbers for record in body):
                example = quoted(" ".join(body[0]))
                warn(
                    f"{self._source}: took each line, such as {example}, as a phrase. "
                    "If only its first word is meant, pass column=1 (--word-column 1)."
                )
        elif self._choice.doubtful:
            position = self._choice.position or 0
            warn_of_doubt(self._source, f"column {position + 1}", self._sample[0])

    def entries(
        self, chunks: Iterable[str], counter: EntryCounts | None, first_line: int
    ) -> Iterator[str]:
        """The entries in the whole file's chunks. With a `counter`, each one's count goes there."""
        lines: Iterable[str] = chain.from_iterable(map(io.StringIO, chunks))
        if counter:
            count_at = self._locate(counter)
            self._has_counts = True
            self._line = first_line - 1
            lines = map(self._counted, lines)
        if self._skips_indented:
            lines = filter(self._is_no_run_on, lines)
        records = _records(lines, self._separator)
        for position, record in enumerate(islice(records, self._titles)):
            if counter and cell_at(record, count_at).lower() in ("nan", "inf"):
                # This is an entry with a bad count, and no title.
                self._tallied(record, count_at, counter, self._line)
            if position != self._choice.header:
                self._skip(record, "a title")
        if counter:
            # The total is found one record ahead, so each takes its line's number along.
            records = ([*record, str(self._line)] for record in records)
            for *record, line in self._without_total(records):
                yield self._tallied(record, count_at, counter, int(line))
            counter.warn_of_points(self._source)
        elif self._choice.position is None:
            for record in self._without_total(records):
                for cell in record:
                    if not is_number(cell):
                        yield cell
        else:
            yield from map(self._entry, self._without_total(records))
        if self._run_ons:
            warn(
                f"{self._source}: skipped {counted(self._run_ons, 'line')} that seemed to continue "
                f"a definition, such as {quoted(self._first_run_on)}."
            )

    def _locate(self, counter: EntryCounts) -> int:
        """The position of the counts' column. If it has a heading, that record is the header."""
        with placed(self._source):
            if self._choice.position is None:
                raise InputError('frequencies need one column of words, not "all".')
            position, header = counter.locate(self._sample)
        if header is not None:
            self._choice = self._choice._replace(header=header)
            self._titles = header + 1
        first = self._titles if self._choice.header is None else self._choice.header
        widths = [len(record) for record in self._sample[first:] if len(record) > position]
        self._narrowest = min(widths, default=0)
        return position

    def _counted(self, line: str) -> str:
        self._line += 1
        return line

    def _tallied(self, record: Record, count_at: int, counter: EntryCounts, line: int) -> str:
        """The record's entry, which is also added to the counter."""
        if self._separator == SPACES and len(record) > self._narrowest:
            _check_gaps(record[count_at:], at_line(self._source, line))
        if self._separator == SPACES and count_at > (self._choice.position or 0):
            count_at += max(len(record) - self._usual_width, 0)  # the rest of "New York 9"
        cell = cell_at(record, count_at)
        entry = self._entry(record)
        if any(map(str.isalpha, entry)):  # a line for a quotation mark may have lost its first cell
            try:
                counter.add(entry, cell)
            except InputError as error:
                raise InputError(f"{at_line(self._source, line)}: {error}") from None
        return entry

    def _entry(self, record: Record) -> str:
        position = self._choice.position or 0
        if self._has_hooks:
            for cell in record:
                if cell.isupper():
                    return cell
            return " ".join(record)
        if self._is_all_phrase:
            start = 1 if (self._starts_with_number and is_number(record[0])) else 0
            while self._ends_with_number and len(record) > 1 and is_number(record[-1]):
                record.pop()
            return " ".join(record[start:])
        if position >= len(record):
            return f"({' '.join(record)})"  # no word, so it is counted as skipped
        if (
            self._skips_small
            and record[0].islower()
            and (self._separator == SPACES or len(record) == 1)
        ):
            self._note_run_on(" ".join(record))
            return ""
        if self._keeps_phrases and not _is_number_or_empty(cell_at(record, position + 1)):
            return " ".join(takewhile(lambda cell: not is_number(cell), record[position:]))
        entry = record[position].replace("\n", " ")
        # In a corpus's counts, 's and l' are parts of words, and must not count for s and l.
        is_clitic = self._has_counts and entry.startswith("'") != entry.endswith("'")
        return entry if is_clitic else entry.strip("'")

    def _is_no_run_on(self, line: str) -> bool:
        if not _INDENTED.match(line):
            return True
        # Inside a quoted cell, such a line may hold the closing quote.
        if line.count('"') % 2 == 1 and self._separator in _DELIMITERS:
            return True
        self._note_run_on(line.strip())
        return False

    def _note_run_on(self, line: str) -> None:
        if not self._run_ons:
            self._first_run_on = line
        self._run_ons += 1

    def _without_total(self, records: Iterator[Record]) -> Iterator[Record]:
        """The records, without the last if that is a total."""
        last = next(records, None)
        if last is None:
            return
        for record in records:
            yield last
            last = record
        label = " ".join(cell for cell in last if cell and not is_number(cell))
        stands_out = label.istitle() or 0 < self._largest <= self._figure(last)
        if self._numbers and _TOTAL.fullmatch(label) and stands_out:
            self._skip(last, "a total")
        else:
            yield last

    def _figure(self, record: Record) -> float:
        """Roughly the record's largest number."""
        found = (_FIGURE.match(cell_at(record, at).replace(",", "")) for at in self._figures)
        return max((float(number[0]) for number in found if number), default=0)

    def _skip(self, record: Record, kind: str) -> None:
        warn(
            f"{self._source}: skipped {quoted(' '.join(record).strip())}, which looks like {kind}."
        )


def _check_gaps(cells: Record, place: str) -> None:
    """In a record with more cells than others, "23 135" may be one count or two."""
    if spaced := _SPACED_COUNT.search(" ".join(cells)):
        raise InputError(
            f"{place}: {quoted(spaced[0])} may be one count or two cells. Take the spaces out of "
            "the numbers, or part the columns with tabs."
        )


def _holds_for_most(records: list[Record], test: Callable[[Record], bool]) -> bool:
    return sum(map(test, records)) > MOST * len(records)


def _starts_in_capitals(record: Record) -> bool:
    """Whether the first cell is in capitals, though the whole record is not."""
    return record[0].isupper() and not " ".join(record).isupper()


def _is_number_or_empty(cell: str) -> bool:
    return not cell or is_number(cell)


def _has_wide_gaps(sample: str) -> bool:
    """Whether most lines are in columns, as "CAT  K AE T" is."""
    lines = _sample_lines(sample)
    return sum(1 for line in lines if _WIDE_GAP.search(line)) > MOST * len(lines)


def _is_ranking(records: list[Record], position: int) -> bool:
    """Whether a column counts up from 0 or 1."""
    cells = [cell_at(record, position).rstrip(".)") for record in records[:HEADER_RECORDS]]
    return any(cells == list(map(str, range(first, first + len(cells)))) for first in (0, 1))


def _have_hooks(records: list[Record]) -> bool:
    """Whether lines are like "bcfm AA hls": the letters that can come first, then the word."""
    records = [_without_numbers(record) for record in records]
    if are_two_letter_words(records, 0):
        return False
    with_word = with_hooks = 0
    for record in records:
        at = _position_of_capitals(record)
        if at is not None and is_word(record[at]) and len(record[at]) > 1:
            with_word += 1
            first = record[0]
            if at == 1 and first.islower() and list(first) == sorted(set(first)):
                with_hooks += 1
    starting_small = sum(record[0].islower() for record in records)
    return (
        with_word >= NEARLY_ALL * len(records)
        and starting_small > 0
        and with_hooks >= NEARLY_ALL * starting_small
    )


def _without_numbers(record: Record) -> Record:
    """The cells that are not numbers, or all of them if that would leave none."""
    kept = [cell for cell in record if not is_number(cell)]
    return kept if kept else record


def _position_of_capitals(record: Record) -> int | None:
    """The position of the first cell in capitals, if that is 0 or 1."""
    for position, cell in enumerate(record[:2]):
        if cell.isupper():
            return position
    return None


def _count_titles(
    records: list[Record], choice: ColumnChoice, numbers: list[int], may_be_titled: bool
) -> int:
    """How many records stand above the first entry, the header included."""
    if choice.header is not None:
        return choice.header + 1
    if numbers:
        for position, record in enumerate(records[:HEADER_RECORDS]):
            if any(map(is_number, record)):
                return position
        return 0
    if not may_be_titled or not records:
        return 0
    # Unlike the entries, a title has a capital, and it is out of alphabetical order.
    first, *others = [record[0] for record in records]
    second = others[0] if others else ""
    few_capitals = sum(cell[:2].istitle() for cell in others) < (1 - NEARLY_ALL) * len(records)
    if few_capitals and first[:2].istitle() and first.lower() > second.lower():
        return 1
    return 0
