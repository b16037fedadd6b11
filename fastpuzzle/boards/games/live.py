"""Games that go on: deals the racks, and adds turns to a record by the rules of play."""

from collections.abc import Sequence, Set, Sized

from fastpuzzle.boards.games._state import GameState
from fastpuzzle.boards.games.board import Board, board_of
from fastpuzzle.boards.games.record import GameRecord, Hidden, Player
from fastpuzzle.boards.games.turn import KIND_NAMES, Turn
from fastpuzzle.boards.model._move import PASS, PackedMove
from fastpuzzle.boards.model._move_fields import MoveContext
from fastpuzzle.boards.model.legality import is_pass, legal_move
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.move_text import with_dots
from fastpuzzle.boards.model.rules import Rules
from fastpuzzle.errors import InputError, quoted
from fastpuzzle.runtime import options

_LONGEST_NAME = 100


def new_game(rules: Rules, names: Sequence[str], rng: int) -> GameRecord:
    if isinstance(names, Set) or not isinstance(names, Sized):
        raise TypeError(f"players must be a list or a tuple, not {type(names).__name__}")
    if isinstance(names, str) or len(names) != 2:
        raise InputError('There must be two players, such as ("ann", "bob").')
    if sum(rules.tile_set.counts.values()) + rules.tile_set.blanks <= rules.rack_size:
        raise InputError(
            "The set's tiles all fit on one rack, so the second player would get none."
        )
    state = GameState(rules._coded)
    state.start(rng)
    return _record_of(state, rules, tuple(map(_player, names)), ())


def _player(name: str) -> Player:
    options.instance("A player", name, str)
    # GCG ends a name at a colon.
    if not (name.strip() and name.isprintable()) or ":" in name or len(name) > _LONGEST_NAME:
        raise InputError(
            f"{quoted(name)} cannot be a player's name, which has 1 to {_LONGEST_NAME} printable "
            "characters and no colon."
        )
    return name, name.strip()


def after_turn(game: GameRecord, hidden: Hidden, move: Move | str) -> GameRecord:
    """The game must not be over."""
    rules = game.board.rules
    notation = rules._notation
    cells = game.board._cells
    racks = [notation.read_rack(rack or "") for rack in game.racks]
    rack = racks[hidden.player]
    packed = PackedMove()
    if not is_pass(move):
        packed = legal_move(move, rules, cells, rack, len(hidden.bag))
    score = packed.score(rules._coded, cells)
    totals = list(game.scores())
    state = GameState(rules._coded)
    state.load(cells, racks, hidden.bag, totals, hidden.player, hidden.scoreless, hidden.rng)
    state.take_turn(packed, score)
    totals[hidden.player] += score
    turn = Turn(
        hidden.player,
        KIND_NAMES[packed.kind],
        notation.rack_text(rack) or None,
        None if packed.kind == PASS else Move(packed, score, MoveContext(rules, cells, rack)),
        score,
        game.board,
        with_dots(packed, notation),
        totals[hidden.player],
    )
    record = _record_of(state, rules, game.players, (*game.turns, turn))
    return record._replace(turns=(*record.turns, *_endings(state, record.board, totals)))


def _endings(state: GameState, board: Board, totals: list[int]) -> list[Turn]:
    """The turns that settle the last racks, if the game is over."""
    notation = board.rules._notation
    turns = []
    for player, holder, score in state.settlements():
        totals[player] += score
        rack = notation.rack_text(state.rack_of(player)) or None
        action = f"({notation.in_capitals(state.rack_of(holder))})"
        turns.append(Turn(player, "end", rack, None, score, board, action, totals[player]))
    return turns


def _record_of(
    state: GameState, rules: Rules, players: tuple[Player, ...], turns: tuple[Turn, ...]
) -> GameRecord:
    cells, racks, bag, _, player, scoreless, rng, _ = state.saved()
    texts = tuple(map(rules._notation.rack_text, racks))
    hidden = Hidden(bag, player, scoreless, rng)
    return GameRecord(players, turns, board_of(rules, cells), (), texts, hidden)
