from typing import final

import numpy as np
from numpy.typing import NDArray

def draw_racks(
    spellings: list[str], counts: list[int], size: int, count: int, seed: int
) -> NDArray[np.str_]: ...

@final
class Enumeration: ...

def list_racks(
    spellings: list[str], counts: list[int], size: int, count: int
) -> tuple[NDArray[np.str_], NDArray[np.int64]]: ...
