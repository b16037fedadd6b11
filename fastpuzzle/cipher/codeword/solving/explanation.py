"""Explanation and Step: how a person could solve a codeword."""

from typing import Any

from fastpuzzle.errors import counted
from fastpuzzle.stored import Value

GRADES = "easy", "medium", "hard"


class Step(Value):
    """One deduction."""

    __slots__ = ("_letters", "_reason", "_word")
    _stored_as = "Step", 1

    def __init__(self, letters: tuple[tuple[int, str], ...], word: int | None, reason: str) -> None:
        self._letters, self._word, self._reason = letters, word, reason

    def _inputs(self) -> tuple[Any, ...]:
        return self._letters, self._word, self._reason

    @property
    def letters(self) -> dict[int, str]:
        """The letter of each number that it newly settles."""
        return dict(self._letters)

    @property
    def word(self) -> int | None:
        """The position in `puzzle.words` of the word that it is about, if there is one."""
        return self._word

    @property
    def reason(self) -> str:
        """The deduction as a sentence."""
        return self._reason

    def __repr__(self) -> str:
        return f"<Step: {self._reason}>"


class Explanation(Value):
    """The steps that lead from a puzzle's hints to its key."""

    __slots__ = ("_grade", "_steps")
    _stored_as = "Explanation", 1

    def __init__(self, steps: tuple[Step, ...], grade: str) -> None:
        self._steps, self._grade = steps, grade

    def _inputs(self) -> tuple[Any, ...]:
        return self._steps, self._grade

    @property
    def steps(self) -> tuple[Step, ...]:
        """In order. Each is the easiest that can be taken at its point."""
        return self._steps

    @property
    def grade(self) -> str:
        """One of "easy", "medium" and "hard", by the hardest step."""
        return self._grade

    def __repr__(self) -> str:
        return f"<Explanation: {counted(len(self._steps), 'step')}, {self._grade}>"
