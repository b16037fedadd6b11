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
_TEXT_HEADING = re.compile(r"def|(?:definition|meaning|gloss|translation|description|clue|note)s?")
_OTHER_HEADING = re.compile(
    rf"{_TEXT_HEADING.pattern}|freq\S*|(?:id|no|rank|count|score|length|pos|type)s?"
)
_ARTICLE = re.compile("(?:an?|the|to) ")  # It starts a definition, but no heading.
_LETTERS = r"(?:[^\W\d_][\u0300-\u036f·\u200c]*)+"  # also with an accent as a character of its own
_WORD = re.compile(rf"['·]?{_LETTERS}['{MARKS}]*")  # "cat", "'cat'" or "·CAT#"
_PHRASE = re.compile(rf"['·]?{_LETTERS}(?:[-'’. ]+{_LETTERS})*['.{MARKS}]*")  # also "hot tub"
_FEWEST_TO_JUDGE_REPEATS = 10
_MOST_COLUMNS = 40  # that are judged; a table of word vectors has hundreds
_MOST_LABELS = 50
_SHARE_OF_LABELS = 0.3  # Labels repeat so often that at most this share of the cells differ.
_FEWEST_TO_JUDGE_ORDER = 20  # The first 16 words of two letters have their letters in order.


def is_word(cell: str) -> bool:
    return bool(_WORD.fullmatch(cell))


def is_text(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not is_number(cell)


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


def has_headings(record: Record, numbers: Sequence[int], is_spaced: bool = False) -> bool:
    """Whether a record is a header, if the columns at `numbers` have numbers below it.

    A heading such as "word" is also a word, so the record's other cells must bear it out.
    """
    names = [cell.lower() for cell in record]
    above_numbers = [cell_at(names, position) for position in numbers]
    if any(map(is_number, above_numbers)):
        return False
    has_word_heading = any(name in WORD_HEADINGS for name in names)
    if any(above_numbers):
        return has_word_heading or any(map(_OTHER_HEADING.fullmatch, above_numbers))
    if 0 in numbers:
        return not is_spaced  # pandas and R give their index no heading.
    if has_word_heading and any(map(_OTHER_HEADING.fullmatch, names)):
        return not is_spaced or all(map(is_word, names))
    if is_spaced or any(_ARTICLE.match(name) for name in names):
        return False
    return "word" in names or "words" in names or any(map(_TEXT_HEADING.fullmatch, names[1:]))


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
    numbers = number_columns(records)
    # Text that only a few records have after their numbers is a note, as in "CAT;50;name".
    others = {at for at in plain if at in texts or at < min(numbers, default=_MOST_COLUMNS)}
    others -= {at for at, cells in enumerate(columns) if cells == columns[position]}
    with_more = [record for record in records if any(is_text(cell_at(record, at)) for at in others)]
    for other in others:
        if is_most([is_word(cell_at(record, other)) for record in with_more]):
            raise several_columns(with_more[0])
    return position


def several_columns(example: Record, names: str = "") -> InputError:
    return InputError(
        f"several columns could hold the words, as in {quoted(' '.join(example))}. Choose with "
        f'column= (--word-column): {names}a number from 1, or "all".'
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
    width = min(widths[len(widths) // 2] + 1, widths[-1], _MOST_COLUMNS)
    return [[cell_at(record, position) for record in records] for position in range(width)]
