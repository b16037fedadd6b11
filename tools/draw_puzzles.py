"""Draw the README's picture: python tools/draw_puzzles.py > docs/puzzles.svg"""

import fastpuzzle as fp
from fastpuzzle.text import svg

GAP = 40
LINE = 18
LEGEND = [
    "The tinted blocks were turned to solve the puzzle.",
    "An arrow is a quarter turn that way, and 180° a half turn.",
]

left = fp.Codeword.generate(style="newspaper", seed=4)._draw()
right = fp.BlockPuzzle.generate(10, seed=1).solve()._draw()
legend = [
    svg.text(right.width / 2, right.height + at * LINE, 13, line) for at, line in enumerate(LEGEND)
]
shapes = [*left.shapes, svg.moved(left.width + GAP, 0, [*right.shapes, *legend])]
width = left.width + GAP + right.width
height = max(left.height, right.height + len(LEGEND) * LINE)
print(svg.document(left._replace(width=width, height=height, shapes=shapes)))
