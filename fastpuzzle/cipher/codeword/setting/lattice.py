"""Makes grid patterns in the lattice style of British papers. 1 is a white square, and 0 black.

Words run along every other row and column. Black squares are then added, in pairs that a half turn
swaps, until no word is too long.
"""

from collections.abc import Callable, Collection
from itertools import pairwise, product
from typing import NamedTuple

from fastpuzzle.cipher.codeword.engine.grid import runs, word_squares

Pattern = list[list[int]]
Square = tuple[int, int]
Slot = tuple[int, int, int]
"""A word's first square, the step to its next, and its length."""
Rng = Callable[[], float]
"""Returns a random number from 0 up to 1."""

_SHORTEST_WORD = 3
_LEAST_WHITE = 0.62
_SHARE_WITH_LONG_WORDS = 0.3
_USUAL_LONGEST = 8
_CUTS_TO_TRY = 300


class PatternRules(NamedTuple):
    share_offset: float
    """The share of patterns whose words start on the second row, and so cross less often."""
    most_short_words: float
    """The largest share of words of the shortest length."""
    spares_short_words: bool
    """Whether most cuts that would leave such a word are not made."""
    largest_clump: int | None
    """The most black squares that may touch."""


def make_pattern(
    size: int,
    lengths: Collection[int],
    rng: Rng,
    rules: PatternRules,
    extra_lengths: Collection[int] = (),
    reserved: Collection[int] = (),
) -> Pattern | None:
    """A pattern whose words have some of the lengths, or None if this try came to nothing.

    It is built around a word, and that word's twin, for each of the `reserved` lengths.
    """
    offset = 1 if rng() < rules.share_offset else 0
    grid = [[int(offset in (r % 2, c % 2)) for c in range(size)] for r in range(size)]
    fraction = rng()
    spread = size - 5 if rng() < _SHARE_WITH_LONG_WORDS else 3
    longest = _USUAL_LONGEST + int(fraction * spread)
    allowed = {length for length in lengths if length <= longest} | set(extra_lengths)
    # A line and its twin under the half turn are cut together, so half of them will do.
    lines = list(product((False, True), range(offset, size // 2 + 1, 2)))
    kept = _reserve(grid, lines, reserved, rng)
    if kept is None:
        return None
    for _ in range(_CUTS_TO_TRY):
        if not lines:
            return grid if _is_good(grid, allowed | set(reserved), rules) else None
        is_down, at = lines[int(rng() * len(lines))]
        run = _run_to_cut(grid, is_down, at, allowed, kept)
        if run is None:
            lines.remove((is_down, at))
            continue
        place = run[int(rng() * len(run))]
        leaves_short = _SHORTEST_WORD in (place - run.start, run.stop - place - 1)
        if not (rules.spares_short_words and leaves_short) or rng() < rules.most_short_words:
            square = _square(is_down, at, place)
            if square not in kept:
                _try_black(grid, *square)
    return None


def _reserve(
    grid: Pattern, lines: list[tuple[bool, int]], lengths: Collection[int], rng: Rng
) -> set[Square] | None:
    """Cut out a word of each length, each on its own line. Gives their and their twins' squares."""
    size = len(grid)
    free = list(lines)
    words = []
    for length in lengths:
        is_down, at = free.pop(int(rng() * len(free)))
        start = int(rng() * (size - length + 1))
        before, after = range(start), range(size - 1, start + length - 1, -1)
        for rest in before, after:
            # A rest that is too short for a word goes black, from the edge inwards.
            for place in rest if len(rest) <= _SHORTEST_WORD else rest[-1:]:
                _try_black(grid, *_square(is_down, at, place))
        words.append((is_down, at, range(start, start + length)))
    if any(run not in runs(_line(grid, is_down, at)) for is_down, at, run in words):
        return None
    squares = {_square(is_down, at, place) for is_down, at, run in words for place in run}
    return squares | {(size - 1 - row, size - 1 - column) for row, column in squares}


def _square(is_down: bool, at: int, place: int) -> Square:
    return (place, at) if is_down else (at, place)


def _run_to_cut(
    grid: Pattern, is_down: bool, at: int, allowed: Collection[int], kept: set[Square]
) -> range | None:
    """The first word of a line whose length is not allowed, and whose squares are not all kept."""
    for run in runs(_line(grid, is_down, at)):
        is_allowed = len(run) == 1 or len(run) in allowed
        if not is_allowed and not all(_square(is_down, at, place) in kept for place in run):
            return run
    return None


def _line(grid: Pattern, is_down: bool, at: int) -> list[int]:
    return [row[at] for row in grid] if is_down else grid[at]


def _try_black(grid: Pattern, row: int, column: int) -> None:
    """Blacken a square and its twin, unless that leaves a word of two."""
    twin_row, twin_column = -1 - row, -1 - column
    grid[row][column] = grid[twin_row][twin_column] = 0
    crossing = [*runs(_line(grid, False, row)), *runs(_line(grid, True, column))]
    if any(1 < len(run) < _SHORTEST_WORD for run in crossing):
        grid[row][column] = grid[twin_row][twin_column] = 1


def _is_good(grid: Pattern, allowed: Collection[int], rules: PatternRules) -> bool:
    """Blacken any square that is left in no word, and say whether the pattern keeps the rules."""
    words = list(word_squares(grid))
    words_at: dict[tuple[int, int], list[int]] = {}
    for number, squares in enumerate(words):
        for square in squares:
            words_at.setdefault(square, []).append(number)
    for r, row in enumerate(grid):
        row[:] = [int((r, c) in words_at) for c in range(len(row))]
    area = len(grid) ** 2
    if len(words_at) < _LEAST_WHITE * area:
        return False
    for squares in words:
        is_crossed = [len(words_at[square]) > 1 for square in squares]
        if len(squares) not in allowed or not _is_well_crossed(is_crossed):
            return False
    short_words = sum(len(squares) == _SHORTEST_WORD for squares in words)
    if short_words > rules.most_short_words * len(words) or not _is_connected(words, words_at):
        return False
    return rules.largest_clump is None or _largest_clump(grid) <= rules.largest_clump


def _is_well_crossed(is_crossed: list[bool]) -> bool:
    """Whether one of any two neighbouring letters is crossed, and two in all but a short word."""
    if not all(first or second for first, second in pairwise(is_crossed)):
        return False
    return is_crossed.count(True) > 1 or len(is_crossed) == _SHORTEST_WORD


def _largest_clump(grid: Pattern) -> int:
    black: set[tuple[int, int]] = set()
    for r, row in enumerate(grid):
        black.update((r, c) for c, is_white in enumerate(row) if not is_white)
    largest = 0
    while black:
        clump = [black.pop()]
        for r, c in clump:  # The list grows as it is read.
            touching = black & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
            black -= touching
            clump += touching
        largest = max(largest, len(clump))
    return largest


def slots_of(pattern: Pattern) -> list[Slot]:
    words = ([r * len(pattern) + c for r, c in squares] for squares in word_squares(pattern))
    return [(squares[0], squares[1] - squares[0], len(squares)) for squares in words]


def pattern_of(rows: list[str]) -> Pattern:
    return [[int(letter != "#") for letter in row] for row in rows]


def words_of(rows: list[str]) -> list[str]:
    return ["".join(rows[r][c] for r, c in squares) for squares in word_squares(pattern_of(rows))]


def _is_connected(
    words: list[list[tuple[int, int]]], words_at: dict[tuple[int, int], list[int]]
) -> bool:
    reached = [0]
    for number in reached:  # The list grows as it is read.
        crossing: set[int] = set()
        for square in words[number]:
            crossing.update(words_at[square])
        reached += crossing.difference(reached)
    return len(reached) == len(words)
