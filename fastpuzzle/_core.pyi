from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class CodedWords:
    def __init__(self, text: bytes, table: bytes | bytearray) -> None: ...
    @property
    def lengths(self) -> NDArray[np.uint8]: ...
    def clustered(self, ids: NDArray[np.int32]) -> NDArray[np.int32]: ...

@final
class Shelf:
    def __init__(self, words: CodedWords, ids: NDArray[np.int32]) -> None: ...
