"""Reads a word list whose lines hold more than the word: counts, definitions or hooks."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from fastpuzzle.errors import InputError, at_line, counted, placed, quoted, warn
from fastpuzzle.text.csv_records import CsvReader
from fastpuzzle.words.files.columns import (
    HEADER_RECORDS,
    MOST,
    NEARLY_ALL,
    Choice,
    Column,
    Record,
    are_two_letter_words,
    cell_at,
    choose_column,
    has_word_heading,
    is_number,
    is_word,
    number_columns,
    word_columns,
)
from fastpuzzle.words.files.counts import Tally

SPACES, DASH = " ", " - "
_DELIMITERS = "\t,;|:"
_SAMPLE_RECORDS = 2_000
_DASH = re.compile(r"(?<! ) ++[-–—=] ")  # the middle of "cat - a pet"
# What follows the first cell: the comma of '"a b",c', or the space of "a b,c"
_FIRST_GAP = re.compile(rf'(?:"[^"]*"|[^\s{_DELIMITERS}]+)(?: *([{_DELIMITERS}])|( +[-–—=] )|\s)')
_BEFORE_A_NUMBER = re.compile(rf"[^\d\s] *([{_DELIMITERS}]) *-?[\d.]+$")  # the ; of "hot tub;50"
_INDENTED = re.compile(r"(?:  |\t)\s*[^\s\d][^\t]*$")  # "    with whiskers", but not "  12 cat"
_WIDE_GAP = re.compile(r"[^\W\d]   *+[^\W\d]")
_FIGURE = re.compile(r"[0-9]*\.?[0-9]+")  # the start of "7.5%"
_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum):?", re.IGNORECASE)


def find_separator(sample: str, phrases: bool) -> str | None:
    """What stands between the cells of most lines, if they have several.

    If the entries may be `phrases`, any other separator goes before a space.
    """
    if not any(mark in sample for mark in _DELIMITERS + " \xa0"):
        return None
    lines = [line.strip().lstrip("| ") for line in _sample_lines(sample)]
    firsts = Counter(
        gap[1] or (DASH if gap[2] else SPACES) for gap in map(_FIRST_GAP.match, lines) if gap
    )
    if firsts.total() <= MOST * len(lines):
        # A tab is never part of a phrase, so even a few show that some words have a definition.
        return "\t" if firsts["\t"] else None
    signs = Counter(found[1] for found in map(_BEFORE_A_NUMBER.search, lines) if found)
    signs["\t"] = sum("\t" in line for line in lines)
    for sign in _DELIMITERS:
        if phrases or (sign in lines[0] and has_word_heading(lines[0].split(sign))):
            signs[sign] = sum(sign in line for line in lines)
    signs[DASH] = sum(phrases and bool(_DASH.search(line)) for line in lines)
    likely = [sign for sign in [DASH, *_DELIMITERS] if signs[sign] > MOST * len(lines)]
    likely += [sign for sign, _ in firsts.most_common(1)]
    holding_words = (
        sign for sign in [*likely, SPACES] if word_columns(_sample_records(sample, sign))
    )
    return next(holding_words, likely[0])


def _sample_lines(sample: str) -> list[str]:
    lines = [line for line in sample.split("\n") if line.strip(_DELIMITERS + " ")][:_SAMPLE_RECORDS]
    flush = [line for line in lines if not _INDENTED.match(line)]
    return flush if lines[:1] == flush[:1] and len(flush) > (1 - NEARLY_ALL) * len(lines) else lines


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
    return filter(any, (list(map(str.strip, cells)) for cells in split))


def warn_of_doubt(source: str, taken: str, record: Record) -> None:
    warn(
        f"{source}: took {taken}, but the rest of {quoted(' '.join(record))} could be words too. "
        'Choose with column= (--word-column): a number from 1, or "all".'
    )


class WordTable:
    """The layout is judged from `sample`, the start of the file, so that the rest can stream."""

    def __init__(
        self, sample: str, separator: str, wanted: Column, phrases: bool, source: str
    ) -> None:
        self._separator, self._source = separator, source
        records = _sample_records(sample, separator)
        self._sample, self._line = records, 0
        self._usual_width = sorted(map(len, records))[len(records) // 2] if records else 0
        self._choice = choose_column(records, wanted, separator != SPACES)
        position, header, doubtful = self._choice
        body = records if header is None else records[header + 1 :]
        self._numbers = number_columns(body)
        capitals = sum(record[0].isupper() and not " ".join(record).isupper() for record in body)
        has_capitals = capitals > MOST * len(body)
        is_guessed = wanted is None and header is None
        is_spaced = separator == SPACES and is_guessed and not has_capitals
        self._is_all_phrase = phrases and is_spaced and not _has_wide_gaps(sample)
        # Whether a phrase has a number before it, and after it
        self._is_numbered = [
            sum(is_number(record[end]) for record in body) > MOST * len(body) for end in (0, -1)
        ]
        is_one_line = len(records) == 1 and separator != "\t" and not self._numbers
        if wanted is None and is_one_line and not self._is_all_phrase:
            raise InputError(
                'all the text is on one line. If every cell is a word, pass column="all" '
                "(--word-column all)."
            )
        self._has_hooks = is_guessed and _have_hooks(records)
        if self._has_hooks:
            warn_of_doubt(source, "the word in capitals from each line", records[0])
        elif self._is_all_phrase:
            if all(len(record) > 1 + sum(self._is_numbered) for record in body):
                warn(
                    f"{source}: took each line, such as {quoted(' '.join(body[0]))}, as a phrase. "
                    "If only its first word is meant, pass column=1 (--word-column 1)."
                )
        elif doubtful:
            warn_of_doubt(source, f"column {(position or 0) + 1}", records[0])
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
        ends = sum(is_number(cell_at(record, after) or "0") for record in body) > MOST * len(body)
        self._keeps_phrases = separator == SPACES and ends and bool(self._numbers or not wanted)
        self._run_ons: Counter[str] = Counter()
        self._has_counts = False

    def entries(self, chunks: Iterable[str], tally: Tally | None, first_line: int) -> Iterator[str]:
        """With a `tally`, each entry's count goes there."""
        lines: Iterable[str] = chain.from_iterable(map(io.StringIO, chunks))
        if tally:
            self._line, count_at = first_line - 1, self._locate(tally)
            lines, self._has_counts = map(self._counted, lines), True
        if self._skips_indented:
            lines = filter(self._is_no_run_on, lines)
        records = _records(lines, self._separator)
        for position, record in enumerate(islice(records, self._titles)):
            if tally and cell_at(record, count_at).lower() in ("nan", "inf"):
                self._tallied(record, count_at, tally, self._line)
            if position != self._choice.header:
                self._skip(record, "a title")
        if tally:
            # The total is found one record ahead, so each takes its line's number along.
            records = ([*record, str(self._line)] for record in records)
            for *record, line in self._without_total(records):
                yield self._tallied(record, count_at, tally, int(line))
            tally.warn_of_points(self._source)
        elif self._choice.position is None:
            records = self._without_total(records)
            yield from (cell for record in records for cell in record if not is_number(cell))
        else:
            yield from map(self._entry, self._without_total(records))
        for example, count in self._run_ons.items():
            warn(
                f"{self._source}: skipped {counted(count, 'line')} that seemed to continue a "
                f"definition, such as {quoted(example)}."
            )

    def _locate(self, tally: Tally) -> int:
        with placed(self._source):
            if self._choice.position is None:
                raise InputError('frequencies need one column of words, not "all".')
            position, header = tally.locate(self._sample)
        if header is not None:
            self._choice, self._titles = self._choice._replace(header=header), header + 1
        return position

    def _counted(self, line: str) -> str:
        self._line += 1
        return line

    def _tallied(self, record: Record, count_at: int, tally: Tally, line: int) -> str:
        if self._separator == SPACES and count_at > (self._choice.position or 0):
            count_at += max(len(record) - self._usual_width, 0)  # the rest of "New York 9"
        cell = cell_at(record, count_at)
        entry = self._entry(record)
        if any(map(str.isalpha, entry)):  # a line for a quotation mark may have lost its first cell
            try:
                tally.add(entry, cell)
            except InputError as error:
                raise InputError(f"{at_line(self._source, line)}: {error}") from None
        return entry

    def _entry(self, record: Record) -> str:
        position = self._choice.position or 0
        if self._has_hooks:
            return next(filter(str.isupper, record), " ".join(record))
        if self._is_all_phrase:
            start = self._is_numbered[0] and is_number(record[0])
            while self._is_numbered[1] and len(record) > 1 and is_number(record[-1]):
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
        if self._keeps_phrases and not is_number(cell_at(record, position + 1) or "0"):
            return " ".join(takewhile(lambda cell: not is_number(cell), record[position:]))
        entry = record[position].replace("\n", " ")
        # In a corpus's counts, 's and l' are parts of words, and must not count for s and l.
        is_clitic = self._has_counts and entry.startswith("'") != entry.endswith("'")
        return entry if is_clitic else entry.strip("'")

    def _is_no_run_on(self, line: str) -> bool:
        # Inside a quoted cell, such a line may hold the closing quote.
        if _INDENTED.match(line) and not (line.count('"') % 2 and self._separator in _DELIMITERS):
            self._note_run_on(line.strip())
            return False
        return True

    def _note_run_on(self, line: str) -> None:
        self._run_ons[next(iter(self._run_ons), line)] += 1

    def _without_total(self, records: Iterator[Record]) -> Iterator[Record]:
        last = next(records, None)
        for record in records:
            yield last or []
            last = record
        if last:
            label = " ".join(cell for cell in last if cell and not is_number(cell))
            stands_out = label.istitle() or self._figure(last) >= self._largest > 0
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


