"""Threads for one call."""

import _thread
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from fastpuzzle.errors import InputError
from fastpuzzle.runtime import options
from fastpuzzle.runtime._watch import Watch, this_thread
from fastpuzzle.runtime.cores import usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 256
_USUAL_ITEMS_AHEAD = 4


def thread_count(workers: Any) -> int:
    """How many threads `workers=` asks for."""
    count = options.whole_number("workers", workers, least=-1)
    if count == 0:
        raise InputError("workers must be at least 1, or -1 for all cores.")
    if count == -1:
        count = usable_cores()
    return min(count, MAX_THREADS)


def run_all(job: Callable[[Item], Result], items: Sequence[Item], threads: int) -> list[Result]:
    """A parallel `map`, for jobs whose results are all kept anyway."""
    with in_order(job, items, threads, ahead=len(items)) as results:
        return list(results)


@contextmanager
def in_order(
    job: Callable[[Item], Result],
    items: Sequence[Item],
    threads: int,
    ahead: int = _USUAL_ITEMS_AHEAD,
) -> Iterator[Iterator[Result]]:
    """A lazy parallel `map`, which raises the earliest item's error. Leaving it stops the jobs.

    Each thread may be at most `ahead` items past the reader, which bounds the memory. With one
    thread, the jobs run on the caller's. The threads live for one call, because lasting ones would
    hang in a forked child.
    """
    threads = min(threads, len(items))
    if threads <= 1:
        yield map(job, items)
        return
    workers = _Workers()
    try:
        workers.start(threads)
        yield workers.map(job, items, ahead * threads)
    finally:
        # These two lines are not in a method, which Ctrl-C could stop before its first line.
        workers.stopping = True
        workers.tasks.put(None)
        workers.join()


def wait_for(queue: SimpleQueue[Item]) -> Item:
    """In a job, take what an earlier job will put on a queue. Give up if the call is stopped."""
    while True:
        with suppress(Empty):
            return queue.get(timeout=0.05)
        Watch().check()


class _Workers:
    """Threads that share only queues written in C with their caller.

    `Thread` and `concurrent.futures` take their locks in Python. A Ctrl-C at the wrong moment
    leaves such a lock held, and the call hangs for good.
    """

    def __init__(self) -> None:
        self.tasks: SimpleQueue[tuple[int, Callable[[Any], Any], Any] | None] = SimpleQueue()
        self._outcomes: SimpleQueue[tuple[int, Any]] = SimpleQueue()
        self._ended: SimpleQueue[None] = SimpleQueue()
        self._started = 0
        self.stopping = False

    def start(self, count: int) -> None:
        try:
            while self._started < count:
                _thread.start_new_thread(self._work, ())
                self._started += 1
        except RuntimeError:
            raise MemoryError("There is no room for another thread; use fewer workers.") from None

    def map(
        self, job: Callable[[Item], Result], items: Sequence[Item], most_queued: int
    ) -> Iterator[Result]:
        arrived: dict[int, Any] = {}
        queued = 0
        for position in range(len(items)):
            while queued < min(position + most_queued, len(items)):
                self.tasks.put((queued, job, items[queued]))
                queued += 1
            while position not in arrived:
                # An endless wait misses Ctrl-C on Windows, or if a worker took the signal.
                with suppress(Empty):
                    # No variable holds the outcome: an error in one would keep this frame alive.
                    arrived.update([self._outcomes.get(timeout=0.05)])
            if isinstance(arrived[position], BaseException):
                raise arrived.pop(position)
            yield arrived.pop(position)

    def join(self) -> None:
        for _ in range(self._started):
            self._ended.get()
        # An unread error refers back to this object, and would keep the call's arrays alive.
        del self._outcomes

    def _work(self) -> None:
        try:
            this_thread.workers = self
            while True:
                task = self.tasks.get()
                if task is None or self.stopping:
                    break
                position, job, item = task
                try:
                    self._outcomes.put((position, job(item)))
                except BaseException as error:
                    self._outcomes.put((position, error))
        finally:
            self.tasks.put(None)  # Pass the signal to stop on to the next thread.
            self._ended.put(None)
