"""Drives the endgame's search until it has a proof or the time is up, and reads off its line.

A proof is quickest if each search goes to the end, and only asks whether a guess can be reached
(MTD(f)). But that says little until it is done. So it takes turns with searches of growing depth,
which get a third of the nodes, and give the line if the time runs out.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from fastpuzzle.boards.analysis._endgame_lists import StackFull
from fastpuzzle.boards.analysis._endgame_search import FULL_DEPTH, EndgameSearch, OutOfNodes
from fastpuzzle.boards.engine._keys import NO_MOVE
from fastpuzzle.boards.engine.routes import SearchPool
from fastpuzzle.boards.games.position import Position
from fastpuzzle.errors import SearchTimeout
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.progress import Meter

# With 48 bytes for a move and 96 for a bucket, these keep the search within 220 MB.
MOST_MOVES = 2_000_000
MOST_BUCKETS = 1 << 20
FIRST_NODES = 10_000
_SECONDS_FOR_A_LAST_LINE = 0.04
_MOST_IDLE = 16
_NODES_IN_A_LIFE = 5_000_000  # After so many, a search may have touched much of its memory.


class LineOfPlay(NamedTuple):
    turns: list[tuple[int, int]]
    """The key and the score of each turn to the end. A pass has the key NO_MOVE."""
    spread: int


class Solved(NamedTuple):
    line: LineOfPlay
    lowest: float
    highest: float


class Start(NamedTuple):
    """Neither rack may be empty."""

    cells: bytes
    rack: bytes
    other: bytes
    pass_ends_game: bool = False

    @classmethod
    def of(cls, position: Position) -> "Start":
        """The bag must be empty."""
        other = bytes(sorted(position._unknown + position._kept))
        return cls(position.board._cells, position._tiles, other, pass_ends_game(position))


def passes_to_end(position: Position) -> int:
    """How many more passes in a row would end the game."""
    rules = position.board.rules._coded
    scoreless = max(position.scoreless, position.passes)
    return min(rules.scoreless_limit - scoreless, rules.pass_limit - position.passes)


def pass_ends_game(position: Position) -> bool:
    return passes_to_end(position) == 1


class EndgamePool:
    """The idle searches of one list and rules, as making one takes longer than a small endgame."""

    def __init__(self, moves: SearchPool) -> None:
        self._moves = moves
        self._idle: defaultdict[int, list[EndgameSearch]] = defaultdict(list)

    @contextmanager
    def borrowed(self, watch: Watch, most_moves: int) -> Iterator[EndgameSearch]:
        """A search that can list so many moves. One that ends in an error is dropped."""
        idle = self._idle[most_moves]
        try:
            search = idle.pop()
        except IndexError:
            search = EndgameSearch(self._moves.table(), self._moves.rules, most_moves)
        search.set_watch(watch)
        yield search
        if len(idle) < _MOST_IDLE and search.nodes < _NODES_IN_A_LIFE:
            search.on_progress = None
            search.forget()
            idle.append(search)


def solve(pool: EndgamePool, start: Start, watch: Watch, meter: Meter | None) -> Solved:
    with pool.borrowed(watch, MOST_MOVES) as search:
        search.pose(*start, MOST_BUCKETS)
        search.on_progress = meter.advance if meter else None
        solving = _Solving(search)
        with suppress(SearchTimeout, StackFull):
            solving.run()
        if not solving.has_a_fitting_line():
            search.set_watch(Watch(_SECONDS_FOR_A_LAST_LINE))
            with suppress(SearchTimeout, StackFull):
                solving.line = solving.likeliest_line()
        line = solving.line or solving.line_of_passes()
    # A line with a poor move may fall outside what is proved. Wider bounds are still true.
    return Solved(line, min(solving.lowest, line.spread), max(solving.highest, line.spread))


class _Solving:
    """What is known so far, which outlasts a timeout."""

    def __init__(self, search: EndgameSearch) -> None:
        self.line: LineOfPlay | None = None
        self.lowest = -math.inf
        self.highest = math.inf
        self._search = search
        self._guess = 0
        self._depth = 0  # of the deepest search that is complete

    def run(self) -> None:
        self._search_root(0)
        nodes = FIRST_NODES
        while self.lowest < self.highest:
            self._search.allow_nodes(nodes)
            with suppress(OutOfNodes):
                self._prove()
            self._search.allow_nodes(nodes // 2)
            with suppress(OutOfNodes):
                self._deepen()
            nodes *= 2
        self._search.allow_nodes(None)
        self.line = self._proved_line()

    def _search_root(self, depth: int, window: tuple[int, int] | None = None) -> None:
        self._search.rewind()
        self._guess, lowest, highest, _ = self._search.search(depth, window)
        self.lowest = max(self.lowest, lowest)
        self.highest = min(self.highest, highest)

    def _prove(self) -> None:
        while self.lowest < self.highest:
            goal = int(min(max(self._guess, self.lowest + 1), self.highest))
            self._search_root(FULL_DEPTH, (goal - 1, goal))

    def _deepen(self) -> None:
        while self.lowest < self.highest and self._depth < FULL_DEPTH:
            self._search_root(self._depth + 1)
            self._depth += 1
            self.line = self.likeliest_line()

    def has_a_fitting_line(self) -> bool:
        return self.line is not None and self.lowest <= self.line.spread <= self.highest

    def _proved_line(self) -> LineOfPlay:
        """Each side plays a move that reaches the value."""
        value = int(self.lowest)
        turns = []
        self._search.rewind()
        while True:
            *_, key = self._search.search(FULL_DEPTH, (value - 1, value))
            score, ending = self._search.advance(key)
            turns.append((key, score))
            if ending is not None:
                return _line_of(turns, ending)
            value = score - value

    def likeliest_line(self) -> LineOfPlay:
        """Each side plays the move that the searches remember, or else that which looks best."""
        turns = []
        self._search.rewind()
        while True:
            key = self._search.likeliest_key()
            score, ending = self._search.advance(key)
            turns.append((key, score))
            if ending is not None:
                return _line_of(turns, ending)

    def line_of_passes(self) -> LineOfPlay:
        """It needs no search."""
        count, spread = self._search.passing_out()
        return LineOfPlay([(NO_MOVE, 0)] * count, spread)


def _line_of(turns: list[tuple[int, int]], ending: int) -> LineOfPlay:
    """`ending` is what the last mover gains from the tiles that are left."""
    gains = [score for _, score in turns]
    gains[-1] += ending
    return LineOfPlay(turns, sum(gains[::2]) - sum(gains[1::2]))
