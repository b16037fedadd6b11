"""Finds the entries of a word-list file, whatever its form."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from typing import TYPE_CHECKING

from fastpuzzle.errors import InputError, placed
from fastpuzzle.text import decoding
from fastpuzzle.text.table_reader import Chunk, take_sample
from fastpuzzle.words.files.columns import MARKS, WantedColumn

if TYPE_CHECKING:
    from fastpuzzle.words.files.counts import EntryCounts

MAX_JSON = 1 << 27
_ENCODING_OPTION = "encoding= (--encoding)"
_SORTED_START = 10  # entries in order, which show that a "word" above them is a heading
_CHARACTERS_AT_ONCE = 1 << 20
_COMMENT = re.compile(r"(?m)^[^\S\n]*(?:#|```).*")  # "# my list", or Markdown's fence
_REMARK = re.compile(" # .*")  # the end of "cat # rare"
_QUOTED_LINE = re.compile(r'(?m)^[^\S\n]*"(.*)"[^\S\n]*$')  # "cat", with its quotes
# "CAT#", "·CAT·" or "teas%", but not "comput*" or "notepad++"
_MARKED = re.compile(
    rf"(?m)^·?([^\W\d_]{{2,}}+)(?:(?<=[A-Z])[·{MARKS}]{{0,3}}|(?!\*|(.)\2)[{MARKS}]{{1,2}}) *+$"
)
# 'export const WORDS = new Set(["', at the start of a line
_ARRAY_IN_CODE = re.compile(
    r"(?m)^(?:[\w \t.:*{<>\[\]]{1,120}= *+|export default |return )?"
    r"(?:(?:new )?[\w.]{1,20}\()?[\[({]"
    r"""(?:[\s\[({]|//.*|/\*.*)*+(?:["'`]|\w+: *+[\["'])"""
)
_CODE_OPENING = 2_000  # characters, within which an array in code starts
_HUNSPELL_STEM = re.compile(r"(?m)^[^\W\d]+/\w")  # "cat/SM"
_SHARE_OF_STEMS = 1 / 20  # of a list's lines; fewer are entries such as "and/or"
_SEVERAL_CELLS = re.compile(r"[\t,;|: \xa0]")


def without_marks(chunk: str) -> str:
    if any(mark in chunk for mark in MARKS + "·"):
        return _MARKED.sub(r"\1", chunk)
    return chunk


def read_entries(
    path: decoding.FilePath,
    encoding: str | None,
    column: WantedColumn,
    has_phrases: bool,
    counter: "EntryCounts | None",
) -> Iterator[str]:
    """Chunks of text with one entry on each line that is not empty. Counts go to any `counter`."""
    source = decoding.name_of(path)
    read = decoding.read_chunks(path, encoding, _ENCODING_OPTION, longest_json_line=MAX_JSON)
    with closing(read):
        sample, chunks = take_sample(map(_without_comments, read))
        _refuse_hunspell(sample, source)
        entries: Iterable[str] | None = None
        if decoding.JSON_START.match(sample) or _ARRAY_IN_CODE.search(sample[:_CODE_OPENING]):
            from fastpuzzle.words.files.json_lists import literal_entries

            text = decoding.join_chunks((text for _, text in chunks), source, MAX_JSON)
            with placed(source):
                entries = literal_entries(text, column, counter)
        elif column is not None or counter or _SEVERAL_CELLS.search(sample):
            from fastpuzzle.words.files.tables import table_entries

            entries = table_entries(chunks, sample, source, column, has_phrases, counter)
        if entries is None:
            is_csv = os.fsdecode(path).lower().endswith((".csv", ".tsv"))
            yield from _plain_lines(chunks, _has_a_heading(sample, is_csv))
        else:
            yield from _as_chunks(entries)
    if counter:
        counter.check_points(source)


def _without_comments(chunk: Chunk) -> Chunk:
    number, text = chunk
    return (number, _COMMENT.sub("", text)) if "#" in text or "`" in text else chunk


def _refuse_hunspell(sample: str, source: str) -> None:
    """Its first line has the number of stems, and many stems have flags for their endings."""
    if sample.partition("\n")[0].strip().isdecimal():
        stems = len(_HUNSPELL_STEM.findall(sample))
        if stems > max(1, _SHARE_OF_STEMS * sample.count("\n")):
            raise InputError(
                f"{source} is a Hunspell dictionary, which holds only the stems of words. "
                "Expand it with Hunspell's `unmunch`, or use a plain word list."
            )


def _has_a_heading(sample: str, is_csv: bool) -> bool:
    """Whether a first line "word" stands above the list, rather than at its place in it."""
    first, _, rest = sample.partition("\n")
    name = first.strip('" ').lower()
    start = rest.replace('"', "").lower().split(maxsplit=_SORTED_START)[:_SORTED_START]
    is_sorted = start == sorted(start)
    # In a table, "word" above "za" and "zap" is more likely a heading than an entry.
    last = "x" if (is_csv or first.istitle()) else "zzz"
    if name not in ("word", "words") or (is_sorted and start and name < start[0] < last):
        return False
    return is_csv or (is_sorted and len(start) == _SORTED_START)


def _plain_lines(chunks: Iterator[Chunk], has_a_heading: bool) -> Iterator[str]:
    texts: Iterator[str] = (text for _, text in chunks)
    if has_a_heading:
        texts = chain([next(texts).lstrip("\n").partition("\n")[2]], texts)
    for text in texts:
        if " # " in text:
            text = _REMARK.sub("", text)
        yield _QUOTED_LINE.sub(r"\1", text) if '"' in text else text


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
