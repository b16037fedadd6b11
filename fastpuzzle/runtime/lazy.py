"""Values that are built when they are first needed."""

from collections.abc import Callable
from typing import Generic, TypeVar

from fastpuzzle.runtime._watch import BuildLock

T = TypeVar("T")


class Lazy(Generic[T]):
    """Calling it gives the result of `build()`, which runs once however many threads ask."""

    __slots__ = ("_build", "_building", "_value")

    def __init__(self, build: Callable[[], T]) -> None:
        self._build, self._building = build, BuildLock()
        self._value: T | None = None

    def __call__(self) -> T:
        if self._value is None:
            with self._building:
                if self._value is None:
                    self._value = self._build()
        return self._value
