from collections.abc import Callable
from typing import Generic, TypeVar, final

from typing_extensions import disjoint_base

from fastpuzzle.racks.engine._search import Finder
from fastpuzzle.racks.engine._selection import Scorer

_Play = TypeVar("_Play", bound=PlayFields)

@disjoint_base
class PlayFields:
    def __init__(
        self,
        word: str,
        score: int,
        spelling: str,
        leave: str | None = None,
        start: int | None = None,
    ) -> None: ...
    @property
    def _word(self) -> str: ...
    @property
    def _score(self) -> int: ...
    @property
    def _spelling(self) -> str: ...
    @property
    def _leave(self) -> str | None: ...
    @property
    def _start(self) -> int | None: ...

@final
class RowMasks:
    def __init__(
        self, squares: list[int], starts: list[int], filled: int, tiles: bytes
    ) -> None: ...

@final
class PlayMaker(Generic[_Play]):
    def __init__(
        self,
        scorer: Scorer,
        faces: list[tuple[str, str, str]],
        blank: str,
        unplayable: Callable[[str], str],
        play_type: type[_Play],
    ) -> None: ...
    def plays(
        self, finder: Finder, text: str, row: RowMasks | None, use_all: bool, bonus: int, top: int
    ) -> list[_Play]: ...
    def play(self, finder: Finder, text: str, word: int, bonus: int) -> _Play | None: ...
    def words(self, finder: Finder, text: str, row: RowMasks, use_all: bool) -> list[str]: ...
