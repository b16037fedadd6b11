"""What a search of racks returns."""

import operator
from collections.abc import Iterator, Sequence
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import counted
from fastpuzzle.lexicon import Lexicon
from fastpuzzle.stored import Stored, frozen


class Matches(Stored, Sequence[list[str]]):
    """The words of many racks, as flat arrays. `matches[i]` makes the strings of rack i."""

    __slots__ = ("_ids", "_lexicon", "_offsets")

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
        return self._lexicon._packed.take(self._ids[self._offsets[rack] : self._offsets[rack + 1]])

    def __iter__(self) -> Iterator[list[str]]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Matches: {counted(len(self), 'rack')}, {counted(len(self._ids), 'word')}>"
