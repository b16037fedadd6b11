from typing import final

from fastpuzzle.boards.analysis._endgame_lists import Side

@final
class Node:
    def __init__(self, mover: Side, other: Side) -> None: ...
