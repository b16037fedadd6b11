from collections.abc import Callable
from typing import final

from fastpuzzle.racks.selection._filter import WordFilter
from fastpuzzle.racks.tables.cache import TableCache
from fastpuzzle.tiles._parse import RackParser
from fastpuzzle.words._packed import PackedWords

@final
class WordIds: ...

@final
class Finder:
    def __init__(
        self,
        cache: TableCache,
        word_filter: WordFilter | None,
        parser: RackParser,
        packed: PackedWords,
        wildcards: bool,
        on_calls: Callable[[int, int], None],
    ) -> None: ...
    @property
    def cache(self) -> TableCache: ...
    @property
    def word_filter(self) -> WordFilter | None: ...
    def words(self, text: str) -> list[str]: ...
    def tiles(self, text: str) -> bytes: ...
    def ids(self, tiles: bytes) -> bytes: ...
