"""A solved codeword as text for a person."""

from functools import partial

from fastpuzzle.cipher.codeword.puzzle import Codeword
from fastpuzzle.cipher.codeword.solution import CodewordSolution, in_capitals

_PAIRS_PER_LINE = 13


def as_text(puzzle: Codeword, solution: CodewordSolution) -> str:
    upper = partial(in_capitals, solution)
    key = solution.key
    words = solution.words
    numbers = puzzle._encoded.numbers
    if puzzle.grid:
        lines = [" ".join(upper(row)) for row in solution.to_dict()["grid"]]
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
