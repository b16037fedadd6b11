"""Proves which of many moves are the best, where each leads to an endgame for each draw.

Most moves only have to be shown to be no better than the best, which one lost draw may do. So the
best is proved first, and the others try first the draws that have been lost most often. The work
goes in rounds, with five times the nodes for an endgame in each, so that a hard one holds up no
others. The moves that try one draw share a search, which knows the other rack's words and its last
refutations. Threads learn from each other only between waves of such tasks, so no result depends on
their number.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from fastpuzzle.boards.analysis import endgame_solving
from fastpuzzle.boards.analysis._endgame_lists import StackFull
from fastpuzzle.boards.analysis._endgame_search import EndgameSearch, OutOfNodes
from fastpuzzle.boards.analysis.endings import Candidate, Ending, LateGame, Proof
from fastpuzzle.boards.analysis.tools import Effort, Tools
from fastpuzzle.errors import SearchTimeout
from fastpuzzle.runtime import threads
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.progress import Meter

FIRST_NODES = 100
_GROWTH = 5
_MOVES_AT_ONCE = 64
_NODES_IN_A_TASK = 3_200
_REPLIES_TO_ESTIMATE = 4
# With 96 bytes for a bucket, the tables of all threads stay within 250 MB.
_MOST_BUCKETS = 1 << 19
_BUCKETS_IN_ALL = 5 << 19
_MOST_THREADS = 32


class _Task(NamedTuple):
    draw: int
    candidates: list[Candidate]
    bar: float
    """The value that they must beat, to matter."""


class Prover:
    """A call that runs out of time raises SearchTimeout. What it has proved by then stands."""

    def __init__(self, tools: Tools, game: LateGame, effort: Effort, meter: Meter) -> None:
        self._tools = tools
        self._game = game
        self._effort = effort
        self._meter = meter
        self._losses = Counter[int]()
        self._estimated: list[Candidate] = []
        self._nodes = FIRST_NODES

    def ranked(self) -> list[Candidate]:
        """The candidates that may be the best and have their estimates, best first."""
        rivals = [candidate for candidate in self._estimated if candidate.may_be_best]
        return sorted(rivals, key=lambda candidate: candidate.figures, reverse=True)

    def estimate(self, candidates: Sequence[Candidate], watch: Watch | None = None) -> None:
        """Give each of their draws a first estimate."""
        watch = watch or self._effort.watch

        def estimate_draws(candidate: Candidate) -> None:
            own = watch.for_this_thread()
            with (
                suppress(SearchTimeout),
                self._tools.endgames.borrowed(own, endgame_solving.MOST_MOVES) as search,
            ):
                for draw in range(len(candidate.estimates), len(self._game.draws)):
                    own.check()
                    endings = islice(self._game.endings(candidate, draw), _REPLIES_TO_ESTIMATE)
                    candidate.estimates.append(min(_estimate(search, one) for one in endings))

        new = [candidate for candidate in candidates if not candidate.is_estimated]
        threads.run_all(estimate_draws, new, min(self._effort.workers, _MOST_THREADS))
        self._estimated += [candidate for candidate in new if candidate.is_estimated]
        watch.check()

    def take_result(self, candidate: Candidate, margin: int, reply: int, is_proved: bool) -> None:
        """Note the margin of a move in an endgame, which has been searched elsewhere."""
        if not candidate.is_estimated:
            self._estimated.append(candidate)
        candidate.estimates = [(margin, reply)]
        if is_proved:
            candidate.note(0, Proof(margin, margin))

    def prove(self, candidates: Sequence[Candidate]) -> None:
        """Settle the values of some candidates."""
        self._nodes = FIRST_NODES
        while any(map(_can_go_on, candidates)):
            self._run(self._own_tasks(candidates))
            self._nodes *= _GROWTH

    def prove_top(self, top: int) -> None:
        """Settle the values of the best few, and prove that no other is better."""
        self._nodes = FIRST_NODES
        while top:
            while self._run_a_pass(top):
                pass
            leaders, bar = self._leaders(top)
            if not any(map(_can_go_on, [*leaders, *self._challengers(bar, leaders)])):
                return
            self._nodes *= _GROWTH

    def _leaders(self, top: int) -> tuple[list[Candidate], float]:
        """The best by their estimates, and the value that another must beat to be among them."""
        leaders = self.ranked()[:top]
        return leaders, leaders[-1].figures[0] if len(leaders) == top else -math.inf

    def _challengers(self, bar: float, leaders: list[Candidate]) -> Iterator[Candidate]:
        for candidate in self._game.candidates:
            if candidate.highest > bar and candidate not in leaders:
                yield candidate

    def _run_a_pass(self, top: int) -> bool:
        """Go once through all that this round's nodes may settle. Returns whether there was any."""
        has_worked = False
        waiting = iter(self._game.candidates)
        while True:
            leaders, bar = self._leaders(top)
            if tasks := self._own_tasks(leaders):
                self._run(tasks)
            elif challengers := self._next_challengers(waiting, leaders, bar):
                self._challenge(challengers, bar)
            else:
                return has_worked
            has_worked = True

    def _own_tasks(self, candidates: Sequence[Candidate]) -> list[_Task]:
        return [
            _Task(draw, [one], -math.inf) for one in candidates for draw in self._open_draws(one)
        ]

    def _next_challengers(
        self, waiting: Iterator[Candidate], leaders: list[Candidate], bar: float
    ) -> dict[Candidate, list[int]]:
        """Each has the draws that it is to try."""
        challengers = {}
        for candidate in waiting:
            if candidate.highest <= bar or candidate in leaders:
                continue
            draws = self._open_draws(candidate)
            if draws or not candidate.is_estimated:
                challengers[candidate] = draws
            if len(challengers) == _MOVES_AT_ONCE:
                break
        return challengers

    def _challenge(self, challengers: dict[Candidate, list[int]], bar: float) -> None:
        """In each wave, those that may still beat the bar try one more draw."""
        standing = list(challengers)
        size = max(_NODES_IN_A_TASK // self._nodes, 1)
        for wave in range(max(map(len, challengers.values()))):
            by_draw = defaultdict(list)
            for candidate in standing:
                for draw in challengers[candidate][wave : wave + 1]:
                    by_draw[draw].append(candidate)
            self._run([
                _Task(draw, alike[at : at + size], bar)
                for draw, alike in by_draw.items()
                for at in range(0, len(alike), size)
            ])  # fmt: skip
            standing = [candidate for candidate in standing if candidate.highest > bar]
        self.estimate(standing)

    def _open_draws(self, candidate: Candidate) -> list[int]:
        """Those that this round has not tried, the likeliest to be lost first."""
        draws = [at for at in candidate.open_draws() if candidate.proof_at(at).nodes < self._nodes]
        if candidate.is_estimated:
            return sorted(draws, key=lambda draw: candidate.estimates[draw])
        weights = self._game.weights
        return sorted(draws, key=lambda draw: -(self._losses[draw] + 1) * weights[draw])

    def _run(self, tasks: list[_Task]) -> None:
        buckets = min(self._nodes, _MOST_BUCKETS)
        workers = min(self._effort.workers, _MOST_THREADS, _BUCKETS_IN_ALL // buckets)
        with threads.in_order(self._try_all, tasks, workers, len(tasks)) as results:
            for task, (proofs, nodes) in zip(tasks, results, strict=True):
                for candidate, proof in zip(task.candidates, proofs, strict=False):
                    candidate.note(task.draw, proof)
                    self._losses[task.draw] += proof.highest < 0
                self._meter.advance(nodes)
        self._effort.watch.check()

    def _try_all(self, task: _Task) -> tuple[list[Proof], int]:
        """A proof for each candidate until the time is up, and the nodes that were searched."""
        watch = self._effort.watch.for_this_thread()
        proofs = []
        nodes = 0
        with (
            suppress(SearchTimeout),
            self._tools.endgames.borrowed(watch, endgame_solving.MOST_MOVES) as search,
        ):
            first_node = search.nodes
            for candidate in task.candidates:
                watch.check()
                proofs.append(self._try(search, candidate, task.draw, task.bar))
                nodes = search.nodes - first_node
        return proofs, nodes

    def _try(self, search: EndgameSearch, candidate: Candidate, draw: int, bar: float) -> Proof:
        floor, ceiling = self._game.window(bar)
        known_lowest, highest, _ = candidate.proof_at(draw)
        guess = candidate.estimates[draw][0] if candidate.is_estimated else -math.inf
        lowest = math.inf
        nodes: float = self._nodes
        # The margin is the least of the endings', so each needs proving only up to that so far.
        for ending in self._game.endings(candidate, draw):
            bounds = [known_lowest, highest]
            try:
                self._narrow(search, ending, bounds, guess, (floor, min(ceiling, highest)))
            except OutOfNodes:
                pass
            except StackFull:
                nodes = math.inf  # More nodes would not help.
            lowest, highest = min(lowest, bounds[0]), min(highest, bounds[1])
            if highest <= floor:
                if candidate.move is None:  # A later reply to a pass may be worse still.
                    lowest = known_lowest
                break
        return Proof(lowest, highest, nodes)

    def _narrow(
        self,
        search: EndgameSearch,
        ending: Ending,
        bounds: list[float],
        guess: float,
        window: tuple[float, float],
    ) -> None:
        """Tighten the bounds on an ending's margin, until they meet or lie outside a window."""
        if ending.start is None:
            bounds[:] = ending.margin, ending.margin
            return
        search.pose(*ending.start, min(self._nodes, _MOST_BUCKETS))
        search.allow_nodes(self._nodes)
        if guess == window[0] == -math.inf:
            guess = _estimate(search, ending, is_posed=True)[0]
        while max(bounds[0], window[0]) < min(bounds[1], window[1]):
            goal = int(min(max(guess, max(bounds[0], window[0]) + 1), bounds[1], window[1]))
            if ending.is_ours:
                low, high = (ending.margin + gain for gain in search.reaches(goal - ending.margin))
            else:
                gains = search.reaches(ending.margin - goal + 1)
                high, low = (ending.margin - gain for gain in gains)
            bounds[:] = max(bounds[0], low), min(bounds[1], high)
            guess = low if low >= goal else high


def _can_go_on(candidate: Candidate) -> bool:
    return any(candidate.proof_at(draw).nodes < math.inf for draw in candidate.open_draws())


def _estimate(search: EndgameSearch, ending: Ending, is_posed: bool = False) -> tuple[int, int]:
    """The final margin, and the score of the other player's reply."""
    if ending.start is None:
        return ending.margin, 0
    if not is_posed:
        search.pose(*ending.start)
    try:
        gain, score = search.estimate()
    except StackFull:
        return ending.margin, 0
    if ending.is_ours:
        return ending.margin + gain, ending.reply_score
    return ending.margin - gain, score
