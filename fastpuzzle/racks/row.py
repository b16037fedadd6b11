"""Reads a row of a board, such as "..a..(eo)t", as the squares at which each word could lie."""

import re

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.racks._plays import RowMasks
from fastpuzzle.runtime._limits import MAX_LETTERS, MAX_WORD_LENGTH
from fastpuzzle.tiles.notation import Notation

MAX_SQUARES = 64
_LONGEST_TEXT = 10_000
_RESTRICTED = re.compile(r"\(([^()]*)\)")  # (aeo)
_EMPTY = ".", "_", "?"
_SYNTAX = (
    "Write a letter for a tile, a dot for an empty square, and (aeo) for one that takes only those."
)


def read_row(text: str, notation: Notation) -> RowMasks:
    if len(text) > _LONGEST_TEXT:
        raise _too_long(text)
    squares = _read_squares(text, notation)
    if len(squares) > MAX_SQUARES:
        raise _too_long(text)
    # Each mask has a bit for each square.
    unrestricted = 0
    filled = 0
    taking = [0] * MAX_LETTERS
    board_tiles = []
    for at, (tiles, is_filled) in enumerate(squares):
        if tiles is None:
            unrestricted |= 1 << at
            continue
        if is_filled:
            filled |= 1 << at
            board_tiles.append(tiles[0])
        for tile in tiles:
            if tile < MAX_LETTERS:
                taking[tile] |= 1 << at
    taking = [mask | unrestricted for mask in taking]
    starts = [
        _starts(length, len(squares), unrestricted, filled) for length in range(MAX_WORD_LENGTH + 1)
    ]
    return RowMasks(taking, starts, filled, bytes(board_tiles))


def _read_squares(text: str, notation: Notation) -> list[tuple[list[int] | None, bool]]:
    """For each square: the tiles that it takes, or None for any; and whether it is filled."""
    squares: list[tuple[list[int] | None, bool]] = []
    for position, part in enumerate(_RESTRICTED.split(text.rstrip("\r\n"))):
        tokens = notation.tokens(part)
        if position % 2:  # Every second part stood in parentheses.
            squares.append(([_tile(token, text, notation) for token in tokens], False))
            continue
        for token in tokens:
            if token in _EMPTY:
                squares.append((None, False))
            else:
                squares.append(([_tile(token, text, notation)], True))
    return squares


def _tile(token: str, text: str, notation: Notation) -> int:
    codes = notation.letter_codes(token)
    if len(codes) != 1:
        raise InputError(f"{quoted(token)} in row {quoted(text)} is not one tile. {_SYNTAX}")
    return codes[0]


def _starts(length: int, size: int, unrestricted: int, filled: int) -> int:
    """A bit for each start from which `length` squares are a play, whatever its letters."""
    if length == 0:
        return 0
    is_bare = unrestricted == (1 << size) - 1
    starts = 0
    for start in range(size - length + 1):
        under = ((1 << length) - 1) << start
        neighbours = ((under << 1) | (under >> 1)) & ~under
        runs_into_a_tile = filled & neighbours
        lays_a_tile = under & ~filled
        is_connected = is_bare or (under & ~unrestricted)
        if lays_a_tile and is_connected and not runs_into_a_tile:
            starts |= 1 << start
    return starts


def _too_long(text: str) -> InputError:
    return InputError(f"row {quoted(text)} is past the limit of {MAX_SQUARES} squares.")
