"""A solved codeword as text for a person, and as values for JSON."""

from functools import partial

from fastpuzzle.cipher.codeword.puzzle import Codeword
from fastpuzzle.cipher.codeword.solution import CodewordSolution, in_capitals


def _filled_grid(puzzle: Codeword, solution: CodewordSolution) -> list[str]:
    key = solution.key | {0: "#"}
    return ["".join(key.get(number, "?") for number in row) for row in puzzle.grid or ()]


def as_json(puzzle: Codeword, solution: CodewordSolution) -> dict[str, object]:
    grid = {"grid": rows} if (rows := _filled_grid(puzzle, solution)) else {}
    return {"key": solution.key, "words": solution.words, "unknown": solution.unknown, **grid}


def as_text(puzzle: Codeword, solution: CodewordSolution) -> str:
    upper = partial(in_capitals, solution)
    key, words, numbers = solution.key, solution.words, puzzle._encoded.numbers
    lines = [" ".join(upper(row)) for row in _filled_grid(puzzle, solution)] or list(
        map(upper, words)
    )
    pairs = [f"{n:>{len(str(numbers[-1]))}}={upper(key.get(n, '?'))}" for n in numbers]
    lines += ["", *(" ".join(pairs[at : at + 13]) for at in range(0, len(pairs), 13)), ""]
    if missing := dict.fromkeys(upper(words[position]) for position in solution.unknown):
        lines.append(f"Not in the word list: {', '.join(missing)}")
    return "\n".join(lines)
