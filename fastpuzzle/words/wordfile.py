"""Finds the entries of a word-list file, which may have comments and further columns."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain

from fastpuzzle.errors import InputError, quoted, warn
from fastpuzzle.text import decoding

# The layout is judged from the start of the file, so that the rest can stream.
_SAMPLE_SIZE = 1 << 19
_DELIMITERS = "\t,;|:"
_COMMENT = r"(?m)^[^\S\n]*#.*"
_NUMBER = r"[-+]?\.?\d"
_HEADER_ROWS = 5
_HEADINGS = {"word", "words", "term", "entry", "lemma"}
_OTHER_HEADING = re.compile(
    r"defin|meaning|gloss|transl|descr|freq|(id|no|rank|count|score|length|pos|part|type|clue)s?$"
)
_DASH = r" +[-–—=] "


def read_entries(path: decoding.FilePath, encoding: str | None) -> Iterator[str]:
    """Passages of text with one entry on each line that is not empty."""
    source = decoding.name_of(path)
    passages = (
        re.sub(_COMMENT, "", text) if "#" in text else text
        for _, text in decoding.read_passages(path, encoding)
    )
    sample = ""
    while len(sample) < _SAMPLE_SIZE // 2 and (passage := next(passages, None)) is not None:
        sample = (sample + passage).lstrip()
    if re.match(r"\d+[^\S\n]*\n", sample) and re.search(r"[^\W\d]/\w", sample):
        raise InputError(
            f"{source} is a Hunspell dictionary, which holds only the stems of words. "
            "Expand it with Hunspell's `unmunch`, or use a plain word list."
        )
    columns = _find_columns(sample, source)
    if columns is None:
        return map(_unquoted, chain([sample], passages))
    first_fields, sample = columns
    return (_unquoted(first_fields(text)) for text in chain([sample], passages))


def _unquoted(text: str) -> str:
    return re.sub(r'(?m)^[^\S\n]*"(.*)"[^\S\n]*$', r"\1", text) if '"' in text else text


def _find_columns(sample: str, source: str) -> tuple[Callable[[str], str], str] | None:
    """If most lines go on after the word: what cuts them short, and the sample less its header."""
    if not any(mark in sample for mark in _DELIMITERS + " \xa0"):
        return None
    lines = [line for line in map(str.strip, sample.split("\n")) if line.strip(_DELIMITERS)]
    follows = re.compile(rf"[^\s{_DELIMITERS}]+[^\S\t]*?([{_DELIMITERS}]|[^\S\t](?=\w)|\s)\s*(.*)")
    tails = [match.groups() for match in map(follows.match, lines) if match]
    if 2 * len(tails) <= len(lines):
        return None
    mark = Counter(mark for mark, _ in tails).most_common(1)[0][0]
    numeric = 10 * sum(bool(re.match(_NUMBER, tail)) for _, tail in tails) > 5 * len(tails)
    if len(lines) == 1 and not numeric and mark != "\t":
        raise InputError(f"{source} has all its text on one line. Put each word on its own line.")

    if mark in _DELIMITERS:
        gap = re.escape(mark)
        field = rf"[^{gap}\n]*"
    elif 2 * sum(bool(re.match(rf"\S+{_DASH}", line)) for line in lines) > len(lines):
        gap, field = _DASH, r"\S+"
    else:
        gap, field = r"[^\S\n]+", r"\S+"
    # Beside counts, a line whose second field is no number is a phrase or a title: keep it whole.
    tail = rf"(?={_NUMBER})" if numeric and mark not in _DELIMITERS else ""
    row = re.compile(rf"(?m)^[^\S\n]*({field}){gap}{tail}.*")

    def first_fields(text: str) -> str:
        return row.sub(lambda match: match[1], text)

    return first_fields, _without_header(sample, lines, row, numeric, source)


def _without_header(
    sample: str, lines: list[str], row: re.Pattern[str], numeric: bool, source: str
) -> str:
    """Drop a header such as "word,count", and the titles that would pass for a word and a value."""
    for position, line in enumerate(lines[:_HEADER_ROWS]):
        match, names = row.match(line), re.findall(r"\w+", line.lower())
        if not match or len(names) < 2:
            continue
        lacks_number = numeric and not re.match(rf"\W*{_NUMBER}", line[match.end(1) :])
        has_headings = any(map(_OTHER_HEADING.match, names))
        if match[1].strip('" ').lower() in _HEADINGS and (lacks_number or has_headings):
            return sample.replace(line, "", 1)
        if has_headings and _HEADINGS.intersection(names) and " " not in line.replace(", ", ","):
            raise InputError(
                f"{source} has the header {quoted(line)}. Put the words in the first column."
            )
        may_be_title = not position and not numeric and line[match.end(1)] == " "
        if not lacks_number and not (may_be_title and _opens_with_title(lines)):
            break
        warn(f"{source}: skipped {quoted(line)}, which looks like a title.")
        sample = sample.replace(line, "", 1)
    return sample


def _opens_with_title(lines: list[str]) -> bool:
    """Unlike the entries, the first line has a capital, and it is out of alphabetical order."""
    first, *others = lines
    few_capitals = 10 * sum(line[:2].istitle() for line in others) < len(lines)
    return few_capitals and first[:2].istitle() and first.lower() > "".join(others[:1]).lower()
