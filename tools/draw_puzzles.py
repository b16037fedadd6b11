"""Draw the README's picture: python tools/draw_puzzles.py > docs/puzzles.svg"""

import fastpuzzle as fp
from fastpuzzle.text import svg

GAP = 40

left = fp.Codeword.generate(style="newspaper", seed=4)._draw()
right = fp.BlockPuzzle.generate(10, seed=1).solve()._draw()
shapes = [*left.shapes, svg.moved(left.width + GAP, 0, right.shapes)]
width, height = left.width + GAP + right.width, max(left.height, right.height)
print(svg.document(left._replace(width=width, height=height, shapes=shapes)))
