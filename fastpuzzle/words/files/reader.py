"""Finds the entries of a word-list file, whatever its form."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from fastpuzzle.errors import InputError, placed
from fastpuzzle.text import decoding
from fastpuzzle.words.files.columns import MARKS, WORD_HEADINGS, Column

MAX_JSON = 1 << 27
_SORTED_START = 10  # entries in order, which show that a "word" above them is a heading
_SAMPLE_SIZE = 1 << 18
_CHARACTERS_AT_ONCE = 1 << 20
_COMMENT = re.compile(r"(?m)^[^\S\n]*#.*")  # "# my list"
_QUOTED_LINE = re.compile(r'(?m)^[^\S\n]*"(.*)"[^\S\n]*$')  # "cat", with its quotes
# "CAT#", "·CAT·" or "teas%", but not "fu**"
_MARKED = re.compile(
    rf"(?m)^·?([^\W\d_]{{2,}}+)(?:(?<=[A-Z])[·{MARKS}]{{0,3}}|(?!\*\*)[{MARKS}]{{1,3}})$"
)
# The start of 'export const WORDS = ["cat",', or of the same in Python
_ARRAY_IN_CODE = re.compile(
    r"""(?m)(?:\A|^[\w .:<>\[\]]{1,80}= *|^export default )(?:[\w.]{1,20}\(|new Set\()?[\[({]"""
    r"""(?=(?:\s|//.*|#.*)*+["'`])"""
)
_STRING_IN_CODE = re.compile(r"""//.*|#.*|/\*.*|"([^"\n]*)"|'([^'\n]*)'|`([^`\n]*)`""")
_KEYWORD = re.compile(r"(?:const|let|var|export|module)\b")
_CODE_OPENING = 2_000  # characters, within which the array starts
_HUNSPELL = re.compile(r"(?s)\d+[^\S\n]*\n.*?[^\W\d]/\w")  # "2", and then "cat/SM"
_SEVERAL_CELLS = re.compile(r"[\t,;|: \xa0]")


def read_entries(
    path: decoding.FilePath, encoding: str | None, column: Column, phrases: bool
) -> Iterator[str]:
    """Chunks of text with one entry on each line that is not empty."""
    for chunk in _marked_entries(path, encoding, column, phrases):
        yield _MARKED.sub(r"\1", chunk) if any(mark in chunk for mark in MARKS + "·") else chunk


def _marked_entries(
    path: decoding.FilePath, encoding: str | None, column: Column, phrases: bool
) -> Iterator[str]:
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
    array = _ARRAY_IN_CODE.search(opening := sample[:_CODE_OPENING])
    # A table such as 'cat = ["a pet"]' has many equals signs, and no keyword before its names.
    if array and column is None and (opening.count("=") < 2 or _KEYWORD.match(array[0])):
        strings = map(_STRING_IN_CODE.findall, chain([sample[array.end() :]], chunks))
        return ("\n".join(map("".join, found)) for found in strings)
    if column is not None or _SEVERAL_CELLS.search(sample):
        from fastpuzzle.words.files.tables import SPACES, WordTable, find_separator

        separator = find_separator(sample, phrases) or (SPACES if column else None)
        if separator:
            with placed(source):
                table = WordTable(sample, separator, column, phrases, source)
            return _as_chunks(table.entries(chain([sample], chunks)))
    first, _, rest = sample.partition("\n")
    if _is_heading(first, rest, os.fsdecode(path).lower().endswith((".csv", ".tsv"))):
        sample = rest
    return (_QUOTED_LINE.sub(r"\1", t) if '"' in t else t for t in chain([sample], chunks))


def _is_heading(first: str, rest: str, is_table: bool) -> bool:
    """Whether a first line "word" stands above the list, rather than at its place in it."""
    name = first.strip('" ').lower()
    start = rest.replace('"', "").lower().split(maxsplit=_SORTED_START)[:_SORTED_START]
    is_sorted = start == sorted(start)
    if name not in WORD_HEADINGS or (is_sorted and start and name < start[0] < "x"):
        return False
    return is_table or (is_sorted and len(start) == _SORTED_START and start[0] < name)


def _as_chunks(entries: Iterable[str]) -> Iterator[str]:
    lines, size = [], 0
    for entry in entries:
        lines.append(entry)
        size += len(entry) + 1
        if size > _CHARACTERS_AT_ONCE:
            yield "\n".join(lines)
            lines, size = [], 0
    yield "\n".join(lines)
