"""The objects that data/format-2.pickle and the later ones hold."""

import numpy as np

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


def of_release_1_2():
    tiles = fp.TileSet({"a": (6, 1), "ch": (4, 5), "o": (6, 1)}, blanks=1, fold={"á": "a"})
    rules = fp.Rules(["T...d", "..D..", "t...."], tile_set=tiles, bingo_bonus=9, rack_size=3)
    leaves = fp.Leaves(tiles, 3, np.arange(15, dtype=np.float32))
    solver = fp.BoardSolver(fp.Lexicon(["ocho", "chá", "cha", "oa"]), leaves=leaves)
    board, games = (
        fp.Board(rules=rules).after("2B O[ch]O"),
        solver.self_play(2, rules=rules, seed=1),
    )
    counted = fp.Lexicon(["qué", "fue"]).with_frequencies({"qué": 3, "fue": 1})
    cryptograms = fp.CryptogramSolver(counted, ignore_accents=True)
    return {
        "RackIndex": fp.RackIndex(["ocho"], tile_set=tiles, max_memory=10**6),
        "Lexicon": counted,
        "CryptogramSolver": cryptograms,
        "Decryption": cryptograms.solve("xyz"),
        "Codeword": fp.Codeword.from_letters(["cat"], lexicon=fp.Lexicon(["cat"]), hints=1, seed=1),
        "Rules": rules,
        "Board": board,
        "Leaves": leaves,
        "BoardSolver": solver,
        "Move": solver.moves(board, "a?o")[0],
        "BestMoves": solver.best(board, ["a?o", "[ch]"], by="equity"),
        "Replies": solver.replies(board),
        "Games": games,
        "Game": games[1],
        "Turn": games[1].turns[1],
        "Verdict": solver.review(games[0])[0],
    }


def of_release_1_3():
    earlier = of_release_1_2()
    rules, board, solver = earlier["Rules"], earlier["Board"], earlier["BoardSolver"]
    games = solver.self_play(2, first=5, rules=rules, seed=1)
    empty = fp.Board(rules=rules)
    return {
        "Lexicon": fp.Lexicon.english() & ["the", "zoo"],
        "Move": earlier["Move"],
        "MoveLists": solver.search(board, ["a?o", "[ch]"], top=2),
        "Games": games,
        "Game": fp.Game.start(rules=rules, seed=1).after("-"),
        "Verdict": solver.review(games[0], simulate=True, iterations=5, seed=1)[0],
        "Outlook": solver.simulate(empty, "a?o", iterations=5, seed=1)[0],
        "Endgame": solver.endgame(board, "ao", other="[ch]a"),
    }
