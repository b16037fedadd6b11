"""Draw the manual's board: python tools/draw_board.py > docs/board.svg"""

import fastpuzzle as fp

board = fp.Board().after("8D WINDY").after("7C GALE")
[move] = fp.BoardSolver().moves(board, "retain?", top=1)
print(board.to_svg(title=f"The best move of RETAIN? scores {move.score}", move=move), end="")
