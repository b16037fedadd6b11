from typing import final

TABLE_TILES: int
TABLE_BLANKS: int
MAX_COMMON: int
MAX_TAGGED: int

@final
class CellTable:
    @property
    def nbytes(self) -> int: ...
