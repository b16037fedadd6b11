"""The arrays that results hold."""

from typing import Any, TypeVar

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
