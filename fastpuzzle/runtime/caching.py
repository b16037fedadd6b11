"""Values that are built when they are first needed, and then cached."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Generic, ParamSpec, TypeVar

from fastpuzzle.runtime._watch import BuildLock

T = TypeVar("T")
P = ParamSpec("P")


def cached_check(check: Callable[P, T]) -> Callable[P, T]:
    """Put an LRU cache on a function that checks arguments. Unhashable ones bypass the cache."""
    cached: Any = lru_cache(64, typed=True)(check)

    def checked(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return cached(*args, **kwargs)  # type: ignore[no-any-return]
        except TypeError:
            pass
        return check(*args, **kwargs)

    return checked


class Lazy(Generic[T]):
    """Calling it gives the result of `build()`, which runs once however many threads ask."""

    __slots__ = ("_build", "_building", "_value")

    def __init__(self, build: Callable[[], T]) -> None:
        self._build = build
        self._building = BuildLock()
        self._value: T | None = None

    def __call__(self) -> T:
        if self._value is None:
            with self._building.held():
                if self._value is None:
                    self._value = self._build()
        return self._value


class RecentCache(Generic[T]):
    """A tiny LRU cache. It compares keys, which for long ones is far quicker than hashing them.

    One use is for unpickled objects, since a process pool sends an index with each task.
    """

    def __init__(self, size: int = 4) -> None:
        self._size = size
        self._pairs: list[tuple[object, T]] = []  # the most recent last
        self._building = BuildLock()

    def get(self, key: object, build: Callable[[], T]) -> T:
        with self._building.held():
            for pair in self._pairs:
                if pair[0] == key:
                    break
            else:
                pair = key, build()
            others = [other for other in self._pairs if other is not pair]
            self._pairs = [*others, pair][-self._size :]
            return pair[1]
