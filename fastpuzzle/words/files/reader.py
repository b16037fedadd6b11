"""Finds the entries of a word-list file, whatever its form."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from typing import TYPE_CHECKING

from fastpuzzle.errors import InputError, placed
from fastpuzzle.text import decoding
from fastpuzzle.words.files.columns import MARKS, WORD_HEADINGS, WantedColumn

if TYPE_CHECKING:
    from fastpuzzle.words.files.counts import EntryCounts

MAX_JSON = 1 << 27
_SORTED_START = 10  # entries in order, which show that a "word" above them is a heading
_SAMPLE_SIZE = 1 << 18
_CHARACTERS_AT_ONCE = 1 << 20
_COMMENT = re.compile(r"(?m)^[^\S\n]*#.*")  # "# my list"
_QUOTED_LINE = re.compile(r'(?m)^[^\S\n]*"(.*)"[^\S\n]*$')  # "cat", with its quotes
# "CAT#", "·CAT·" or "teas%", but not "comput*" or "notepad++"
_MARKED = re.compile(
    rf"(?m)^·?([^\W\d_]{{2,}}+)(?:(?<=[A-Z])[·{MARKS}]{{0,3}}|(?!\*|(.)\2)[{MARKS}]{{1,2}}) *+$"
)
_OPENS_AN_ARRAY = re.compile(r"""[\[({](?:\s|//.*|/\*.*)*+["'`]""")
_CODE_OPENING = 2_000  # characters, within which an array in code starts
_HUNSPELL = re.compile(r"(?s)\d+[^\S\n]*\n.*?[^\W\d]/\w")  # "2", and then "cat/SM"
_SEVERAL_CELLS = re.compile(r"[\t,;|: \xa0]")


def without_marks(chunk: str) -> str:
    if any(mark in chunk for mark in MARKS + "·"):
        return _MARKED.sub(r"\1", chunk)
    return chunk


def _without_comments(chunk: str) -> str:
    return _COMMENT.sub("", chunk) if "#" in chunk else chunk


def _without_quotes(chunk: str) -> str:
    return _QUOTED_LINE.sub(r"\1", chunk) if '"' in chunk else chunk


def read_entries(
    path: decoding.FilePath,
    encoding: str | None,
    column: WantedColumn,
    phrases: bool,
    counter: "EntryCounts | None",
) -> Iterator[str]:
    """Chunks of text with one entry on each line that is not empty. Counts go to any `counter`."""
    with closing(decoding.read_chunks(path, encoding, longest_json_line=MAX_JSON)) as read:
        yield from _entries((text for _, text in read), path, column, phrases, counter)


def _entries(
    read: Iterator[str],
    path: decoding.FilePath,
    column: WantedColumn,
    phrases: bool,
    counter: "EntryCounts | None",
) -> Iterator[str]:
    source = decoding.name_of(path)
    chunks = map(_without_comments, read)
    sample, first_line = _take_sample(chunks)
    if _HUNSPELL.match(sample):
        raise InputError(
            f"{source} is a Hunspell dictionary, which holds only the stems of words. "
            "Expand it with Hunspell's `unmunch`, or use a plain word list."
        )
    if decoding.JSON_START.match(sample):
        from fastpuzzle.words.files.json_lists import json_entries

        text = decoding.join_chunks(chain([sample], read), source, MAX_JSON)
        with placed(source):
            return _as_chunks(json_entries(text, column, source, counter))
    if column is None and not counter and _OPENS_AN_ARRAY.search(sample[:_CODE_OPENING]):
        from fastpuzzle.words.files.source_code import array_in

        # An array is looked for only at the file's start, so that a long table can stream.
        if array_in(sample, source, is_whole=False) is not None:
            sample = decoding.join_chunks(chain([sample], chunks), source, MAX_JSON)
            strings = array_in(sample, source, is_whole=True)
            if strings is not None:
                return _as_chunks(strings)
    if column is not None or counter or _SEVERAL_CELLS.search(sample):
        from fastpuzzle.words.files.tables import SPACES, TableReader, find_separator

        separator = find_separator(sample, phrases)
        if separator is None and (column or counter):
            separator = SPACES
        if separator:
            with placed(source):
                table = TableReader(sample, separator, column, phrases, source)
            return _as_chunks(table.entries(chain([sample], chunks), counter, first_line))
    first, _, rest = sample.partition("\n")
    is_table = os.fsdecode(path).lower().endswith((".csv", ".tsv"))
    if _is_heading(first, rest, is_table):
        sample = rest
    return map(_without_quotes, chain([sample], chunks))


def _take_sample(chunks: Iterator[str]) -> tuple[str, int]:
    """The first chunks, without empty lines at the start, and the number of their first line."""
    sample = ""
    first_line = 1
    for chunk in chunks:
        if sample:
            sample += chunk
        else:
            sample = chunk.lstrip("\n")
            first_line += len(chunk) - len(sample)
        if len(sample) >= _SAMPLE_SIZE:
            break
    return sample, first_line


def _is_heading(first: str, rest: str, is_table: bool) -> bool:
    """Whether a first line "word" stands above the list, rather than at its place in it."""
    name = first.strip('" ').lower()
    start = rest.replace('"', "").lower().split(maxsplit=_SORTED_START)[:_SORTED_START]
    is_sorted = start == sorted(start)
    # In a table, "word" above "za" and "zap" is more likely a heading than an entry.
    last = "x" if (is_table or first.istitle()) else "zzz"
    if name not in WORD_HEADINGS or (is_sorted and start and name < start[0] < last):
        return False
    return is_table or (is_sorted and len(start) == _SORTED_START)


def _as_chunks(entries: Iterable[str]) -> Iterator[str]:
    lines = []
    size = 0
    for entry in entries:
        lines.append(entry)
        size += len(entry) + 1
        if size > _CHARACTERS_AT_ONCE:
            yield "\n".join(lines)
            lines = []
            size = 0
    yield "\n".join(lines)
