from collections.abc import Iterable
from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.analysis._endgame_search import EndgameSearch
from fastpuzzle.boards.engine._slots import SlotSearch
from fastpuzzle.boards.games._state import GameState
from fastpuzzle.boards.model._leave_table import LeaveTable
from fastpuzzle.boards.model._move import PackedMove

BAG_TO_PLAY_OUT: int

@final
class WinChances:
    def __init__(self, means: NDArray[np.float64], deviations: NDArray[np.float64]) -> None: ...
    def chance(self, tiles: int, lead: float) -> float: ...

@final
class CandidateMove: ...

@final
class Simulation:
    def __init__(
        self,
        start: GameState,
        search: SlotSearch,
        leaves: LeaveTable | None,
        chances: WinChances,
        moves: Iterable[tuple[PackedMove, int]],
        lead: int,
        plies: int,
        seed: int,
    ) -> None: ...

@final
class Rollouts:
    def __init__(self, simulation: Simulation, chosen: list[int], count: int) -> None: ...
    @property
    def done(self) -> int: ...
    def run(
        self, search: SlotSearch, replier: SlotSearch, estimator: EndgameSearch | None, first: int
    ) -> None: ...

@final
class RolloutTotals:
    def __init__(self, candidates: int, for_a_point: float) -> None: ...
    def add(self, rollouts: Rollouts) -> None: ...
    def arrays(self) -> tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.float64]]: ...
