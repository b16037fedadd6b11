"""Checks the weights of a tally's racks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import InputError, counted

_LARGEST_SUM = 2**63 - 1
_PAST_THE_LIMIT = "The weights add up to more than 2**63 - 1. Pass them as floats."


def checked_weights(weights: Any, racks: int) -> NDArray[Any]:
    """An array of int64 or of float64, whose sums cannot overflow. A masked weight is 0."""
    array = np.asarray(weights.filled(0) if hasattr(weights, "filled") else weights)
    # NumPy turns a list of Python's ints into floats or objects if one is past 64 bits.
    if array.dtype.kind in "fO" and array.ndim == 1 and _are_huge_ints(weights, array):
        raise InputError(_PAST_THE_LIMIT)
    if array.dtype.kind not in "biuf" or array.ndim != 1:
        raise TypeError("weights must have an int of up to 64 bits, or a float, for each rack")
    if len(array) != racks:
        raise InputError(
            f"Each rack needs a weight, but got {counted(len(array), 'weight')} for "
            f"{counted(racks, 'rack')}."
        )
    if array.dtype.kind == "f":
        if not np.isfinite(array).all():
            position = int(np.argmin(np.isfinite(array)))
            raise InputError(f"weights[{position}] is {array[position]}, which is no number.")
        return np.ascontiguousarray(array, np.float64)
    # Adding Python's own ints is exact, but slow, so it is left for sums near the limit.
    is_near = np.abs(array, dtype=np.float64).sum() > _LARGEST_SUM / 2
    if is_near and sum(map(abs, array.tolist())) > _LARGEST_SUM:
        raise InputError(_PAST_THE_LIMIT)
    return np.ascontiguousarray(array, np.int64)


def _are_huge_ints(weights: Any, array: NDArray[Any]) -> bool:
    are_ints = all(isinstance(weight, int | np.integer) for weight in weights)
    return are_ints and sum(map(abs, array.tolist())) > _LARGEST_SUM
