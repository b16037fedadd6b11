"""What follows from a game's earlier turns: the runs without a score, and each player's tiles."""

from collections import Counter

from fastpuzzle.boards.games.record import GameRecord
from fastpuzzle.boards.games.turn import CHOSEN_KINDS, Turn


class History:
    """It starts before the first turn. A withdrawn move counts as the pass that it became."""

    def __init__(self, game: GameRecord) -> None:
        self._game = game
        self._withdrawn = game.withdrawn()
        self._rules = game.board.rules
        self.count = 0
        """How many turns it has gone through."""
        self.scoreless = 0
        self.passes = 0
        self.held = [self._rules.rack_size] * len(game.players)
        """How many tiles each player has, whatever racks are recorded."""
        self.shown = [Counter[int]() for _ in game.players]
        """The kinds on each rack that the others have seen."""

    def go_to(self, count: int) -> "History":
        """Go on to just after so many turns."""
        for position in range(self.count, count):
            turn = self._game.turns[position]
            if turn.kind in CHOSEN_KINDS:
                self._add(turn, position in self._withdrawn)
        self.count = count
        return self

    def _add(self, turn: Turn, is_withdrawn: bool) -> None:
        is_pass = turn.kind == "pass" or is_withdrawn
        self.passes = self.passes + 1 if is_pass else 0
        self.scoreless = self.scoreless + 1 if is_pass or not turn.score else 0
        if turn.kind == "exchange":
            self.shown[turn.player].clear()  # The others do not see which tiles go back.
        if turn.kind != "move" or turn.move is None:
            return
        laid = turn.move._packed.kinds(self._rules._coded.blank)
        if is_withdrawn:
            self.shown[turn.player] |= Counter(laid)
            return
        if self.shown[turn.player]:
            self.shown[turn.player] -= Counter(laid)
        self.held[turn.player] -= max(len(laid) - self._rules._coded.in_bag(turn.board._cells), 0)

    def has_ended(self) -> bool:
        """Whether the rules end the game here, even if the record does not settle the racks."""
        rules = self._rules._coded
        is_stalled = self.scoreless >= rules.scoreless_limit or self.passes >= rules.pass_limit
        return is_stalled or min(self.held) <= 0

    def known_tiles(self, player: int) -> bytes:
        """What the record, with hindsight, knows of a player's rack."""
        notation = self._rules._notation
        known = self.shown[player]
        for position in reversed(range(self.count)):
            turn = self._game.turns[position]
            if turn.player == player and turn.kind in CHOSEN_KINDS:
                if turn.kind == "pass" or position in self._withdrawn:
                    kept = turn.rack
                else:
                    kept = turn.move.leave if turn.move else None
                known = known | Counter(notation.read_rack(kept or ""))
                break
        return bytes(sorted(known.elements()))
