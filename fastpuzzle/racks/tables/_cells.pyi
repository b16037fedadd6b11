from typing import final

TABLE_TILES: int
TABLE_BLANKS: int
MAX_COMMON: int

class TableTooLarge(Exception): ...

@final
class CellTable:
    @property
    def nbytes(self) -> int: ...
