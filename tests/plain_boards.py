"""The plain twin of the board kernels: try every word on every square, and judge the result."""

import functools
import itertools
import math
from collections import Counter

LETTER_FACTORS, WORD_FACTORS = {"d": 2, "t": 3, "q": 4}, {"D": 2, "T": 3, "Q": 4}


def tiles_of(rows):
    return {(r, c): t for r, row in enumerate(rows) for c, t in enumerate(row) if t != "."}


def run_through(tiles, square, step):
    row, column = square
    while (row - step[0], column - step[1]) in tiles:
        row, column = row - step[0], column - step[1]
    onward = ((row + i * step[0], column + i * step[1]) for i in itertools.count())
    return tuple(itertools.takewhile(tiles.__contains__, onward))


def score(rules, old, laid, words):
    """None for an illegal move."""
    tiles, values = old | laid, rules.tile_set.values
    runs = {run_through(tiles, square, step) for square in laid for step in [(0, 1), (1, 0)]}
    runs = [run for run in runs if len(run) > 1]
    start = int(rules.start[1:]) - 1, ord(rules.start[0]) - ord("A")
    is_joined = any(at in old for run in runs for at in run) if old else start in laid
    if not is_joined or any("".join(tiles[at] for at in run).lower() not in words for run in runs):
        return None
    total = rules.bingo_bonus * (len(laid) == rules.rack_size)
    for run in runs:
        premiums = [rules.premiums[r][c] if (r, c) in laid else "." for r, c in run]
        points = [values[tiles[at].lower()] * tiles[at].isupper() for at in run]
        letters = sum(p * LETTER_FACTORS.get(m, 1) for p, m in zip(points, premiums, strict=True))
        total += letters * math.prod(WORD_FACTORS.get(mark, 1) for mark in premiums)
    return total


def moves(board, rack, words):
    """The score of each set of (square, tile). Tiles have one letter."""
    rules, old, found = board.rules, tiles_of(board.rows), {}
    height, width = len(board.rows), len(board.rows[0])
    mirrored = tuple(map("".join, zip(*rules.premiums, strict=True)))
    is_symmetric = mirrored == rules.premiums and ord(rules.start[0]) - 64 == int(rules.start[1:])
    steps = [(0, 1)] if is_symmetric and not old else [(0, 1), (1, 0)]
    for row, column, (down, across), word in itertools.product(
        range(height), range(width), steps, words
    ):
        letters = {(row + i * down, column + i * across): c for i, c in enumerate(word)}
        new = [at for at in letters if at not in old]
        fits = max(letters)[0] < height and max(letters)[1] < width and len(word) > 1
        if not fits or not 0 < len(new) <= len(rack):
            continue
        if any(old[at].lower() != letter for at, letter in letters.items() if at in old):
            continue
        for blanks in itertools.product([False, True], repeat=len(new)):
            laid = {
                at: letters[at] if b else letters[at].upper()
                for at, b in zip(new, blanks, strict=True)
            }
            needed = Counter(tile.lower() if tile.isupper() else "?" for tile in laid.values())
            if needed <= Counter(rack) and (points := score(rules, old, laid, words)) is not None:
                found[frozenset(laid.items())] = points
    return found


def laid_by(board, move):
    return frozenset(tiles_of(board.after(move).rows).items() - tiles_of(board.rows).items())


def face_value(rack, board):
    return sum(board.rules.tile_set.values.get(tile, 0) for tile in rack)


def negamax(solver, board, rack, other, follows_pass=False):
    @functools.cache
    def value(board, ours, theirs, follows_pass):
        if follows_pass:
            best = face_value(theirs, board) - face_value(ours, board)
        else:
            best = -value(board, theirs, ours, True)
        for move in solver.moves(board, ours):
            if move.leave:
                best = max(best, move.score - value(board.after(move), theirs, move.leave, False))
            else:
                best = max(best, move.score + 2 * face_value(theirs, board))
        return best

    return value(board, rack, other, follows_pass)
