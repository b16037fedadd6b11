"""Writes output files so that a failure leaves the old ones as they were."""

import errno
import os
import re
import stat
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, TextIO

from fastpuzzle.errors import InputError, quoted

# Endings that promise some kind of content. Any other may hold text.
_KNOWN_ENDINGS = """7z arrow avro br bz2 csv db doc docx duckdb eps feather gif gz h5 htm html ipc
ipuz jpeg jpg jpz json jsonl lz4 lzma npy npz ods odt orc parquet pdf pickle pkl png ps puz rar
sqlite svg svgz tar tgz tif tiff toml tsv webp xls xlsx xml xz yaml yml zip zst zstd"""
_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/([0-9]{1,9})")  # /dev/fd/3
_open_drafts: set[str] = set()


def check_ending(path: str, fitting: Collection[str], advice: str, shown: str = "") -> None:
    """Refuse a name that promises other content than it would get."""
    ending = os.path.splitext(path)[1][1:].lower()
    if ending in _KNOWN_ENDINGS.split() and ending not in fitting:
        raise InputError(f"{shown or path}: this cannot be written as .{ending}. {advice}")


def standard_output() -> TextIO:
    if sys.stdout is None:
        raise OSError(errno.EBADF, "Standard output is closed")
    return sys.stdout


@contextmanager
def output_file(path: str | None) -> Iterator[BinaryIO]:
    """Standard output, or a new file that takes the place of `path` only if all goes well."""
    if path is None or path == "-":
        yield standard_output().buffer
        return
    if not os.path.basename(path):
        raise InputError(f"{quoted(path)} is no name for a file.")
    try:
        old = os.stat(path)
    except FileNotFoundError:
        old = None
    descriptor = _descriptor_of(path, old) if old else None
    if descriptor is not None:
        # Opening or replacing the file would wipe what the shell has already put there.
        with open(descriptor, "wb", closefd=False) as stream:
            yield stream
    elif old and not stat.S_ISREG(old.st_mode):
        with open(path, "wb") as device:
            yield device
    elif old and not os.access(path, os.W_OK):
        # Replacing a file needs only the right to write to its folder.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    else:
        with _replacement(path, old) as file:
            yield file


def write_to_disk(file: BinaryIO, path: str) -> None:
    """Make sure that all that was written is stored, or else raise, as for a full disk."""
    try:
        file.flush()
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            os.fsync(file.fileno())
    except OSError as error:
        error.filename = path
        raise


def delete_drafts() -> None:
    """Delete every unfinished output file, for a process that is about to die."""
    for draft in list(_open_drafts):
        with suppress(OSError):
            os.unlink(draft)


def _descriptor_of(path: str, status: os.stat_result) -> int | None:
    """The open descriptor that a name such as /dev/stdout stands for."""
    if numbered := _DESCRIPTOR.fullmatch(path):
        return int(numbered[1])
    for descriptor in 1, 2:
        with suppress(OSError):
            if status.st_ino and os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return None


@contextmanager
def _replacement(path: str, old: os.stat_result | None) -> Iterator[BinaryIO]:
    from pathlib import Path

    target = Path(os.path.realpath(path))
    draft = target.with_name(f".fastpuzzle-{os.urandom(6).hex()}.part")
    try:
        _open_drafts.add(str(draft))  # before the file exists, as a signal may come at any moment
        with draft.open("xb") as file:
            if old:
                draft.chmod(stat.S_IMODE(old.st_mode))
            yield file
            write_to_disk(file, path)
        draft.replace(target)
    except OSError as error:
        # A SearchTimeout is an OSError too, but has no number and nothing to do with the file.
        if error.errno is not None and error.filename in (None, str(draft)):
            error.filename = path
        raise
    finally:
        with suppress(OSError):
            draft.unlink()
        _open_drafts.discard(str(draft))
