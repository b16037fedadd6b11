"""Racks and self-play in Dask data frames, on however many machines. Needs the extra `dask`."""

import hashlib
import pickle
import random
from collections.abc import Sequence
from typing import Any, Literal

from fastpuzzle.boards.games.leaves import Leaves
from fastpuzzle.boards.games.many_games import Games
from fastpuzzle.boards.games.match import MAX_GAMES
from fastpuzzle.boards.model.rules import Rules
from fastpuzzle.boards.solver import BoardSolver
from fastpuzzle.errors import InputError
from fastpuzzle.racks.index import RackIndex
from fastpuzzle.runtime.extras import require
from fastpuzzle.runtime.options import instance, one_of, whole_number

__all__ = ["map_racks", "self_play"]

_RESULT_COLUMNS = {"words": ["words"], "count": ["count"], "best": ["word", "score"]}
_MAX_PARTITIONS = 100_000
_WORDS_IN_A_PARTITION = 500_000_000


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
    if result == "words":
        options.setdefault("max_matches", _WORDS_IN_A_PARTITION)
    # This also checks the options now, rather than on a worker.
    meta = _with_results(frame._meta, index, column, result, options)
    shipped = _shipped("rack-index", index)
    return frame.map_partitions(_on_worker, shipped, column, result, options, meta=meta)


def _shipped(name: str, thing: object) -> Any:
    """A pickle as one key of the graph, which goes to a worker once rather than with each task."""
    saved = pickle.dumps(thing)
    digest = hashlib.sha256(saved).hexdigest()
    return require("dask", "dask").delayed(saved, name=f"{name}-{digest}", traverse=False)


def _on_worker(part: Any, saved: bytes, column: str, result: str, options: dict[str, Any]) -> Any:
    # Unpickling reuses an equal index from a cache, so its tables outlive each task.
    return _with_results(part, pickle.loads(saved), column, result, options)


def _with_results(
    part: Any, index: RackIndex, column: str, result: Any, options: dict[str, Any]
) -> Any:
    from fastpuzzle.racks.pandas_words import WordListArray

    pandas, pa = require("pandas", "dask"), require("pyarrow", "dask")
    try:
        racks = pa.array(part[column])
    except UnicodeEncodeError:  # As bytes, such text is a bad rack like any other.
        racks = pa.array(part[column].str.encode("utf-8", "surrogatepass"))
    answers = index.stream(pa.table({"rack": racks}), result=result, **options).read_all()
    if result == "count":
        return part.assign(count=answers["count"].to_numpy().copy())
    if result == "words":
        return part.assign(words=WordListArray(answers["words"]))
    word = pandas.array(answers["word"], pandas.StringDtype("pyarrow"))
    if not index._searcher.alphabet.has_values:
        return part.assign(word=word, score=pandas.array([None] * len(part), "Int32"))
    return part.assign(word=word, score=answers["score"].to_numpy().copy())


def self_play(
    solver: BoardSolver,
    games: int,
    *,
    rules: Rules | str = "standard",
    players: Sequence[Leaves | str] = ("equity", "equity"),
    seed: int | None = None,
    partition_size: int = 10_000,
) -> Any:
    """Play games lazily, a partition at a time.

    Args:
        solver: The BoardSolver, which each worker receives once.
        games: How many.
        rules: Rules, or the name of bundled ones.
        players: Each of the two is "score", "equity" or the Leaves to play by.
        seed: As in `BoardSolver.self_play`. Without one, it is chosen now.
        partition_size: The games in a partition.

    Returns:
        A data frame with the rows of `solver.self_play(...).to_arrow()`. Its index starts anew in
        each partition.

    Raises:
        InputError: A player has no leaves that suit the rules, or there are too many partitions.
    """
    frames = require("dask.dataframe", "dask")
    instance("solver", solver, BoardSolver)
    size = whole_number("partition_size", partition_size, 1, MAX_GAMES)
    count = whole_number("games", games)
    if count > size * _MAX_PARTITIONS:
        raise InputError(
            f"That is more than {_MAX_PARTITIONS:,} partitions. Raise partition_size, or play "
            "fewer games."
        )
    if seed is None:
        seed = random.SystemRandom().getrandbits(64)
    options: dict[str, Any] = {"rules": rules, "players": players, "seed": seed}
    # This also checks the options now, rather than on a worker.
    meta = _turns_frame(solver.self_play(0, **options))
    shipped = _shipped("self-play", (solver, options))
    firsts = range(0, max(count, 1), size)
    plan = {"first": firsts, "games": [min(size, count - first) for first in firsts]}
    # One call for each partition would hash the solver's pickle as often, and join as many graphs.
    parts = frames.from_pandas(require("pandas", "dask").DataFrame(plan), chunksize=1, sort=False)
    return parts.map_partitions(_play_on_worker, shipped, meta=meta, clear_divisions=True)


def _play_on_worker(plan: Any, saved: bytes) -> Any:
    solver, options = pickle.loads(saved)
    [(first, games)] = plan.to_numpy().tolist()
    return _turns_frame(solver.self_play(games, first=first, **options))


def _turns_frame(games: Games) -> Any:
    from fastpuzzle.racks.pandas_words import WordListArray

    table = games.to_arrow()
    dtypes = {table.schema.field("kind").type: require("pandas", "dask").StringDtype("pyarrow")}
    frame = table.drop_columns("cross_words").to_pandas(types_mapper=dtypes.get)
    place = table.column_names.index("cross_words")
    frame.insert(place, "cross_words", WordListArray(table["cross_words"]))
    return frame
