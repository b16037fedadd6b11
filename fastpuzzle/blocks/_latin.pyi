import numpy as np
from numpy.typing import NDArray

from fastpuzzle.runtime._watch import Watch

MAX_LATIN_SIDE: int

def random_latin_square(side: int, seed: int, watch: Watch) -> NDArray[np.uint16]: ...
