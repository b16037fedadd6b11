"""Decryption: one reading of a cryptogram."""

from dataclasses import dataclass
from typing import Any, Self

from fastpuzzle.errors import quoted
from fastpuzzle.stored import Value


# The slots are written out: with slots=True, setting `key` raises TypeError on Python 3.11.
@dataclass(frozen=True, eq=False, repr=False)
class Decryption(Value):
    """One reading of a cryptogram.

    Attributes:
        text: The plain text, with the cryptogram's case and punctuation.
        score: Higher is likelier. It only ranks readings of one text.
        unknown: The different words of the text that the word list lacks.
        doubtful: The signs, as in `key`, that a close rival reading reads otherwise.
    """

    __slots__ = ("_key", "doubtful", "score", "text", "unknown")
    _stored_as = "Decryption", 3

    text: str
    _key: tuple[tuple[str, str], ...]
    score: float
    unknown: tuple[str, ...]
    doubtful: tuple[str, ...]

    def _inputs(self) -> tuple[Any, ...]:
        return *self._identity(), self.unknown, self.doubtful

    def _identity(self) -> tuple[Any, ...]:
        return self.text, self._key, self.score

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        # Earlier formats lack `doubtful`, or both that and `unknown`.
        text, key, score, unknown, doubtful, *_ = *inputs, (), ()
        return cls(text, key, score, unknown, doubtful)

    @property
    def key(self) -> dict[str, str]:
        """The plain letter of each sign."""
        return dict(self._key)

    def to_dict(self) -> dict[str, Any]:
        """Give the fields as plain values, as the command prints them in JSON.

        Returns:
            A new dict.
        """
        return {
            "text": self.text,
            "key": self.key,
            "score": round(self.score, 2),
            "unknown": list(self.unknown),
            "doubtful": list(self.doubtful),
        }

    def __repr__(self) -> str:
        return f"<Decryption {quoted(self.text)}, score {self.score:.1f}>"
