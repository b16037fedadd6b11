"""Decodes text files as people save them: any usual encoding, line end or compression."""

import codecs
import io
import os
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain

from fastpuzzle.errors import InputError, at_line, quoted, warn
from fastpuzzle.text.unpacking import FilePath as FilePath
from fastpuzzle.text.unpacking import read_bytes

MAX_LINE = 1 << 20
# ["cat", ...] or {"cat": ...}
JSON_START = re.compile(r'\s*(?:\[\s*["\[\]{]|\{\s*["}])')
_LINE_END = re.compile(r"[\r\n]")
_BYTE_ORDER_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}
_UNDECODED_LINE = re.compile("(?<![^\r\n])[^\r\n\udc80-\udcff]*+[\udc80-\udcff][^\r\n]*")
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


def read_text(path: FilePath, limit: int, expects_cp1252: bool = False) -> str:
    """A whole puzzle file, of at most `limit` characters."""
    read = read_chunks(path, flag="", longest_json_line=limit, expects_cp1252=expects_cp1252)
    with closing(read):
        return join_chunks((chunk for _, chunk in read), name_of(path), limit)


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
    flag: str = "encoding= (--encoding)",
    *,
    longest_line: int = MAX_LINE,
    longest_json_line: int = 0,
    keep_line_ends: bool = False,
    expects_cp1252: bool = False,
) -> Generator[tuple[int, str], None, None]:
    """The file's text in chunks of whole lines, each with the number of its first line.

    Every line ends in "\\n", unless `keep_line_ends`. The path "-" is standard input, whose lines
    come as they arrive. `flag` is how the user can name an encoding, if they can.

    Close it after an error, whose traceback would keep the file open, and on Windows locked.
    """
    source = name_of(path)
    should_warn = not expects_cp1252
    advice = "save it as UTF-8"
    if flag:
        advice += f", or name its encoding with {flag}"
    with closing(read_bytes(path, source)) as reads:
        texts = _decoded(reads, source, encoding, advice, keep_line_ends)
        for number, lines in _whole_lines(texts, source, longest_line, longest_json_line):
            try:
                lines.encode()
            except UnicodeEncodeError:
                # A line at a time, since a file may be two that were joined.
                lines = _UNDECODED_LINE.sub(_as_cp1252, lines)
                if should_warn:
                    warn(
                        f"{source} is not UTF-8, and was read as cp1252. "
                        f"If letters look wrong, {advice}."
                    )
                should_warn = False
            yield number, lines


def _as_cp1252(line: re.Match[str]) -> str:
    return line[0].encode(errors="surrogateescape").decode("cp1252", "replace")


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
            number += lines.count("\n") or lines.count("\r")
        unfinished.append(text)
        length += len(text)
    if length:
        yield number, "".join([*unfinished, "\n"])


def _decoded(
    reads: Iterator[bytes], source: str, encoding: str | None, advice: str, keep_line_ends: bool
) -> Iterator[str]:
    """The text of each read. io.TextIOWrapper decodes alike, but would wait for a pipe to fill."""
    head = b""
    for data in reads:
        head += data
        if len(head) >= 4 or b"\n" in head:
            break
    named = _marked_encoding(head) if encoding is None else _checked_encoding(encoding)
    if named:
        codec = codecs.getincrementaldecoder(named)("strict")
    else:
        codec = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    decoder = io.IncrementalNewlineDecoder(codec, translate=not keep_line_ends)
    is_binary = head.startswith(_BINARY_STARTS)
    for data in chain([head], reads, [b""]):
        try:
            text = "" if is_binary else decoder.decode(data, final=not data)
        except UnicodeError:
            raise InputError(f"{source} is not {named} text, or is cut short: {advice}.") from None
        if is_binary or "\0" in text:
            raise InputError(
                f"{source} is a binary file, not text. "
                f"If it is UTF-16 without a byte order mark, {advice}."
            )
        # Joined files have byte order marks in the middle, and DOS files end in Ctrl-Z.
        yield text.replace("\ufeff", "").replace("\x1a", "")


def _marked_encoding(head: bytes) -> str | None:
    """The encoding that a byte order mark at the start of a file stands for."""
    for marks, name in _BYTE_ORDER_MARKS.items():
        if head.startswith(marks):
            return name
    return None


def _checked_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"{quoted(name)} is not a text encoding.") from None
    return name
