"""Hands the results of racks to Arrow."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.runtime.extras import require
from fastpuzzle.words.lexicon import Lexicon, word_array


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
