"""Works out, from the first records of a table, which column holds its words."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from fastpuzzle.errors import InputError, quoted

Column: TypeAlias = str | int | None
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


class Choice(NamedTuple):
    position: int | None
    """Of the words' column, or None for every column."""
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


def number_columns(records: Sequence[Record]) -> list[int]:
    return [at for at in _columns(records) if _share(records, at, _NUMBER) > MOST]


def word_columns(records: Sequence[Record]) -> list[int]:
    """The columns that hold words. One with gaps, labels, hooks or alphagrams counts last."""
    found = [at for at in _columns(records) if _share(records, at, _PHRASE) > MOST]
    full = [
        at for at in found if sum(not cell_at(record, at) for record in records) <= _few(records)
    ]
    plain = [at for at in full if not _holds_labels(records, at) and not _holds_sorted(records, at)]
    return plain or full or found


def find_heading(records: Sequence[Record], heading: str) -> tuple[int, int]:
    """The position of its column, and that of its record."""
    for header, record in enumerate(records[:HEADER_RECORDS]):
        if heading.lower() in (names := [cell.lower() for cell in record]):
            return names.index(heading.lower()), header
    start = quoted(", ".join(records[0] if records else []))
    raise InputError(f"no column is headed {quoted(heading)}. The file starts with {start}.")


def choose_column(records: Sequence[Record], wanted: Column, has_delimiter: bool) -> Choice:
    """Without a delimiter, a title looks much like a header, so a header needs more proof."""
    if isinstance(wanted, str) and wanted != "all":
        return Choice(*find_heading(records, wanted))
    headed = _find_header(records, has_delimiter)
    if wanted is not None:
        position = wanted - 1 if isinstance(wanted, int) else None
        if position is not None and all(len(record) <= position for record in records):
            raise InputError(f"there is no column {wanted}.")
        return Choice(position, headed.header if headed else None)
    if headed:
        return headed
    position, *others = word_columns(records) or [0]
    if has_delimiter and any(_share(records, at, _WORD) >= NEARLY_ALL for at in others):
        return Choice(position, None, doubtful=True)
    dropped = (
        [cell for at, cell in enumerate(record) if at != position and cell and not is_number(cell)]
        for record in records
    )
    could_be_words = [all(map(is_word, cells)) for cells in dropped if cells]
    doubtful = len(could_be_words) > MOST * len(records) and (
        sum(could_be_words) >= NEARLY_ALL * len(could_be_words)
    )
    return Choice(position, None, doubtful)


def _find_header(records: Sequence[Record], has_delimiter: bool) -> Choice | None:
    for header, record in enumerate(records[:HEADER_RECORDS]):
        names, below = [cell.lower() for cell in record], records[header + 1 :]
        headings = [name for name in (*WORD_HEADINGS, *_LIKELY_HEADINGS) if name in names]
        if not headings or not below:
            continue
        position, numbers = names.index(headings[0]), number_columns(below)
        if any(is_number(cell_at(record, at)) for at in numbers):
            continue
        is_first = not any(len(above) >= len(record) for above in records[:header])
        says_word = has_delimiter and headings[0] in WORD_HEADINGS
        has_others = any(_OTHER_HEADING.match(name) and " " not in name for name in names)
        is_proved = numbers or (is_first and (says_word or has_others))
        if is_proved and any(is_word(cell_at(other, position)) for other in below):
            return Choice(position, header)
    return None


def _columns(records: Sequence[Record]) -> range:
    """Those that most records reach."""
    return range(sorted(map(len, records))[len(records) // 2] if records else 0)


def _share(records: Sequence[Record], position: int, form: re.Pattern[str]) -> float:
    return sum(bool(form.fullmatch(cell_at(record, position))) for record in records) / len(records)


def _few(records: Sequence[Record]) -> float:
    return (1 - NEARLY_ALL) * len(records)


def _holds_labels(records: Sequence[Record], position: int) -> bool:
    different = len({cell_at(record, position) for record in records})
    return len(records) >= _FEWEST_TO_JUDGE_REPEATS and different < _DIFFERENT_LABELS * len(records)


def _holds_sorted(records: Sequence[Record], position: int) -> bool:
    """Whether the cells are hooks or alphagrams, which have their letters in order."""
    cells = [cell_at(record, position) for record in records]
    in_order = sum(list(cell) == sorted(cell) for cell in cells)
    if len(records) < _FEWEST_TO_JUDGE_ORDER or in_order < NEARLY_ALL * len(records):
        return False
    with_anagram = sum(
        sum(sorted(other.strip(MARKS + "·").lower()) == sorted(cell.lower()) for other in record)
        > 1
        for cell, record in zip(cells, records, strict=True)
    )
    # The first words of a list, such as aa, ab and ace, have their letters in order too.
    are_words = cells == sorted(cells) or are_two_letter_words(records, position)
    return with_anagram >= NEARLY_ALL * len(records) or not are_words


def are_two_letter_words(records: Sequence[Record], position: int) -> bool:
    """Not so if the next column has two letters too: these are then its hooks."""
    cells, after = ([cell_at(record, at) for record in records] for at in (position, position + 1))
    are_different = len(set(cells)) > MOST * len(cells)
    return are_different and set(map(len, cells)) == {2} != set(map(len, after))
