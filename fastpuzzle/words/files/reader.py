"""Finds the entries of a word-list file, whatever its form."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from fastpuzzle.errors import InputError, placed
from fastpuzzle.text import decoding
from fastpuzzle.words.files.columns import WORD_HEADINGS, Column

MAX_JSON = 1 << 27
_SORTED_START = 10  # entries in order, which show that a "word" above them is a heading
_SAMPLE_SIZE = 1 << 18
_CHARACTERS_AT_ONCE = 1 << 20
_COMMENT = re.compile(r"(?m)^[^\S\n]*#.*")  # "# my list"
_QUOTED_LINE = re.compile(r'(?m)^[^\S\n]*"(.*)"[^\S\n]*$')  # "cat", with its quotes
# "CAT#" or "·CAT·": study programs mark which lists have a word, and its inner hooks
_MARKED = re.compile(r"(?m)^·?([A-Z]{2,}+)[·+#$^*]{0,3}$")
_HUNSPELL = re.compile(r"(?s)\d+[^\S\n]*\n.*?[^\W\d]/\w")  # "2", and then "cat/SM"
_SEVERAL_CELLS = re.compile(r"[\t,;|: \xa0]")


def read_entries(path: decoding.FilePath, encoding: str | None, column: Column) -> Iterator[str]:
    """Chunks of text with one entry on each line that is not empty."""
    for chunk in _marked_entries(path, encoding, column):
        yield _MARKED.sub(r"\1", chunk) if any(m in chunk for m in "·+#$^*") else chunk


def _marked_entries(path: decoding.FilePath, encoding: str | None, column: Column) -> Iterator[str]:
    source = decoding.name_of(path)
    read = (text for _, text in decoding.read_chunks(path, encoding, longest_json_line=MAX_JSON))
    chunks = (_COMMENT.sub("", text) if "#" in text else text for text in read)
    sample = ""
    while len(sample) < _SAMPLE_SIZE and (chunk := next(chunks, None)) is not None:
        sample = (sample + chunk).lstrip("\n")
    if _HUNSPELL.match(sample):
        raise InputError(
            f"{source} is a Hunspell dictionary, which holds only the stems of words. "
            "Expand it with Hunspell's `unmunch`, or use a plain word list."
        )
    if decoding.JSON_START.match(sample):
        from fastpuzzle.words.files.json_lists import json_entries

        text = decoding.join_chunks(chain([sample], read), source, MAX_JSON)
        with placed(source):
            return _as_chunks(json_entries(text, column, source))
    if column is not None or _SEVERAL_CELLS.search(sample):
        from fastpuzzle.words.files.tables import SPACES, WordTable, find_separator

        separator = find_separator(sample) or (SPACES if column else None)
        if separator:
            with placed(source):
                table = WordTable(sample, separator, column, source)
            return _as_chunks(table.entries(chain([sample], chunks)))
    first, _, rest = sample.partition("\n")
    is_table = os.fsdecode(path).lower().endswith((".csv", ".tsv"))
    start = rest.lower().split(maxsplit=_SORTED_START)[:_SORTED_START]
    is_sorted = len(start) == _SORTED_START and start == sorted(start)
    if (is_table or is_sorted) and first.strip('" ').lower() in WORD_HEADINGS:
        sample = rest
    return (_QUOTED_LINE.sub(r"\1", t) if '"' in t else t for t in chain([sample], chunks))


def _as_chunks(entries: Iterable[str]) -> Iterator[str]:
    lines, size = [], 0
    for entry in entries:
        lines.append(entry)
        size += len(entry) + 1
        if size > _CHARACTERS_AT_ONCE:
            yield "\n".join(lines)
            lines, size = [], 0
    yield "\n".join(lines)
