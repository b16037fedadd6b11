"""Numbers a filled grid, and picks the letters to give, so that it has just one key."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from fastpuzzle.cipher.codeword.engine.encoded import EncodedPuzzle
from fastpuzzle.cipher.codeword.engine.explaining import Explainer
from fastpuzzle.cipher.codeword.engine.grid import grid_words
from fastpuzzle.cipher.codeword.engine.keys import KeyFinder
from fastpuzzle.cipher.codeword.setting.lattice import Rng
from fastpuzzle.runtime._watch import Watch

_SEVERAL_SQUARES = 3
_SETS_TO_TRY = 6
_RIVALS = 30
# A letter's weight as a starter is its number of squares to this power, by grade.
_EXPONENTS = {"easy": 4, "medium": 1, None: 2, "hard": -1}

Hints = dict[int, str]


class NumberedGrid:
    def __init__(self, rows: list[str], rng: Rng, watch: Watch) -> None:
        self._rng = rng
        self._watch = watch
        self._squares = Counter("".join(rows).replace("#", ""))
        shuffled = sorted(sorted(self._squares), key=lambda _: rng())
        self._key = dict(enumerate(shuffled, 1))
        number_of = {letter: number for number, letter in self._key.items()} | {"#": 0}
        self.grid = tuple(tuple(number_of[letter] for letter in row) for row in rows)
        self._bare = self._encoded({})

    def grade(self, finder: KeyFinder, hints: Hints) -> str:
        return Explainer(finder, self._encoded(hints), 0, self._watch).explain().grade

    def hints_for_one_key(
        self, finder: KeyFinder, count: int, grade: str | None, unlisted: int = 0
    ) -> Iterator[Hints]:
        """A few sets of hints that leave only the grid's key, and are likely to suit the grade."""
        key = self._key
        for _ in range(_SETS_TO_TRY):
            helpful = sorted(key, key=lambda number: self._weight(number, grade), reverse=True)
            given: Hints = {}
            # The hints that one key needs come first, each ruling out as many rivals as it can.
            while len(given) <= count:
                keys = self._some_keys(finder, given, unlisted)
                left = [number for number in helpful if number not in given]
                if keys == [key]:
                    for number in left[: count - len(given)]:
                        given[number] = key[number]
                    yield dict(sorted(given.items()))
                    break
                if not left:
                    break
                number = max(left, key=lambda n: sum(rival.get(n) != key[n] for rival in keys))
                given = given | {number: key[number]}

    def hard_hints(self, solving: KeyFinder, grading: KeyFinder, count: int) -> Hints | None:
        """Letters of several squares that leave one key, and still leave the puzzle hard."""
        if self.grade(grading, {}) != "hard":
            return None
        squares = {number: self._squares[letter] for number, letter in self._key.items()}
        given: Hints = {}
        # The fewer its squares, the less a letter tells. Ties go by number, which is shuffled.
        for number in sorted(squares, key=lambda number: (squares[number], number)):
            if len(given) == count:
                break
            more = given | {number: self._key[number]}
            if squares[number] >= _SEVERAL_SQUARES and self.grade(grading, more) == "hard":
                given = more
        if len(given) < count or self._some_keys(solving, given, 0) != [self._key]:
            return None
        return dict(sorted(given.items()))

    def _some_keys(self, finder: KeyFinder, hints: Hints, unlisted: int) -> list[Hints]:
        keys = finder.keys(self._bare, unlisted, self._watch, hints)
        return [key.letters for key in islice(keys, _RIVALS)]

    def _weight(self, number: int, grade: str | None) -> Fraction:
        """A letter's random weight as a starter. It is exact, so that every platform agrees."""
        squares = self._squares[self._key[number]]
        return Fraction(squares) ** _EXPONENTS[grade] * (4 + int(20 * self._rng())) ** 4

    def _encoded(self, hints: Hints) -> EncodedPuzzle:
        puzzle = EncodedPuzzle(grid_words(self.grid), hints)
        puzzle.set_grid(self.grid)
        return puzzle
