"""Draws a codeword, with whatever letters are known, above its key and an alphabet to cross off."""

import math
import string
from collections.abc import Collection, Iterator, Mapping

from fastpuzzle.cipher.codeword.engine.encoded import EncodedPuzzle
from fastpuzzle.cipher.codeword.engine.grid import Square, word_squares
from fastpuzzle.text import svg
from fastpuzzle.text.letters import upper, without_marks

_CELL = 40
_MARGIN = 10
_KEY_COLUMNS = 13
_ALPHABET_HEIGHT = 34


def draw(puzzle: EncodedPuzzle, key: Mapping[int, str], marked: Collection[int]) -> svg.Picture:
    """`key` has capitals. Hinted letters are bold and shaded, and the words at `marked` tinted."""
    rows = puzzle.grid or puzzle.words
    numbers = puzzle.numbers
    hints = puzzle.hints
    svg.check_size(sum(map(len, rows)))
    row_height = _CELL if puzzle.grid else _CELL + 8
    tinted = _squares_of_words(puzzle, marked)
    grid_columns = max(map(len, rows))
    key_columns = min(_KEY_COLUMNS, len(numbers))
    width = 2 * _MARGIN + max(grid_columns, key_columns) * _CELL

    def cell(x: float, y: float, number: int, is_tinted: bool) -> Iterator[str]:
        if number == 0:
            fill = svg.INK
        elif number in hints:
            fill = svg.SHADE
        elif is_tinted:
            fill = svg.TINT
        else:
            fill = svg.PAPER
        yield svg.square(x, y, _CELL, fill)
        if number:
            size = svg.fitting_size(str(number), _CELL, 10)
            yield svg.text(x + 2.5, y + 7, size, str(number), anchor="start")
        if number in key:
            yield svg.text(
                x + _CELL / 2 + 1, y + _CELL / 2 + 6, 20, key[number], bold=number in hints
            )

    shapes: list[str] = []
    left = (width - grid_columns * _CELL) / 2
    for r, row in enumerate(rows):
        for c, number in enumerate(row):
            shapes += cell(left + c * _CELL, _MARGIN + r * row_height, number, (r, c) in tinted)

    top = _MARGIN + len(rows) * row_height + _CELL // 2
    left = (width - key_columns * _CELL) / 2
    for at, number in enumerate(numbers):
        r, c = divmod(at, key_columns)
        shapes += cell(left + c * _CELL, top + r * _CELL, number, False)
    top += math.ceil(len(numbers) / key_columns) * _CELL

    alphabet = _capital_alphabet(puzzle.alphabet)
    if len(key) < len(numbers) <= len(alphabet) and set(alphabet).issuperset(key.values()):
        shapes += _strip(alphabet, top + _ALPHABET_HEIGHT * 0.7, width, key.values())
        top += _ALPHABET_HEIGHT
    return svg.Picture("Codeword", width, top + _MARGIN, shapes)


def _squares_of_words(puzzle: EncodedPuzzle, positions: Collection[int]) -> set[Square]:
    """Without a grid, each word is drawn on a row of its own."""
    found: set[Square] = set()
    if puzzle.grid:
        for position, squares in enumerate(word_squares(puzzle.grid)):
            if position in positions:
                found.update(squares)
    else:
        for position, word in enumerate(puzzle.words):
            if position in positions:
                found.update((position, column) for column in range(len(word)))
    return found


def _capital_alphabet(letters: str) -> str:
    if letters.isascii():
        return string.ascii_uppercase
    is_turkic = "ı" in letters
    return upper("".join(sorted(letters, key=without_marks)), is_turkic)


def _strip(alphabet: str, y: float, width: float, used: Collection[str]) -> Iterator[str]:
    pitch = min(width - 2 * _MARGIN, _KEY_COLUMNS * _CELL) / len(alphabet)
    size = round(pitch * 0.8, 1)
    for at, letter in enumerate(alphabet):
        x = width / 2 + (at - (len(alphabet) - 1) / 2) * pitch
        yield svg.text(x, y, size, letter)
        if letter in used:
            yield svg.line(x - size / 2, y + size / 2, x + size / 2, y - size / 2, 2)
