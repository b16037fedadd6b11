"""Codeword: a validated number cipher."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self, TypeAlias

from fastpuzzle.cipher.codeword.drawing import draw
from fastpuzzle.cipher.codeword.engine._numbering import Numbering
from fastpuzzle.cipher.codeword.engine.encoded import EncodedPuzzle, checked_hints
from fastpuzzle.cipher.codeword.engine.grid import Rows, grid_words
from fastpuzzle.cipher.hints import add_hint, small_hints
from fastpuzzle.errors import InputError, counted, placed
from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_SIDE
from fastpuzzle.stored import Value
from fastpuzzle.text import decoding, svg
from fastpuzzle.text.letters import upper
from fastpuzzle.words.lexicon import Lexicon

Hints: TypeAlias = Mapping[int, str] | None
Layout: TypeAlias = Literal["grid", "words"] | None

MAX_TEXT = 1 << 24
# The start of JPZ, "<?xml", or of ipuz: "ipuz(", or an object that names ipuz.org
# Two counts, lines of numbers that end in 0, and then only words
_CONTEST_INPUT = re.compile(
    r"\s*+(?:[0-9]++[ \t]*+\n\s*+){2}(?:(?:[1-9][0-9]*+[ \t]++)++0[ \t]*+\n\s*+)++"
    r"[^\W\d_]++[ \t]*+(?:\n\s*+[^\W\d_]++[ \t]*+)*+\s*+\Z"
)
_IPUZ_OR_JPZ = re.compile(r"(?s)\s*(?:(?P<xml><[?!a-z])|ipuz\(|\{.*?ipuz\.org)")


class Codeword(Value, svg.Titled):
    """A puzzle in which each positive number stands for one letter.

    Args:
        words: The numbers of each word.
        hints: The letters of some numbers, such as {5: "f"}.

    Raises:
        InputError: A word is empty, the hints disagree, or the puzzle is past a limit.

    >>> Codeword([[1, 2, 2], [2, 3]], hints={1: "T"}).hints
    {1: 't'}
    """

    __slots__ = ("_encoded",)
    _stored_as = "Codeword", 2

    def __init__(self, words: Iterable[Iterable[int]], *, hints: Hints = None) -> None:
        self._encoded = EncodedPuzzle(words, hints)

    @property
    def words(self) -> Rows:
        """Each word's numbers. A grid's words come across, and then down."""
        return self._encoded.words

    @property
    def grid(self) -> Rows | None:
        """The rows, with 0 for a black square, or None for a list of words."""
        return self._encoded.grid

    @property
    def hints(self) -> dict[int, str]:
        """The given letter of some numbers, as a new dict."""
        return small_hints(self._encoded.hints)

    @classmethod
    def from_grid(cls, rows: Iterable[Iterable[int]], *, hints: Hints = None) -> Self:
        """Make a puzzle from a grid, whose words are its runs of two squares or more.

        Args:
            rows: The numbers of each row, with 0 for a black square.
            hints: The letters of some numbers, such as {5: "f"}.

        Returns:
            The Codeword.

        Raises:
            InputError: The rows differ in length, or hold no word.

        >>> Codeword.from_grid([[1, 2], [3, 0]]).words
        ((1, 2), (1, 3))
        """
        numbering = Numbering()
        grid = numbering.decode(numbering.encode(rows, "row", MAX_SIDE, MAX_SIDE, 0))
        for number, row in enumerate(grid, 1):
            if len(row) != len(grid[0]):
                raise InputError(
                    f"Row {number} has {counted(len(row), 'cell')}, but row 1 has {len(grid[0])}."
                )
        puzzle = cls(grid_words(grid), hints=hints)
        puzzle._encoded.set_grid(grid)
        return puzzle

    @classmethod
    def parse(cls, text: str, *, layout: Layout = None, hints: Hints = None) -> Self:
        """Read a puzzle from text.

        Args:
            text: A grid, or a word on each line, with any hints such as 5=F; or ipuz or JPZ.
            layout: "grid" or "words", if the rows could be either.
            hints: Letters to add to those in the text.

        Returns:
            The Codeword.

        Raises:
            InputError: The text is malformed or in doubt. The message names the line.
        """
        return cls._from_text(decoding.clean(text, MAX_TEXT), "", layout, hints)

    @classmethod
    def from_file(
        cls, path: decoding.FilePath, *, layout: Layout = None, hints: Hints = None
    ) -> Self:
        """Read a puzzle from a file.

        Args:
            path: A file in a form that `parse` takes, or "-" for standard input.
            layout: "grid" or "words", if the rows could be either.
            hints: Letters to add to those in the text.

        Returns:
            The Codeword.

        Raises:
            InputError: The text is malformed or in doubt. The message names the line.
            OSError: The file cannot be opened.
        """
        text = decoding.read_text(path, MAX_TEXT)
        return cls._from_text(text, decoding.name_of(path), layout, hints)

    @classmethod
    def generate(
        cls,
        size: int = 13,
        *,
        lexicon: Lexicon | None = None,
        hints: int = 3,
        grade: str | None = None,
        style: str | None = None,
        include: Iterable[str] = (),
        ignore_accents: bool = False,
        seed: int | None = None,
        timeout: float | None = None,
    ) -> "Codeword":
        """Make a puzzle with one key, in the lattice style of British papers.

        Args:
            size: The side of the grid: odd, from 9 to 21.
            lexicon: The words to fill it with. By default they are the common English ones, less
                those that an editor would strike, and from size 11 up they use all 26 letters.
                No grid has an English slur or obscenity, unless it is a theme word.
            hints: How many starter letters to give.
            grade: "easy", "medium" or "hard", as `CodewordSolver.explain` judges it.
            style: "newspaper" takes the family list, prefers commoner words, has no plurals and
                few short words, and grades by those familiar words.
            include: Theme words, listed or not, which imply that style. As many as fit are
                placed, and at least three.
            ignore_accents: Take é for e and ß for ss, in the lexicon and the theme.
            seed: The same seed gives the same puzzle, on every platform.
            timeout: The most seconds to search.

        Returns:
            The Codeword.

        Raises:
            InputError: No such puzzle was found.
            SearchTimeout: The time ran out.

        >>> len(CodewordSolver().solve(Codeword.generate(seed=1)).key)
        26
        """
        from fastpuzzle.cipher.codeword.setting import generator
        from fastpuzzle.cipher.codeword.setting.sources import setter_for

        watch = options.watch_for(timeout)
        setter = setter_for(lexicon, style, include, ignore_accents)
        request = generator.Request(size, hints, grade)
        setting = generator.generate(setter, request, options.seeded(seed), watch)
        return codeword_of(setting.grid, setting.hints, setting.alphabet)

    @classmethod
    def from_letters(
        cls,
        rows: Iterable[str],
        *,
        lexicon: Lexicon | None = None,
        hints: int = 3,
        seed: int | None = None,
    ) -> "Codeword":
        """Make a puzzle from a grid that is already filled.

        Args:
            rows: Strings of letters, with # for a black square.
            lexicon: The words against which it must have one key; by default the bundled list.
            hints: How many starter letters to give.
            seed: The same seed gives the same numbers and hints, on every platform.

        Returns:
            The Codeword.

        Raises:
            InputError: The rows are malformed, or so few hints leave more than one key.
        """
        from fastpuzzle.cipher.codeword.setting import generator

        setting = generator.from_letters(rows, lexicon, hints, seed)
        return codeword_of(setting.grid, setting.hints, setting.alphabet)

    @classmethod
    def _from_text(cls, text: str, source: str, layout: Layout, hints: Hints) -> Self:
        from fastpuzzle.cipher.codeword.text import read_codeword

        if layout is not None:
            options.one_of("layout", layout, ("grid", "words"))
        given = checked_hints(hints)
        if _CONTEST_INPUT.match(text):
            raise InputError(
                f"{source or 'The text'} is the input of the contest problem, with its own "
                "dictionary. Read it with parse_contest (fastpuzzle cipher)."
            )
        if found := _IPUZ_OR_JPZ.match(text):
            from fastpuzzle.cipher.codeword.exchange import read_ipuz, read_jpz

            with placed(source):
                rows, starters = read_jpz(text) if found["xml"] else read_ipuz(text)
                for number, letter in starters.items():
                    add_hint(given, number, letter)
                return cls.from_grid(rows, hints=given)
        rows, is_grid, all_hints = read_codeword(text, source, layout, given)
        with placed(source):
            if is_grid:
                return cls.from_grid(rows, hints=all_hints)
            return cls(rows, hints=all_hints)

    def _inputs(self) -> tuple[Any, ...]:
        layout = "grid" if self.grid else "words"
        hints = tuple(sorted(self._encoded.hints.items()))
        return layout, self.grid or self.words, hints, self._encoded.alphabet

    def _identity(self) -> tuple[Any, ...]:
        layout, rows, *_ = self._inputs()
        return layout, rows, frozenset(self.hints.items())

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        layout, rows, hints, *alphabet = inputs
        if layout == "grid":
            puzzle = cls.from_grid(rows, hints=dict(hints))
        else:
            puzzle = cls(rows, hints=dict(hints))
        puzzle._encoded.alphabet = "".join(alphabet)  # Format 1 has none.
        return puzzle

    def _draw(self) -> svg.Picture:
        capitals = {number: upper(letter) for number, letter in self._encoded.hints.items()}
        return draw(self._encoded, capitals, ())

    def __str__(self) -> str:
        rows = self.grid or self.words
        width = len(str(max(map(max, rows))))
        lines = [" ".join(f"{number:>{width}}" for number in row) for row in rows]
        hints = []
        for number, letter in sorted(self._encoded.hints.items()):
            # A small i stays small, as a capital I may mean another letter.
            shown = letter if letter in "iı" else upper(letter)
            hints.append(f"{number}={shown}")
        layout = f"# layout: {'grid' if self.grid else 'words'}"
        return "\n".join([layout, *lines, " ".join(hints)]).rstrip()

    def __repr__(self) -> str:
        grid = self.grid
        words = self._encoded.symbols
        numbers = self._encoded.numbers
        shape = f"{len(grid)}x{len(grid[0])} grid, " if grid else ""
        return (
            f"<Codeword: {shape}{counted(len(words), 'word')}, "
            f"{counted(len(numbers), 'number')}, {counted(len(self.hints), 'hint')}>"
        )


def codeword_of(grid: Rows, hints: dict[int, str], alphabet: str) -> Codeword:
    puzzle = Codeword.from_grid(grid, hints=hints)
    puzzle._encoded.alphabet = alphabet
    return puzzle
