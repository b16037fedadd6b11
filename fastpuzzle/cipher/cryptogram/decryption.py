"""Decryption: one reading of a cryptogram."""

from typing import Any

from fastpuzzle.errors import quoted
from fastpuzzle.stored import Value


class Decryption(Value):
    """One reading of a cryptogram."""

    __slots__ = ("_doubtful", "_key", "_score", "_text", "_unknown")
    _stored_as = "Decryption", 3

    def __init__(
        self,
        text: str,
        key: tuple[tuple[str, str], ...],
        score: float,
        unknown: tuple[str, ...] = (),
        doubtful: tuple[str, ...] = (),
    ) -> None:
        self._text, self._key, self._score, self._unknown = text, key, score, unknown
        self._doubtful = doubtful

    def _inputs(self) -> tuple[Any, ...]:
        return *self._identity(), self._unknown, self._doubtful

    def _identity(self) -> tuple[Any, ...]:
        return self._text, self._key, self._score

    @property
    def text(self) -> str:
        """The plain text, with the cryptogram's case and punctuation."""
        return self._text

    @property
    def key(self) -> dict[str, str]:
        """The plain letter of each sign."""
        return dict(self._key)

    @property
    def score(self) -> float:
        """Higher is likelier. It only ranks readings of one text."""
        return self._score

    @property
    def unknown(self) -> tuple[str, ...]:
        """The different words of the text that the word list lacks."""
        return self._unknown

    @property
    def doubtful(self) -> tuple[str, ...]:
        """The signs, as in `key`, that a close rival reading reads otherwise."""
        return self._doubtful

    def __repr__(self) -> str:
        return f"<Decryption {quoted(self._text)}, score {self._score:.1f}>"
