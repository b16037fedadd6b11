"""What a search of racks returns."""

import operator
from collections.abc import Iterator
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import counted
from fastpuzzle.racks._plays import PlayFields
from fastpuzzle.runtime.arrays import frozen
from fastpuzzle.runtime.extras import require
from fastpuzzle.stored import Stored, Value
from fastpuzzle.words.lexicon import Lexicon, word_array


class Matches(Stored):
    """The words of many racks, as flat arrays. `matches[i]` makes the strings of rack i."""

    __slots__ = ("_ids", "_lexicon", "_offsets")
    _stored_as = "Matches", 1

    def __init__(
        self, lexicon: Lexicon, ids: NDArray[np.int32], offsets: NDArray[np.int64]
    ) -> None:
        self._lexicon, self._ids, self._offsets = lexicon, frozen(ids), frozen(offsets)

    def _inputs(self) -> tuple[Any, ...]:
        return self._lexicon, self._ids, self._offsets

    @property
    def lexicon(self) -> Lexicon:
        """What the ids refer to."""
        return self._lexicon

    @property
    def ids(self) -> NDArray[np.int32]:
        """The word ids of all the racks, one rack after another."""
        return self._ids

    @property
    def offsets(self) -> NDArray[np.int64]:
        """Rack i has the words `ids[offsets[i]:offsets[i + 1]]`."""
        return self._offsets

    @property
    def counts(self) -> NDArray[np.int64]:
        """How many words each rack makes."""
        return frozen(np.diff(self._offsets))

    def to_arrow(self) -> Any:
        """Hand the words to Arrow, without copying the ids.

        Returns:
            A pyarrow large list of dictionary-encoded words, with a list for each rack.

        Raises:
            ImportError: pyarrow is not installed.
        """
        pa = require("pyarrow", "arrow")
        words = pa.DictionaryArray.from_arrays(self._ids, word_array(self._lexicon), safe=False)
        return pa.LargeListArray.from_arrays(self._offsets, words)

    def __arrow_c_array__(self, requested_schema: object = None) -> Any:
        return self.to_arrow().__arrow_c_array__(requested_schema)

    def __arrow_c_stream__(self, requested_schema: object = None) -> Any:
        """A table with the one column `words`, for readers that take only tables."""
        table = require("pyarrow", "arrow").table({"words": self.to_arrow()})
        return table.__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, position: SupportsIndex) -> list[str]: ...
    @overload
    def __getitem__(self, position: slice) -> list[list[str]]: ...
    def __getitem__(self, position: SupportsIndex | slice) -> list[str] | list[list[str]]:
        if isinstance(position, slice):
            return [self[rack] for rack in range(len(self))[position]]
        rack = operator.index(position)
        if not -len(self) <= rack < len(self):
            raise IndexError(f"rack {rack} is outside a batch of {counted(len(self), 'rack')}")
        rack %= len(self)
        ids = self._ids[self._offsets[rack] : self._offsets[rack + 1]]
        return self._lexicon._packed.take(ids)

    def __iter__(self) -> Iterator[list[str]]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Matches: {counted(len(self), 'rack')}, {counted(len(self._ids), 'word')}>"


class BestPlays(Stored):
    """Each rack's best play. A rack without one has the id -1, 0 for its figures, and no word."""

    __slots__ = ("_ids", "_lengths", "_lexicon", "_scores")
    _stored_as = "BestPlays", 1

    def __init__(
        self,
        lexicon: Lexicon,
        ids: NDArray[np.int32],
        scores: NDArray[np.int32],
        lengths: NDArray[np.int32],
    ) -> None:
        self._lexicon = lexicon
        self._ids, self._scores, self._lengths = frozen(ids), frozen(scores), frozen(lengths)

    def _inputs(self) -> tuple[Any, ...]:
        return self._lexicon, self._ids, self._scores, self._lengths

    @property
    def ids(self) -> NDArray[np.int32]:
        """The position of each word in the index's lexicon."""
        return self._ids

    @property
    def scores(self) -> NDArray[np.int32]:
        """The score of each play, with the bingo bonus."""
        return self._scores

    @property
    def lengths(self) -> NDArray[np.int32]:
        """How many tiles each play lays."""
        return self._lengths

    @property
    def words(self) -> list[str | None]:
        """The words as strings, which are made anew on each use."""
        found = self._ids >= 0
        words = np.full(len(self), None, object)
        words[found] = np.array(self._lexicon._packed.take(self._ids[found]), object)
        return list(words.tolist())

    def to_arrow(self) -> Any:
        """Hand the plays to Arrow.

        Returns:
            A pyarrow table with the columns word, score and length.

        Raises:
            ImportError: pyarrow is not installed.
        """
        pa = require("pyarrow", "arrow")
        words = word_array(self._lexicon).take(pa.array(self._ids, mask=self._ids < 0))
        return pa.table({"word": words, "score": self._scores, "length": self._lengths})

    def __arrow_c_stream__(self, requested_schema: object = None) -> Any:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return len(self._ids)

    def __repr__(self) -> str:
        return f"<BestPlays: {counted(len(self), 'rack')}, top score {self._scores.max(initial=0)}>"


class Play(PlayFields, Value):
    """A word as one rack lays it."""

    __slots__ = ()
    _stored_as = "Play", 2

    def _inputs(self) -> tuple[Any, ...]:
        return self._word, self._score, self._spelling, self._leave, self._start

    def _identity(self) -> tuple[Any, ...]:
        return self._word, self._score, self._spelling, self._start

    @property
    def word(self) -> str:
        """The word, as the lexicon spells it."""
        return self._word

    @property
    def score(self) -> int:
        """The tiles' values, with 0 for a blank, and the bingo bonus."""
        return self._score

    @property
    def spelling(self) -> str:
        """The tiles in upper case, with blanks in lower case."""
        return self._spelling

    @property
    def leave(self) -> str | None:
        """The tiles that stay on the rack, as rack text. None only in a pickle from release 1.0."""
        return self._leave

    @property
    def start(self) -> int | None:
        """The square of the first letter, counted from 0, or None without a row."""
        return self._start

    def __repr__(self) -> str:
        start = "" if self._start is None else f", start={self._start}"
        return f"Play(word={self._word!r}, score={self._score}, spelling={self._spelling!r}{start})"
