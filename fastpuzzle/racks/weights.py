"""Checks the numbers that get added up: a weight for each rack, or a value for each word."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import InputError, counted

_LARGEST_SUM = 2**63 - 1


def checked_weights(weights: Any, count: int, noun: str, owner: str) -> NDArray[Any]:
    """An array of int64 or of float64, whose sums cannot overflow. A masked number is 0.

    Messages speak of a `noun` for each `owner`, such as a weight for each rack.
    """
    past_the_limit = f"The {noun}s add up to more than 2**63 - 1. Pass them as floats."
    array = np.asarray(weights.filled(0) if hasattr(weights, "filled") else weights)
    # NumPy turns a list of Python's ints into floats or objects if one is past 64 bits.
    if array.dtype.kind in "fO" and array.ndim == 1 and _are_huge_ints(weights, array):
        raise InputError(past_the_limit)
    if array.dtype.kind not in "biuf" or array.ndim != 1:
        raise TypeError(f"{noun}s must have an int of up to 64 bits, or a float, for each {owner}")
    if len(array) != count:
        raise InputError(
            f"Each {owner} needs a {noun}, but got {counted(len(array), noun)} for "
            f"{counted(count, owner)}."
        )
    if array.dtype.kind == "f":
        if not np.isfinite(array).all():
            position = int(np.argmin(np.isfinite(array)))
            raise InputError(f"{noun}s[{position}] is {array[position]}, which is no number.")
        return np.ascontiguousarray(array, np.float64)
    # Adding Python's own ints is exact, but slow, so it is left for sums near the limit.
    is_near = np.abs(array, dtype=np.float64).sum() > _LARGEST_SUM / 2
    if is_near and sum(map(abs, array.tolist())) > _LARGEST_SUM:
        raise InputError(past_the_limit)
    return np.ascontiguousarray(array, np.int64)


def _are_huge_ints(weights: Any, array: NDArray[Any]) -> bool:
    are_ints = all(isinstance(weight, int | np.integer) for weight in weights)
    return are_ints and sum(map(abs, array.tolist())) > _LARGEST_SUM
