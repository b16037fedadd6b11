"""Writes output files so that a failure leaves the old ones as they were."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO


@contextmanager
def output_file(path: str | None) -> Iterator[BinaryIO]:
    """Standard output, or a new file that takes the place of `path` only if all goes well."""
    if path is None or path == "-":
        yield sys.stdout.buffer
        return
    import secrets
    from pathlib import Path

    old = Path(path).stat() if Path(path).exists() else None
    if old and not stat.S_ISREG(old.st_mode):
        with Path(path).open("wb") as device:
            yield device
        return
    target = Path(path).resolve()
    draft = target.with_name(f".fastpuzzle-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            if old:
                draft.chmod(stat.S_IMODE(old.st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = path
        raise
    finally:
        with suppress(OSError):
            draft.unlink()
