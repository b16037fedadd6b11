from typing import final

from fastpuzzle.runtime._watch import Watch

class TooManyMoves(Exception): ...

@final
class Ranking:
    def __init__(self, watch: Watch) -> None: ...
