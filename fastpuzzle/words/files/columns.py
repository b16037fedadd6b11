"""Works out, from the first records of a table, which column holds its words."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from fastpuzzle.errors import InputError, quoted

WantedColumn: TypeAlias = str | int | None
"""What the caller asked for: a heading, a number from 1, "all", or nothing."""
Record: TypeAlias = list[str]

HEADER_RECORDS = 10
"""How far down a header may be."""
MOST = 0.5
NEARLY_ALL = 0.9
_FEWEST_TO_JUDGE_REPEATS = 10
_FEWEST_TO_JUDGE_ORDER = 3
_DIFFERENT_LABELS = 0.3  # a column with a smaller share of different cells holds labels

MARKS = "+#$^*%=&~<!"
"""What word lists put after a word, to tell its source or its kind."""
WORD_HEADINGS = ("word", "words")
_LIKELY_HEADINGS = (
    *("term", "entry", "lemma", "headword", "answer", "token"),
    *("mot", "wort", "woord", "palabra", "palavra", "parola", "słowo", "слово", "kelime"),
)
# "Definition", "Frequency" or "rank"
_OTHER_HEADING = re.compile(
    r"def|meaning|gloss|transl|descr|freq|(id|no|rank|count|score|length|pos|part|type|clue)s?\b"
)
_NUMBER = re.compile(r"[-+#(]?\.?\d[\d.,]*(?:e[-+]?\d+)?[%):]?", re.IGNORECASE)  # "7.5" or "3)"
# "cat", "l·l" or "café", also with its accent as a character of its own
_WORD = re.compile(r"(?:[^\W\d_][\u0300-\u036f·\u200c]*)+")
# "hot tub" or "x-ray", or a word with marks around it, as in 'cat' or ·CAT#
_PHRASE = re.compile(rf"['·]?{_WORD.pattern}(?:[-'’. ]+{_WORD.pattern})*['{MARKS}]*")


class ColumnChoice(NamedTuple):
    position: int | None
    """The position of the words' column, or None for every column."""
    header: int | None
    """The position of the header among the records."""
    doubtful: bool = False
    """Whether the cells that are dropped could be words too."""


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_word(cell: str) -> bool:
    return bool(_WORD.fullmatch(cell))


def has_word_heading(record: Record) -> bool:
    return any(cell.strip('" ').lower() in WORD_HEADINGS + _LIKELY_HEADINGS for cell in record)


def cell_at(record: Record, position: int) -> str:
    return record[position] if position < len(record) else ""


