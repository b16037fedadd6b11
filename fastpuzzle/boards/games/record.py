"""All that is recorded of one game, and its GCG."""

from collections import defaultdict
from itertools import zip_longest
from typing import NamedTuple

from fastpuzzle.boards.formats.rule_names import in_foreign_words
from fastpuzzle.boards.games.board import Board
from fastpuzzle.boards.games.turn import Turn
from fastpuzzle.boards.model.cell_notation import CellNotation
from fastpuzzle.boards.model.rules import names_of
from fastpuzzle.text.printed_tables import Columns

Player = tuple[str, str]
"""A nickname and a full name."""
Remark = tuple[int, str]
"""How many turns come before a line such as "#title Final", and that line."""


class Hidden(NamedTuple):
    """What a live game knows beyond its turns and racks."""

    bag: bytes
    player: int
    """Who is to move."""
    scoreless: int
    """Turns in a row."""
    rng: int


class GameRecord(NamedTuple):
    players: tuple[Player, ...]
    turns: tuple[Turn, ...]
    board: Board
    remarks: tuple[Remark, ...] = ()
    racks: tuple[str | None, ...] = ()
    """Each player's after the last turn, as far as they are known."""
    hidden: Hidden | None = None

    def scores(self) -> tuple[int, ...]:
        totals = {turn.player: turn._total for turn in self.turns}
        return tuple(totals.get(player, 0) for player in range(len(self.players)))

    def lead_before(self, count: int, player: int) -> int:
        """A player's recorded score less the best of the others', after so many turns."""
        scores = list(self._replace(turns=self.turns[:count]).scores())
        own = scores.pop(player)
        return own - max(scores, default=0)

    def tiles_held(self, count: int, player: int) -> int:
        """How many tiles a player has after so many turns, whatever racks are recorded."""
        rules = self.board.rules
        held = [rules.rack_size] * len(self.players)
        for turn, later in zip_longest(self.turns[:count], self.turns[1:count]):
            is_withdrawn = later is not None and later.kind == "withdrawn"
            if turn.kind == "move" and turn.move is not None and not is_withdrawn:
                laid = turn.move._packed.tile_count
                held[turn.player] -= max(laid - rules._coded.in_bag(turn.board._cells), 0)
        return held[player]

    def is_over(self) -> bool:
        return any(turn.kind == "end" for turn in self.turns)


def turn_columns(game: GameRecord) -> Columns:
    return {
        ">Turn": [str(number) for number in range(1, len(game.turns) + 1)],
        "Player": [game.players[turn.player][0] for turn in game.turns],
        "Rack": [turn.rack or "" for turn in game.turns],
        "Played": [str(turn.move or turn.kind) for turn in game.turns],
        ">Score": [f"{turn.score:+}" for turn in game.turns],
        ">Total": [str(turn._total) for turn in game.turns],
    }


def as_gcg(game: GameRecord) -> str:
    notation = game.board.rules._notation
    board, tiles = in_foreign_words(*names_of(game.board.rules))
    lines = ["#character-encoding UTF-8", f"#board-layout {board}", f"#tile-distribution {tiles}"]
    nicknames = ["_".join(nickname.split()) for nickname, _ in game.players]
    # Other programs take it that #player1 moves first.
    first = game.turns[0].player if game.turns else 0
    order = [*range(first, len(game.players)), *range(first)]
    for number, player in enumerate(order, 1):
        name = game.players[player][1] or nicknames[player]
        lines.append(f"#player{number} {nicknames[player]} {name}")
    remarks = defaultdict(list)
    for turns_before, line in game.remarks:
        remarks[turns_before].append(line)
    lines += remarks[0]
    for number, turn in enumerate(game.turns, 1):
        lines.append(f">{nicknames[turn.player]}: {_event_text(turn, notation)}")
        lines += remarks[number]
    # The racks of a live game that has ended stand in its last turns.
    racks = () if game.hidden and game.is_over() else game.racks
    for number, player in enumerate(order, 1):
        if racks and (rack := racks[player]):
            lines.append(f"#rack{number} {notation.in_capitals(notation.read_rack(rack))}")
    return "\n".join(lines) + "\n"


def _event_text(turn: Turn, notation: CellNotation) -> str:
    """Other programs need the empty rack of a challenge or a time, and the minus of a loss."""
    fields = [turn._action, f"{turn.score:+}", str(turn._total)]
    if turn.kind == "end" and turn.rack and turn.score == 0:
        fields[1] = "-0"
    if turn.rack:
        fields.insert(0, notation.in_capitals(notation.read_rack(turn.rack)))
    elif turn.kind in ("challenge", "time"):
        fields.insert(0, "")
    return " ".join(fields)
