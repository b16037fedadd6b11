"""The bytes of a file or of standard input, unpacked if they are gzip or a zip of one file."""

import errno
import io
import os
import sys
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import TypeAlias, cast

from fastpuzzle.errors import InputError, quoted

FilePath: TypeAlias = str | os.PathLike[str]

MAX_UNZIPPED = 1 << 30
_READ_BYTES = 1 << 19
_GZIP_START = b"\x1f\x8b"
_ZIP_START = b"PK\x03\x04"


def read_bytes(path: FilePath, source: str) -> Generator[bytes, None, None]:
    """The file's bytes, a read at a time. `source` is how messages refer to the file."""
    with _opened(path) as file:
        start = file.peek(len(_ZIP_START))
        if start.startswith(_GZIP_START):
            yield from _from_gzip(file, source)
        elif start.startswith(_ZIP_START):
            yield from _from_zip(file, source)
        else:
            yield from iter(lambda: file.read1(_READ_BYTES), b"")


def read_all_bytes(path: FilePath, source: str, limit: int) -> bytearray:
    content = bytearray()
    for piece in read_bytes(path, source):
        content += piece
        if len(content) > limit:
            raise InputError(f"{source} is past the limit of {limit >> 20} MB.")
    return content


@contextmanager
def _opened(path: FilePath) -> Iterator[io.BufferedReader]:
    if path != "-":
        with open(os.fspath(path), "rb") as file:
            yield file
    elif sys.stdin is None:
        raise OSError(errno.EBADF, "Standard input is closed")
    else:
        yield cast(io.BufferedReader, sys.stdin.buffer)


def _from_gzip(file: io.BufferedReader, source: str) -> Iterator[bytes]:
    import gzip

    try:
        with gzip.open(file) as unpacked:
            yield from iter(lambda: unpacked.read(_READ_BYTES), b"")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{source}: the gzip file is damaged ({error}).") from None


def _is_content(member_name: str) -> bool:
    """Not so for a zip's folders, or for the hidden files that the Mac's Finder adds."""
    is_hidden = member_name.rpartition("/")[2].startswith(".")
    return not is_hidden and not member_name.endswith("/")


def _from_zip(file: io.BufferedReader, source: str) -> Iterator[bytes]:
    import zipfile

    if not file.seekable():
        raise InputError(f"{source}: a zip cannot be read from a pipe. Name its file.")
    try:
        with zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if _is_content(member.filename)]
            if len(members) != 1:
                names = quoted(", ".join(member.filename for member in members))
                raise InputError(
                    f"{source} is a zip of {len(members)} files ({names}), not of one. "
                    "Unpack it or, if it is a spreadsheet or a document, save it as text."
                )
            if members[0].file_size > MAX_UNZIPPED:
                raise InputError(f"{source} unpacks to more than the limit of 1 GB.")
            # Python unpacks the other methods without a bound on each step.
            if members[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError(f"{source} uses an unusual kind of compression. Unpack it.")
            with archive.open(members[0]) as unpacked:
                yield from iter(lambda: unpacked.read(_READ_BYTES), b"")
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"{source}: the zip is damaged or has a password ({error}).") from None
