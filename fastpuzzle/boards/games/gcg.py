"""GCG, the text in which programs record a game."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fastpuzzle.boards.games.turn import Turn
from fastpuzzle.boards.model._move import PLACEMENT
from fastpuzzle.boards.model._view import MoveContext
from fastpuzzle.boards.model.board import Board, board_of
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.move_text import pack_move, with_dots
from fastpuzzle.boards.model.rules import Rules, foreign_names, rules_named_in_text
from fastpuzzle.errors import InputError, at_line, placed, quoted, warn
from fastpuzzle.text.decoding import numbered_lines
from fastpuzzle.tiles.tile_set import TileSet

MAX_TEXT = 1 << 20
MAX_EVENTS = 2_000
MAX_PLAYERS = 9
_PLAYER = re.compile(r"(?mi)^[ \t]*+#player([1-9])[ \t]++(\S++)[ \t]*+(.*)")
_EVENT = re.compile(r">\s*+([^:]{1,200}):(.*)")
_SCORE, _TOTAL = re.compile(r"\+?-?[0-9]{1,15}"), re.compile(r"[-+]?[0-9]{1,15}")
_SCORES = re.compile(r"\s[-+][0-9-]++\s++-?[0-9]")
_OTHER_ENCODING = re.compile(r"(?i)iso-8859-(?!1$|15$)[0-9]+|(?:windows-|cp)125[^2]")
_SQUARE = re.compile(r"[A-Za-z][0-9]{1,3}|[0-9]{1,3}[A-Za-z]")
_FIXED_ACTIONS = {
    "-": "pass",
    "-0": "pass",
    "--": "withdrawn",
    "(challenge)": "challenge",
    "(time)": "time",
}
_FORM = "An event is like >ann: DINNVWY 8D WINDY +32 32, with its score and the total."

Player = tuple[str, str]
"""A nickname and a full name"""


class ParsedGame(NamedTuple):
    players: tuple[Player, ...]
    events: tuple[Turn, ...]
    board: Board


def read_game(
    text: str, source: str, rules: Rules | None, tile_set: TileSet | None = None
) -> ParsedGame:
    """Without `rules`, they are those that the text names, with any other `tile_set`."""
    with placed(source):
        board, tiles = (pragma(text, name) for name in ("board-layout", "tile-distribution"))
        rules = rules or rules_named_in_text(board, tile_set or tiles, 0)
    encoding = pragma(text, "character-encoding") or ""
    if source and _OTHER_ENCODING.fullmatch(encoding) and not text.isascii():
        raise InputError(
            f"{source} is in {quoted(encoding)}. Save it as UTF-8, without that pragma."
        )
    named = {number: (nickname, name.strip()) for number, nickname, name in _PLAYER.findall(text)}
    reader, is_in_note = _Reader(rules, [named[number] for number in sorted(named)]), False
    for number, line in numbered_lines(text):
        event, place = _EVENT.fullmatch(line := line.strip()), at_line(source, number)
        # A note may run on over lines that start like anything else, but they do not end in scores.
        if line.startswith("#") and (line[1:2].isalpha() or not is_in_note):
            is_in_note = line.lower().startswith(("#note", "#description", "#comment"))
        elif is_in_note and not (line.startswith(">") and _SCORES.search(line)):
            continue
        elif event:
            is_in_note = False
            with placed(place):
                reader.add(event[1].strip(), event[2].split(), place)
        elif line:
            raise InputError(f"{place}: {quoted(line)} is no event, and no pragma with #. {_FORM}")
    if not reader.players:
        raise InputError(f"{source or 'The text'} has no players and no events. {_FORM}")
    return ParsedGame(tuple(reader.players), tuple(reader.events), reader.board)


def pragma(text: str, name: str) -> str | None:
    found = re.search(rf"(?mi)^[ \t]*+#{name}[ \t]++(\S+)", text)
    return found[1] if found else None


class _Reader:
    def __init__(self, rules: Rules, players: list[Player]) -> None:
        self.players, self.events, self.board = players, list[Turn](), Board(rules=rules)
        self._rules, self._notation, self._are_all_named = rules, rules._notation, len(players) > 1
        self._before_last_move: Board | None = None
        self._totals: dict[int, int] = {}
        self._last_mover = self._last_to_lay = -1

    def _called(self, nickname: str) -> list[int]:
        exact = [at for at, player in enumerate(self.players) if player[0] == nickname]
        loose = (
            at
            for at, names in enumerate(self.players)
            if nickname.lower() in map(str.lower, [*names, " ".join(names)])
        )
        return exact or list(loose)

    def add(self, nickname: str, fields: list[str], place: str) -> None:
        if len(self.events) == MAX_EVENTS:
            raise InputError(f"the game is past the limit of {MAX_EVENTS:,} events.")
        rack_text, action, score, total = _split_event(fields)
        rack, board, kind, move = self._read_rack(rack_text), self.board, _kind_of(action), None
        if kind == "move" or (kind == "exchange" and not action[1:].isdecimal()):
            move, action, rack = self._make_move(action, rack, place)
            if move.score != score:
                warn(f"{place}: {quoted(action)} scores {move.score}, but is recorded as {score}.")
        elif kind == "withdrawn":
            if self._before_last_move is None:
                raise InputError("there is no move to withdraw.")
            self.board, self._before_last_move = self._before_last_move, None
        player = self._whose(nickname, kind, total - score)
        if kind == "withdrawn" and player != self._last_to_lay:
            warn(f"{place}: this takes back the last move, which was another player's.")
        self._last_to_lay = player if kind == "move" else self._last_to_lay
        self._totals[player] = total
        held = self._notation.rack_text(rack) if rack else None
        self.events.append(Turn(player, kind, held, move, score, board, action, total))

    def _read_rack(self, text: str) -> bytes | None:
        try:
            return self._notation.read_rack(text) or None
        except InputError as error:
            raise InputError(
                f"{error} For other tiles, pass rules= with their tile_set= (--tile-set)."
            ) from None

    def _make_move(
        self, action: str, rack: bytes | None, place: str
    ) -> tuple[Move, str, bytes | None]:
        """The move, its text in the usual form, and the rack if that can be believed."""
        rules = self._rules
        cells = self.board._cells
        if action.startswith("-"):
            self._read_rack(action[1:])  # for its advice
        packed = pack_move(action, rules, cells, literal=True)
        if rack and (len(rack) > rules.rack_size or packed.leave(rack, rules._coded.blank) is None):
            shown = quoted(self._notation.in_capitals(rack))
            warn(f"{place}: {quoted(action)} cannot come from {shown}, so the rack is unknown.")
            rack = None
        if packed.kind == PLACEMENT:
            self._before_last_move = self.board
            self.board = board_of(rules, packed.laid_on(rules._coded, cells))
        move = Move(packed, packed.score(rules._coded, cells), MoveContext(rules, cells, rack))
        return move, with_dots(packed, self._notation), rack

    def _whose(self, nickname: str, kind: str, total_before: int) -> int:
        if not (called := self._called(nickname)):
            if self._are_all_named or len(self.players) == MAX_PLAYERS:
                known = ", ".join(quoted(player[0]) for player in self.players)
                raise InputError(f"{quoted(nickname)} is none of the players, {known}.")
            called = [len(self.players)]
            self.players.append((nickname, nickname))
        # Players who share a nickname take turns. Other events go by their totals.
        if kind in ("move", "exchange", "pass"):
            self._last_mover = next((at for at in called if at > self._last_mover), called[0])
            return self._last_mover
        return max(
            called, key=lambda at: (self._totals.get(at, 0) == total_before, at == self._last_mover)
        )


def _split_event(fields: list[str]) -> tuple[str, str, int, int]:
    """The rack, the action, the score and the total. Cross words may follow those."""
    for at in reversed(range(1, min(len(fields) - 1, 4))):
        if _SCORE.fullmatch(fields[at]) and _TOTAL.fullmatch(fields[at + 1]):
            start = at - 2 if at > 1 and _SQUARE.fullmatch(fields[at - 2]) else at - 1
            if start <= 1:
                rack, action = "".join(fields[:start]), " ".join(fields[start:at])
                return rack, action, int(fields[at].lstrip("+")), int(fields[at + 1])
    raise InputError(f"{quoted(' '.join(fields))} is no event. {_FORM}")


def _kind_of(action: str) -> str:
    if " " in action:
        return "move"
    if kind := _FIXED_ACTIONS.get(action.lower()):
        return kind
    if action[0] == "-" or action[0] + action[-1] == "()":
        return "exchange" if action[0] == "-" else "end"
    raise InputError(f"{quoted(action)} needs a square before it. {_FORM}")


def as_gcg(players: Sequence[Player], events: Iterable[Turn], rules: Rules) -> str:
    notation, (board, tiles) = rules._notation, foreign_names(rules)
    lines = ["#character-encoding UTF-8", f"#board-layout {board}", f"#tile-distribution {tiles}"]
    nicknames = ["_".join(nickname.split()) for nickname, _ in players]
    lines += [
        f"#player{at + 1} {nicknames[at]} {name or nicknames[at]}"
        for at, (_, name) in enumerate(players)
    ]
    for event in events:
        rack = notation.in_capitals(notation.read_rack(event.rack)) + " " if event.rack else ""
        lines.append(
            f">{nicknames[event.player]}: {rack}{event._action} {event.score:+} {event._total}"
        )
    return "\n".join(lines) + "\n"
