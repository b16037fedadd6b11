"""All that is recorded of one game, and its GCG."""

import re
from collections import defaultdict
from typing import NamedTuple

from fastpuzzle.boards.formats.rule_names import in_foreign_words
from fastpuzzle.boards.games._state import GameState
from fastpuzzle.boards.games.board import Board
from fastpuzzle.boards.games.turn import CHOSEN_KINDS, Turn
from fastpuzzle.boards.model.cell_notation import CellNotation
from fastpuzzle.boards.model.rules import names_of
from fastpuzzle.errors import InputError, counted
from fastpuzzle.text.printed_tables import Columns

Player = tuple[str, str]
"""A nickname and a full name."""
Remark = tuple[int, str]
"""How many turns come before a line such as "#title Final", and that line."""
SELF_PLAYERS = ("player1", "Player 1"), ("player2", "Player 2")
_LEXICON = re.compile(r"(?i)#lexicon\s++([^\s;]+)")


class GameRecord(NamedTuple):
    players: tuple[Player, ...]
    turns: tuple[Turn, ...]
    board: Board
    remarks: tuple[Remark, ...] = ()
    racks: tuple[str | None, ...] = ()
    """Each player's after the last turn, as far as they are known."""
    state: GameState | None = None
    """That of a live game, with its bag. It is never changed, only copied."""

    def scores(self, count: int | None = None) -> tuple[int, ...]:
        """The recorded totals after so many turns, or after all."""
        totals = {turn.player: turn._total for turn in self.turns[:count]}
        return tuple(totals.get(player, 0) for player in range(len(self.players)))

    def is_over(self) -> bool:
        return "end" in [turn.kind for turn in self.turns]

    def player_to_move(self) -> int:
        for turn in reversed(self.turns):
            if turn.kind in CHOSEN_KINDS:
                return (turn.player + 1) % len(self.players)
        return 0

    def with_opponent(self) -> "GameRecord":
        """A record of only the first move may lack the second player."""
        if len(self.players) > 1 or sum(turn.kind in CHOSEN_KINDS for turn in self.turns) > 1:
            return self
        name = "player1" if self.players[0][0] == "player2" else "player2"
        return self._replace(players=(*self.players, (name, name)))

    def word_list(self) -> str | None:
        for _, line in self.remarks:
            if named := _LEXICON.match(line):
                return named[1]
        return None

    def withdrawn(self) -> set[int]:
        """The positions of the moves that were taken back."""
        positions = set()
        last_move = -1
        for position, turn in enumerate(self.turns):
            if turn.kind == "move":
                last_move = position
            elif turn.kind == "withdrawn":
                positions.add(last_move)
        return positions

    def check_scores(self) -> None:
        """Raise if the moves were plainly scored with other tiles, or on another board."""
        withdrawn = self.withdrawn()
        moves = [t for at, t in enumerate(self.turns) if t.kind == "move" and at not in withdrawn]
        wrong = sum(turn.move is not None and turn.move.score != turn.score for turn in moves)
        if 3 * wrong > len(moves):
            raise InputError(
                f"Of {counted(len(moves), 'move')}, {wrong:,} did not score as recorded, so the "
                "game may have other tiles or another board. Name them with "
                "rules=Rules.named(..., tile_set=...) (--rules, --tile-set)."
            )


def turn_columns(game: GameRecord) -> Columns:
    return {
        ">Turn": [str(number) for number in range(1, len(game.turns) + 1)],
        "Player": [game.players[turn.player][0] for turn in game.turns],
        "Rack": [turn.rack or "" for turn in game.turns],
        "Played": [str(turn.move or turn.kind) for turn in game.turns],
        ">Score": [f"{turn.score:+}" for turn in game.turns],
        ">Total": [str(turn._total) for turn in game.turns],
    }


def in_gcg(nickname: str) -> str:
    return "_".join(nickname.split())


def as_gcg(game: GameRecord) -> str:
    notation = game.board.rules._notation
    board, tiles = in_foreign_words(*names_of(game.board.rules))
    lines = ["#character-encoding UTF-8", f"#board-layout {board}", f"#tile-distribution {tiles}"]
    nicknames = [in_gcg(nickname) for nickname, _ in game.players]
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
    for number, player in enumerate(order, 1):
        # A live game shows only the mover's rack. If it has ended, its last turns have them.
        is_shown = game.state is None or (player == game.player_to_move() and not game.is_over())
        if is_shown and game.racks and (rack := game.racks[player]):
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
