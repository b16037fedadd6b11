"""Makes codewords: fills a pattern, numbers its letters, and picks starter letters."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import islice
from typing import NamedTuple, TypeAlias

from fastpuzzle.cipher.codeword.core.encoded import EncodedPuzzle
from fastpuzzle.cipher.codeword.core.grid import Rows, grid_words
from fastpuzzle.cipher.codeword.setting._filler import MAX_SIZE
from fastpuzzle.cipher.codeword.setting.lattice import words_of
from fastpuzzle.cipher.codeword.setting.newspaper import MAX_THEME, Newspaper, newspaper
from fastpuzzle.cipher.codeword.setting.word_source import Stock
from fastpuzzle.cipher.codeword.solving.explaining import Explainer
from fastpuzzle.cipher.codeword.solving.explanation import GRADES
from fastpuzzle.cipher.codeword.solving.keys import KeyFinder
from fastpuzzle.errors import InputError, counted, quoted, warn
from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_LETTERS, MAX_SIDE
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.caching import Lazy
from fastpuzzle.text.letters import is_letter, normalize, without_finals
from fastpuzzle.words.lexicon import Lexicon, lexicon_or_english, offensive_words, unprintable_words
from fastpuzzle.words.respelling import unaccented

Chance: TypeAlias = Callable[[], float]
GridAndHints: TypeAlias = tuple[Rows, dict[int, str]]

MIN_SIZE = 9
_HINT_SETS_TO_TRY = 6
_RIVALS = 30
_MOST_UNLISTED = 3
# A letter's chance of being a starter grows with this power of its number of squares.
_FAVOUR = {"easy": 4, "medium": 1, None: 2, "hard": -1}


class NoSuchPuzzle(InputError):
    """Grids were filled, but none had one key and the grade with that many hints."""


class Setting(NamedTuple):
    rows: list[str]
    """The answer, with # for black."""
    grid: Rows
    hints: dict[int, str]
    alphabet: str


# Any change to these words would change what every seed gives.
_ENGLISH = Lazy(
    lambda: Stock(
        Lexicon.english("common", offensive=False),
        Lexicon.english(),
        frozenset(unprintable_words()),
    )
)


def source_for(
    lexicon: Lexicon | None,
    style: str | None,
    include: Iterable[str],
    ignore_accents: bool,
    is_bundled: bool = False,
) -> Stock | Newspaper:
    """`is_bundled` says that the lexicon is a part of the bundled English list."""
    if isinstance(include, str):
        raise TypeError("include must be many words, not one str. Put it in a list.")
    theme = list(islice(include, MAX_THEME + 1))
    options.flag("ignore_accents", ignore_accents)
    lexicon = None if lexicon is None else lexicon_or_english(lexicon)
    if (style is not None and options.one_of("style", style, ["newspaper"])) or theme:
        return newspaper(lexicon, theme, ignore_accents, is_bundled)
    if lexicon is None:
        return _ENGLISH()
    unprintable = frozenset(unprintable_words() + offensive_words() if is_bundled else ())
    return Stock(unaccented(lexicon) if ignore_accents else lexicon, None, unprintable)


def generate(
    source: Stock | Newspaper,
    size: int,
    hints: int,
    grade: str | None,
    chance: Chance,
    watch: Watch,
    on_try: Callable[[], None] | None = None,
) -> Setting:
    """`on_try` is a progress callback, for each grid that is filled."""
    size = options.whole_number("size", size, MIN_SIZE, MAX_SIZE)
    if size % 2 == 0:
        raise InputError("size must be odd, so that words can run along every other line.")
    grade = None if grade is None else options.one_of("grade", grade, GRADES)
    hints = options.whole_number("hints", hints, 0, max(len(source.letters) - 1, 0))
    filled = 0
    for rows in islice(source.fills(size, chance, watch), source.most_fills):
        filled += 1
        if on_try:
            on_try()
        for grid, given in _with_one_key(
            rows, source.solving, hints, _FAVOUR[grade], 0, chance, watch
        ):
            puzzle = _encoded(grid, given)
            if (
                grade is None
                or Explainer(source.grading, puzzle, 0, watch).explain().grade == grade
            ):
                # This comes last, so that only the seeds that ended in such a grid are changed.
                if source.unprintable.isdisjoint(words_of(rows)):
                    return Setting(rows, grid, given, source.letters)
                break
    if not filled:
        raise InputError(
            f"Found no way to fill a grid of side {size}. "
            "Use a larger word list, or other theme words."
        )
    raise NoSuchPuzzle(
        f"Found no {grade or 'such'} puzzle with {counted(hints, 'hint')} and one key. "
        "Ask for another number of hints (--hints)."
    )


def from_letters(
    rows: Iterable[str], lexicon: Lexicon | None, hints: int, seed: int | None
) -> Setting:
    finder = _ENGLISH().solving if lexicon is None else KeyFinder(lexicon_or_english(lexicon))
    lines = _checked_rows(rows, finder.turkic)
    hints = options.whole_number("hints", hints, 0, len(set("".join(lines)) - {"#"}))
    unlisted = sorted(word for word in set(words_of(lines)) if word not in finder.lexicon)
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
    return Setting(lines, *puzzle, "".join(sorted(set("".join(lines)) - {"#"})))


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
