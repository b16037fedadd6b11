"""Arrow arrays from buffers. `pyarrow.array` imports pandas, which takes longer than most jobs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.runtime.arrays import Texts
from fastpuzzle.runtime.extras import require


def arrow_numbers(numbers: NDArray[Any], is_valid: NDArray[np.bool_] | None = None) -> Any:
    """The numbers, without a copy if they lie together. Those that are not valid are null."""
    pa = require("pyarrow", "arrow")
    buffers = [_validity(is_valid), pa.py_buffer(np.ascontiguousarray(numbers))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def arrow_strings(texts: list[str]) -> Any:
    return arrow_texts(Texts.of(texts))


def arrow_texts(texts: Texts, is_valid: NDArray[np.bool_] | None = None) -> Any:
    """Plain strings. Those that are not valid are null."""
    pa = require("pyarrow", "arrow")
    kind = pa.string() if texts.offsets.dtype == np.int32 else pa.large_string()
    buffers = [_validity(is_valid), pa.py_buffer(texts.offsets), pa.py_buffer(texts.data)]
    array = pa.Array.from_buffers(kind, len(texts.offsets) - 1, buffers)
    # A cast imports pyarrow.compute, even if there is nothing to do.
    return array if kind == pa.string() else array.cast(pa.string())


def _validity(is_valid: NDArray[np.bool_] | None) -> Any:
    if is_valid is None:
        return None
    return require("pyarrow", "arrow").py_buffer(np.packbits(is_valid, bitorder="little"))
