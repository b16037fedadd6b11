"""CodewordSolution: a key to a codeword."""

from typing import Any

from fastpuzzle.cipher.codeword.drawing import draw
from fastpuzzle.cipher.codeword.puzzle import Codeword, numbers_of
from fastpuzzle.errors import counted
from fastpuzzle.stored import Value
from fastpuzzle.text import svg
from fastpuzzle.text.letters import as_written, upper


class CodewordSolution(Value, svg.Drawn):
    """A key, and the puzzle's words under it."""

    __slots__ = ("_key", "_puzzle", "_respelt", "_turkic", "_unknown")
    _stored_as = "CodewordSolution", 2

    def __init__(
        self,
        puzzle: Codeword,
        key: tuple[tuple[int, str], ...],
        unknown: tuple[int, ...],
        turkic: bool = False,
        respelt: tuple[tuple[str, str], ...] = (),
    ) -> None:
        self._puzzle, self._key, self._unknown = puzzle, key, unknown
        # How the word list writes its capitals, and those of its words that have final forms.
        self._turkic, self._respelt = turkic, respelt

    def _inputs(self) -> tuple[Any, ...]:
        return *self._identity(), self._turkic, self._respelt

    def _identity(self) -> tuple[Any, ...]:
        return self._puzzle, self._key, self._unknown

    @property
    def key(self) -> dict[int, str]:
        """The letter of each number that is settled."""
        return dict(self._key)

    @property
    def words(self) -> tuple[str, ...]:
        """The words in puzzle order, with ? for a number that is not settled."""
        key, respelt = self.key, dict(self._respelt)
        words = ("".join([key.get(number, "?") for number in word]) for word in self._puzzle.words)
        return tuple(respelt.get(word) or as_written(word) for word in words)

    @property
    def unknown(self) -> tuple[int, ...]:
        """The positions in `words` of those that the word list lacks."""
        return self._unknown

    def _draw(self) -> str:
        puzzle, key = self._puzzle, {n: in_capitals(self, letter) for n, letter in self._key}
        return draw(puzzle.grid, puzzle.words, numbers_of(puzzle), puzzle.hints, key, self._unknown)

    def __repr__(self) -> str:
        words = self.words
        shown = " ".join(words[:6]) + (" ..." if len(words) > 6 else "")
        total = counted(len(words), "word")
        return f"<CodewordSolution: {shown} ({total}, {len(self._unknown)} unknown)>"


def in_capitals(solution: CodewordSolution, text: str) -> str:
    """Text in the capitals of the solution's language."""
    return upper(text, solution._turkic)  # noqa: SLF001
