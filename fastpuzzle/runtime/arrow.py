"""Arrow arrays from buffers. `pyarrow.array` imports pandas, which takes longer than most jobs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.runtime.extras import require


def arrow_numbers(numbers: NDArray[Any], is_valid: NDArray[np.bool_] | None = None) -> Any:
    """The numbers, without a copy if they lie together. Those that are not valid are null."""
    pa = require("pyarrow", "arrow")
    valid = None if is_valid is None else pa.py_buffer(np.packbits(is_valid, bitorder="little"))
    data = pa.py_buffer(np.ascontiguousarray(numbers))
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [valid, data])


def arrow_strings(texts: list[str]) -> Any:
    pa = require("pyarrow", "arrow")
    joined = "".join(texts)
    lengths = map(len, texts if joined.isascii() else map(str.encode, texts))
    offsets = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(lengths, np.int64, len(texts)), out=offsets[1:])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(joined.encode())]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers).cast(pa.string())
