from typing import final

from fastpuzzle.blocks._bands import Bands

@final
class Propagator:
    def __init__(self, bands: Bands) -> None: ...
