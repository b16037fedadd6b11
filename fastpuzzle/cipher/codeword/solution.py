"""CodewordSolution: a key to a codeword."""

from typing import Any

from fastpuzzle.cipher.codeword.drawing import draw
from fastpuzzle.cipher.codeword.puzzle import Codeword, numbers_of
from fastpuzzle.errors import counted
from fastpuzzle.stored import Value
from fastpuzzle.text import svg
from fastpuzzle.text.letters import as_written


class CodewordSolution(Value, svg.Drawn):
    """A key, and the puzzle's words under it."""

    __slots__ = ("_key", "_puzzle", "_unknown")
    _stored_as = "CodewordSolution", 1

    def __init__(
        self, puzzle: Codeword, key: tuple[tuple[int, str], ...], unknown: tuple[int, ...]
    ) -> None:
        self._puzzle, self._key, self._unknown = puzzle, key, unknown

    def _inputs(self) -> tuple[Any, ...]:
        return self._puzzle, self._key, self._unknown

    @property
    def key(self) -> dict[int, str]:
        """The letter of each number that is settled."""
        return dict(self._key)

    @property
    def words(self) -> tuple[str, ...]:
        """The words in puzzle order, with ? for a number that is not settled."""
        key = self.key
        return tuple(as_written("".join([key.get(n, "?") for n in w])) for w in self._puzzle.words)

    @property
    def unknown(self) -> tuple[int, ...]:
        """The positions in `words` of those that the word list lacks."""
        return self._unknown

    def _draw(self) -> str:
        puzzle = self._puzzle
        return draw(
            puzzle.grid, puzzle.words, numbers_of(puzzle), puzzle.hints, self.key, self._unknown
        )

    def __repr__(self) -> str:
        words = self.words
        shown = " ".join(words[:6]) + (" ..." if len(words) > 6 else "")
        total = counted(len(words), "word")
        return f"<CodewordSolution: {shown} ({total}, {len(self._unknown)} unknown)>"
