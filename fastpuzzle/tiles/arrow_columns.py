"""Reads racks in place from Arrow buffers."""

from typing import Any

import numpy as np

from fastpuzzle.runtime.extras import require
from fastpuzzle.tiles._parse import Racks


def string_column(racks: Any) -> Any:
    """Anything that Arrow can take, as a chunked array that `read_column` can read."""
    pa = require("pyarrow", "arrow")
    column = pa.chunked_array([racks] if isinstance(racks, pa.Array) else racks)
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if not str(kind).endswith(("string", "string_view", "binary", "binary_view", "null")):
        raise TypeError(f"racks must be one column of strings, not {column.type}")
    if pa.types.is_dictionary(column.type) and str(kind).endswith("view"):
        # Arrow cannot pick from a dictionary of views.
        return column.cast(pa.dictionary(column.type.index_type, pa.large_binary()))
    return column


def read_column(column: Any, parsed: Racks, start: int, stop: int) -> None:
    pa = require("pyarrow", "arrow")
    for chunk in filter(len, column.slice(start, stop - start).chunks):
        plain = chunk.dictionary_decode() if pa.types.is_dictionary(chunk.type) else chunk
        strings = plain.cast(pa.large_binary())
        _, offsets, data = strings.buffers()
        bounds = np.frombuffer(offsets, np.int64, len(strings) + 1, 8 * strings.offset)
        # A buffer that came over a network may start anywhere.
        bounds = np.require(bounds, requirements="A")
        starts, ends = bounds[:-1], bounds[1:]
        if strings.null_count:  # A null is read as an empty rack.
            ends = np.where(strings.is_null().to_numpy(zero_copy_only=False), starts, ends)
        parsed.read_spans(np.frombuffer(data or b"", np.uint8), starts, ends)
