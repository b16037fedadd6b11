"""A board for a terminal: in colour, with its premiums and a move."""

import string

from fastpuzzle.boards.games.board import Board
from fastpuzzle.boards.games.drawing import premium_label
from fastpuzzle.boards.model._rules import EMPTY
from fastpuzzle.boards.model.move import Move

# Of the 256 usual colours. Text and ground are both set, to suit a dark terminal and a light one.
_GROUNDS = {".": 255, "d": 195, "t": 153, "q": 111, "D": 224, "T": 217, "Q": 210}
_TILE = "1;38;5;16;48;5;222"
_NEW_TILE = "1;38;5;231;48;5;28"
_LABEL = "0;38;5;242;48;5;"


def in_colour(board: Board, move: Move | None) -> str:
    cells = board._cells if move is None else board.after(move)._cells
    written = board.rules._notation.written(cells)
    texts = [text.replace("[", "").replace("]", "") for text in written]
    width = max(3, *map(len, texts))
    columns = board.rules._coded.width
    lines = ["   " + "".join(f"{letter:^{width}}" for letter in string.ascii_uppercase[:columns])]
    for row, premiums in enumerate(board.rules.premiums):
        line = f"{row + 1:>2} "
        for square, premium in enumerate(premiums, row * columns):
            text = texts[square]
            if board._cells[square] != EMPTY:
                style = _TILE
            elif cells[square] != EMPTY:
                style = _NEW_TILE
            else:
                text = premium_label(premium) or "·"
                style = f"{_LABEL}{_GROUNDS[premium]}"
            line += f"\x1b[{style}m{text:^{width}}"
        lines.append(line + "\x1b[0m")
    return "\n".join(lines)
