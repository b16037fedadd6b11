"""Pickling. A pickle holds a public class's name, a format version and plain inputs.

Stored pickles name `restore` by its module and name, so neither may ever change.
"""

from collections.abc import Callable
from typing import Any, ClassVar

import fastpuzzle
from fastpuzzle.errors import InputError


class Stored:
    """A base for classes that pickle as the plain values from `_inputs`.

    Each has a `_stored_as`: its public name, and the version of its inputs. `_from_inputs` must
    take the inputs of that version and of every earlier one.
    """

    __slots__ = ()
    _stored_as: ClassVar[tuple[str, int]]

    def _inputs(self) -> tuple[Any, ...]:
        raise NotImplementedError

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Any:
        return cls(*inputs)

    @classmethod
    def _migrated(cls, version: int, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        """The inputs for `_from_inputs`, where an earlier version's meant something else."""
        return inputs

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        return restore, (*self._stored_as, *self._inputs())


class Value(Stored):
    """A stored class whose inputs are hashable, and by default decide whether two are equal."""

    __slots__ = ()

    def _identity(self) -> tuple[Any, ...]:
        return self._inputs()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())


def restore(name: str, version: int, *inputs: Any) -> Any:
    kind = getattr(fastpuzzle, name, None)
    if not isinstance(kind, type) or not issubclass(kind, Stored):
        raise InputError(f"This fastpuzzle has no {name}. It may be from a later release.")
    newest = kind._stored_as[1]
    if not isinstance(version, int) or version < 1:
        raise InputError(f"This saved {name} is damaged: there is no format {version!r}.")
    if version > newest:
        raise InputError(
            f"This {name} was saved in format {version}, and this fastpuzzle reads up to format "
            f"{newest}. Upgrade fastpuzzle."
        )
    return kind._from_inputs(*kind._migrated(version, inputs))
