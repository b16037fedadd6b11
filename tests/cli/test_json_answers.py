"""A result's `to_dict()` is what the command prints for it."""

import json

import fastpuzzle as fp

SOLVER = fp.BoardSolver()


def printed(command, *arguments, stdin=""):
    return json.loads(command(*arguments, "--format", "json", stdin=stdin).out)


def test_racks(command, english):
    [answer] = printed(command, "racks", "piza?", "--scores", "--top", 1)
    assert answer["plays"] == [english.plays("piza?")[0].to_dict()]
    assert printed(command, "census", "--size", 3) == english.census(size=3).to_dict()


def test_moves_and_replies(command):
    [move] = SOLVER.moves(fp.Board(), "piza?", top=1)
    assert printed(command, "board", "moves", "empty", "piza?", "--top", 1) == {
        "moves": [move.to_dict()]
    }
    replies = SOLVER.replies(fp.Board(), keep="retain")
    assert printed(command, "board", "replies", "empty", "--keep", "retain") == replies.to_dict()


def test_analysis(command):
    analysis = SOLVER.analyze(fp.Position(fp.Board(), "retains"), iterations=1, seed=1)
    found = printed(command, "board", "analyze", "empty", "retains", "--iterations", 1, "--seed", 1)
    assert found == analysis.to_dict()
    game = fp.Game.parse(str(SOLVER.self_play(1, seed=1)[0]))
    found = printed(command, "board", "review", "-", stdin=str(game))
    assert found["turns"] == [verdict.to_dict() for verdict in SOLVER.review(game)]
    last = [turn for turn in game.turns if turn.move][-1]
    found = printed(command, "board", "analyze", "-", last.rack, stdin=str(last.board))
    assert found["endgame"] == SOLVER.endgame(last.board, last.rack).to_dict()


def test_ciphers(command):
    puzzle = fp.Codeword.generate(9, seed=1)
    solution = fp.CodewordSolver().solve(puzzle)
    found = printed(command, "codeword", "-", stdin=str(puzzle))
    assert found == solution.to_dict() | {"unique": found["unique"]}
    text = "Ju't b mpoh xbz up uif upq pg uijt npvoubjo."
    assert printed(command, "cryptogram", text) == fp.CryptogramSolver().solve(text).to_dict()


def test_blocks(command):
    puzzle = fp.BlockPuzzle.generate(4, seed=1)
    assert printed(command, "blocks", "solve", "-", stdin=str(puzzle)) == puzzle.solve().to_dict()
