"""Draws a codeword, with whatever letters are known, above its key and an alphabet to cross off."""

import string
from collections.abc import Collection, Iterator, Mapping

from fastpuzzle.cipher.codeword.core.encoded import EncodedPuzzle
from fastpuzzle.cipher.codeword.core.grid import word_squares
from fastpuzzle.text import svg
from fastpuzzle.text.letters import upper, without_marks

_CELL = 40
_MARGIN = 10
_KEY_COLUMNS = 13
_ALPHABET_HEIGHT = 34


def draw(puzzle: EncodedPuzzle, key: Mapping[int, str], unknown: Collection[int]) -> svg.Picture:
    """`key` has capitals. Hinted ones are bold and shaded, and the words at `unknown` tinted."""
    grid, words, numbers, hints = puzzle.grid, puzzle.words, puzzle.numbers, puzzle.hints
    rows = grid or words
    svg.check_size(sum(map(len, rows)))
    row_height = _CELL if grid else _CELL + 8
    listed = ([(r, c) for c in range(len(word))] for r, word in enumerate(words))
    squares = word_squares(grid) if grid else listed
    tinted = {square for i, word in enumerate(squares) if i in unknown for square in word}
    columns = max(*map(len, rows), min(_KEY_COLUMNS, len(numbers)))
    width = 2 * _MARGIN + columns * _CELL

    def cell(x: float, y: float, number: int, is_tinted: bool) -> Iterator[str]:
        fill = svg.SHADE if number in hints else svg.TINT if is_tinted else svg.PAPER
        yield svg.square(x, y, _CELL, fill if number else svg.INK)
        if number:
            size = svg.fitting_size(str(number), _CELL, 10)
            yield svg.text(x + 2.5, y + 7, size, str(number), anchor="start")
        if number in key:
            yield svg.text(
                x + _CELL / 2 + 1, y + _CELL / 2 + 6, 20, key[number], bold=number in hints
            )

    shapes: list[str] = []
    left = (width - max(map(len, rows)) * _CELL) / 2
    for r, row in enumerate(rows):
        for c, number in enumerate(row):
            shapes += cell(left + c * _CELL, _MARGIN + r * row_height, number, (r, c) in tinted)
    top, across = _MARGIN + len(rows) * row_height + _CELL // 2, min(_KEY_COLUMNS, len(numbers))
    for at, number in enumerate(numbers):
        x = (width - across * _CELL) / 2 + at % across * _CELL
        shapes += cell(x, top + at // across * _CELL, number, False)
    top += -(-len(numbers) // across) * _CELL
    alphabet = string.ascii_uppercase
    if not puzzle.alphabet.isascii():
        alphabet = upper(
            "".join(sorted(puzzle.alphabet, key=without_marks)), "ı" in puzzle.alphabet
        )
    if len(key) < len(numbers) <= len(alphabet) and set(alphabet).issuperset(key.values()):
        shapes += _strip(alphabet, top + _ALPHABET_HEIGHT * 0.7, width, key.values())
        top += _ALPHABET_HEIGHT
    return svg.Picture("Codeword", width, top + _MARGIN, shapes)


def _strip(alphabet: str, y: float, width: float, used: Collection[str]) -> Iterator[str]:
    pitch = min(width - 2 * _MARGIN, _KEY_COLUMNS * _CELL) / len(alphabet)
    size = round(pitch * 0.8, 1)
    for at, letter in enumerate(alphabet):
        x = width / 2 + (at - (len(alphabet) - 1) / 2) * pitch
        yield svg.text(x, y, size, letter)
        if letter in used:
            yield svg.line(x - size / 2, y + size / 2, x + size / 2, y - size / 2, 2)
