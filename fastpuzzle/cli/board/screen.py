"""A board for a terminal: in colour, with its premiums and a move, or else as plain text."""

import string

from fastpuzzle.boards.board import Board
from fastpuzzle.boards.drawing import premium_label
from fastpuzzle.boards.move import Move
from fastpuzzle.boards.search._packed import EMPTY
from fastpuzzle.cli.output import shows_colour

# Of the 256 usual colours. Text and ground are both set, to suit a dark terminal and a light one.
_GROUNDS = {".": 255, "d": 195, "t": 153, "q": 111, "D": 224, "T": 217, "Q": 210}
_TILE, _NEW_TILE, _LABEL = "1;38;5;16;48;5;222", "1;38;5;231;48;5;28", "38;5;242;48;5;"


def board_for_screen(board: Board, move: Move | None) -> str:
    if not shows_colour():
        return str(board)
    before, cells = board._cells, (board.after(move) if move else board)._cells
    texts = [text.replace("[", "").replace("]", "") for text in board.rules._faces.written(cells)]
    width, columns = max(3, *map(len, texts)), len(board.rules.premiums[0])
    lines = ["   " + "".join(f"{letter:^{width}}" for letter in string.ascii_uppercase[:columns])]
    for row, premiums in enumerate(board.rules.premiums):
        line = f"{row + 1:>2} "
        for square, premium in enumerate(premiums, row * columns):
            text, style = texts[square], _TILE if before[square] != EMPTY else _NEW_TILE
            if cells[square] == EMPTY:
                text, style = premium_label(premium) or "·", f"0;{_LABEL}{_GROUNDS[premium]}"
            line += f"\x1b[{style}m{text:^{width}}"
        lines.append(line + "\x1b[0m")
    return "\n".join(lines)
