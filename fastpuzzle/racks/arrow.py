"""Reads racks from Arrow buffers, and hands results back as Arrow arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.racks._parse import Racks
from fastpuzzle.runtime.extras import require
from fastpuzzle.words.lexicon import Lexicon, packed_words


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
        if strings.null_count:
            ends = np.where(strings.is_null().to_numpy(zero_copy_only=False), starts, ends)
        parsed.read_spans(np.frombuffer(data or b"", np.uint8), starts, ends)


def word_array(lexicon: Lexicon) -> Any:
    """The lexicon as an Arrow array, which it keeps for next time."""
    packed = packed_words(lexicon)
    if packed.arrow_copy is None:
        pa = require("pyarrow", "arrow")
        data = pa.py_buffer(packed.text.replace(b"\n", b""))
        offsets = pa.py_buffer(packed.offsets.astype(np.int64) - np.arange(len(lexicon) + 1))
        words = pa.Array.from_buffers(pa.large_string(), len(lexicon), [None, offsets, data])
        packed.arrow_copy = words.cast(pa.string()) if data.size < 2**31 else words
    return packed.arrow_copy


def word_lists(
    lexicon: Lexicon, ids: NDArray[np.int32], offsets: NDArray[np.int64], plain: bool
) -> Any:
    """Lists of words: dictionary-encoded over the same buffers, or as `plain` strings."""
    pa = require("pyarrow", "arrow")
    words = word_array(lexicon)
    if plain:
        return pa.LargeListArray.from_arrays(offsets, words.take(ids))
    return pa.LargeListArray.from_arrays(
        offsets, pa.DictionaryArray.from_arrays(ids, words, safe=False)
    )


def best_table(lexicon: Lexicon, ids: NDArray[np.int32], scores: Any, lengths: Any) -> Any:
    pa = require("pyarrow", "arrow")
    words = word_array(lexicon).take(pa.array(ids, mask=ids < 0))
    return pa.table({"word": words, "score": scores, "length": lengths})


def one_column(name: str, column: Any) -> Any:
    return require("pyarrow", "arrow").table({name: column})
