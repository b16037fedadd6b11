"""What a search of racks returns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastpuzzle.errors import counted
from fastpuzzle.racks._plays import PlayFields
from fastpuzzle.racks.weights import checked_weights
from fastpuzzle.runtime.arrays import frozen, run_numbers
from fastpuzzle.runtime.arrow import arrow_numbers
from fastpuzzle.runtime.extras import require
from fastpuzzle.runtime.indexing import item_or_items
from fastpuzzle.stored import Stored, Value
from fastpuzzle.text.printed_tables import html_table
from fastpuzzle.words._packed import WordRuns
from fastpuzzle.words.arrow_words import word_array, word_column
from fastpuzzle.words.lexicon import Lexicon

PLAY_FIELDS = "word", "score", "spelling", "leave", "start"
ROWS_SHOWN = 10
"""In a notebook"""
_WORDS_SHOWN = 12


@dataclass(frozen=True, eq=False, repr=False)
class Matches(Stored):
    """The words of many racks, as flat arrays. `matches[i]` makes the strings of rack i.

    Attributes:
        lexicon: The lexicon that the ids refer to.
        ids: The word ids of all the racks, one rack after another.
        offsets: Rack i has the words `ids[offsets[i]:offsets[i + 1]]`.
    """

    # With slots=True, assigning to a property would raise TypeError instead of AttributeError.
    __slots__ = ("__dict__", "ids", "lexicon", "offsets")
    _stored_as = "Matches", 1

    lexicon: Lexicon
    ids: NDArray[np.int32]
    offsets: NDArray[np.int64]

    def __post_init__(self) -> None:
        object.__setattr__(self, "ids", frozen(self.ids))
        object.__setattr__(self, "offsets", frozen(self.offsets))

    def _inputs(self) -> tuple[Any, ...]:
        return self.lexicon, self.ids, self.offsets

    @cached_property
    def _runs(self) -> WordRuns:
        ids = np.ascontiguousarray(self.ids, np.int32)
        return WordRuns(self.lexicon._packed, ids, np.ascontiguousarray(self.offsets, np.int64))

    @property
    def counts(self) -> NDArray[np.int64]:
        """How many words each rack makes."""
        return frozen(np.diff(self.offsets))

    def to_arrow(self) -> Any:
        """Hand the words to Arrow, without copying the ids.

        Returns:
            A pyarrow large list of dictionary-encoded words, with a list for each rack.

        Raises:
            ImportError: pyarrow is not installed.
        """
        pa = require("pyarrow", "arrow")
        ids = arrow_numbers(self.ids)
        words = pa.DictionaryArray.from_arrays(ids, word_array(self.lexicon), safe=False)
        return pa.LargeListArray.from_arrays(arrow_numbers(self.offsets), words)

    def to_table(self) -> Any:
        """Give each word a row, to join it with other data.

        Returns:
            A pyarrow table with the columns position (that of the rack), id and word.

        Raises:
            ImportError: pyarrow is not installed.
        """
        return require("pyarrow", "arrow").table(word_rows(self.lexicon, self.ids, self.offsets))

    def sum(self, values: ArrayLike) -> NDArray[Any]:
        """Add up some value of each rack's words.

        Args:
            values: A number for each word of the lexicon, by id. Fill any nulls first.

        Returns:
            An array with a sum for each rack: int64, or float64 for values that are floats.

        Raises:
            InputError: The values do not match the lexicon, or one is not finite.

        >>> from fastpuzzle import RackIndex
        >>> RackIndex(["at", "tea"]).search(["eat", "cat", "ox"]).sum([10, 1]).tolist()
        [11, 10, 0]
        """
        checked = checked_weights(values, len(self.lexicon), "value", "word")
        totals = np.empty(len(self), checked.dtype)
        self._runs.sums(checked, totals)
        return frozen(totals)

    def __arrow_array__(self, type: object = None) -> Any:
        """`pyarrow.array` asks for this first. `pyarrow.record_batch` asks for the next."""
        return self.to_arrow() if type is None else self.to_arrow().cast(type)

    def __arrow_c_device_array__(self, requested_schema: object = None, **options: Any) -> Any:
        batch = require("pyarrow", "arrow").record_batch({"words": self.to_arrow()})
        return batch.__arrow_c_device_array__(requested_schema, **options)

    def __arrow_c_array__(self, requested_schema: object = None) -> Any:
        return self.to_arrow().__arrow_c_array__(requested_schema)

    def __arrow_c_stream__(self, requested_schema: object = None) -> Any:
        """A table with the one column `words`, for readers that take only tables."""
        table = require("pyarrow", "arrow").table({"words": self.to_arrow()})
        return table.__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @overload
    def __getitem__(self, position: SupportsIndex) -> list[str]: ...
    @overload
    def __getitem__(self, position: slice) -> list[list[str]]: ...
    def __getitem__(self, position: SupportsIndex | slice) -> list[str] | list[list[str]]:
        return item_or_items(position, len(self), self._runs.strings, "rack", "batch")

    def __iter__(self) -> Iterator[list[str]]:
        return map(self._runs.strings, range(len(self)))

    def __repr__(self) -> str:
        return f"<Matches: {counted(len(self), 'rack')}, {counted(len(self.ids), 'word')}>"

    def _repr_html_(self) -> str:
        counts = self.counts[:ROWS_SHOWN].tolist()
        words = []
        for start, count in zip(self.offsets, counts, strict=False):
            first = [self.lexicon[word] for word in self.ids[start:][: min(count, _WORDS_SHOWN)]]
            words.append(" ".join(first) + (" ..." if count > _WORDS_SHOWN else ""))
        columns = {">Rack": range(len(counts)), ">Count": counts, "Words": words}
        return first_rows(columns, self)


def word_rows(
    lexicon: Lexicon, ids: NDArray[np.int32], offsets: NDArray[np.int64]
) -> dict[str, Any]:
    """The Arrow columns that say, for each word of some racks, whose it is and which."""
    return {
        "position": arrow_numbers(run_numbers(offsets)),
        "id": arrow_numbers(ids),
        "word": word_column(lexicon, ids),
    }


def score_column(scores: NDArray[np.int32], has_scores: bool) -> Any:
    return arrow_numbers(scores, None if has_scores else np.zeros(len(scores), bool))


def first_rows(columns: dict[str, Iterable[object]], whole: object) -> str:
    """A table for a notebook, with the size of the whole result below it."""
    cells = {heading: list(map(str, column)) for heading, column in columns.items()}
    return html_table(cells, repr(whole).strip("<>"))


@dataclass(frozen=True, eq=False, repr=False)
class BestPlays(Stored):
    """Each rack's best play. A rack without one has the id -1, 0 for its figures, and no word.

    Attributes:
        ids: The position of each word in the index's lexicon.
        scores: The score of each play, with the bingo bonus, or 0 if the tiles have no values.
        lengths: How many tiles each play lays.
    """

    __slots__ = ("__dict__", "_has_scores", "_lexicon", "ids", "lengths", "scores")
    _stored_as = "BestPlays", 2

    _lexicon: Lexicon
    ids: NDArray[np.int32]
    scores: NDArray[np.int32]
    lengths: NDArray[np.int32]
    _has_scores: bool

    def __post_init__(self) -> None:
        object.__setattr__(self, "ids", frozen(self.ids))
        object.__setattr__(self, "scores", frozen(self.scores))
        object.__setattr__(self, "lengths", frozen(self.lengths))

    def _inputs(self) -> tuple[Any, ...]:
        return self._lexicon, self.ids, self.scores, self.lengths, self._has_scores

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        lexicon, ids, scores, lengths, *later = inputs
        # Format 1 does not say whether there are scores.
        return cls(lexicon, ids, scores, lengths, later[0] if later else True)

    @cached_property
    def words(self) -> list[str | None]:
        """The words as strings. The list is made on first use, and is then the same each time."""
        found = self.ids[self.ids >= 0]
        runs = WordRuns(self._lexicon._packed, found, np.array([0, len(found)], np.int64))
        words = np.full(len(self), None, object)
        words[self.ids >= 0] = np.array(runs.strings(0), object)
        return list(words.tolist())

    def to_arrow(self) -> Any:
        """Hand the plays to Arrow.

        Returns:
            A pyarrow table with the columns word, score and length. The scores are null if the
            tiles have no values.

        Raises:
            ImportError: pyarrow is not installed.
        """
        columns = {
            "word": word_column(self._lexicon, self.ids),
            "score": score_column(self.scores, self._has_scores),
            "length": arrow_numbers(self.lengths),
        }
        return require("pyarrow", "arrow").table(columns)

    def __arrow_c_stream__(self, requested_schema: object = None) -> Any:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<BestPlays: {counted(len(self), 'rack')}, top score {self.scores.max(initial=0)}>"

    def _repr_html_(self) -> str:
        ids = self.ids[:ROWS_SHOWN]
        columns: dict[str, Iterable[object]] = {
            ">Rack": range(len(ids)),
            "Word": [self._lexicon[word] if word >= 0 else "" for word in ids],
            ">Score": self.scores[:ROWS_SHOWN] if self._has_scores else [],
            ">Length": self.lengths[:ROWS_SHOWN],
        }
        return first_rows(columns, self)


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
        """The tiles' values, with 0 for a blank, and the bingo bonus; or 0 if they have none."""
        return self._score or 0

    @property
    def spelling(self) -> str:
        """The tiles in upper case, with blanks in lower case."""
        return self._spelling

    @property
    def leave(self) -> str | None:
        """The tiles that stay on the rack, as rack text. None if its pickle lacks them."""
        return self._leave

    @property
    def start(self) -> int | None:
        """The square of the first letter, counted from 0, or None without a row."""
        return self._start

    def to_dict(self) -> dict[str, Any]:
        """Give the fields as plain values, as the command prints them in JSON.

        Returns:
            A new dict. Its score is None if the tiles have no values.
        """
        return dict(zip(PLAY_FIELDS, self._inputs(), strict=True))

    def __repr__(self) -> str:
        start = "" if self._start is None else f", start={self._start}"
        return f"Play(word={self._word!r}, score={self.score}, spelling={self._spelling!r}{start})"
