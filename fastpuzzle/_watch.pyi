import threading
from collections.abc import Callable, Iterator
from typing import TypeVar, final

_T = TypeVar("_T")

this_thread: threading.local

class Abandoned(Exception): ...

@final
class Watch:
    def __init__(self, timeout: float | None = None) -> None: ...
    def for_this_thread(self) -> Watch: ...
    def check(self) -> None: ...

def timed(search: Callable[[Watch], Iterator[_T]], timeout: float | None) -> Iterator[_T]: ...
