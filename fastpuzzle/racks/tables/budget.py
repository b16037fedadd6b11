"""Keeps the shelves and tables of one index within a number of bytes."""

from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

from fastpuzzle.racks.tables.planning import Plan
from fastpuzzle.runtime._watch import BuildLock

LEAST_BYTES = 120_000_000
BYTES_PER_WORD = 100
_STARTING_SHARE = 0.22
_BYTES_PER_RACK = 200


class Entry:
    """The place in a cache of one shelf or table, which serves racks of up to `size` tiles."""

    def __init__(self, size: int) -> None:
        self.size, self.last_used, self.was_evicted = size, 0, False
        self.is_pinned = False
        """Whether it is settled, and so neither evicted nor planned again."""
        self.clear()

    def clear(self) -> None:
        self.route: Any = None
        self.plan: Plan | None = None
        self.racks = self.next_review = 0
        """The racks seen, and the count at which to plan again."""


class Budget:
    """Evicts the least recently used. A kernel keeps what it is reading alive until it is done.

    Small jobs get a share of the `limit`. The allowance rises with batch size and after rebuilds.
    """

    def __init__(self, words: int, limit: int | None = None) -> None:
        self.limit = max(LEAST_BYTES, BYTES_PER_WORD * words) if limit is None else limit
        self.is_given = limit is not None
        self.building = BuildLock()
        self._allowance, self._batch_allowance = _STARTING_SHARE * self.limit, 0.0
        # Weak, so that the tables of an evicted filter go with it.
        self._sizes: WeakKeyDictionary[Entry, int] = WeakKeyDictionary()
        self._clock = count(1)

    def expect(self, racks: float) -> None:
        self._batch_allowance = max(self._batch_allowance, _BYTES_PER_RACK * racks)

    def touch(self, entry: Entry) -> None:
        entry.last_used = next(self._clock)

    def store(self, entry: Entry, route: Any) -> None:
        """Call this while `building`."""
        if self._sizes.pop(entry, None) is None and entry.was_evicted:
            self._allowance += route.nbytes
        self.make_room(route.nbytes)
        self._sizes[entry], entry.route = route.nbytes, route
        self.touch(entry)

    @property
    def pinned_bytes(self) -> int:
        return sum(size for entry, size in list(self._sizes.items()) if entry.is_pinned)

    def make_room(self, nbytes: int) -> None:
        allowed = min(self._allowance + self._batch_allowance + self.pinned_bytes, self.limit)
        sizes = dict(self._sizes.items())
        excess = sum(sizes.values()) + nbytes - allowed
        for oldest in sorted(
            (e for e in sizes if not e.is_pinned), key=lambda entry: entry.last_used
        ):
            if excess <= 0:
                break
            excess -= self.evict(oldest)

    def evict(self, entry: Entry) -> int:
        """Returns the bytes that it took."""
        entry.clear()
        entry.was_evicted = True
        return self._sizes.pop(entry)
