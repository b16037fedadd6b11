"""A solved codeword as text for a person, and as values for JSON."""

from functools import partial

from fastpuzzle.cipher.codeword.puzzle import Codeword
from fastpuzzle.cipher.codeword.solution import CodewordSolution, in_capitals

_PAIRS_PER_LINE = 13


def _filled_grid(puzzle: Codeword, solution: CodewordSolution) -> list[str]:
    if puzzle.grid is None:
        return []
    key = solution.key | {0: "#"}
    return ["".join(key.get(number, "?") for number in row) for row in puzzle.grid]


def as_json(puzzle: Codeword, solution: CodewordSolution) -> dict[str, object]:
    values: dict[str, object] = {
        "key": solution.key,
        "words": solution.words,
        "unknown": solution.unknown,
    }
    if rows := _filled_grid(puzzle, solution):
        values["grid"] = rows
    return values


def as_text(puzzle: Codeword, solution: CodewordSolution) -> str:
    upper = partial(in_capitals, solution)
    key = solution.key
    words = solution.words
    numbers = puzzle._encoded.numbers
    if puzzle.grid:
        lines = [" ".join(upper(row)) for row in _filled_grid(puzzle, solution)]
    else:
        lines = [upper(word) for word in words]
    lines.append("")

    width = len(str(numbers[-1]))
    pairs = [f"{number:>{width}}={upper(key.get(number, '?'))}" for number in numbers]
    for start in range(0, len(pairs), _PAIRS_PER_LINE):
        lines.append(" ".join(pairs[start : start + _PAIRS_PER_LINE]))
    lines.append("")

    missing = dict.fromkeys(upper(words[position]) for position in solution.unknown)
    if missing:
        lines.append(f"Not in the word list: {', '.join(missing)}")
    return "\n".join(lines)
