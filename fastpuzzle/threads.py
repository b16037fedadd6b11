"""Threads for one call, and the lock under which shared tables are built."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Protocol, TypeVar

from fastpuzzle import options
from fastpuzzle._watch import Watch, this_thread
from fastpuzzle.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 256


class Mapper(Protocol):
    def __call__(self, job: Callable[[Item], Result], items: Sequence[Item], /) -> list[Result]: ...


def thread_count(workers: Any) -> int:
    """How many threads `workers=` asks for."""
    count = options.whole_number("workers", workers, least=-1)
    if count == 0:
        raise InputError("workers must be at least 1, or -1 for all cores.")
    if count == -1:
        affinity = getattr(os, "sched_getaffinity", None)
        count = len(affinity(0)) if affinity else os.cpu_count() or 1
    return min(count, MAX_THREADS)


@contextmanager
def pool(threads: int) -> Iterator[Mapper]:
    """A map that keeps order and raises the earliest item's error. One thread means this one.

    The pool lives for one call, because a lasting one would hang in a forked child.
    """
    if threads <= 1:
        yield lambda job, items: [job(item) for item in items]
        return
    from concurrent.futures import ThreadPoolExecutor

    stop = threading.Event()
    executor = ThreadPoolExecutor(threads, "fastpuzzle", setattr, (this_thread, "stop", stop))

    def run(job: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        try:
            futures = [executor.submit(job, item) for item in items]
        except RuntimeError as error:
            if "new thread" not in str(error):
                raise
            raise MemoryError("There is no room for another thread; use fewer workers.") from None
        for future in futures:
            # A wait without an end is deaf to Ctrl-C on Windows, or if a worker took the signal.
            while not future.done():
                with suppress(TimeoutError):
                    future.exception(timeout=0.05)
            future.result()
        return [future.result() for future in futures]

    try:
        yield run
    finally:
        stop.set()
        executor.shutdown(cancel_futures=True)


_build_lock = threading.RLock()


@contextmanager
def building() -> Iterator[None]:
    """Held while a lazy table is built, so that threads build it once."""
    lock = _build_lock
    while not lock.acquire(timeout=0.02):
        Watch().check()
    try:
        yield
    finally:
        lock.release()


def _renew_build_lock() -> None:
    # The thread that held it does not exist in the child. Its table was never published.
    global _build_lock
    _build_lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_build_lock)
