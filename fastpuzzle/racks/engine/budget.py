"""Keeps the shelves and tables of one index within a number of bytes."""

from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

from fastpuzzle.racks.engine.planning import Plan
from fastpuzzle.runtime._watch import BuildLock

LEAST_BYTES = 120_000_000
BYTES_PER_WORD = 100
_STARTING_SHARE = 0.22
_BYTES_PER_RACK = 200
_ROOM_FOR_A_BATCH = 1.15  # times its planned routes, as it reads whole shelves too


class Entry:
    """The place in a cache of one route for racks of `size` tiles: some shelves, or a table."""

    def __init__(self, size: int, is_filtered: bool = False) -> None:
        self.size = size
        self.is_filtered = is_filtered
        """Whether its route has only the words that pass a user's filter."""
        self.last_used = 0
        self.was_evicted = False
        self.is_pinned = False
        """A pinned entry is neither evicted nor planned again."""
        self.clear()

    def clear(self) -> None:
        self.route: Any = None
        self.plan: Plan | None = None
        self.racks = 0
        """How many racks it has been asked for."""
        self.replan_at = 0
        """The number of racks at which to plan again."""


class Budget:
    """Evicts the least recently used. A kernel keeps what it is reading alive until it is done.

    Small jobs get a share of the `limit`. The allowance rises with batch size and after rebuilds.
    """

    def __init__(self, words: int, limit: int | None = None) -> None:
        self.limit = max(LEAST_BYTES, BYTES_PER_WORD * words) if limit is None else limit
        self.is_given = limit is not None
        self.building = BuildLock()
        self._allowance = _STARTING_SHARE * self.limit
        self._batch_allowance = 0.0
        # Weak, so that the tables of an evicted filter go with it.
        self._sizes: WeakKeyDictionary[Entry, int] = WeakKeyDictionary()
        self._clock = count(1)

    def expect(self, racks: float, nbytes: float = 0) -> None:
        """Allow for a batch of so many racks, whose routes take `nbytes`."""
        self._batch_allowance = max(self._batch_allowance, _BYTES_PER_RACK * racks)
        self._allowance = max(self._allowance, _ROOM_FOR_A_BATCH * nbytes)

    def touch(self, entry: Entry) -> None:
        entry.last_used = next(self._clock)

    def store(self, entry: Entry, route: Any) -> None:
        """Put a shelf or a table into an entry. The caller must hold the `building` lock."""
        old_size = self._sizes.pop(entry, None)
        if old_size is None and entry.was_evicted:
            # Having to rebuild it shows that the allowance was too small.
            self._allowance += route.nbytes
        self.make_room(route.nbytes)
        self._sizes[entry] = route.nbytes
        entry.route = route
        self.touch(entry)

    @property
    def pinned_bytes(self) -> int:
        return sum(size for entry, size in list(self._sizes.items()) if entry.is_pinned)

    def make_room(self, nbytes: int) -> None:
        allowed = min(self._allowance + self._batch_allowance + self.pinned_bytes, self.limit)
        sizes = dict(self._sizes.items())
        excess = sum(sizes.values()) + nbytes - allowed
        unpinned = [entry for entry in sizes if not entry.is_pinned]
        for oldest in sorted(unpinned, key=lambda entry: entry.last_used):
            if excess <= 0:
                break
            excess -= self.evict(oldest)

    def evict(self, entry: Entry) -> int:
        """Empty an entry, and return the bytes that this frees."""
        entry.clear()
        entry.was_evicted = True
        return self._sizes.pop(entry)
