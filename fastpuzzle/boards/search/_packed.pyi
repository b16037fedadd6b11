from typing import Any

import numpy as np

MAX_BOARD_SIDE: int
MAX_RACK_SIZE: int
AS_BLANK: int
EMPTY: int
NO_TILE: int
BLANKS_AT: int
BLANK_COUNT_AT: int
WORD_AT: int
LENGTH_AT: int
COLUMN_AT: int
ROW_AT: int
DOWN_AT: int
EXCHANGE_AT: int
FOUND: np.dtype[Any]

def unpack(move: int) -> tuple[int, int, int, int, int, int]: ...
