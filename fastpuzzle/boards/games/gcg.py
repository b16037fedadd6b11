"""Reads GCG, the text in which programs record a game."""

import re
from dataclasses import replace
from typing import NamedTuple

from fastpuzzle.boards.formats.board_text import is_gcg
from fastpuzzle.boards.formats.rule_names import GivenRules, RuleNames
from fastpuzzle.boards.games.board import Board, board_of
from fastpuzzle.boards.games.record import SELF_PLAYERS, GameRecord, Player, Remark
from fastpuzzle.boards.games.turn import CHOSEN_KINDS, Turn
from fastpuzzle.boards.model._move import PLACEMENT
from fastpuzzle.boards.model._move_fields import MoveContext
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.move_text import pack_move, with_dots
from fastpuzzle.boards.model.rules import Rules
from fastpuzzle.errors import InputError, at_line, placed, quoted, warn
from fastpuzzle.text.decoding import FilePath, name_of, numbered_lines, text_of
from fastpuzzle.text.unpacking import read_all_bytes

MAX_TEXT = 1 << 20
MAX_EVENTS = 2_000
MAX_PLAYERS = 9
_PLAYER = re.compile(r"(?i)#player([1-9])\s++(\S++)\s*+(.*)")
_RACK = re.compile(r"(?i)#rack([1-9])(?:\s++(.*))?")
_MOVERS_RACK = re.compile(r"(?i)#incomplete\s++(\S+)")
_UNKNOWN_RACK = "UNKNOWN"
_NOTE = re.compile("(?i)#(?:note|description|comment)")
_REWRITTEN = re.compile(r"(?i)#(?:character-encoding|board-layout|tile-distribution|player[1-9])\b")
_EVENT = re.compile(r">\s*+([^:]{1,200}):(.*)")
_SCORE = re.compile(r"\+?-?[0-9]{1,15}")
_TOTAL = re.compile(r"[-+]?[0-9]{1,15}")
_SIGNED = re.compile(r"(?:\+-?|-)[0-9]{1,15}")
_DASHES = str.maketrans("–—−", "---")
_SQUARE = re.compile(r"[A-Za-z][0-9]{1,3}|[0-9]{1,3}[A-Za-z]")
_ACTION = re.compile(
    rf"{_SQUARE.pattern}|-\S*|\([^a-z]+\)|(?i:\(?(?:pass|exch|exchange|challenge|time)\)?)"
)
_NICKNAME_FIRST = re.compile(r"\s*+([^\s:;,]*+)[:;,]?(.*)")
_WORDS_OF_A_SENTENCE = 3
_FIXED_ACTIONS = {
    "-": "pass",
    "-0": "pass",
    "--": "withdrawn",
    "(challenge)": "challenge",
    "(time)": "time",
}
_FORM = "An event is like >ann: DINNVWY 8D WINDY +32 32, with its score and the total."


class _Event(NamedTuple):
    rack: str
    action: str
    score: int
    total: int | None


def read_file(path: FilePath) -> str:
    """A file's text. A game that is not UTF-8 is in the encoding of its pragma, or else Latin-1."""
    source = name_of(path)
    content = bytes(read_all_bytes(path, source, MAX_TEXT))
    try:
        return text_of(content, source, None)
    except InputError:
        latin = text_of(content, source, "latin-1")
        if not is_gcg(latin):
            raise
    return text_of(content, source, _pragma(latin, "character-encoding") or "latin-1")


