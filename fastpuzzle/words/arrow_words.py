"""A lexicon's words as Arrow arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.runtime.arrays import Texts
from fastpuzzle.runtime.arrow import arrow_texts
from fastpuzzle.runtime.extras import require
from fastpuzzle.words.lexicon import Lexicon

_WORDS_IN_A_CHUNK = 8_000_000  # The longest words then fit the 2 GB of an array of strings.


def word_array(lexicon: Lexicon) -> Any:
    """All the words. The array is cached."""
    packed = lexicon._packed
    if packed.arrow_copy is None:
        pa = require("pyarrow", "arrow")
        data = pa.py_buffer(packed.text.replace(b"\n", b""))
        # Word i moves back by the i newlines before it.
        offsets = pa.py_buffer(packed.offsets.astype(np.int64) - np.arange(len(lexicon) + 1))
        words = pa.Array.from_buffers(pa.large_string(), len(lexicon), [None, offsets, data])
        packed.arrow_copy = words.cast(pa.string()) if data.size < 2**31 else words
    return packed.arrow_copy


def word_column(lexicon: Lexicon, ids: NDArray[np.int32]) -> Any:
    """A chunked array of plain strings, with a null for the id -1."""
    chunks = []
    for start in range(0, max(len(ids), 1), _WORDS_IN_A_CHUNK):
        some = np.ascontiguousarray(ids[start : start + _WORDS_IN_A_CHUNK], np.int32)
        is_valid = some >= 0 if some.min(initial=0) < 0 else None
        chunks.append(arrow_texts(Texts(*lexicon._packed.end_to_end(some)), is_valid))
    return require("pyarrow", "arrow").chunked_array(chunks)
