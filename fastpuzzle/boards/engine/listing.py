"""Lists the moves of many racks on threads, into flat arrays that stay within a limit."""

import random
import threading
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.engine._keys import TooManyMoves
from fastpuzzle.boards.engine._slots import list_moves
from fastpuzzle.boards.engine.routes import Goal, SearchPool, batch_of
from fastpuzzle.errors import InputError
from fastpuzzle.runtime import threads
from fastpuzzle.runtime.arrays import extend

_RACKS_IN_A_TASK = 256
_TASKS_FOR_A_THREAD = 16  # in one round, after which their moves are moved to the result
_RACKS_FOR_A_SAMPLE = 25
_SMALLEST_SAMPLE = 20
_LARGEST_SAMPLE = 300
_CAPPED_COUNTS = 15
_FAR_PAST = 2


class Listed(NamedTuple):
    scores: NDArray[np.int64]
    keys: NDArray[np.uint64]
    offsets: NDArray[np.int64]
    """Where each rack's moves start, with one more for the end."""


def no_moves(racks: int) -> Listed:
    return Listed(np.zeros(0, np.int64), np.zeros(0, np.uint64), np.zeros(racks + 1, np.int64))


class _Allowance:
    """How many more moves all the threads together may find."""

    def __init__(self, most: int) -> None:
        self.room = most
        self._lock = threading.Lock()

    def add(self, count: int) -> None:
        with self._lock:
            self.room -= count
        if self.room < 0:
            raise TooManyMoves


def list_all(
    pool: SearchPool,
    boards: bytes,
    racks: NDArray[np.uint8],
    goal: Goal,
    top: int,
    max_moves: int,
    workers: int,
) -> Listed:
    """`boards` has the cells of one board, or of one for each rack. `top` is 0 for all moves."""
    allowance = _Allowance(max_moves)
    fewest_tasks = workers * _TASKS_FOR_A_THREAD if workers > 1 else 1
    step = min(len(racks) // fewest_tasks + 1, _RACKS_IN_A_TASK)

    def answer(start: int) -> list[tuple[NDArray[Any], ...]]:
        stop = min(start + step, len(racks))
        pieces: list[tuple[NDArray[Any], ...]] = []
        with pool.borrowed() as search:
            while start < stop:
                batch = batch_of(pool.rules, boards, racks, slice(start, stop))
                keys, scores, counts = list_moves(
                    search, batch, goal.leaves, top, goal.exchanges, allowance.room
                )
                allowance.add(len(keys))
                pieces.append((keys, scores, counts))
                start += len(counts)
        return pieces

    pool.expect(len(racks), top)
    starts = range(0, len(racks), step)
    result = np.zeros(0, np.uint64), np.zeros(0, np.int64), np.zeros(1, np.int64)
    try:
        if not 0 < top * len(racks) <= max_moves:
            _check_a_sample(pool, boards, racks, goal, top, max_moves)
        with threads.in_order(answer, starts, workers) as tasks:
            _move_into(result, tasks)
    except TooManyMoves:
        raise InputError(
            f"The racks have more than {max_moves:,} moves, which take 16 bytes each. "
            "Ask for the best few with top=, search fewer racks at a time, or raise max_moves."
        ) from None
    keys, scores, counts = result
    return Listed(scores, keys, np.cumsum(counts))


def _check_a_sample(
    pool: SearchPool, boards: bytes, racks: NDArray[np.uint8], goal: Goal, top: int, max_moves: int
) -> None:
    """Raise TooManyMoves if a random sample shows that the racks have far more.

    A few racks with blanks can have most of the moves, so the sample's highest counts are capped.
    """
    size = min(len(racks) // _RACKS_FOR_A_SAMPLE, _LARGEST_SAMPLE)
    if size < _SMALLEST_SAMPLE:
        return
    counts: list[int] = []
    with pool.borrowed() as search:
        for at in random.Random(0).sample(range(len(racks)), size):
            batch = batch_of(pool.rules, boards, racks, slice(at, at + 1))
            room = max(max_moves - sum(counts), 0)
            keys, _, _ = list_moves(search, batch, goal.leaves, top, goal.exchanges, room)
            counts.append(len(keys))
    cap = sorted(counts)[-_CAPPED_COUNTS]
    if np.minimum(counts, cap).mean() * len(racks) > _FAR_PAST * max_moves:
        raise TooManyMoves


def _move_into(
    result: tuple[NDArray[Any], ...], tasks: Iterable[list[tuple[NDArray[Any], ...]]]
) -> None:
    """Each piece is freed as soon as it is copied."""
    for pieces in tasks:
        while pieces:
            for whole, piece in zip(result, pieces.pop(0), strict=True):
                extend(whole, piece)
