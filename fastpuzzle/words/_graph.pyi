import numpy as np
from numpy.typing import NDArray

IS_LAST: int
ENDS_A_PATH: int
TILE_AT: int
PAST_THE_END: int

def list_paths(
    nodes: NDArray[np.uint32], top_tile: int, longest: int, most: int
) -> NDArray[np.uint8]: ...
