from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class CodedWords:
    def __init__(self, text: bytes, table: bytes | bytearray) -> None: ...
    @property
    def lengths(self) -> NDArray[np.uint8]: ...
