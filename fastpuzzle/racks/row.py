"""Reads a row of a board, such as "..a..(eo)t", as the squares at which each word could lie."""

import re

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.racks._plays import Row
from fastpuzzle.runtime._limits import MAX_LETTERS, MAX_WORD_LENGTH
from fastpuzzle.tiles.notation import Notation

MAX_SQUARES = 64
_LONGEST_TEXT = 10_000
_RESTRICTED = re.compile(r"\(([^()]*)\)")  # (aeo)
_EMPTY = ".", "_", "?"
_SYNTAX = (
    "Write a letter for a tile, a dot for an empty square, and (aeo) for one that takes only those."
)


def read_row(text: str, notation: Notation) -> Row:
    if len(text) > _LONGEST_TEXT:
        raise _too_long(text)
    squares: list[tuple[list[int], bool]] = []  # the tiles that each takes, and if it is filled
    every_tile = list(range(MAX_LETTERS))
    for position, part in enumerate(_RESTRICTED.split(text.rstrip("\r\n"))):
        tokens = notation.tokens(part)
        if position % 2:
            squares.append(([_tile(token, text, notation) for token in tokens], False))
        else:
            squares += [
                (every_tile, False) if token in _EMPTY else ([_tile(token, text, notation)], True)
                for token in tokens
            ]
    if len(squares) > MAX_SQUARES:
        raise _too_long(text)
    empty = sum(1 << at for at, (tiles, _) in enumerate(squares) if tiles is every_tile)
    filled = sum(1 << at for at, (_, is_filled) in enumerate(squares) if is_filled)
    taking = [empty] * MAX_LETTERS
    for at, (tiles, _) in enumerate(squares):
        for tile in tiles if tiles is not every_tile else ():
            if tile < MAX_LETTERS:
                taking[tile] |= 1 << at
    starts = [_starts(length, len(squares), empty, filled) for length in range(MAX_WORD_LENGTH + 1)]
    return Row(taking, starts, filled, bytes(tiles[0] for tiles, is_filled in squares if is_filled))


def _tile(token: str, text: str, notation: Notation) -> int:
    codes = notation.letter_codes(token)
    if len(codes) != 1:
        raise InputError(f"{quoted(token)} in row {quoted(text)} is not one tile. {_SYNTAX}")
    return codes[0]


def _starts(length: int, size: int, empty: int, filled: int) -> int:
    """A bit for each start from which `length` squares are a play, whatever its letters."""
    starts, is_bare = 0, empty == (1 << size) - 1
    for start in range(size - length + 1 if length else 0):
        under = (1 << length) - 1 << start
        neighbours = (under << 1 | under >> 1) & ~under
        if not filled & neighbours and under & ~filled and (is_bare or under & ~empty):
            starts |= 1 << start
    return starts


def _too_long(text: str) -> InputError:
    return InputError(f"row {quoted(text)} is past the limit of {MAX_SQUARES} squares.")
