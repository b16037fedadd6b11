from collections.abc import Callable
from typing import Generic, TypeAlias, TypeVar, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from fastpuzzle.racks.engine._ranking import Ranker
from fastpuzzle.racks.engine._search import Finder
from fastpuzzle.racks.engine._selection import Scorer
from fastpuzzle.tiles._parse import RackParser
from fastpuzzle.words._packed import PackedWords

_Play = TypeVar("_Play", bound=PlayFields)
_Texts: TypeAlias = tuple[NDArray[np.int64], NDArray[np.uint8]]

@disjoint_base
class PlayFields:
    def __init__(
        self,
        word: str,
        score: int | None,
        spelling: str,
        leave: str | None = None,
        start: int | None = None,
    ) -> None: ...
    @property
    def _word(self) -> str: ...
    @property
    def _score(self) -> int | None: ...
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
        has_scores: bool,
        packed: PackedWords,
        parser: RackParser,
        faces: list[tuple[str, str, str]],
        blank: str,
        unplayable: Callable[[str], str],
        play_type: type[_Play],
    ) -> None: ...
    def plays(
        self, finder: Finder, text: str, ranker: Ranker, row: RowMasks | None, use_all: bool
    ) -> list[_Play]: ...
    def in_row(
        self, finder: Finder, text: str, ranker: Ranker, row: RowMasks, use_all: bool
    ) -> NDArray[np.int32]: ...
    def play(self, text: str, word: int, bonus: int) -> _Play | None: ...
    def as_plays(
        self, text: str, ids: NDArray[np.int32], scores: NDArray[np.int32]
    ) -> list[_Play]: ...
    def as_texts(
        self,
        racks: list[str],
        offsets: NDArray[np.int64],
        ids: NDArray[np.int32],
        starts: NDArray[np.int32] | None,
        row: RowMasks | None,
    ) -> tuple[_Texts, _Texts, _Texts]: ...

@final
class TextBuffer:
    def __init__(self, texts: int) -> None: ...
