"""PlayLists: the ranked plays of many racks."""

from collections.abc import Iterable, Iterator
from typing import Any, Self, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import counted
from fastpuzzle.racks._plays import PlayMaker
from fastpuzzle.racks.engine._selection import Scorer
from fastpuzzle.racks.engine.batch_search import Ranked
from fastpuzzle.racks.results import ROWS_SHOWN, Play, first_rows, score_column, word_rows
from fastpuzzle.runtime.arrays import frozen
from fastpuzzle.runtime.arrow import arrow_numbers
from fastpuzzle.runtime.extras import require
from fastpuzzle.runtime.indexing import item_or_items
from fastpuzzle.stored import Stored
from fastpuzzle.text.letters import upper
from fastpuzzle.tiles.alphabet import Alphabet
from fastpuzzle.tiles.batch import text_at
from fastpuzzle.tiles.notation import in_a_rack
from fastpuzzle.words.lexicon import Lexicon


def new_play_maker(lexicon: Lexicon, alphabet: Alphabet) -> "PlayMaker[Play]":
    notation = alphabet.notation
    return PlayMaker(
        Scorer(alphabet.words, alphabet.values()),
        alphabet.has_values,
        lexicon._packed,
        alphabet.parser,
        [(upper(tile, notation.turkic), tile, in_a_rack(tile)) for tile in notation.tiles],
        notation.blank,
        notation.unplayable,
        Play,
    )


class PlayLists(Stored):
    """The plays of each rack, best first. `lists[i]` makes a Play of each of those of rack i.

    The arrays have all the racks' plays, end to end.
    """

    __slots__ = ("_alphabet", "_lexicon", "_maker", "_racks", "_ranked")
    _stored_as = "PlayLists", 1

    def __init__(
        self,
        lexicon: Lexicon,
        alphabet: Alphabet,
        maker: "PlayMaker[Play]",
        racks: Any,
        ranked: Ranked,
    ) -> None:
        self._lexicon = lexicon
        self._alphabet = alphabet
        self._maker = maker
        self._racks = racks
        self._ranked = ranked

    def _inputs(self) -> tuple[Any, ...]:
        notation = self._alphabet.notation
        tiles = self._alphabet.tile_set, notation.blank_chars, notation.ignore_accents
        counts = np.diff(self.offsets).tolist()
        racks = [text_at(self._racks, at) if count else "" for at, count in enumerate(counts)]
        return self._lexicon, tiles, racks, self.ids, self.scores, self.lengths, self.offsets

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        lexicon, tiles, racks, ids, scores, lengths, offsets = inputs
        alphabet = Alphabet(lexicon, *tiles)
        ranked = Ranked(frozen(ids), frozen(scores), frozen(lengths), frozen(offsets))
        return cls(lexicon, alphabet, new_play_maker(lexicon, alphabet), racks, ranked)

    @property
    def offsets(self) -> NDArray[np.int64]:
        """Rack i has the plays from `offsets[i]` up to `offsets[i + 1]`."""
        return frozen(self._ranked.offsets)

    @property
    def ids(self) -> NDArray[np.int32]:
        """The position of each play's word in the index's lexicon."""
        return frozen(self._ranked.ids)

    @property
    def scores(self) -> NDArray[np.int32]:
        """The score of each play, with the bingo bonus, or 0 if the tiles have no values."""
        return frozen(self._ranked.scores)

    @property
    def lengths(self) -> NDArray[np.int32]:
        """How many tiles each play lays."""
        return frozen(self._ranked.lengths)

    def to_arrow(self) -> Any:
        """Hand the plays to Arrow.

        Returns:
            A pyarrow table with a row for each play. Its columns are position (that of the rack),
            id, word, score and length. The scores are null if the tiles have no values.

        Raises:
            ImportError: pyarrow is not installed.
        """
        columns = word_rows(self._lexicon, self.ids, self.offsets)
        columns["score"] = score_column(self.scores, self._alphabet.has_values)
        columns["length"] = arrow_numbers(self.lengths)
        return require("pyarrow", "arrow").table(columns)

    def __arrow_c_stream__(self, requested_schema: object = None) -> Any:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def _plays(self, rack: int, most: int | None = None) -> list[Play]:
        ids, scores, _, offsets, _ = self._ranked
        at = slice(offsets[rack], offsets[rack + 1])
        if at.start == at.stop:
            return []
        return self._maker.as_plays(text_at(self._racks, rack), ids[at][:most], scores[at][:most])

    def __len__(self) -> int:
        return len(self._ranked.offsets) - 1

    @overload
    def __getitem__(self, position: SupportsIndex) -> list[Play]: ...
    @overload
    def __getitem__(self, position: slice) -> list[list[Play]]: ...
    def __getitem__(self, position: SupportsIndex | slice) -> list[Play] | list[list[Play]]:
        return item_or_items(position, len(self), self._plays, "rack", "batch")

    def __iter__(self) -> Iterator[list[Play]]:
        return map(self._plays, range(len(self)))

    def __repr__(self) -> str:
        return f"<PlayLists: {counted(len(self), 'rack')}, {counted(len(self.ids), 'play')}>"

    def _repr_html_(self) -> str:
        rows = range(min(len(self.ids), ROWS_SHOWN))
        racks = (np.searchsorted(self.offsets, rows, "right") - 1).tolist()
        plays = [
            play for rack in sorted(set(racks)) for play in self._plays(rack, racks.count(rack))
        ]
        columns: dict[str, Iterable[object]] = {
            ">Rack": racks,
            "Word": [play.word for play in plays],
            ">Score": [play.score for play in plays if self._alphabet.has_values],
            "Spelling": [play.spelling for play in plays],
            "Leave": [play.leave for play in plays],
        }
        return first_rows(columns, self)