def read_game(text: str, source: str, given: GivenRules) -> GameRecord:
    with placed(source):
        rules = rule_names(text).as_scored().rules(given)
    lines = [(number, line.strip()) for number, line in numbered_lines(text) if line.strip()]
    reader = _Reader(rules, _named_players(lines, source))
    is_in_note = False
    for number, line in lines:
        place = at_line(source, number)
        # A note may run on over lines that start like anything else.
        if line.startswith("#") and (line[1:2].isalpha() or not is_in_note):
            is_in_note = bool(_NOTE.match(line))
            reader.add_pragma(line, place)
        elif is_in_note and not _is_a_turn(line, reader):
            reader.add_remark(line)
        else:
            advice = " If the line belongs to the note, start it with #note." if is_in_note else ""
            is_in_note = False
            try:
                reader.add_event(*_read_event(line), place)
            except InputError as error:
                raise InputError(f"{place}: {error}{advice}") from None
    if not reader.players:
        raise InputError(f"{source or 'The text'} has no players and no events. {_FORM}")
    return reader.record()


def rule_names(text: str) -> RuleNames:
    return RuleNames(
        board=_pragma(text, "board-layout"),
        tiles=_pragma(text, "tile-distribution"),
        word_list=_pragma(text, "lexicon"),
        variant=_pragma(text, "(?:game-type|variant)"),
    )


def _pragma(text: str, name: str) -> str | None:
    found = re.search(rf"(?mi)^[^\S\n]*+#{name}[^\S\n]++(\S+)", text)
    return found[1] if found else None


def _named_players(lines: list[tuple[int, str]], source: str) -> dict[int, Player]:
    """Those of the pragmas, by their position."""
    players: dict[int, Player] = {}
    has_events = False
    for number, line in lines:
        has_events = has_events or line.startswith(">")
        if named := _PLAYER.fullmatch(line):
            position = int(named[1]) - 1
            if position in players and has_events:
                raise InputError(
                    f"{at_line(source, number)}: another game starts here. Put each game in a file "
                    "of its own."
                )
            players[position] = named[2], named[3]
    return players


