"""Games that go on: deals the racks, and adds turns to a record by the rules of play."""

from collections import Counter
from collections.abc import Callable, Sequence, Set, Sized

from fastpuzzle.boards.games._state import GameState
from fastpuzzle.boards.games.board import Board, board_of, kinds_on
from fastpuzzle.boards.games.history import History
from fastpuzzle.boards.games.record import GameRecord, Player, in_gcg
from fastpuzzle.boards.games.self_play import random_seed
from fastpuzzle.boards.games.turn import KIND_NAMES, Turn
from fastpuzzle.boards.model._move import PASS, PackedMove
from fastpuzzle.boards.model._move_fields import MoveContext
from fastpuzzle.boards.model.legality import is_pass, legal_move
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.move_text import with_dots
from fastpuzzle.boards.model.rules import Rules
from fastpuzzle.errors import InputError, counted, quoted
from fastpuzzle.runtime import options
from fastpuzzle.tiles.tile_set import counts_without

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
    players = tuple(map(_player, names))
    if len({in_gcg(nickname) for nickname, _ in players}) == 1:
        raise InputError("The two players need different names, or GCG could not tell them apart.")
    state = GameState(rules._coded)
    state.start(rng)
    return _with_state(GameRecord(players, (), Board(rules=rules)), state)


def _player(name: str) -> Player:
    options.instance("A player", name, str)
    # GCG ends a name at a colon.
    if not (name.strip() and name.isprintable()) or ":" in name or len(name) > _LONGEST_NAME:
        raise InputError(
            f"{quoted(name)} cannot be a player's name, which has 1 to {_LONGEST_NAME} printable "
            "characters and no colon."
        )
    return name, name.strip()


def after_turn(game: GameRecord, state: GameState, move: Move | str | None) -> GameRecord:
    """`state` is the game's, which must not be over."""
    rules = game.board.rules
    before = state.saved()
    player, rack = before.player, before.racks[before.player]
    packed = PackedMove()
    if move is not None and not is_pass(move):
        packed = legal_move(move, rules, before.cells, rack, len(before.bag))
    score = packed.score(rules._coded, before.cells)
    state = state.copy()
    state.take_turn(packed, score)
    totals = list(before.scores)
    totals[player] += score
    turn = Turn(
        player,
        KIND_NAMES[packed.kind],
        game.racks[player] or None,
        None
        if packed.kind == PASS
        else Move(packed, score, MoveContext(rules, before.cells, rack)),
        score,
        game.board,
        with_dots(packed, rules._notation),
        totals[player],
    )
    return _with_state(game, state, turn, totals)


def _with_state(
    game: GameRecord, state: GameState, turn: Turn | None = None, totals: Sequence[int] = ()
) -> GameRecord:
    """The record with a new state, and the turn that led to it, after which the `totals` stood."""
    rules = game.board.rules
    now = state.saved()
    board = board_of(rules, now.cells)
    turns = game.turns
    if turn is not None:
        turns = (*turns, turn, *_endings(state, board, list(totals)))
    racks = tuple(map(rules._notation.writer.rack, now.racks))
    return GameRecord(game.players, turns, board, game.remarks, racks, state)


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


def with_bag(game: GameRecord, racks: Sequence[bytes], bag: bytes, rng: int) -> GameRecord:
    """The record of two players as a live game."""
    history = History(game).go_to(len(game.turns))
    state = GameState(game.board.rules._coded)
    runs = history.scoreless, history.passes
    player = game.player_to_move()
    state.load(game.board._cells, racks, bag, game.scores(), player, *runs, rng, game.is_over())
    return _with_state(game, state)


def resumed(game: GameRecord, rng: Callable[[], float]) -> GameRecord:
    """The record as a live game, in which the tiles that it does not place are dealt at random."""
    game = game.with_opponent()
    if len(game.players) != 2:
        raise InputError(f"A live game has two players, but this one has {len(game.players)}.")
    rules = game.board.rules
    history = History(game).go_to(len(game.turns))
    if game.is_over() or history.has_ended():
        raise InputError("The game is over, so it cannot go on.")
    racks = []
    for player, held in enumerate(history.held):
        recorded = rules._notation.read_rack(dict(enumerate(game.racks)).get(player) or "")
        known = Counter(recorded)
        if len(recorded) < held:
            known |= Counter(history.known_tiles(player))
        racks.append(bytearray(known.elements()))
        if known.total() > held:
            name = quoted(game.players[player][0])
            raise InputError(f"{name} has {counted(held, 'tile')}, but more are recorded.")
    out = [*kinds_on(game.board), *racks[0], *racks[1]]
    counts = counts_without(rules.tile_set, out, "The board and the racks")
    bag = bytearray(b"".join(bytes([kind]) * count for kind, count in enumerate(counts)))
    for rack, held in zip(racks, history.held, strict=True):
        while bag and len(rack) < held:
            rack.append(bag.pop(int(rng() * len(bag))))
    if not all(racks):
        raise InputError("The set has no tiles left for a player, so the game cannot go on.")
    remarks = tuple(remark for remark in game.remarks if remark[1].lower() != "#incomplete")
    game = game._replace(remarks=remarks)
    return with_bag(game, list(map(bytes, racks)), bytes(bag), random_seed(rng))
