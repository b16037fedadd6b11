from typing import final

from fastpuzzle.runtime._watch import Watch

@final
class Ranking:
    def __init__(self, watch: Watch) -> None: ...