class _Reader:
    def __init__(self, rules: Rules, players: dict[int, Player]) -> None:
        self.players = players
        self._are_all_named = len(players) > 1
        self._rules = rules
        self._notation = rules._notation
        self._board = Board(rules=rules)
        self._before_last_move: Board | None = None
        self._turns: list[Turn] = []
        self._remarks: list[Remark] = []
        self._racks: dict[int, tuple[str, str]] = {}  # the text and the place of each #rack
        self._movers_rack: tuple[str, str] | None = None  # the same for #incomplete
        self._totals: dict[int, int] = {}
        self._last_mover = -1
        self._last_to_lay = -1

    def record(self) -> GameRecord:
        # A lone #player2 may have no opponent yet.
        positions = range(max(self.players) + 1)
        players = [self.players.get(at, (f"player{at + 1}", "")) for at in positions]
        game = GameRecord(tuple(players), tuple(self._turns), self._board, tuple(self._remarks))
        if 1 in self._racks:
            game = game.with_opponent()
        if self._movers_rack is not None and not game.is_over():
            game = game.with_opponent()
            self._racks.setdefault(game.player_to_move(), self._movers_rack)
        racks = tuple(map(self._last_rack, range(len(game.players))))
        return _in_order_of_names(game._replace(racks=racks))

    def add_pragma(self, line: str, place: str) -> None:
        if rack := _RACK.fullmatch(line):
            self._racks[int(rack[1]) - 1] = rack[2] or "", place
        elif rack := _MOVERS_RACK.fullmatch(line):
            self._movers_rack = rack[1], place
        elif not _REWRITTEN.match(line):
            self.add_remark(line)

    def add_remark(self, line: str) -> None:
        self._remarks.append((len(self._turns), line))

    def add_event(self, nickname: str, event: _Event, place: str) -> None:
        if len(self._turns) == MAX_EVENTS:
            raise InputError(f"the game is past the limit of {MAX_EVENTS:,} events.")
        action, score = event.action, event.score
        rack = None if event.rack.upper() == _UNKNOWN_RACK else self._read_rack(event.rack)
        kind = _kind_of(action)
        board = self._board
        move = None
        if kind == "move" or (kind == "exchange" and not action[1:].isdecimal()):
            move, rack = self._make_move(action, rack, place)
            action = with_dots(move._packed, self._notation)
            if move.score != score:
                warn(f"{place}: {quoted(action)} scores {move.score}, but is recorded as {score}.")
        elif kind == "withdrawn":
            if self._before_last_move is None:
                raise InputError("there is no move to withdraw.")
            self._board = self._before_last_move
            self._before_last_move = None
        player = self._whose(nickname, kind, None if event.total is None else event.total - score)
        if kind == "withdrawn" and player != self._last_to_lay:
            warn(f"{place}: this takes back the last move, which was another player's.")
        if kind == "move":
            self._last_to_lay = player
        total = self._totals.get(player, 0) + score if event.total is None else event.total
        self._totals[player] = total
        self._racks.clear()  # They held only until this event.
        self._movers_rack = None
        held = self._notation.rack_text(rack) if rack else None
        self._turns.append(Turn(player, kind, held, move, score, board, action, total))

    def _last_rack(self, player: int) -> str | None:
        text, place = self._racks.get(player, ("", ""))
        if text.upper() == _UNKNOWN_RACK:
            return None
        try:
            return self._notation.rack_text(self._notation.read_rack(text)) or None
        except InputError as error:
            warn(f"{place}: {error} The rack is left out.")
            return None

    def _read_rack(self, text: str) -> bytes | None:
        try:
            return self._notation.read_rack(text) or None
        except InputError as error:
            raise InputError(
                f"{error} For other tiles, pass rules=Rules.named(..., tile_set=...) (--tile-set)."
            ) from None

    def _make_move(self, action: str, rack: bytes | None, place: str) -> tuple[Move, bytes | None]:
        """The move, and the rack if that can be believed."""
        rules = self._rules
        cells = self._board._cells
        if action.startswith("-"):
            self._read_rack(action[1:])  # for its advice
        packed = pack_move(action, rules, cells, literal=True)
        if rack and (len(rack) > rules.rack_size or packed.leave(rack, rules._coded.blank) is None):
            shown = quoted(self._notation.in_capitals(rack))
            warn(f"{place}: {quoted(action)} cannot come from {shown}, so the rack is unknown.")
            rack = None
        if packed.kind == PLACEMENT:
            self._before_last_move = self._board
            self._board = board_of(rules, packed.laid_on(rules._coded, cells))
        score = packed.score(rules._coded, cells)
        return Move(packed, score, MoveContext(rules, cells, rack)), rack

    def players_called(self, nickname: str) -> list[int]:
        """Those with that nickname or, failing that, with that name in any case."""
        players = sorted(self.players.items())
        if exact := [at for at, player in players if player[0] == nickname]:
            return exact
        return [
            at
            for at, (own, name) in players
            if nickname.lower() in (own.lower(), name.lower(), f"{own} {name}".lower())
        ]

    def _whose(self, nickname: str, kind: str, total_before: int | None) -> int:
        called = self.players_called(nickname)
        if not called:
            if self._are_all_named or len(self.players) == MAX_PLAYERS:
                known = ", ".join(quoted(player[0]) for player in self.players.values())
                raise InputError(f"{quoted(nickname)} is none of the players, {known}.")
            position = min(set(range(MAX_PLAYERS)) - self.players.keys())
            self.players[position] = nickname, nickname
            called = [position]
        # Players who share a nickname take turns. Other events go by their totals.
        if kind in CHOSEN_KINDS:
            later = [at for at in called if at > self._last_mover]
            self._last_mover = (later or called)[0]
            return self._last_mover
        return max(
            called, key=lambda at: (self._totals.get(at, 0) == total_before, at == self._last_mover)
        )


def _in_order_of_names(game: GameRecord) -> GameRecord:
    """Whoever moves first is written as #player1, even the second player of self-play."""
    if game.players != SELF_PLAYERS[::-1] or not game.turns:
        return game
    turns = tuple(replace(turn, player=1 - turn.player) for turn in game.turns)
    return game._replace(players=game.players[::-1], turns=turns, racks=game.racks[::-1])


