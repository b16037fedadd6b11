"""A position with at most two tiles in the bag: its draws, its moves, and the endgames after them.

A *margin* is the final score of the player to move, less the other's. A move's *value* is its
margin if the bag is empty. Otherwise it is two for each draw that it wins and one for each that it
ties, where a draw counts as often as it can be made.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fastpuzzle.boards.analysis.endgame_solving import Start, passes_to_end
from fastpuzzle.boards.engine._keys import NO_MOVE, tile_counts
from fastpuzzle.boards.engine._slots import RackBatch, list_moves
from fastpuzzle.boards.engine.finder import MoveFinder
from fastpuzzle.boards.games.position import Position
from fastpuzzle.boards.model._move import PLACEMENT
from fastpuzzle.boards.model._rules import GOING_OUT_FACTOR
from fastpuzzle.boards.model.move import Move

_NO_LIMIT = 2**60


class Ending(NamedTuple):
    """An endgame that a move leads to, or None if the game is then over."""

    start: Start | None
    margin: int
    """As it stands before that endgame."""
    is_ours: bool = False
    """Whether our player moves first in it, after the other's reply to a pass."""
    reply_score: int = 0


class Proof(NamedTuple):
    """The bounds on a move's margin after one draw, and the most nodes that a search was given."""

    lowest: float = -math.inf
    highest: float = math.inf
    nodes: float = 0


_UNTRIED = Proof()


class Candidate:
    """A move, with what is proved and estimated of its margin after each draw."""

    def __init__(self, game: "LateGame", key: int, score: int, move: Move | None = None) -> None:
        """A pass has the key NO_MOVE. So has a `move` that no search has found."""
        self.key = key
        self.score = score
        self.may_be_best = move is None
        self.estimates: list[tuple[int, int]] = []
        """For the first draws: the margin, and the score of the reply."""
        self._game = game
        self._move = move
        self._proofs: dict[int, Proof] = {}
        self._value_lost = 0.0  # in the draws that are proved not to be won

    @property
    def move(self) -> Move | None:
        if self._move is None and self.key != NO_MOVE:
            self._move = self._game.move_of(self.key, self.score)
        return self._move

    @property
    def is_estimated(self) -> bool:
        return len(self.estimates) == len(self._game.draws)

    def proof_at(self, draw: int) -> Proof:
        return self._proofs.get(draw, _UNTRIED)

    def note(self, draw: int, proof: Proof) -> None:
        game = self._game
        if game.has_draws:
            fall = game.value_of(self.proof_at(draw).highest) - game.value_of(proof.highest)
            self._value_lost += game.weights[draw] * fall
        self._proofs[draw] = proof

    def open_draws(self) -> list[int]:
        game = self._game
        proofs = enumerate(map(self.proof_at, range(len(game.draws))))
        return [at for at, one in proofs if game.value_of(one.lowest) < game.value_of(one.highest)]

    @property
    def lowest(self) -> float:
        draws = range(len(self._game.draws))
        return self._game.total([self.proof_at(draw).lowest for draw in draws])

    @property
    def highest(self) -> float:
        game = self._game
        if game.has_draws:
            return game.highest - self._value_lost
        return min(self.proof_at(0).highest, game.highest if self.may_be_best else math.inf)

    @property
    def figures(self) -> tuple[float, float]:
        """Its likeliest value and its mean margin, within what is proved. It must be estimated."""
        margins = []
        for draw, (margin, _) in enumerate(self.estimates):
            lowest, highest, _ = self.proof_at(draw)
            margins.append(min(max(margin, lowest), highest))
        if not self._game.has_draws:
            margins = [min(margins[0], self.highest)]
        return self._game.total(margins), self._game.mean(margins)


