"""Tells a caller how far a long job has come, by a callback or by a bar."""

import time
from collections.abc import Callable
from typing import Any, Self, TypeAlias

from fastpuzzle.errors import SearchTimeout

Progress: TypeAlias = bool | Callable[[int, int | None], object] | None
"""What `progress=` takes: True for a bar, or a callback for `(done, total)`."""

_QUIET_SECONDS = 1.0
_FEWEST_SCALED = 10_000  # Smaller counts read better as 9 than as 9.00.


class Meter:
    """Counts one call's work, on the calling thread. A bar appears once the work proves long."""

    def __init__(self, progress: Progress, unit: str, total: int | None = None) -> None:
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise TypeError(f"progress must be a bool or a callable, not {type(progress).__name__}")
        self.done = 0
        self.total = total
        self._progress = progress
        self._unit = unit
        self._started = time.monotonic()
        self._bar: Any = None

    def advance(self, count: int) -> None:
        self.done += count
        if callable(self._progress):
            try:
                self._progress(self.done, self.total)
            except SearchTimeout as error:
                raise _CallbackTimeout(error) from None
        elif self._bar is not None:
            self._bar.total = self.total
            self._bar.update(count)
        elif self._progress and time.monotonic() - self._started > _QUIET_SECONDS:
            from tqdm import tqdm  # Importing it takes longer than a short run.

            self._bar = tqdm(
                total=self.total,
                initial=self.done,
                unit=f" {self._unit}",
                unit_scale=max(self.total or 0, self.done) >= _FEWEST_SCALED,
                leave=False,
                miniters=0,  # so that a count of 0 still moves the clock
            )

    def for_next_part(self) -> Progress:
        """The `progress=` for a call that does the next part of this work."""
        before = self.done
        return lambda done, _: self.advance(before + done - self.done)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: object, __: object) -> None:
        if self._bar is not None:
            self._bar.close()
        if isinstance(error, _CallbackTimeout):
            raise error.args[0] from None


class _CallbackTimeout(Exception):
    """Carries a callback's SearchTimeout past the searches that end quietly at their own."""
