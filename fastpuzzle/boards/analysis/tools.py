"""What every kind of analysis works with: a solver's searches, and a caller's limits."""

from typing import NamedTuple

from fastpuzzle.boards.analysis.endgame_solving import EndgamePool
from fastpuzzle.boards.analysis.win_chances import fit_win_chances
from fastpuzzle.boards.engine.finder import MoveFinder
from fastpuzzle.boards.games.position import Position
from fastpuzzle.boards.games.self_play import random_seed
from fastpuzzle.boards.model.move import Move
from fastpuzzle.runtime import options, threads
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.caching import Lazy
from fastpuzzle.runtime.progress import Progress

MAX_PLIES = 1_000
MAX_ITERATIONS = 10**12


class Tools:
    """Those of one word list under one set of rules. Each is built on first use."""

    def __init__(self, finder: MoveFinder) -> None:
        self.finder = finder
        self.endgames = EndgamePool(finder.pool)
        self.win_chances = Lazy(lambda: fit_win_chances(finder))

    def first_moves(self, position: Position, count: int) -> list[Move | None]:
        """The best by equity, or else just a pass."""
        leaves = self.finder.leave_table_if_any()
        cells, rack = position.board._cells, position._tiles
        return [*self.finder.moves(cells, rack, leaves, count, exchanges=True)] or [None]


class Effort(NamedTuple):
    """How much to analyse, and with what."""

    plies: int
    iterations: int
    seed: int
    workers: int
    timeout: float | None
    watch: Watch
    progress: Progress = None

    def within(self, seconds: float | None) -> "Effort":
        """The same with another timeout, which starts now."""
        return self._replace(timeout=seconds, watch=Watch(seconds))


def checked_effort(
    plies: int = 2,
    iterations: int = 1000,
    seed: int | None = None,
    workers: int = 1,
    timeout: float | None = None,
    progress: Progress = None,
) -> Effort:
    return Effort(
        options.whole_number("plies", plies, 0, MAX_PLIES),
        options.whole_number("iterations", iterations, 1, MAX_ITERATIONS),
        random_seed(options.seeded(seed)),
        threads.thread_count(workers),
        options.seconds(timeout),
        options.watch_for(timeout),
        progress,
    )


class Asked(NamedTuple):
    """The moves that an analysis is to report, where None is a pass."""

    top: int
    include: list[Move | None]
    phony: Move | None = None
    """One of those to include, which makes an unlisted word, and so cannot be the best."""