def _is_a_turn(line: str, reader: _Reader) -> bool:
    """Whether a line in a note is a turn, even a malformed one."""
    event = _EVENT.fullmatch(line)
    if event and _is_well_formed(_fields(event[2])):
        return True
    parts = event or _NICKNAME_FIRST.fullmatch(line.removeprefix(">"))
    if parts is None:
        return False
    fields = _fields(parts[2])
    is_player = bool(reader.players_called(parts[1].strip()))
    if not line.startswith(">"):
        return is_player and _is_well_formed(fields)
    if is_player:
        return _is_well_formed(fields) or not _is_prose(fields)
    # The nickname may be misspelt, or that of a player who has not moved yet.
    return _has_rack_and(_ACTION, fields) and not _is_prose(fields)


def _is_prose(fields: list[str]) -> bool:
    """Whether what follows a player's nickname is plainly no turn."""
    has_total = len(fields) > 1 and _SIGNED.fullmatch(fields[-2]) and _TOTAL.fullmatch(fields[-1])
    if has_total or _has_rack_and(_SQUARE, fields):
        return False
    words = [field for field in fields if field.islower() and not _ACTION.fullmatch(field)]
    if not fields or len(words) >= _WORDS_OF_A_SENTENCE:
        return True
    if _ACTION.fullmatch(fields[0]):
        return False
    has_action = len(fields) > 1 and bool(_ACTION.fullmatch(fields[1]))
    has_score = any(_SCORE.match(field) and not _SQUARE.match(field) for field in fields[1:])
    if fields[0].isupper():
        return not (has_action or has_score)
    # The first field is a word, as in "try 8H WINDY", or a rack in small letters.
    return not (has_action and (has_score or "".join(fields).islower()))


def _has_rack_and(action: re.Pattern[str], fields: list[str]) -> bool:
    return len(fields) > 1 and fields[0].isupper() and bool(action.fullmatch(fields[1]))


def _is_well_formed(fields: list[str]) -> bool:
    try:
        _kind_of(_split_event(fields).action)
    except InputError:
        return False
    return True


def _fields(text: str) -> list[str]:
    return text.translate(_DASHES).split()


def _read_event(line: str) -> tuple[str, _Event]:
    """The nickname, and the rest."""
    event = _EVENT.fullmatch(line)
    if event is None:
        raise InputError(f"{quoted(line)} is no event, and no pragma with #. {_FORM}")
    return event[1].strip(), _split_event(_fields(event[2]))


def _split_event(fields: list[str]) -> _Event:
    """Cross words may follow the total. Without a total, the score needs its sign."""
    for has_total in True, False:
        for at in reversed(range(1, min(len(fields), 4))):
            after = fields[at + 1] if at + 1 < len(fields) else ""
            if has_total and not (_SCORE.fullmatch(fields[at]) and _TOTAL.fullmatch(after)):
                continue
            if not has_total and not (_SIGNED.fullmatch(fields[at]) and not after):
                continue
            start = at - 2 if at > 1 and _SQUARE.fullmatch(fields[at - 2]) else at - 1
            if start <= 1:
                score = int(fields[at].lstrip("+"))
                total = int(after) if has_total else None
                return _Event("".join(fields[:start]), " ".join(fields[start:at]), score, total)
    raise InputError(f"{quoted(' '.join(fields))} is no event. {_FORM}")


def _kind_of(action: str) -> str:
    if " " in action:
        return "move"
    if action.lower() in _FIXED_ACTIONS:
        return _FIXED_ACTIONS[action.lower()]
    if action.startswith("-"):
        return "exchange"
    if action.startswith("(") and action.endswith(")"):
        return "end"
    raise InputError(f"{quoted(action)} needs a square before it. {_FORM}")
