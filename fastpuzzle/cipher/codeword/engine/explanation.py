"""Explanation and Step: how a person could solve a codeword."""

from dataclasses import dataclass
from typing import Any

from fastpuzzle.errors import counted
from fastpuzzle.stored import Value

GRADES = "easy", "medium", "hard"


# The slots are written out: with slots=True, setting `letters` raises TypeError on Python 3.11.
@dataclass(frozen=True, eq=False, repr=False)
class Step(Value):
    """One deduction.

    Attributes:
        word: The position in `puzzle.words` of the word that it is about, if there is one.
        reason: The deduction as a sentence.
    """

    __slots__ = ("_letters", "reason", "word")
    _stored_as = "Step", 1

    _letters: tuple[tuple[int, str], ...]
    word: int | None
    reason: str

    def _inputs(self) -> tuple[Any, ...]:
        return self._letters, self.word, self.reason

    @property
    def letters(self) -> dict[int, str]:
        """The letter of each number that it newly settles."""
        return dict(self._letters)

    def __repr__(self) -> str:
        return f"<Step: {self.reason}>"


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Value):
    """The steps that lead from a puzzle's hints to its key.

    Attributes:
        steps: The Steps in order. Each is the easiest that can be taken at its point.
        grade: One of "easy", "medium" and "hard", by the hardest step.
    """

    __slots__ = ("grade", "steps")
    _stored_as = "Explanation", 1

    steps: tuple[Step, ...]
    grade: str

    def _inputs(self) -> tuple[Any, ...]:
        return self.steps, self.grade

    def __repr__(self) -> str:
        return f"<Explanation: {counted(len(self.steps), 'step')}, {self.grade}>"
