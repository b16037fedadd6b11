"""CodewordSolution: a key to a codeword."""

from typing import Any

from fastpuzzle.cipher.codeword.drawing import draw
from fastpuzzle.cipher.codeword.engine.encoded import Key
from fastpuzzle.cipher.codeword.engine.grid import Rows
from fastpuzzle.cipher.codeword.puzzle import Codeword
from fastpuzzle.errors import InputError, counted
from fastpuzzle.runtime import options
from fastpuzzle.stored import Value
from fastpuzzle.text import svg
from fastpuzzle.text.letters import upper


class CodewordSolution(Value, svg.Titled):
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
        self._puzzle = puzzle
        self._key = key
        self._unknown = unknown
        self._turkic = turkic  # whether the word list's capital of i is İ
        self._respelt = respelt  # the list's spelling of the words that have final forms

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
        return Key(self.key, self._unknown, dict(self._respelt)).spell(self._puzzle.words)

    @property
    def unknown(self) -> tuple[int, ...]:
        """The position in `words` of each word that the word list lacks."""
        return self._unknown

    def to_dict(self) -> dict[str, Any]:
        """Give the key, words and grid as plain values, as the command prints them in JSON.

        Returns:
            A new dict.
        """
        fields: dict[str, Any] = {
            "key": {str(number): letter for number, letter in self._key},
            "words": list(self.words),
            "unknown": list(self._unknown),
        }
        if self._puzzle.grid:
            key = self.key | {0: "#"}
            fields["grid"] = ["".join(key.get(n, "?") for n in row) for row in self._puzzle.grid]
        return fields

    def to_ipuz(self, *, title: str | None = None) -> str:
        """Write the puzzle and this solution for crossword programs, as ipuz.

        Args:
            title: The puzzle's title.

        Returns:
            The text of an .ipuz file.

        Raises:
            InputError: The puzzle has no grid, or some number has no letter.
        """
        from fastpuzzle.cipher.codeword.exchange import as_ipuz

        return as_ipuz(*self._to_exchange(title))

    def to_jpz(self, *, title: str | None = None) -> str:
        """Write the puzzle and this solution for crossword programs, as JPZ.

        Args:
            title: The puzzle's title.

        Returns:
            The text of a .jpz file.

        Raises:
            InputError: The puzzle has no grid, or some number has no letter.
        """
        from fastpuzzle.cipher.codeword.exchange import as_jpz

        return as_jpz(*self._to_exchange(title))

    def _to_exchange(
        self, title: str | None
    ) -> tuple[Rows, dict[int, str], dict[int, str], str | None]:
        grid = self._puzzle.grid
        capitals = self._capitals()
        if grid is None:
            raise InputError("ipuz and JPZ need a grid, and this puzzle is a list of words.")
        unsettled = list(set(self._puzzle._encoded.numbers) - capitals.keys())
        if unsettled:
            raise InputError(f"The number {unsettled[0]} has no letter yet. Give it one as a hint.")
        if title is not None:
            title = options.instance("title", title, str)
        return grid, capitals, self._puzzle.hints, title

    def _draw(self) -> svg.Picture:
        return draw(self._puzzle._encoded, self._capitals(), self._unknown)

    def _capitals(self) -> dict[int, str]:
        return {number: in_capitals(self, letter) for number, letter in self._key}

    def __repr__(self) -> str:
        words = self.words
        shown = " ".join(words[:6])
        if len(words) > 6:
            shown += " ..."
        total = counted(len(words), "word")
        return f"<CodewordSolution: {shown} ({total}, {len(self._unknown)} unknown)>"


def in_capitals(solution: CodewordSolution, text: str) -> str:
    """Text in the capitals of the solution's language."""
    return upper(text, solution._turkic)
