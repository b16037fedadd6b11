"""Makes codewords: fills a pattern, numbers its letters, and picks starter letters."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import islice
from typing import TypeAlias

from fastpuzzle.cipher.codeword.encoded import EncodedPuzzle
from fastpuzzle.cipher.codeword.explaining import Explainer
from fastpuzzle.cipher.codeword.explanation import GRADES
from fastpuzzle.cipher.codeword.grid import Rows, grid_words, word_squares
from fastpuzzle.cipher.codeword.keys import KeyFinder
from fastpuzzle.cipher.codeword.setting._filler import MAX_SIZE, Filler, WordBank
from fastpuzzle.cipher.codeword.setting.lattice import make_pattern
from fastpuzzle.errors import InputError, counted, quoted, warn
from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_LETTERS, MAX_SIDE
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.caching import Lazy
from fastpuzzle.text.letters import is_letter, normalize, without_finals
from fastpuzzle.words.lexicon import Lexicon, lexicon_or_english

Chance: TypeAlias = Callable[[], float]
GridAndHints: TypeAlias = tuple[Rows, dict[int, str]]

MIN_SIZE = 9
_SMALLEST_WITH_EVERY_LETTER = 11
_PATTERNS_TO_TRY = 4_000
_FILLS_TO_TRY = 300
_STEPS_FOR_A_WORD = 12
_HINT_SETS_TO_TRY = 6
_RIVALS = 30
_MOST_UNLISTED = 3
# A letter's chance of being a starter grows with this power of its number of squares.
_FAVOUR = {"easy": 4, "medium": 1, None: 2, "hard": -1}


class _Stock:
    """The words that fill a grid, and those against which its key must be the only one."""

    def __init__(self, filling: Lexicon, solving: Lexicon | None = None) -> None:
        self.filling = KeyFinder(filling)
        self.solving = self.filling if solving is None else KeyFinder(solving)
        self.bank = WordBank(self.filling.words, len(self.filling.letters))


_ENGLISH = Lazy(lambda: _Stock(Lexicon.english("common", offensive=False), Lexicon.english()))


def generate(
    size: int,
    lexicon: Lexicon | None,
    hints: int,
    grade: str | None,
    seed: int | None,
    watch: Watch,
) -> GridAndHints:
    size = options.whole_number("size", size, MIN_SIZE, MAX_SIZE)
    if size % 2 == 0:
        raise InputError("size must be odd, so that words can run along every other line.")
    grade = None if grade is None else options.one_of("grade", grade, GRADES)
    stock = _ENGLISH() if lexicon is None else _Stock(lexicon_or_english(lexicon))
    chance = options.seeded(seed)
    hints = options.whole_number("hints", hints, 0, max(len(stock.filling.letters) - 1, 0))
    every_letter = lexicon is None and size >= _SMALLEST_WITH_EVERY_LETTER
    filled = 0
    for rows in islice(_fills(stock, size, every_letter, chance, watch), _FILLS_TO_TRY):
        filled += 1
        for grid, given in _with_one_key(
            rows, stock.solving, hints, _FAVOUR[grade], 0, chance, watch
        ):
            puzzle = _encoded(grid, given)
            if grade is None or Explainer(stock.solving, puzzle, 0, watch).explain().grade == grade:
                return grid, given
    if not filled:
        raise InputError(f"Found no way to fill a grid of side {size}. Use a larger word list.")
    raise InputError(
        f"Found no {grade or 'such'} puzzle with {counted(hints, 'hint')} and one key. "
        "Ask for another number of hints (--hints)."
    )


def from_letters(
    rows: Iterable[str], lexicon: Lexicon | None, hints: int, seed: int | None
) -> GridAndHints:
    finder = _ENGLISH().solving if lexicon is None else KeyFinder(lexicon_or_english(lexicon))
    lines = _checked_rows(rows, finder.turkic)
    hints = options.whole_number("hints", hints, 0, len(set("".join(lines)) - {"#"}))
    shape = [[letter != "#" for letter in line] for line in lines]
    words = {"".join(lines[r][c] for r, c in squares) for squares in word_squares(shape)}
    unlisted = sorted(word for word in words if word not in finder.lexicon)
    if len(unlisted) > _MOST_UNLISTED:
        raise InputError(
            f"The word list lacks {len(unlisted):,} of the words: {quoted(', '.join(unlisted))}. "
            "Add them with lexicon=, as in Lexicon.english() | words."
        )
    if unlisted:
        warn(f"The word list lacks {quoted(', '.join(unlisted))}, so solving needs max_unknown=.")
    found = _with_one_key(
        lines, finder, hints, _FAVOUR[None], len(unlisted), options.seeded(seed), Watch()
    )
    puzzle = next(found, None)
    if puzzle is None:
        raise InputError(
            f"With {counted(hints, 'hint')} the grid has more than one key. Give more."
        )
    return puzzle


def _checked_rows(rows: Iterable[str], turkic: bool) -> list[str]:
    if isinstance(rows, str):
        raise TypeError("rows must be many rows, not one str. Split it into lines.")
    lines: list[str] = []
    for number, row in enumerate(islice(rows, MAX_SIDE + 1), 1):
        line = without_finals(
            normalize("".join(options.instance("each row", row, str).split()), turkic)
        )
        if max(number, len(line)) > MAX_SIDE:
            raise InputError(f"The grid is past the limit of {MAX_SIDE:,} cells on a side.")
        if odd := [sign for sign in line if sign != "#" and not is_letter(sign)]:
            raise InputError(f"Row {number} has {quoted(odd[0])}. Write letters, and # for black.")
        if lines and len(line) != len(lines[0]):
            raise InputError(
                f"Row {number} has {counted(len(line), 'cell')}, but row 1 has {len(lines[0])}."
            )
        lines.append(line)
    if len(set("".join(lines)) - {"#"}) > MAX_LETTERS:
        raise InputError(f"The grid is past the limit of {MAX_LETTERS} different letters.")
    return lines


def _fills(
    stock: _Stock, size: int, every_letter: bool, chance: Chance, watch: Watch
) -> Iterator[list[str]]:
    """Filled grids, with # for black."""
    # A length with very few words would only make dead ends.
    plenty = max(stock.bank.counts) / 100
    lengths = [
        length for length, count in enumerate(stock.bank.counts) if length > 2 and count > plenty
    ]
    letters = dict(enumerate(stock.filling.letters)) | {255: "#"}
    for _ in range(_PATTERNS_TO_TRY):
        watch.check()
        if pattern := make_pattern(size, lengths, chance):
            firsts = ([r * size + c for r, c in squares] for squares in word_squares(pattern))
            slots = [(squares[0], squares[1] - squares[0], len(squares)) for squares in firsts]
            filler = Filler(stock.bank, slots, int(chance() * 2**53))
            if codes := filler.fill(every_letter, _STEPS_FOR_A_WORD * len(slots), watch):
                text = "".join(map(letters.__getitem__, codes))
                yield [text[at : at + size] for at in range(0, size * size, size)]


