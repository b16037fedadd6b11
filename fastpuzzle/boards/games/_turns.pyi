from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.model._rules import CodedRules
from fastpuzzle.boards.model._writer import MoveWriter
from fastpuzzle.words._coded import CodedWords

END: int
TURN_RECORD: np.dtype[Any]

def turn_texts(
    words: CodedWords,
    rules: CodedRules,
    writer: MoveWriter,
    turns: NDArray[Any],
    lengths: NDArray[np.int64],
) -> dict[str, Any]: ...
