"""Decodes text files as people save them: any usual encoding, line end or compression."""

import codecs
import io
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from fastpuzzle.errors import InputError, at_line, quoted, warn
from fastpuzzle.text.unpacking import FilePath as FilePath
from fastpuzzle.text.unpacking import read_bytes

MAX_LINE = 1 << 20
# ["cat", ...] or {"cat": ...}, perhaps after a byte order mark that is not yet decoded
JSON_START = re.compile(r'(?:\xef\xbb\xbf|\ufeff)?\s*(?:\[\s*["\[\]{]|\{\s*["}])')
_LINE_END = re.compile(r"[\r\n]")
_BYTE_ORDER_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_BINARY_STARTS = (b"PK\x03\x04", b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"PAR1", b"BZh91")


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
    """A whole puzzle file, of at most so many characters."""
    passages = (passage for _, passage in read_passages(path, flag="", longest_json_line=limit))
    return join_passages(passages, name_of(path), limit)


def join_passages(passages: Iterable[str], source: str, limit: int) -> str:
    kept, size = [], 0
    for passage in passages:
        kept.append(passage)
        size += len(passage)
        if size > limit + 1:
            raise InputError(f"{source} is past the limit of {limit:,} characters.")
    return "".join(kept)


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that have more than spaces, lazily, with their numbers."""
    number, position = 1, 0
    for line in re.finditer(r"(?m)^ *[^ \n].*", text):
        number += text.count("\n", position, line.start())
        position = line.start()
        yield number, line[0]


def read_passages(
    path: FilePath,
    encoding: str | None = None,
    flag: str = "encoding= (--encoding)",
    *,
    longest_line: int = MAX_LINE,
    longest_json_line: int = 0,
    keep_line_ends: bool = False,
) -> Iterator[tuple[int, str]]:
    """The file's text in passages of whole lines, each with the number of its first line.

    Every line ends in "\\n", unless `keep_line_ends`. The path "-" is standard input, whose lines
    come as they arrive. `flag` is how the user can name an encoding, if they can.
    """
    source, number = name_of(path), 1
    decoder = _Decoder(source, encoding, flag)
    unfinished: list[str] = []
    length = 0
    for position, text in enumerate(decoder.decode(read_bytes(path, source), keep_line_ends)):
        if not position and JSON_START.match(text):
            longest_line = max(longest_line, longest_json_line)
        # One read is shorter than any limit, so only its first line can be too long.
        first_end = _LINE_END.search(text)
        if length + (first_end.start() if first_end else len(text)) > longest_line:
            raise InputError(
                f"{at_line(source, number)}: the line is longer than the limit of "
                f"{longest_line >> 20} MB. Has the file lost its line breaks?"
            )
        if first_end:
            cut = max(text.rfind("\n"), text.rfind("\r")) + 1
            lines = "".join([*unfinished, text[:cut]])
            unfinished, length, text = [], 0, text[cut:]
            yield number, decoder.finish(lines)
            number += lines.count("\n") or lines.count("\r")
        unfinished.append(text)
        length += len(text)
    if length:
        yield number, decoder.finish("".join([*unfinished, "\n"]))


class _Decoder:
    """Without a named encoding or a byte order mark, a line is UTF-8 if it can be, else cp1252.

    Deciding by the line gives a stream the same text as a file, and mends joined files.
    """

    def __init__(self, source: str, encoding: str | None, flag: str) -> None:
        self._source = source
        self._advice = "save it as UTF-8" + (f", or name its encoding with {flag}" if flag else "")
        self._encoding = encoding
        self._warned = False
        if encoding is not None:
            try:
                "a".encode(encoding)
            except (LookupError, ValueError):
                raise InputError(f"{quoted(encoding)} is not a text encoding.") from None

    def decode(self, reads: Iterator[bytes], keep_line_ends: bool) -> Iterator[str]:
        """The text. While the encoding is open, each character stands for a byte."""
        head = b""
        while len(head) < 4 and b"\n" not in head and (data := next(reads, b"")):
            head += data
        if head.startswith(_BINARY_STARTS):
            raise self._binary()
        if self._encoding is None:
            marked = (name for mark, name in _BYTE_ORDER_MARKS if head.startswith(mark))
            self._encoding = next(marked, None)
        decoder = codecs.getincrementaldecoder(self._encoding or "latin-1")()
        line_ends = io.IncrementalNewlineDecoder(decoder, translate=not keep_line_ends)
        try:
            yield from map(line_ends.decode, chain([head], reads))
            yield line_ends.decode(b"", final=True)
        except UnicodeError:
            raise InputError(
                f"{self._source} is not {self._encoding} text, or is cut short: {self._advice}."
            ) from None

    def finish(self, lines: str) -> str:
        """The true text of some whole lines from `decode`."""
        if "\0" in lines:
            raise self._binary()
        if self._encoding is None and not lines.isascii():
            data = lines.encode("latin-1")
            try:
                lines = data.decode()
            except UnicodeDecodeError:
                lines = "".join(map(self._guess, data.splitlines(keepends=True)))
        # Joined files have byte order marks in the middle, and DOS files end in Ctrl-Z.
        return lines.replace("\ufeff", "").replace("\x1a", "")

    def _guess(self, line: bytes) -> str:
        try:
            return line.decode()
        except UnicodeDecodeError:
            if not self._warned:
                self._warned = True
                warn(
                    f"{self._source} is not UTF-8, and was read as cp1252. "
                    f"If letters look wrong, {self._advice}."
                )
            return line.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")

    def _binary(self) -> InputError:
        return InputError(
            f"{self._source} is a binary file, not text. "
            f"If it is UTF-16 without a byte order mark, {self._advice}."
        )
