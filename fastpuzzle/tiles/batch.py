"""A caller's racks, in whatever container, read a chunk at a time."""

import math
import os
import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import InputError, counted, warn
from fastpuzzle.runtime import options
from fastpuzzle.runtime.extras import require
from fastpuzzle.tiles._parse import Racks

RackSource: TypeAlias = Iterable[Any]
"""Strings and nulls: a list or any iterable, or a NumPy, Arrow, polars or pandas column."""


class Batch(NamedTuple):
    column: Any
    """A list, a NumPy array or an Arrow column."""
    read: Callable[[Racks, int, int], None]
    """`read(parsed, start, stop)` adds the racks at those positions to `parsed`."""
    place: Callable[[int], str] = "racks[{}]".format
    """How a message refers to the rack at a position."""
    first: int = 0
    """How many racks came before, if this is one part of a stream."""
    later: int = 0
    """About how many will come after it."""

    @property
    def size(self) -> int:
        return len(self.column)

    def part(self, at: slice) -> "Batch":
        """The racks at some positions, which keep their places in the whole."""
        return as_batch(self.column[at])._replace(
            place=lambda position: self.place(at.start + position),
            first=self.first + at.start,
            later=self.later + self.size - at.stop,
        )

    def kept(self) -> Any:
        """The column, or a copy of it if the caller could change it."""
        return self.column.copy() if isinstance(self.column, list | np.ndarray) else self.column


def text_at(column: Any, position: int) -> str:
    """A rack of a batch's column. A null is an empty rack."""
    rack = column[position]
    rack = rack.as_py() if hasattr(rack, "as_py") else rack
    if isinstance(rack, bytes):
        return rack.decode()
    return "".join(rack) if isinstance(rack, str) else ""  # a plain str, even from a subclass


class BadRacks:
    """Raises at a bad rack or, if they are to be ignored, counts them for one warning on exit."""

    def __init__(self, errors: str) -> None:
        self.errors = options.one_of("errors", errors, ("raise", "ignore"))
        self.ignore = errors == "ignore"
        self._lock = threading.Lock()
        self._count = 0
        self._first = (math.inf, "")

    def note(self, count: int, position: int, message: str) -> None:
        """Note a chunk's bad racks, and the position and message of the first. Thread-safe."""
        if not self.ignore:
            raise InputError(message)
        with self._lock:
            self._count += count
            self._first = min(self._first, (position, message))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._count and not failure:
            warn(f"Ignored {counted(self._count, 'bad rack')}, starting with {self._first[1]}")


def as_batch(racks: RackSource) -> Batch:
    if isinstance(racks, str | bytes | os.PathLike):
        raise TypeError(
            f"racks must be many racks, not one {type(racks).__name__}. "
            "Put it in a list, or call words() or moves() for one rack."
        )
    if isinstance(racks, np.ndarray):
        return _from_numpy(racks)
    library = type(racks).__module__.partition(".")[0]
    if hasattr(type(racks), "columns"):
        raise TypeError("racks must be one column, not a whole table")
    if library == "pandas" and not _is_arrow_backed(racks):
        return _from_numpy(np.asarray(racks, object))
    is_arrow = hasattr(racks, "__arrow_c_stream__") or hasattr(racks, "__arrow_c_array__")
    if is_arrow and (library != "polars" or _has_pyarrow()):
        from fastpuzzle.tiles import arrow_columns

        column = arrow_columns.string_column(racks)
        return Batch(column, partial(arrow_columns.read_column, column))
    items = racks if type(racks) is list else list(racks)
    return Batch(items, lambda parsed, start, stop: parsed.read_list(items, start, stop))


def _has_pyarrow() -> bool:
    try:
        require("pyarrow", "arrow")
    except ImportError:
        return False
    return True


def _is_arrow_backed(series: Any) -> bool:
    """Other pandas columns already hold Python strings."""
    return "pyarrow" in str(getattr(series.dtype, "storage", ""))


def _from_numpy(array: NDArray[Any]) -> Batch:
    if array.ndim != 1 or (array.size and array.dtype.kind not in "SUTO"):
        raise TypeError(
            f"racks must be strings in one dimension, not {array.dtype} in {array.ndim}"
        )
    if hasattr(array, "filled"):  # a masked array
        array = array.filled("")

    if hasattr(array.dtype, "na_object"):
        # A null would otherwise come out as that object, which may be a string.
        array = array.astype(np.dtypes.StringDType(na_object=None), copy=False)

    def read_objects(parsed: Racks, start: int, stop: int) -> None:
        parsed.read_list(array[start:stop].tolist(), 0, stop - start)

    def read_bytes(parsed: Racks, start: int, stop: int) -> None:
        chunk = np.ascontiguousarray(array[start:stop])
        parsed.read_padded(chunk.view(np.uint8).reshape(len(chunk), -1))

    def read_wide(parsed: Racks, start: int, stop: int) -> None:
        chunk = np.require(array[start:stop], array.dtype.newbyteorder("="), ["C", "A"])
        parsed.read_wide(chunk.view(np.uint32).reshape(len(chunk), -1))

    if array.itemsize and array.dtype.kind == "S":
        return Batch(array, read_bytes)
    if array.itemsize and array.dtype.kind == "U":
        return Batch(array, read_wide)
    return Batch(array, read_objects)
