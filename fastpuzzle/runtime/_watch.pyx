"""Lets a nogil loop notice Ctrl-C, a timeout, or that its thread's work is no longer wanted.

A kernel reports a rough cost for each step with `spend`. Every few milliseconds' worth, the watch
takes the GIL and raises KeyboardInterrupt, SearchTimeout or Abandoned if the loop must stop. A
watch serves one thread.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY

import os
import threading
from time import monotonic

from fastpuzzle.errors import SearchTimeout

cdef int64_t NANOSECONDS_BETWEEN_POLLS = 10_000_000

# Python runs signal handlers on the main thread only, so a pool's threads ask their `workers`.
this_thread = threading.local()


class Abandoned(Exception):
    """Ends a worker whose caller has already failed or been interrupted."""


@cython.final
cdef class Watch:
    def __init__(self, timeout=None):
        self.timeout = timeout
        self.deadline = INFINITY
        self.credit = NANOSECONDS_BETWEEN_POLLS
        if timeout is not None:
            self.deadline = monotonic() + timeout
            self.credit = 0

    def for_this_thread(self):
        """A watch with the same deadline."""
        cdef Watch watch = Watch(self.timeout)
        watch.deadline = self.deadline
        return watch

    def take_deadline(self, Watch other not None):
        self.timeout = other.timeout
        self.deadline = other.deadline
        self.credit = 0

    def seconds_left(self):
        return max(self.deadline - monotonic(), 0.0)

    def check(self):
        """Raise now if the work must stop."""
        self.poll()

    cdef int poll(self) except -1 nogil:
        cdef double left
        with gil:
            PyErr_CheckSignals()
            workers = getattr(this_thread, "workers", None)
            if workers is not None and workers.stopping:
                raise Abandoned
            left = self.deadline - monotonic()
            if left <= 0:
                raise SearchTimeout(
                    f"The search did not finish within {self.timeout:g} s. "
                    "Allow more with timeout= (--timeout)."
                )
        # Costs are guesses, so poll again after at most a quarter of the time that is left.
        self.credit = <int64_t>min(left * 2.5e8, <double>NANOSECONDS_BETWEEN_POLLS)
        return 0


cdef Py_ssize_t forks = 0


def _count_fork():
    global forks
    forks += 1


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_count_fork)


@cython.final
cdef class BuildLock:
    """The lock around building a lazy table, so that several threads build it only once.

    Waiting for it obeys Ctrl-C. It is compiled because in Python Ctrl-C could fall between taking
    a lock and guarding it. A forked child gets a new lock, as the thread that held the old one
    does not exist there.
    """

    cdef dict locks  # keyed by the number of forks so far

    def __cinit__(self):
        self.locks = {}

    def held(self):
        """The context manager for one `with`. Keep no other reference to it."""
        return Hold(self.locks.setdefault(forks, threading.RLock()))


@cython.final
@cython.no_gc_clear
cdef class Hold:
    """Python 3.14 may raise Ctrl-C just after `__enter__`, and then only drops this object."""

    cdef object lock
    cdef bint is_held

    def __cinit__(self, lock):
        self.lock = lock

    def __enter__(self):
        while not self.lock.acquire(timeout=0.02):
            Watch().check()
        self.is_held = True

    def __exit__(self, *error):
        self.is_held = False
        self.lock.release()

    def __dealloc__(self):
        if self.is_held:
            self.lock.release()


def timed(search, timeout):
    """Yield from `search(watch)`, with the clock stopped while the caller has control."""
    cdef Watch watch = Watch(timeout)
    for item in search(watch):
        left = watch.deadline - monotonic()
        yield item
        watch.deadline = monotonic() + left
        if watch.timeout is not None:
            watch.poll()
