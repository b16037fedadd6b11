"""Move: tiles laid on a board, or exchanged."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

from fastpuzzle.boards.laying import Laying
from fastpuzzle.boards.rules import Rules, square_name
from fastpuzzle.stored import Value

KEYS = "word spelling square row column across score tiles leave cross_words equity"


class Details(NamedTuple):
    text: str
    tiles: str
    leave: str | None
    equity: float | None
    laid: tuple[tuple[int, int, str], ...] = ()
    """The row, the column and the text of each tile."""
    word: str | None = None
    spelling: str | None = None
    place: tuple[int, int, bool] | None = None
    cross_words: tuple[str, ...] = ()


class Move(Value):
    """A move with its score. Equal moves lay the same tiles on the same squares.

    An exchange has None for its word and its place.
    """

    __slots__ = ("_describe", "_packed", "_score", "_worked_out")
    _stored_as = "Move", 1

    def __init__(self, score: int, packed: int, describe: Callable[[int, int], Details]) -> None:
        """Most moves are never looked at, so their details are worked out on first use."""
        self._score, self._packed, self._describe = score, packed, describe
        self._worked_out: Details | None = None

    @property
    def _details(self) -> Details:
        if self._worked_out is None:
            self._worked_out = self._describe(self._score, self._packed)
        return self._worked_out

    def _inputs(self) -> tuple[Any, ...]:
        return self._score, *self._details

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        return cls(inputs[0], 0, lambda *_: Details(*inputs[1:]))

    def _identity(self) -> tuple[Any, ...]:
        return self._details.laid or (self._details.tiles,)

    @property
    def word(self) -> str | None:
        """The main word, as the list spells it."""
        return self._details.word

    @property
    def spelling(self) -> str | None:
        """The main word's tiles, with blanks in lower case."""
        return self._details.spelling

    @property
    def square(self) -> str | None:
        """The main word's first square: "8D" across, or "D8" down."""
        place = self._details.place
        return place and square_name(*place)

    @property
    def row(self) -> int | None:
        """That square's row, from 0."""
        place = self._details.place
        return place and place[0]

    @property
    def column(self) -> int | None:
        """That square's column, from 0."""
        place = self._details.place
        return place and place[1]

    @property
    def across(self) -> bool | None:
        """Whether the main word runs across, and not down."""
        place = self._details.place
        return place and place[2]

    @property
    def score(self) -> int:
        """The points for all its words, with any bonus."""
        return self._score

    @property
    def tiles(self) -> str:
        """The tiles that it takes from the rack, as rack text."""
        return self._details.tiles

    @property
    def leave(self) -> str | None:
        """The tiles that stay on the rack, or None if there was no rack."""
        return self._details.leave

    @property
    def cross_words(self) -> tuple[str, ...]:
        """The other words that it makes, in board order."""
        return self._details.cross_words

    @property
    def equity(self) -> float | None:
        """The score plus the leave's value, or None without a rack or leaves that suit."""
        return self._details.equity

    def __str__(self) -> str:
        return self._details.text

    def __repr__(self) -> str:
        return f"<Move {self}, {self._score}>"


def known_move(score: int, details: Details) -> Move:
    return Move(score, 0, lambda *_: details)


def details_of_laying(
    laying: Laying,
    word_for: Callable[[bytes], str],
    leave: Sequence[int] | None,
    equity: float | None,
) -> Details:
    faces = laying.rules._faces
    texts = zip(laying.tiles, faces.written(laying.tiles.values()), strict=True)
    return Details(
        str(laying),
        faces.rack_text(laying.kinds),
        None if leave is None else faces.rack_text(leave),
        equity,
        tuple((*divmod(square, laying.width), text) for square, text in texts),
        word_for(laying.codes(laying.main)),
        "".join(faces.written(laying.cells[square] for square in laying.main)),
        (laying.row, laying.column, laying.across),
        tuple(word_for(laying.codes(run)) for run in laying.crossing),
    )


def details_of_exchange(
    rules: Rules, kinds: Sequence[int], leave: Sequence[int] | None, equity: float | None
) -> Details:
    faces = rules._faces
    left = None if leave is None else faces.rack_text(leave)
    return Details(
        f"-{faces.in_capitals(sorted(kinds))}", faces.rack_text(sorted(kinds)), left, equity
    )
