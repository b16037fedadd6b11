"""Keeps the shelves and tables of one index within a number of bytes."""

from itertools import count
from typing import Any, Protocol

from fastpuzzle.runtime._watch import BuildLock

LEAST_BYTES = 120_000_000
BYTES_PER_WORD = 100
_SHARE_AT_FIRST = 0.22
_BYTES_PER_RACK = 200


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


class Holder:
    """Holds at most one shelf or table, in `slots` at the positions `shapes`."""

    def __init__(self, slots: list[Any], shapes: list[int]) -> None:
        self._slots, self._shapes = slots, shapes
        self.part: Any = None
        self.last_used, self.was_let_go = 0, False
        self.racks = 0
        """How many have asked for it since it was last let go."""

    def put(self, part: Sized | None) -> None:
        self.part = part
        for shape in self._shapes:
            self._slots[shape] = part
        if part is None:
            self.racks, self.was_let_go = 0, True


class Budget:
    """Lets go of what was used least lately. A kernel that is using it keeps it alive till done.

    Small jobs get a part of the `limit`. That grows with the racks, and with what is built again.
    """

    def __init__(self, words: int) -> None:
        self.limit = max(LEAST_BYTES, BYTES_PER_WORD * words)
        self._allowed = _SHARE_AT_FIRST * self.limit
        self._earned = 0.0
        self.building = BuildLock()
        self._held: dict[Holder, int] = {}
        self._clock = count(1)

    def expect(self, racks: float) -> None:
        self._earned = max(self._earned, _BYTES_PER_RACK * racks)

    def touch(self, holder: Holder) -> None:
        holder.last_used = next(self._clock)

    def keep(self, holder: Holder, part: Sized) -> None:
        """Call this while `building`."""
        if self._held.pop(holder, None) is None and holder.was_let_go:
            self._allowed += part.nbytes
        self.make_room(part.nbytes)
        self._held[holder] = part.nbytes
        self.touch(holder)
        holder.put(part)

    def make_room(self, nbytes: int) -> None:
        allowed = min(self._allowed + self._earned, self.limit)
        while self._held and sum(self._held.values()) + nbytes > allowed:
            oldest = min(self._held, key=lambda holder: holder.last_used)
            oldest.put(None)
            del self._held[oldest]
