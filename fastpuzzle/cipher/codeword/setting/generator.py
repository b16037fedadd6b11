"""Makes codewords: fills a pattern, numbers its letters, and picks starter letters."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import islice
from typing import NamedTuple, TypeAlias

from fastpuzzle.cipher.codeword.core.encoded import EncodedPuzzle
from fastpuzzle.cipher.codeword.core.grid import Rows, grid_words
from fastpuzzle.cipher.codeword.setting._filler import MAX_SIZE
from fastpuzzle.cipher.codeword.setting.lattice import Rng, words_of
from fastpuzzle.cipher.codeword.setting.newspaper import MAX_THEME, Newspaper, newspaper
from fastpuzzle.cipher.codeword.setting.word_source import WordSource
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

GridAndHints: TypeAlias = tuple[Rows, dict[int, str]]

MIN_SIZE = 9
_HINT_SETS_TO_TRY = 6
_RIVALS = 30
_MOST_UNLISTED = 3
# A letter's weight as a starter is its number of squares to this power, by grade.
_STARTER_EXPONENT = {"easy": 4, "medium": 1, None: 2, "hard": -1}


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
    lambda: WordSource(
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
) -> WordSource | Newspaper:
    """`is_bundled` says that the lexicon is a part of the bundled English list."""
    if isinstance(include, str):
        raise TypeError("include must be many words, not one str. Put it in a list.")
    theme = list(islice(include, MAX_THEME + 1))
    options.flag("ignore_accents", ignore_accents)
    if lexicon is not None:
        lexicon = lexicon_or_english(lexicon)
    if style is not None:
        options.one_of("style", style, ["newspaper"])
    if style is not None or theme:
        return newspaper(lexicon, theme, ignore_accents, is_bundled)
    if lexicon is None:
        return _ENGLISH()
    unprintable: frozenset[str] = frozenset()
    if is_bundled:
        unprintable = frozenset(unprintable_words() + offensive_words())
    if ignore_accents:
        lexicon = unaccented(lexicon)
    return WordSource(lexicon, None, unprintable)


def generate(
    source: WordSource | Newspaper,
    size: int,
    hints: int,
    grade: str | None,
    rng: Rng,
    watch: Watch,
    on_try: Callable[[], None] | None = None,
) -> Setting:
    """`on_try` is a progress callback, for each grid that is filled."""
    size = options.whole_number("size", size, MIN_SIZE, MAX_SIZE)
    if size % 2 == 0:
        raise InputError("size must be odd, so that words can run along every other line.")
    if grade is not None:
        grade = options.one_of("grade", grade, GRADES)
    hints = options.whole_number("hints", hints, 0, max(len(source.letters) - 1, 0))
    filled = 0
    for rows in islice(source.fills(size, rng, watch), source.most_fills):
        filled += 1
        if on_try:
            on_try()
        puzzles = _with_one_key(
            rows, source.solving, hints, _STARTER_EXPONENT[grade], 0, rng, watch
        )
        for grid, given in puzzles:
            if grade is not None:
                explainer = Explainer(source.grading, _encoded(grid, given), 0, watch)
                if explainer.explain().grade != grade:
                    continue
            # This is checked last. Any earlier, it would change what other seeds give.
            if not source.unprintable.isdisjoint(words_of(rows)):
                break
            return Setting(rows, grid, given, source.letters)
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
    letters = _letters_in(lines)
    hints = options.whole_number("hints", hints, 0, len(letters))
    unlisted = sorted(word for word in set(words_of(lines)) if word not in finder.lexicon)
    if len(unlisted) > _MOST_UNLISTED:
        raise InputError(
            f"The word list lacks {len(unlisted):,} of the words: {quoted(', '.join(unlisted))}. "
            "Add them with lexicon=, as in Lexicon.english() | words."
        )
    if unlisted:
        warn(f"The word list lacks {quoted(', '.join(unlisted))}, so solving needs max_unknown=.")
    found = _with_one_key(
        lines, finder, hints, _STARTER_EXPONENT[None], len(unlisted), options.seeded(seed), Watch()
    )
    try:
        grid, given = next(found)
    except StopIteration:
        raise InputError(
            f"With {counted(hints, 'hint')} the grid has more than one key. Give more."
        ) from None
    return Setting(lines, grid, given, letters)


def _letters_in(rows: list[str]) -> str:
    return "".join(sorted(set("".join(rows)) - {"#"}))


def _checked_rows(rows: Iterable[str], turkic: bool) -> list[str]:
    if isinstance(rows, str):
        raise TypeError("rows must be many rows, not one str. Split it into lines.")
    lines: list[str] = []
    for number, row in enumerate(islice(rows, MAX_SIDE + 1), 1):
        squares = "".join(options.instance("each row", row, str).split())
        line = without_finals(normalize(squares, turkic))
        if max(number, len(line)) > MAX_SIDE:
            raise InputError(f"The grid is past the limit of {MAX_SIDE:,} cells on a side.")
        for sign in line:
            if sign != "#" and not is_letter(sign):
                raise InputError(
                    f"Row {number} has {quoted(sign)}. Write letters, and # for black."
                )
        if lines and len(line) != len(lines[0]):
            raise InputError(
                f"Row {number} has {counted(len(line), 'cell')}, but row 1 has {len(lines[0])}."
            )
        lines.append(line)
    if len(_letters_in(lines)) > MAX_LETTERS:
        raise InputError(f"The grid is past the limit of {MAX_LETTERS} different letters.")
    return lines


def _with_one_key(
    rows: list[str],
    finder: KeyFinder,
    hints: int,
    exponent: int,
    unlisted: int,
    rng: Rng,
    watch: Watch,
) -> Iterator[GridAndHints]:
    """Number the grid, and yield it with each of a few sets of hints that leave only its key."""
    uses = Counter("".join(rows).replace("#", ""))
    shuffled = sorted(sorted(uses), key=lambda _: rng())
    key = dict(enumerate(shuffled, 1))
    number_of = {letter: number for number, letter in key.items()} | {"#": 0}
    grid = tuple(tuple(number_of[letter] for letter in row) for row in rows)
    bare = _encoded(grid, {})
    for _ in range(_HINT_SETS_TO_TRY):
        helpful = sorted(key, key=lambda n: _weight(uses[key[n]], exponent, rng), reverse=True)
        given: dict[int, str] = {}
        # The hints that one key needs come first, each ruling out as many rivals as it can.
        while len(given) <= hints:
            keys = islice(finder.keys(bare, unlisted, watch, given), _RIVALS)
            rivals = [rival.letters for rival in keys]
            left = [number for number in helpful if number not in given]
            if rivals == [key]:
                for number in left[: hints - len(given)]:
                    given[number] = key[number]
                yield grid, dict(sorted(given.items()))
                break
            if not left:
                break
            number = max(left, key=lambda n: sum(rival.get(n) != key[n] for rival in rivals))
            given = given | {number: key[number]}


def _encoded(grid: Rows, hints: dict[int, str]) -> EncodedPuzzle:
    puzzle = EncodedPuzzle(grid_words(grid), hints)
    puzzle.set_grid(grid)
    return puzzle


def _weight(squares: int, exponent: int, rng: Rng) -> Fraction:
    """A letter's random weight as a starter. It is exact, so that every platform agrees."""
    return Fraction(squares) ** exponent * (4 + int(20 * rng())) ** 4
