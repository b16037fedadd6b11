"""Random games and a solver, which the tests of boards share."""

import random

import fastpuzzle as fp
from fastpuzzle.boards.engine import routes
from fastpuzzle.boards.games.board import board_of
from fastpuzzle.boards.model.leave_values import zero_values
from fastpuzzle.boards.model.move_text import pack_move
from fastpuzzle.boards.model.rules import changed

SOLVER = fp.BoardSolver(fp.Lexicon.english("common"))


def random_game(seed):
    """Small rules, a board with any tiles on it, a list, leaves with many ties, and some racks."""
    rng = random.Random(seed)
    letters = rng.choice(["ab", "abc", "abcdefghijk"])
    height, width, size = rng.randint(1, 6), rng.randint(2, 7), rng.randint(2, 5)
    height = width if rng.random() < 0.3 else height
    marks = rng.choice([".", "....dtqDTQ"])
    tiles = {letter: (rng.randint(0, 9), rng.choice([0, 1, 1, 3, 10])) for letter in letters}
    rules = fp.Rules(
        ["".join(rng.choices(marks, k=width)) for _ in range(height)],
        tile_set=fp.TileSet(tiles, blanks=rng.randint(0, 4)),
        bingo_bonus=rng.choice([0, 20]),
        rack_size=size,
        start="A1"
        if rng.random() < 0.3
        else f"{'ABCDEFG'[rng.randrange(width)]}{rng.randint(1, height)}",
    )
    used = rng.sample(letters, min(len(letters), 3))
    words = {"".join(rng.choices(used, k=rng.choice([1, 2, 2, 3, 3, 4, 5, 6]))) for _ in range(30)}
    faces, share = "".join(used).upper() * 2 + used[0], rng.choice([0, 0.1, 0.3])
    rows = [
        "".join(rng.choice(faces) if rng.random() < share else "." for _ in range(width))
        for _ in range(height)
    ]
    values = zero_values(rules.tile_set, size)
    values[1:] = rng.choices([-7.5, 0, 0, 0.1, 1, 30], k=len(values) - 1)
    pool = [*used, *used, "?", "?", rng.choice(letters)]
    racks = [
        "".join(rng.choices(pool, k=rng.choice([size, size, rng.randint(0, size)])))
        for _ in range(8)
    ]
    return fp.Board(rows, rules=rules), words, fp.Leaves(rules.tile_set, size, values), racks


def with_any_ending(board, seed):
    """The board under rules with other limits on exchanges and passes."""
    rng = random.Random(seed)
    rules = changed(
        board.rules,
        exchange_minimum=rng.choice([1, 2, board.rules.rack_size, 9]),
        scoreless_limit=rng.choice([1, 2, 3, 6, 6]),
        pass_limit=rng.choice([None, None, 1, 2, 3]),
        going_out=rng.choice(["double", "transfer"]),
    )
    return fp.Board(board.rows, rules=rules)


def force_route(patch, sheet):
    patch.setattr(routes, "sheet_pays", lambda *_: sheet)


def with_words(*moves, rules="standard"):
    """A board with words that need not be joined."""
    board = fp.Board(rules=rules)
    cells = board._cells
    for move in moves:
        cells = pack_move(move, board.rules, cells).laid_on(board.rules._coded, cells)
    return board_of(board.rules, cells)
