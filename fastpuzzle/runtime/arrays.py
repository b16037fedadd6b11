"""The arrays that results hold."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Scalar = TypeVar("Scalar", bound=np.generic)


def frozen(array: NDArray[Scalar]) -> NDArray[Scalar]:
    """The array, read-only like every array in a result. Unpickled, it may be misaligned."""
    array = np.require(array, requirements="A")
    array.flags.writeable = False
    return array
