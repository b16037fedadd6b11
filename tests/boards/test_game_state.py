"""The game state, against a plain account of the rules of play."""

import random
from collections import Counter

import pytest
from board_samples import random_game, with_any_ending
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle.boards.games._state import GameState
from fastpuzzle.boards.games.board import board_of
from fastpuzzle.boards.model._move import PackedMove
from fastpuzzle.runtime._watch import Watch


def face_value(rack, rules):
    return sum(rules.tile_set.values.get(tile, 0) for tile in rules._notation.rack_text(rack))


@given(st.integers(0, 10**6))
def test_a_game_goes_on_from_any_position(seed):
    board, words, _, racks = random_game(seed)
    board = with_any_ending(board, seed)
    rules, rng, solver = board.rules, random.Random(seed), fp.BoardSolver(fp.Lexicon(words))
    notation, coded = rules._notation, rules._coded
    held = [notation.read_rack((rack + "aaaaa")[: rules.rack_size]) for rack in racks[:2]]
    in_bag = min(rng.randint(0, 9), len(fp.Board(rules=rules).unseen()))
    bag = bytes(rng.choices(range(coded.blank + 1), k=in_bag))
    state, scores, player, scoreless = GameState(coded), [3, -4], seed % 2, seed % 3
    state.load(board._cells, held, bag, scores, player, scoreless, 0, seed)
    passes = 0
    off_board = Counter(held[0] + held[1] + bag)
    while not state.saved().is_over:
        rack, before = state.rack_of(player), state.saved()
        moves = solver.moves(board, notation.rack_text(rack))
        exchange = PackedMove.exchange(rack[: rng.randint(1, len(rack))], coded.blank)
        packed, score = rng.choice([PackedMove(), exchange]), 0
        if packed is exchange and len(before.bag) < max(rules.exchange_minimum, packed.tile_count):
            packed = PackedMove()
        if moves and rng.random() < 0.6:
            move = rng.choice(moves)
            packed, score, board = move._packed, move.score, board.after(move)
            off_board -= Counter(packed.kinds(coded.blank))
        copy = state.copy()
        state.take_turn(packed, score)
        assert copy.saved() == before
        copy.take_turn(packed, score)
        assert copy.saved() == state.saved()

        cells, now_held, bag, *_ = state.saved()
        assert board_of(rules, cells) == board
        assert Counter(now_held[0] + now_held[1] + bag) == off_board
        assert Counter(packed.leave(rack, coded.blank)) <= Counter(now_held[player])
        assert len(now_held[player]) == rules.rack_size or not bag
        assert now_held[1 - player] == before[1][1 - player]
        scores[player] += score
        scoreless = 0 if score else scoreless + 1
        passes = 0 if packed.tile_count else passes + 1
        is_stalled = scoreless >= rules.scoreless_limit or passes == rules.pass_limit
        assert state.saved().is_over == (not now_held[player] or is_stalled)
        if not now_held[player] and rules.going_out == "transfer":
            scores[player] += face_value(now_held[1 - player], rules)
            scores[1 - player] -= face_value(now_held[1 - player], rules)
        elif not now_held[player]:
            scores[player] += 2 * face_value(now_held[1 - player], rules)
        elif is_stalled:
            scores = [own - face_value(r, rules) for own, r in zip(scores, now_held, strict=True)]
        player = 1 - player
        assert state.saved()[3:6] == (tuple(scores), player, scoreless)
    resumed = GameState(coded)
    resumed.load(*state.saved())
    assert resumed.saved() == state.saved()


def test_a_move_that_the_rack_or_the_board_cannot_take_is_refused():
    rules, move = fp.Rules.named("standard"), fp.BoardSolver().check(fp.Board(), "8H QI")
    for board, rack in (fp.Board(), "ii"), (fp.Board().after("8G XU"), "qi"):
        state = GameState(rules._coded)
        state.load(board._cells, [rules._notation.read_rack(rack), b"\0"], b"", [0, 0], 0, 0, 0, 0)
        with pytest.raises(ValueError, match="move"):
            state.take_turn(move._packed, move.score)


def test_a_pooled_search_obeys_a_timeout_and_then_forgets_it():
    board = fp.Board()
    pool = fp.BoardSolver(fp.Lexicon(["aa"]))._finder(board.rules).pool
    with pool.borrowed(Watch(0)) as search, pytest.raises(fp.SearchTimeout):
        search.moves(board._cells, b"\0\0", None, 1, None, False)
    with pool.borrowed() as same:
        assert same is search and same.moves(board._cells, b"\0\0", None, 1, None, False)[1] == [4]