class LateGame:
    """`candidates` has each move that empties the bag, the best by equity first.

    A pass is among them if the next move, whatever it is, empties the bag too.
    """

    def __init__(self, finder: MoveFinder, position: Position) -> None:
        self._finder = finder
        self._position = position
        self._cells = position.board._cells
        self._rules = rules = finder.rules._coded
        self._values = [*finder.rules.tile_set.values.values(), 0]
        unknown = position._unknown
        self.in_bag = position.bag
        self.has_draws = self.in_bag > 0
        ways = Counter(map(bytes, combinations(unknown, self.in_bag)))
        self.draws = list(ways)
        self.weights = list(ways.values())
        self.highest = 2 * ways.total() if self.has_draws else math.inf
        """The most that any move is worth."""
        self._other_racks = [_without(unknown, draw) + position._kept for draw in self.draws]
        self._replies_to_a_pass: dict[int, tuple[list[int], list[int]]] = {}
        keys, scores = self._listed(position._tiles, self.in_bag, by_equity=True)
        self.candidates = [Candidate(self, *pair) for pair in zip(keys, scores, strict=True)]
        if self.in_bag <= 1 and self.in_bag < rules.exchange_minimum:
            self.candidates.append(Candidate(self, NO_MOVE, 0))

    def _listed(
        self, rack: bytes, fewest_tiles: int, by_equity: bool = False
    ) -> tuple[list[int], list[int]]:
        """The keys and the scores of a rack's moves, best first."""
        batch = RackBatch(self._rules, self._cells, np.frombuffer(rack, np.uint8)[None])
        leaves = self._finder.leave_table_if_any() if by_equity else None
        with self._finder.pool.borrowed() as search:
            keys, scores, _ = list_moves(search, batch, leaves, 0, False, _NO_LIMIT)
        is_wanted = tile_counts(keys) >= fewest_tiles
        return keys[is_wanted].tolist(), scores[is_wanted].tolist()

    def move_of(self, key: int, score: int, rack: bytes | None = None) -> Move:
        rack = rack or self._position._tiles
        return self._finder.moves_of_keys([key], [score], self._cells, rack)[0]

    def candidate_for(self, move: Move | None) -> Candidate | None:
        """None for a move after which the bag may still have tiles."""
        if move is not None:
            packed = move._packed
            if packed.kind != PLACEMENT or packed.tile_count < self.in_bag:
                return None
        score = move.score if move else 0
        for candidate in self.candidates:
            if candidate.score == score and candidate.move == move:
                return candidate
        # The move makes an unlisted word, or is left out as the mirror image of another.
        return None if move is None else Candidate(self, NO_MOVE, score, move)

    def value_of(self, margin: float) -> float:
        return (margin > 0) + (margin >= 0) if self.has_draws else margin

    def total(self, margins: Sequence[float]) -> float:
        """The value of a margin for each draw."""
        pairs = zip(self.weights, margins, strict=True)
        return sum(weight * self.value_of(margin) for weight, margin in pairs)

    def mean(self, figures: Sequence[float]) -> float:
        """Over the draws."""
        pairs = zip(self.weights, figures, strict=True)
        return sum(weight * figure for weight, figure in pairs) / sum(self.weights)

    def win_chance(self, value: float) -> float:
        return value / self.highest if self.has_draws else ((value > 0) + (value >= 0)) / 2

    def window(self, bar: float) -> tuple[float, float]:
        """The margins of a draw beyond which all are alike, to a move that must beat a bar."""
        return (-1, 1) if self.has_draws else (bar, math.inf)

    def endings(self, candidate: Candidate, draw: int) -> Iterable[Ending]:
        """The other player chooses among these, so the move's margin is the least of theirs."""
        position, other = self._position, self._other_racks[draw]
        move = candidate.move
        if move is None:
            return self._after_a_pass(draw)
        margin = position.lead + move.score
        cells, rack = self._after(move, position._tiles, draw)
        if not rack:
            return [Ending(None, margin + GOING_OUT_FACTOR * self._face_value(other))]
        return [Ending(Start(cells, other, rack), margin)]

    def _after_a_pass(self, draw: int) -> Iterator[Ending]:
        """One of the first few replies usually wins, so the others' boards are seldom made."""
        lead, rack, other = self._position.lead, self._position._tiles, self._other_racks[draw]
        passes = passes_to_end(self._position)
        if passes > 1 and not self.has_draws:
            # After this pass, all that counts is whether the next one would end the game.
            yield Ending(Start(self._cells, other, rack, pass_ends_game=passes == 2), lead)
            return
        yield Ending(None, lead + self._face_value(other) - self._face_value(rack))
        if passes == 1:
            return
        if draw not in self._replies_to_a_pass:
            self._replies_to_a_pass[draw] = self._listed(other, self.in_bag)
        for key, score in zip(*self._replies_to_a_pass[draw], strict=True):
            cells, left = self._after(self.move_of(key, score, other), other, draw)
            yield Ending(Start(cells, rack, left), lead - score, True, score)

    def _after(self, move: Move, rack: bytes, draw: int) -> tuple[bytes, bytes]:
        """The board and the mover's rack."""
        leave = move._packed.leave(rack, self._rules.blank) or b""
        return move._packed.laid_on(self._rules, self._cells), leave + self.draws[draw]

    def _face_value(self, rack: bytes) -> int:
        return sum(self._values[kind] for kind in rack)


def _without(tiles: bytes, taken: bytes) -> bytes:
    return bytes((Counter(tiles) - Counter(taken)).elements())
