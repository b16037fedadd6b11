from typing import final

from fastpuzzle.runtime._watch import Watch

@final
class Transpositions:
    def __init__(self, watch: Watch) -> None: ...
