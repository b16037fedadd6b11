"""Checks of the arguments that several solvers share."""

import numbers
import operator
import random
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

import numpy as np

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.runtime._watch import Watch

T = TypeVar("T")


def whole_number(name: str, value: Any, least: int = 0, most: int | None = None) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    number = operator.index(value)
    if number < least:
        raise InputError(f"{name} must be at least {least:,}.")
    if most is not None and number > most:
        raise InputError(f"{name} must be at most {most:,}.")
    return number


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {type(value).__name__}")
    return bool(value)


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")
    return value


def mapping(name: str, value: object) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise TypeError(f"{name} must be a dict, not {type(value).__name__}")
    return value


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    choice = instance(name, value, str)
    if choice not in choices:
        raise InputError(
            f"{name} must be one of {', '.join(map(repr, choices))}, not {quoted(choice)}."
        )
    return choice


def seconds(timeout: Any) -> float | None:
    if timeout is None:
        return None
    if isinstance(timeout, bool) or not isinstance(timeout, numbers.Real):
        raise TypeError(f"timeout must be a number of seconds, not {type(timeout).__name__}")
    is_nan = timeout != timeout  # math.isnan would overflow on a huge int.
    if timeout < 0 or is_nan:
        raise InputError("timeout must be 0 seconds or more.")
    return float(timeout) if timeout < 1e300 else None


def watch_for(timeout: Any) -> Watch:
    """A watch whose time starts now."""
    return Watch(seconds(timeout))


def seeded(seed: Any) -> Callable[[], float]:
    """A function that gives random floats from 0 up to 1.

    Of Python's random numbers, only random() is promised to stay the same for a seed.
    """
    if seed is not None:
        seed = whole_number("seed", seed)
    return random.Random(seed).random
