"""Pickling. A pickle holds a public class's name, a format version and plain inputs.

Stored pickles name `restore` by its module and name, so neither may ever change.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

import fastpuzzle
from fastpuzzle.errors import InputError

Scalar = TypeVar("Scalar", bound=np.generic)

FORMAT_VERSION = 1


class Stored:
    """A base for classes that pickle as the plain values from `_inputs`."""

    __slots__ = ()

    def _inputs(self) -> tuple[Any, ...]:
        raise NotImplementedError

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Any:
        return cls(*inputs)

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        public = next(
            kind for kind in type(self).__mro__ if kind.__module__.startswith("fastpuzzle.")
        )
        return restore, (public.__name__, FORMAT_VERSION, *self._inputs())


class Value(Stored):
    """A stored class whose inputs are hashable, and decide whether two are equal."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return self._inputs() == other._inputs()

    def __hash__(self) -> int:
        return hash(self._inputs())


def restore(name: str, version: int, *inputs: Any) -> Any:
    if version != FORMAT_VERSION:
        raise InputError(
            f"This {name} was saved in format {version}, and this fastpuzzle reads format "
            f"{FORMAT_VERSION}. Upgrade fastpuzzle."
        )
    return getattr(fastpuzzle, name)._from_inputs(*inputs)


def frozen(array: NDArray[Scalar]) -> NDArray[Scalar]:
    """The array, read-only like every array in a result. Unpickled, it may be misaligned."""
    array = np.require(array, requirements="A")
    array.flags.writeable = False
    return array
