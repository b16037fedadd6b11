from collections.abc import Callable
from typing import final

from fastpuzzle.racks._filter import WordFilter
from fastpuzzle.racks._parse import RackParser
from fastpuzzle.racks.catalog import Catalog
from fastpuzzle.words._packed import PackedWords

@final
class Listed: ...

@final
class Finder:
    def __init__(
        self,
        catalog: Catalog,
        word_filter: WordFilter | None,
        parser: RackParser,
        packed: PackedWords,
        wildcards: bool,
        report: Callable[[int, int], None],
    ) -> None: ...
    @property
    def catalog(self) -> Catalog: ...
    @property
    def word_filter(self) -> WordFilter | None: ...
    def words(self, text: str) -> list[str]: ...
    def tiles(self, text: str) -> bytes: ...
    def ids(self, tiles: bytes) -> bytes: ...
