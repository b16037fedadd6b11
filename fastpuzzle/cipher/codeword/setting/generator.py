"""Makes codewords: fills a pattern, numbers its letters, and picks starter letters."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from fastpuzzle.cipher.codeword.engine.explanation import GRADES
from fastpuzzle.cipher.codeword.engine.grid import Rows
from fastpuzzle.cipher.codeword.engine.keys import KeyFinder
from fastpuzzle.cipher.codeword.setting._filler import MAX_SIZE
from fastpuzzle.cipher.codeword.setting.lattice import Rng, words_of
from fastpuzzle.cipher.codeword.setting.setter import Setter
from fastpuzzle.cipher.codeword.setting.sources import english_finder
from fastpuzzle.cipher.codeword.setting.starters import NumberedGrid
from fastpuzzle.errors import InputError, counted, quoted, warn
from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_LETTERS, MAX_SIDE
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.text.letters import is_letter, normalize, without_finals
from fastpuzzle.words.lexicon import Lexicon, lexicon_or_english

MIN_SIZE = 9
_MOST_UNLISTED = 3


class NoSuchPuzzle(InputError):
    """Grids were filled, but none had one key and the grade with that many hints."""


class Setting(NamedTuple):
    rows: list[str]
    """The answer, with # for black."""
    grid: Rows
    hints: dict[int, str]
    alphabet: str


class Request(NamedTuple):
    size: int
    hints: int
    grade: str | None


def generate(
    setter: Setter,
    request: Request,
    rng: Rng,
    watch: Watch,
    on_try: Callable[[], None] | None = None,
) -> Setting:
    """`on_try` is a progress callback, for each grid that is filled."""
    size = options.whole_number("size", request.size, MIN_SIZE, MAX_SIZE)
    if size % 2 == 0:
        raise InputError("size must be odd, so that words can run along every other line.")
    grade = None if request.grade is None else options.one_of("grade", request.grade, GRADES)
    hints = options.whole_number("hints", request.hints, 0, max(len(setter.words.letters) - 1, 0))
    search = _Search(Request(size, hints, grade), rng, watch, on_try)
    setting = search.hard_puzzle(setter) if grade == "hard" else search.puzzle(setter)
    if setting is not None:
        return setting
    if not search.has_filled:
        raise _no_grid(setter, size)
    raise NoSuchPuzzle(
        f"Found no {grade or 'such'} puzzle with {counted(hints, 'hint')} and one key. "
        "Ask for another number of hints (--hints)."
    )


def _no_grid(setter: Setter, size: int) -> InputError:
    if not setter.theme.words:
        return InputError(f"Found no way to fill a grid of side {size}. Use a larger word list.")
    other_way = "" if setter.is_bundled else ", or use a larger word list"
    return InputError(
        f"Found no way to fill a grid of side {size} around "
        f"{counted(setter.theme.fewest, 'theme word')}. Add shorter ones{other_way}."
    )


class _Search:
    def __init__(
        self, request: Request, rng: Rng, watch: Watch, on_try: Callable[[], None] | None
    ) -> None:
        self.has_filled = False
        self._request = request
        self._rng = rng
        self._watch = watch
        self._on_try = on_try

    def puzzle(self, setter: Setter) -> Setting | None:
        _, count, grade = self._request
        for rows, numbered in self._grids(setter):
            for hints in numbered.hints_for_one_key(setter.solving, count, grade):
                if grade is not None and numbered.grade(setter.grading, hints) != grade:
                    continue
                # This is checked last. Any earlier, it would change what other seeds give.
                if not setter.is_printable(rows):
                    break
                return Setting(rows, numbered.grid, hints, setter.words.letters)
        return None

    def hard_puzzle(self, setter: Setter) -> Setting | None:
        """In the usual style a plain search is quick, and its puzzle stands if it can."""
        plain = None if setter.style.is_familiar else self.puzzle(setter)
        if plain is not None and not _has_a_lone_starter(plain):
            return plain
        for rows, numbered in self._grids(setter.for_hard_puzzles()):
            hints = numbered.hard_hints(setter.solving, setter.grading, self._request.hints)
            if hints is not None and setter.is_printable(rows):
                return Setting(rows, numbered.grid, hints, setter.words.letters)
        # With many hints, only those of few squares leave a puzzle hard.
        return self.puzzle(setter) if setter.style.is_familiar else plain

    def _grids(self, setter: Setter) -> Iterator[tuple[list[str], NumberedGrid]]:
        for rows in setter.grids(self._request.size, self._rng, self._watch):
            self.has_filled = True
            if self._on_try:
                self._on_try()
            yield rows, NumberedGrid(rows, self._rng, self._watch)


def _has_a_lone_starter(setting: Setting) -> bool:
    return any("".join(setting.rows).count(letter) == 1 for letter in setting.hints.values())


def from_letters(
    rows: Iterable[str], lexicon: Lexicon | None, hints: int, seed: int | None
) -> Setting:
    finder = english_finder() if lexicon is None else KeyFinder(lexicon_or_english(lexicon))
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
    numbered = NumberedGrid(lines, options.seeded(seed), Watch())
    given = next(numbered.hints_for_one_key(finder, hints, None, len(unlisted)), None)
    if given is None:
        raise InputError(
            f"With {counted(hints, 'hint')} the grid has more than one key. Give more."
        )
    return Setting(lines, numbered.grid, given, letters)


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
