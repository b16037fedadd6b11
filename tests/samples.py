"""The objects that data/format-2.pickle holds."""

import fastpuzzle as fp


def of_release_1_1():
    index = fp.RackIndex(fp.Lexicon(["año", "oso"]), ignore_accents=True)
    solver = fp.CodewordSolver(fp.Lexicon(["oso"]))
    explanation = solver.explain(fp.Codeword([[1, 2, 1]]))
    return {
        "Lexicon": fp.Lexicon(["ΟΔΟΣ", "año"]),
        "CodewordSolution": solver.solve(fp.Codeword([[1, 2, 1]])),
        "RackIndex": index,
        "Play": index.plays("ooz", row="..s.")[0],
        "Census": index.census(size=3),
        "TileSet": fp.TileSet({"a": (2, 1), "n": (1, 3)}, blanks=1, fold={"ñ": "n"}),
        "Explanation": explanation,
        "Step": explanation.steps[0],
        "Decryption": fp.CryptogramSolver(fp.Lexicon(["oso"])).solve("7-12-7", symbols="numbers"),
        "BlockPuzzle": fp.BlockPuzzle.generate(4, seed=0),
    }
