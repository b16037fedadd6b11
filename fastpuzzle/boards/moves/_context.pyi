from typing import final

from fastpuzzle.boards.model._view import MoveContext
from fastpuzzle.boards.moves.finder import MoveFinder

@final
class FinderContext(MoveContext):
    def __init__(self, finder: MoveFinder, cells: bytes, rack: bytes | None) -> None: ...
