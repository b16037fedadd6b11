"""Works out, from the first records of a table, which column holds its words."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.text.table_reader import is_number

WantedColumn: TypeAlias = str | int | None
"""What the caller asked for: a heading, a number from 1, "all", or nothing."""
Record: TypeAlias = list[str]

MOST = 0.5
MARKS = "+#$^*%=&~<!"
"""What word lists put after a word, to tell its source or its kind."""
WORD_HEADINGS = (
    *("word", "words", "term", "entry", "lemma", "headword", "answer", "token"),
    *("mot", "wort", "woord", "palabra", "palavra", "parola", "słowo", "слово", "kelime"),
)
_LETTERS = r"(?:[^\W\d_][\u0300-\u036f·\u200c]*)+"  # also with an accent as a character of its own
_WORD = re.compile(rf"['·]?{_LETTERS}['{MARKS}]*")  # "cat", "'cat'" or "·CAT#"
_PHRASE = re.compile(rf"['·]?{_LETTERS}(?:[-'’. ]+{_LETTERS})*['.{MARKS}]*")  # also "hot tub"
_FEWEST_TO_JUDGE_REPEATS = 10
_MOST_LABELS = 50
_SHARE_OF_LABELS = 0.3  # Labels repeat so often that at most this share of the cells differ.
_FEWEST_TO_JUDGE_ORDER = 20  # The first 16 words of two letters have their letters in order.


def is_word(cell: str) -> bool:
    return bool(_WORD.fullmatch(cell))


def is_text(cell: str) -> bool:
    return bool(cell) and not is_number(cell)


def cell_at(record: Record, position: int) -> str:
    return record[position] if position < len(record) else ""


def is_most(marks: Sequence[object]) -> bool:
    """Whether most of them are true."""
    return sum(map(bool, marks)) > MOST * len(marks)


def number_columns(records: Sequence[Record]) -> list[int]:
    columns = enumerate(_columns(records))
    return [position for position, cells in columns if is_most(list(map(is_number, cells)))]


def text_columns(records: Sequence[Record]) -> list[int]:
    """The columns that hold words or phrases."""
    columns = enumerate(_columns(records))
    return [at for at, cells in columns if is_most(list(map(_PHRASE.fullmatch, cells)))]


def named_column(wanted: str | int, header: Record, records: Sequence[Record]) -> int:
    """The position of the column with a heading, or with a number from 1."""
    if isinstance(wanted, int):
        if all(len(record) < wanted for record in records):
            raise InputError(f"there is no column {wanted}.")
        return wanted - 1
    headings = [heading.lower() for heading in header]
    if wanted.lower() not in headings:
        start = quoted(", ".join(header or (records[0] if records else [])))
        raise InputError(f"no column is headed {quoted(wanted)}. The file starts with {start}.")
    return headings.index(wanted.lower())


def word_column(wanted: WantedColumn, header: Record, records: Sequence[Record]) -> int | None:
    """The position of the words' column, or None for every column."""
    if wanted == "all":
        return None
    headings = [heading.lower() for heading in header]
    wanted = wanted or next((name for name in WORD_HEADINGS if name in headings), None)
    if wanted is not None:
        return named_column(wanted, header, records)
    columns = _columns(records)
    plain = [at for at, cells in enumerate(columns) if not _has_no_word_list(cells)]
    texts = text_columns(records)
    if set(texts).isdisjoint(plain):
        plain = texts
    position = next((at for at in texts if at in plain), 0)
    others = set(plain) - {position, *number_columns(records)}
    with_more = [record for record in records if any(is_text(cell_at(record, at)) for at in others)]
    for other in others:
        if is_most([is_word(cell_at(record, other)) for record in with_more]):
            raise several_columns(with_more[0])
    return position


def several_columns(example: Record) -> InputError:
    return InputError(
        f"several columns could hold the words, as in {quoted(' '.join(example))}. Choose with "
        'column= (--word-column): a number from 1, or "all".'
    )


def are_labels(cells: Sequence[str]) -> bool:
    """Whether a few texts recur, as "noun" and "verb" do."""
    most_different = min(_SHARE_OF_LABELS * len(cells), _MOST_LABELS)
    return len(cells) >= _FEWEST_TO_JUDGE_REPEATS and len(set(cells)) <= most_different


def have_sorted_letters(cells: Sequence[str]) -> bool:
    """Whether the cells are alphagrams, or hooks: the letters that can be added to a word."""
    longer = [cell for cell in cells if len(cell) > 1]
    is_sorted = all(list(cell) == sorted(cell) for cell in longer)
    return len(set(longer)) >= _FEWEST_TO_JUDGE_ORDER and is_sorted


def _has_no_word_list(cells: Sequence[str]) -> bool:
    filled = list(filter(None, cells))
    return are_labels(filled) or have_sorted_letters(filled)


def _columns(records: Sequence[Record]) -> list[list[str]]:
    """The cells of each column that most records have, and of the one after them."""
    widths = sorted(map(len, records)) or [0]
    width = min(widths[len(widths) // 2] + 1, widths[-1])
    return [[cell_at(record, position) for record in records] for position in range(width)]