def _has_wide_gaps(sample: str) -> bool:
    """Whether most lines are in columns, as "CAT  K AE T" is."""
    lines = _sample_lines(sample)
    return sum(bool(_WIDE_GAP.search(line)) for line in lines) > MOST * len(lines)


def _is_ranking(records: list[Record], position: int) -> bool:
    cells = [cell_at(record, position).rstrip(".)") for record in records[:HEADER_RECORDS]]
    return any(cells == list(map(str, range(first, first + len(cells)))) for first in (0, 1))


def _have_hooks(records: list[Record]) -> bool:
    """Whether lines are like "bcfm AA hls": the letters that can come first, then the word."""
    marked = hooked = 0
    records = [[cell for cell in record if not is_number(cell)] or record for record in records]
    for record in records:
        at = next((at for at, cell in enumerate(record) if cell.isupper()), None)
        if at is not None and at <= 1 and is_word(record[at]) and len(record[at]) > 1:
            marked += 1
            hooked += at == 1 and record[0].islower() and list(record[0]) == sorted(set(record[0]))
    if are_two_letter_words(records, 0):
        return False
    first_is_small = sum(record[0].islower() for record in records)
    return marked >= NEARLY_ALL * len(records) and hooked >= NEARLY_ALL * first_is_small > 0


def _count_titles(
    records: list[Record], choice: Choice, numbers: list[int], may_be_titled: bool
) -> int:
    """How many records stand above the first entry, the header included."""
    if choice.header is not None:
        return choice.header + 1
    if numbers:
        has_number = (any(map(is_number, record)) for record in records[:HEADER_RECORDS])
        return next((position for position, found in enumerate(has_number) if found), 0)
    # Unlike the entries, a title has a capital, and it is out of alphabetical order.
    first, *others = [record[0] for record in records] or [""]
    few_capitals = sum(cell[:2].istitle() for cell in others) < (1 - NEARLY_ALL) * len(records)
    out_of_order = first.lower() > "".join(others[:1]).lower()
    return int(may_be_titled and few_capitals and first[:2].istitle() and out_of_order)