def usual_width(records: Sequence[Record]) -> int:
    """The median number of cells."""
    if not records:
        return 0
    return sorted(map(len, records))[len(records) // 2]


def number_columns(records: Sequence[Record]) -> list[int]:
    return [at for at in range(usual_width(records)) if _share(records, at, _NUMBER) > MOST]


def word_columns(records: Sequence[Record]) -> list[int]:
    """The columns that hold words. One with gaps, labels, hooks or alphagrams counts last."""
    found = [at for at in range(usual_width(records)) if _share(records, at, _PHRASE) > MOST]
    full = [at for at in found if not _has_gaps(records, at)]
    plain = [at for at in full if not _holds_labels(records, at) and not _holds_sorted(records, at)]
    return plain or full or found


def find_heading(records: Sequence[Record], heading: str) -> tuple[int, int]:
    """The position of a heading's column, and that of its record."""
    for header, record in enumerate(records[:HEADER_RECORDS]):
        names = [cell.lower() for cell in record]
        if heading.lower() in names:
            return names.index(heading.lower()), header
    start = quoted(", ".join(records[0] if records else []))
    raise InputError(f"no column is headed {quoted(heading)}. The file starts with {start}.")


def choose_column(
    records: Sequence[Record], wanted: WantedColumn, has_delimiter: bool
) -> ColumnChoice:
    """Find the words' column and any header.

    Without a delimiter, a title looks much like a header, so a header needs more proof.
    """
    if isinstance(wanted, str) and wanted != "all":
        return ColumnChoice(*find_heading(records, wanted))
    headed = _find_header(records, has_delimiter)
    if wanted is not None:
        position = wanted - 1 if isinstance(wanted, int) else None
        if position is not None and all(len(record) <= position for record in records):
            raise InputError(f"there is no column {wanted}.")
        return ColumnChoice(position, headed.header if headed else None)
    if headed:
        return headed
    position, *others = word_columns(records) or [0]
    if has_delimiter and any(_share(records, at, _WORD) >= NEARLY_ALL for at in others):
        return ColumnChoice(position, None, doubtful=True)
    return ColumnChoice(position, None, doubtful=_drops_words(records, position))


def _drops_words(records: Sequence[Record], position: int) -> bool:
    """Whether most records have more text outside a column, and nearly all of it is words."""
    with_text = with_only_words = 0
    for record in records:
        others = record[:position] + record[position + 1 :]
        dropped = [cell for cell in others if cell and not is_number(cell)]
        if dropped:
            with_text += 1
            if all(map(is_word, dropped)):
                with_only_words += 1
    return with_text > MOST * len(records) and with_only_words >= NEARLY_ALL * with_text


def _find_header(records: Sequence[Record], has_delimiter: bool) -> ColumnChoice | None:
    for header, record in enumerate(records[:HEADER_RECORDS]):
        names = [cell.lower() for cell in record]
        below = records[header + 1 :]
        headings = [name for name in (*WORD_HEADINGS, *_LIKELY_HEADINGS) if name in names]
        if not headings or not below:
            continue
        position = names.index(headings[0])
        numbers = number_columns(below)
        if any(is_number(cell_at(record, at)) for at in numbers):
            continue
        is_first = not any(len(above) >= len(record) for above in records[:header])
        says_word = has_delimiter and headings[0] in WORD_HEADINGS
        has_others = any(_OTHER_HEADING.match(name) and " " not in name for name in names)
        is_proved = bool(numbers) or (is_first and (says_word or has_others))
        if is_proved and any(is_word(cell_at(other, position)) for other in below):
            return ColumnChoice(position, header)
    return None


def _share(records: Sequence[Record], position: int, form: re.Pattern[str]) -> float:
    """The share of a column's cells that have some form."""
    matching = sum(1 for record in records if form.fullmatch(cell_at(record, position)))
    return matching / len(records)


def _has_gaps(records: Sequence[Record], position: int) -> bool:
    gaps = sum(1 for record in records if not cell_at(record, position))
    return gaps > (1 - NEARLY_ALL) * len(records)


def _holds_labels(records: Sequence[Record], position: int) -> bool:
    different = len({cell_at(record, position) for record in records})
    return len(records) >= _FEWEST_TO_JUDGE_REPEATS and different < _DIFFERENT_LABELS * len(records)


def _holds_sorted(records: Sequence[Record], position: int) -> bool:
    """Whether the cells are hooks or alphagrams, which have their letters in order."""
    cells = [cell_at(record, position) for record in records]
    in_order = sum(list(cell) == sorted(cell) for cell in cells)
    if len(records) < _FEWEST_TO_JUDGE_ORDER or in_order < NEARLY_ALL * len(records):
        return False
    with_anagram = sum(_has_anagram(record, cell_at(record, position)) for record in records)
    # The first words of a list, such as aa, ab and ace, have their letters in order too.
    are_words = cells == sorted(cells) or are_two_letter_words(records, position)
    return with_anagram >= NEARLY_ALL * len(records) or not are_words


def _has_anagram(record: Record, cell: str) -> bool:
    """Whether another cell of the record has the same letters as this one."""
    letters = sorted(cell.lower())
    alike = [other for other in record if sorted(other.strip(MARKS + "·").lower()) == letters]
    return len(alike) > 1


def are_two_letter_words(records: Sequence[Record], position: int) -> bool:
    """Whether a column holds two-letter words. If the next does too, these are only its hooks."""
    cells = [cell_at(record, position) for record in records]
    lengths = set(map(len, cells))
    next_lengths = {len(cell_at(record, position + 1)) for record in records}
    are_different = len(set(cells)) > MOST * len(cells)
    return are_different and lengths == {2} and next_lengths != {2}
