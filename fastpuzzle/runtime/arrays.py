"""The arrays that results hold."""

from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Scalar = TypeVar("Scalar", bound=np.generic)


def frozen(array: NDArray[Scalar]) -> NDArray[Scalar]:
    """The array, read-only like every array in a result. Unpickled, it may be misaligned."""
    array = np.require(array, requirements="A")
    array.flags.writeable = False
    return array


def extend(array: NDArray[Any], more: NDArray[Any]) -> None:
    """Grow an array in place, as joining would need room for both. It must have no views."""
    size = len(array)
    array.resize(size + len(more), refcheck=False)
    array[size:] = more


class Texts(NamedTuple):
    """Many strings, end to end in UTF-8. String i ends at `offsets[i + 1]`."""

    offsets: NDArray[np.int32] | NDArray[np.int64]
    data: NDArray[np.uint8]

    @classmethod
    def of(cls, strings: list[str]) -> "Texts":
        joined = "".join(strings)
        sizes = map(len, strings if joined.isascii() else map(str.encode, strings))
        offsets = np.zeros(len(strings) + 1, np.int64)
        np.cumsum(np.fromiter(sizes, np.int64, len(strings)), out=offsets[1:])
        return cls(offsets, np.frombuffer(joined.encode(), np.uint8))

    def strings(self) -> list[str]:
        data = self.data.tobytes()
        return [data[start:end].decode() for start, end in pairwise(self.offsets.tolist())]


def run_numbers(offsets: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each item of some runs, the number of its run."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int64), np.diff(offsets))
