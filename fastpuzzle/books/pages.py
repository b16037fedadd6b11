"""Each kind of puzzle as a page: its rules, its picture and its answer."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from fastpuzzle.blocks.drawing import with_empty_grid
from fastpuzzle.blocks.puzzle import BlockPuzzle, with_question
from fastpuzzle.cipher.codeword import drawing as codeword_drawing
from fastpuzzle.cipher.codeword.puzzle import codeword_of
from fastpuzzle.cipher.codeword.setting.generator import Setting
from fastpuzzle.cipher.codeword.setting.lattice import words_of
from fastpuzzle.cipher.codeword.solution import CodewordSolution
from fastpuzzle.cipher.codeword.solver import CodewordSolver
from fastpuzzle.cipher.cryptogram import drawing as cryptogram_drawing
from fastpuzzle.text import svg
from fastpuzzle.text.escaping import printable

_CODEWORD_RULES = (
    "Each number stands for a different letter, the same all through the grid. "
    "Find them all, so that every span of squares is a word."
)
_CRYPTOGRAM_RULES = (
    "Each letter stands for another, the same all through, and never for itself. "
    "Keep track of them in the alphabet below the text."
)
_BLOCK_RULES = (
    "A block can be turned by a quarter or a half turn, but stays in its place. "
    "Write your answer in the empty grid."
)


class Page(NamedTuple):
    """One puzzle, in each of the forms that it can be written in. The rest is for codewords."""

    kind: str
    rules: str
    text: str
    picture: svg.Picture
    answer: svg.Picture | str
    grade: str | None = None
    solution: CodewordSolution | None = None
    words: tuple[str, ...] = ()
    theme_words: tuple[str, ...] = ()


def codeword_page(
    setting: Setting, solver: CodewordSolver, grade: str | None, theme: Collection[str]
) -> Page:
    puzzle = codeword_of(setting.grid, setting.hints, setting.alphabet)
    solution = solver.solve(puzzle)
    rules = _CODEWORD_RULES
    if puzzle.hints:
        rules += " The shaded letters are given."
    words = tuple(words_of(setting.rows))
    marked = [position for position, word in enumerate(words) if word in theme]
    answer = codeword_drawing.draw(puzzle._encoded, solution._capitals(), marked)
    placed = tuple(sorted(words[position] for position in marked))
    return Page(
        "Codeword", rules, str(puzzle), puzzle._draw(), answer, grade, solution, words, placed
    )


def cryptogram_page(ciphertext: str, given: Mapping[str, str], answer: str) -> Page:
    text = printable(ciphertext)
    if given:
        text += "\nClues: " + ", ".join(f"{sign}={letter}" for sign, letter in given.items())
    picture = cryptogram_drawing.draw(ciphertext, given)
    return Page("Cryptogram", _CRYPTOGRAM_RULES, text, picture, answer)


def block_page(puzzle: BlockPuzzle) -> Page:
    answer = puzzle.solve()
    picture = with_empty_grid(puzzle._draw(), len(puzzle.grid), len(answer.turns))
    return Page("Block puzzle", _BLOCK_RULES, with_question(puzzle), picture, answer._draw())