def _with_one_key(
    rows: list[str],
    finder: KeyFinder,
    hints: int,
    favour: int,
    unlisted: int,
    chance: Chance,
    watch: Watch,
) -> Iterator[GridAndHints]:
    """The grid in numbers, with each of a few sets of hints under which it has just its own key."""
    uses = Counter("".join(rows).replace("#", ""))
    key = dict(enumerate(sorted(sorted(uses), key=lambda _: chance()), 1))
    number_of = {letter: number for number, letter in key.items()} | {"#": 0}
    grid = tuple(tuple(number_of[letter] for letter in row) for row in rows)
    bare = _encoded(grid, {})
    for _ in range(_HINT_SETS_TO_TRY):
        helpful = sorted(key, key=lambda n: _weight(uses[key[n]], favour, chance), reverse=True)
        given: dict[int, str] = {}
        # The hints that one key needs come first, each ruling out as many rivals as it can.
        while len(given) <= hints:
            keys = islice(finder.keys(bare, unlisted, watch, given), _RIVALS)
            rivals = [rival.letters for rival in keys]
            if rivals == [key]:
                given |= {
                    n: key[n] for n in [n for n in helpful if n not in given][: hints - len(given)]
                }
                yield grid, dict(sorted(given.items()))
                break
            left = [number for number in helpful if number not in given]
            if not left:
                break
            number = max(left, key=lambda n: sum(rival.get(n) != key[n] for rival in rivals))
            given = given | {number: key[number]}


def _encoded(grid: Rows, hints: dict[int, str]) -> EncodedPuzzle:
    puzzle = EncodedPuzzle(grid_words(grid), hints)
    puzzle.set_grid(grid)
    return puzzle


def _weight(squares: int, favour: int, chance: Chance) -> Fraction:
    """Exact, so that a seed gives the same order on every platform."""
    return Fraction(squares) ** favour * (4 + int(20 * chance())) ** 4
