"""Works out, from the first rows of a table, which column holds its words."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from fastpuzzle.errors import InputError, quoted

Column: TypeAlias = str | int | None
"""What the caller asked for: a heading, a number from 1, "all", or nothing."""
Row: TypeAlias = list[str]

HEADER_ROWS = 10
"""A header is looked for in so many rows."""
MOST = 0.5
NEARLY_ALL = 0.9
_FEWEST_TO_JUDGE_REPEATS = 10
_FEWEST_TO_JUDGE_ORDER = 3
_DIFFERENT_LABELS = 0.3  # a column with a smaller share of different cells holds labels

WORD_HEADINGS = ("word", "words")
_LIKELY_HEADINGS = (
    "term",
    "entry",
    "lemma",
    "headword",
    "answer",
    "token",
    "mot",
    "wort",
    "woord",
    "palabra",
    "palavra",
    "parola",
    "słowo",
    "слово",
    "kelime",
)
# "Definition", "Frequency" or "rank"
_OTHER_HEADING = re.compile(
    r"def|meaning|gloss|transl|descr|freq|(id|no|rank|count|score|length|pos|part|type|clue)s?\b"
)
_NUMBER = re.compile(r"[-+#(]?\.?\d[\d.,]*(?:e[-+]?\d+)?[%):]?", re.IGNORECASE)  # "7.5" or "3)"
# "cat", "l·l" or "café", also with its accent as a character of its own
_WORD = re.compile(r"(?:[^\W\d_][\u0300-\u036f·]*)+")
# "hot tub" or "x-ray", or a word with marks around it, as in 'cat' or ·CAT#
_PHRASE = re.compile(rf"['·]?{_WORD.pattern}(?:[-'’. ]+{_WORD.pattern})*['+#$^*]*")


class Choice(NamedTuple):
    position: int | None
    """Of the words' column, or None for every column."""
    header: int | None
    """The position of the header among the rows."""
    doubtful: bool = False
    """Whether the cells that are dropped could be words too."""


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_word(cell: str) -> bool:
    return bool(_WORD.fullmatch(cell))


def has_word_heading(row: Row) -> bool:
    return any(cell.strip('" ').lower() in WORD_HEADINGS + _LIKELY_HEADINGS for cell in row)


def cell_at(row: Row, position: int) -> str:
    return row[position] if position < len(row) else ""


def number_columns(rows: Sequence[Row]) -> list[int]:
    return [at for at in _columns(rows) if _share(rows, at, _NUMBER) > MOST]


def word_columns(rows: Sequence[Row]) -> list[int]:
    """The columns that hold words. One with gaps, labels, hooks or alphagrams counts last."""
    found = [at for at in _columns(rows) if _share(rows, at, _PHRASE) > MOST]
    full = [at for at in found if sum(not cell_at(row, at) for row in rows) <= _few(rows)]
    plain = [at for at in full if not _holds_labels(rows, at) and not _holds_sorted(rows, at)]
    return plain or full or found


def choose_column(rows: Sequence[Row], wanted: Column, has_delimiter: bool) -> Choice:
    """Without a delimiter, a title looks much like a header, so a header needs more proof."""
    if isinstance(wanted, str) and wanted != "all":
        for header, row in enumerate(rows[:HEADER_ROWS]):
            if wanted.lower() in (names := [cell.lower() for cell in row]):
                return Choice(names.index(wanted.lower()), header)
        start = quoted(", ".join(rows[0] if rows else []))
        raise InputError(f"no column is headed {quoted(wanted)}. The file starts with {start}.")
    headed = _find_header(rows, has_delimiter)
    if wanted is not None:
        position = wanted - 1 if isinstance(wanted, int) else None
        if position is not None and all(len(row) <= position for row in rows):
            raise InputError(f"there is no column {wanted}.")
        return Choice(position, headed.header if headed else None)
    if headed:
        return headed
    position, *others = word_columns(rows) or [0]
    if has_delimiter and any(_share(rows, at, _WORD) >= NEARLY_ALL for at in others):
        return Choice(position, None, doubtful=True)
    dropped = (
        [cell for at, cell in enumerate(row) if at != position and cell and not is_number(cell)]
        for row in rows
    )
    could_be_words = [all(map(is_word, cells)) for cells in dropped if cells]
    doubtful = len(could_be_words) > MOST * len(rows) and (
        sum(could_be_words) >= NEARLY_ALL * len(could_be_words)
    )
    return Choice(position, None, doubtful)


def _find_header(rows: Sequence[Row], has_delimiter: bool) -> Choice | None:
    for header, row in enumerate(rows[:HEADER_ROWS]):
        names, below = [cell.lower() for cell in row], rows[header + 1 :]
        headings = [name for name in (*WORD_HEADINGS, *_LIKELY_HEADINGS) if name in names]
        if not headings or not below:
            continue
        position, numbers = names.index(headings[0]), number_columns(below)
        if any(is_number(cell_at(row, at)) for at in numbers):
            continue
        is_first = not any(len(above) >= len(row) for above in rows[:header])
        says_word = has_delimiter and headings[0] in WORD_HEADINGS
        has_others = any(_OTHER_HEADING.match(name) and " " not in name for name in names)
        is_proved = numbers or (is_first and (says_word or has_others))
        if is_proved and any(is_word(cell_at(other, position)) for other in below):
            return Choice(position, header)
    return None


def _columns(rows: Sequence[Row]) -> range:
    """Those that most rows reach."""
    return range(sorted(map(len, rows))[len(rows) // 2] if rows else 0)


def _share(rows: Sequence[Row], position: int, form: re.Pattern[str]) -> float:
    return sum(bool(form.fullmatch(cell_at(row, position))) for row in rows) / len(rows)


def _few(rows: Sequence[Row]) -> float:
    return (1 - NEARLY_ALL) * len(rows)


def _holds_labels(rows: Sequence[Row], position: int) -> bool:
    different = len({cell_at(row, position) for row in rows})
    return len(rows) >= _FEWEST_TO_JUDGE_REPEATS and different < _DIFFERENT_LABELS * len(rows)


def _holds_sorted(rows: Sequence[Row], position: int) -> bool:
    """Whether the cells have their letters in order, as hooks and alphagrams do."""
    cells = [cell_at(row, position) for row in rows]
    in_order = sum(list(cell) == sorted(cell) for cell in cells)
    return len(rows) >= _FEWEST_TO_JUDGE_ORDER and in_order >= NEARLY_ALL * len(rows)
