"""Racks in a Dask data frame, on however many machines. Needs the optional extra `dask`."""

import hashlib
import pickle
from typing import Any, Literal

from fastpuzzle.errors import InputError
from fastpuzzle.racks.index import RackIndex
from fastpuzzle.runtime.extras import require
from fastpuzzle.runtime.options import instance, one_of
from fastpuzzle.words.lexicon import word_array

__all__ = ["map_racks"]

_RESULT_COLUMNS = {"words": ["words"], "count": ["count"], "best": ["word", "score"]}


def map_racks(
    frame: Any,
    index: RackIndex,
    *,
    column: str = "rack",
    result: Literal["words", "count", "best"] = "words",
    **options: Any,
) -> Any:
    """Answer the racks of a Dask data frame, lazily.

    Args:
        frame: The data frame.
        index: The RackIndex, which each worker receives once.
        column: The racks' column.
        result: "words" or "count" adds a column of that name; "best" adds "word" and "score".
        options: Keyword arguments for `RackIndex.search`, `count` or `best`.

    Returns:
        The frame with the new columns.

    Raises:
        InputError: `column` is missing, a new column's name is taken, or an option is wrong.
    """
    instance("frame", frame, require("dask.dataframe", "dask").DataFrame)
    instance("index", index, RackIndex)
    added = _RESULT_COLUMNS[one_of("result", result, _RESULT_COLUMNS)]
    if column not in frame.columns:
        raise InputError(f"The frame has no column {column!r}. It has {list(frame.columns)}.")
    for name in added:
        if name in frame.columns:
            raise InputError(f"The frame already has a column {name!r}. Rename or drop it.")
    # This also checks the options now, rather than on a worker.
    meta = _with_results(frame._meta, index, column, result, options)  # noqa: SLF001
    saved = pickle.dumps(index)
    digest = hashlib.sha256(saved).hexdigest()
    # As one key of the graph, the index goes to a worker once rather than with each task.
    shipped = require("dask", "dask").delayed(saved, name=f"rack-index-{digest}", traverse=False)
    return frame.map_partitions(_on_worker, shipped, column, result, options, meta=meta)


def _on_worker(part: Any, saved: bytes, column: str, result: str, options: dict[str, Any]) -> Any:
    # Unpickling reuses an equal index from a cache, so its tables outlive each task.
    return _with_results(part, pickle.loads(saved), column, result, options)


def _with_results(
    part: Any, index: RackIndex, column: str, result: str, options: dict[str, Any]
) -> Any:
    from fastpuzzle.racks.pandas_words import WordListArray

    pandas = require("pandas", "dask")
    if result == "count":
        return part.assign(count=index.count(part[column], **options).copy())
    if result == "best":
        best = index.best(part[column], **options)
        word = pandas.array(best.to_arrow()["word"], pandas.StringDtype("pyarrow"))
        return part.assign(word=word, score=best.scores.copy())
    matches = index.search(part[column], **options)
    words = word_array(index.lexicon).take(matches.ids)
    lists = require("pyarrow", "dask").LargeListArray.from_arrays(matches.offsets, words)
    return part.assign(words=WordListArray(lists))
