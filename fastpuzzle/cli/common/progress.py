"""A progress bar that appears on a terminal once the work turns out to be long."""

import sys
import threading
import time
from typing import Any, Self

_QUIET_SECONDS = 1.0
_FEWEST_SCALED = 10_000  # Smaller counts read better as 9 than as 9.00.


class Progress:
    """Pass `hidden` if results go to the terminal: they show progress, and would garble a bar."""

    def __init__(self, unit: str, *, total: int | None = None, hidden: bool = False) -> None:
        self.done = 0
        self.total = total
        self._unit = unit
        self._wanted = sys.stderr is not None and sys.stderr.isatty() and not hidden
        self._started = time.monotonic()
        self._bar: Any = None
        self._lock = threading.Lock()

    def advance(self, count: int) -> None:
        """Any thread may call this."""
        with self._lock:
            self._advance(count)

    def _advance(self, count: int) -> None:
        self.done += count
        if self._bar is not None:
            self._bar.total = self.total
            self._bar.update(count)
        elif self._wanted and time.monotonic() - self._started > _QUIET_SECONDS:
            from tqdm import tqdm  # Importing it takes longer than a short run.

            self._bar = tqdm(
                total=self.total,
                initial=self.done,
                unit=f" {self._unit}",
                unit_scale=max(self.total or 0, self.done) >= _FEWEST_SCALED,
                leave=False,
                miniters=0,  # so that a count of 0 still moves the clock
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
