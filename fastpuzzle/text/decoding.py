"""Reads a text file as chunks of whole lines, whatever its line ends or compression."""

import codecs
import io
import json
import os
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain

from fastpuzzle.errors import InputError, at_line, quoted
from fastpuzzle.text.unpacking import FilePath as FilePath
from fastpuzzle.text.unpacking import read_bytes

MAX_LINE = 1 << 20
# ["cat", ...] or {"cat": ...}
JSON_START = re.compile(r'\s*(?:\[\s*["\[\]{]|\{\s*["}])')
_LINE_END = re.compile(r"[\r\n]")


def name_of(path: FilePath) -> str:
    """How messages refer to a file."""
    name = os.fsdecode(path)
    if path == "-":
        return "standard input"
    return name if name.isprintable() else quoted(name)


def clean(text: str, limit: int) -> str:
    """A caller's text, as `read_text` would give it from a file."""
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    if len(text) > limit:
        raise InputError(f"The text is past the limit of {limit:,} characters.")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")


def read_text(path: FilePath, limit: int) -> str:
    """A whole puzzle file, of at most `limit` characters."""
    with closing(read_chunks(path, longest_line=max(limit, MAX_LINE))) as chunks:
        return join_chunks((text for _, text in chunks), name_of(path), limit)


def text_of(content: bytes, source: str, encoding: str | None) -> str:
    """The text of a file whose bytes have been read already."""
    return "".join(_decoded(iter([content]), source, encoding, "", keep_line_ends=False))


def join_chunks(chunks: Iterable[str], source: str, limit: int) -> str:
    kept = []
    size = 0
    for chunk in chunks:
        kept.append(chunk)
        size += len(chunk)
        if size > limit + 1:
            raise InputError(f"{source} is past the limit of {limit:,} characters.")
    return "".join(kept)


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that have more than spaces, lazily, with their numbers."""
    number = 1
    position = 0
    for line in re.finditer(r"(?m)^ *[^ \n].*", text):
        number += text.count("\n", position, line.start())
        position = line.start()
        yield number, line[0]


def read_chunks(
    path: FilePath,
    encoding: str | None = None,
    encoding_option: str = "",
    *,
    longest_line: int = MAX_LINE,
    longest_json_line: int = 0,
    keep_line_ends: bool = False,
) -> Generator[tuple[int, str], None, None]:
    """The file's text in chunks of whole lines, each with the number of its first line.

    Every line ends in "\\n", unless `keep_line_ends`. The path "-" is standard input, whose lines
    come as they arrive. `encoding_option` is how the user can name an encoding, if they can.

    Close it after an error, whose traceback would keep the file open, and on Windows locked.
    """
    source = name_of(path)
    with closing(read_bytes(path, source)) as reads:
        texts = _decoded(reads, source, encoding, encoding_option, keep_line_ends)
        yield from _whole_lines(texts, source, longest_line, longest_json_line)


def _decoded(
    reads: Iterator[bytes], source: str, encoding: str | None, option: str, keep_line_ends: bool
) -> Iterator[str]:
    """The text of each read. io.TextIOWrapper decodes alike, but would wait for a pipe to fill."""
    head = next(reads, b"")
    encoding = json.detect_encoding(head) if encoding is None else _checked_encoding(encoding)
    line_ends = io.IncrementalNewlineDecoder(None, translate=not keep_line_ends)
    line = 1
    try:
        for text in codecs.iterdecode(chain([head], reads), encoding):
            if "\0" in text:
                raise InputError(f"{source} is a binary file, not text.")
            # Joined files have byte order marks in the middle, and DOS files end in Ctrl-Z.
            text = line_ends.decode(text).replace("\ufeff", "").replace("\x1a", "")
            line += _count_lines(text)
            yield text
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            before = error.object[: error.start].decode(error.encoding, "replace")
            line += _count_lines(line_ends.decode(before, final=True))
        advice = f", or name its encoding with {option}" if option else ""
        raise InputError(
            f"{at_line(source, line)}: this is not {encoding.removesuffix('-sig').upper()} text. "
            f"Save it as UTF-8{advice}."
        ) from None
    yield line_ends.decode("", final=True)


def _checked_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"{quoted(name)} is not a text encoding.") from None
    return name


def _count_lines(text: str) -> int:
    return text.count("\n") or text.count("\r")


def _whole_lines(
    texts: Iterable[str], source: str, longest_line: int, longest_json_line: int
) -> Iterator[tuple[int, str]]:
    unfinished: list[str] = []
    length = 0  # of the unfinished line
    number = 1
    for text in texts:
        if number == 1 and not length and JSON_START.match(text):
            longest_line = max(longest_line, longest_json_line)
        # One read is shorter than any limit, so only its first line can be too long.
        first_end = _LINE_END.search(text)
        added = first_end.start() if first_end else len(text)
        if length + added > longest_line:
            raise InputError(
                f"{at_line(source, number)}: the line is longer than the limit of "
                f"{longest_line >> 20} MB. Has the file lost its line breaks?"
            )
        if first_end:
            cut = max(text.rfind("\n"), text.rfind("\r")) + 1
            lines = "".join([*unfinished, text[:cut]])
            unfinished = []
            length = 0
            text = text[cut:]
            yield number, lines
            number += _count_lines(lines)
        unfinished.append(text)
        length += len(text)
    if length:
        yield number, "".join([*unfinished, "\n"])
