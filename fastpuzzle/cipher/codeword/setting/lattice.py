"""Makes grid patterns in the lattice style of British papers. 1 is a white square, and 0 black.

Words run along every other row and column. Black squares are then added, in pairs that a half turn
swaps, until no word is too long.
"""

from collections.abc import Callable, Collection
from itertools import pairwise
from typing import NamedTuple

from fastpuzzle.cipher.codeword.core.grid import runs, word_squares

Pattern = list[list[int]]

_SHORTEST_WORD = 3
_LEAST_WHITE = 0.62
_SHARE_WITH_LONG_WORDS = 0.3
_USUAL_LONGEST = 8
_CUTS_TO_TRY = 300


class Style(NamedTuple):
    share_offset: float
    """Of the patterns whose words run along the second row, and so have fewer letters checked."""
    most_short_words: float
    largest_clump: int
    """Of black squares that touch."""


USUAL, NEWSPAPER = Style(0.3, 0.3, 1_000), Style(0, 0.1, 5)


def make_pattern(
    size: int,
    lengths: Collection[int],
    chance: Callable[[], float],
    style: Style = USUAL,
    extra_lengths: Collection[int] = (),
) -> Pattern | None:
    """A pattern whose words have some of the lengths, or None if this try came to nothing."""
    offset = int(chance() < style.share_offset)
    grid = [[int(offset in (r % 2, c % 2)) for c in range(size)] for r in range(size)]
    longest = _USUAL_LONGEST + int(
        chance() * (size - 5 if chance() < _SHARE_WITH_LONG_WORDS else 3)
    )
    allowed = {length for length in lengths if length <= longest} | set(extra_lengths)
    # A line and its twin under the half turn are cut together, so half of them will do.
    lines = [(is_down, at) for is_down in (False, True) for at in range(offset, size // 2 + 1, 2)]
    for _ in range(_CUTS_TO_TRY):
        if not lines:
            return grid if _is_good(grid, allowed, style) else None
        is_down, at = line = lines[int(chance() * len(lines))]
        run = next(
            (r for r in runs(_line(grid, *line)) if len(r) > 1 and len(r) not in allowed), None
        )
        if run is None:
            lines.remove(line)
        else:
            place = run[int(chance() * len(run))]
            # Where few short words are wanted, most cuts that would leave one are not made.
            leaves_short = _SHORTEST_WORD in (place - run.start, run.stop - place - 1)
            if style is USUAL or not leaves_short or chance() < style.most_short_words:
                _try_black(grid, *((place, at) if is_down else (at, place)))
    return None


def _line(grid: Pattern, is_down: bool, at: int) -> list[int]:
    return [row[at] for row in grid] if is_down else grid[at]


def _try_black(grid: Pattern, row: int, column: int) -> None:
    """Blacken a square and its twin, unless that leaves a word of two."""
    grid[row][column] = grid[~row][~column] = 0
    lines = _line(grid, False, row), _line(grid, True, column)
    if any(1 < len(run) < _SHORTEST_WORD for line in lines for run in runs(line)):
        grid[row][column] = grid[~row][~column] = 1


def _is_good(grid: Pattern, allowed: Collection[int], style: Style) -> bool:
    """Also blackens any square that is left in no word."""
    words = list(word_squares(grid))
    holders: dict[tuple[int, int], list[int]] = {}
    for number, squares in enumerate(words):
        for square in squares:
            holders.setdefault(square, []).append(number)
    for r, row in enumerate(grid):
        row[:] = [int((r, c) in holders) for c in range(len(row))]
    crossed = [[len(holders[square]) > 1 for square in squares] for squares in words]
    return (
        len(holders) >= _LEAST_WHITE * len(grid) ** 2
        and all(len(squares) in allowed for squares in words)
        and all(a or b for word in crossed for a, b in pairwise(word))
        and all(sum(word) > 1 or len(word) == _SHORTEST_WORD for word in crossed)
        and sum(len(word) == _SHORTEST_WORD for word in words)
        <= style.most_short_words * len(words)
        and _is_connected(words, holders)
        and (style.largest_clump >= len(grid) ** 2 or _largest_clump(grid) <= style.largest_clump)
    )


def _largest_clump(grid: Pattern) -> int:
    black = {(r, c) for r, row in enumerate(grid) for c, is_white in enumerate(row) if not is_white}
    largest = 0
    while black:
        clump = [black.pop()]
        for r, c in clump:
            touching = black & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
            black -= touching
            clump += touching
        largest = max(largest, len(clump))
    return largest


def slots_of(pattern: Pattern) -> list[tuple[int, int, int]]:
    """Each word's first square, the step to its next, and its length."""
    words = ([r * len(pattern) + c for r, c in squares] for squares in word_squares(pattern))
    return [(squares[0], squares[1] - squares[0], len(squares)) for squares in words]


def pattern_of(rows: list[str]) -> Pattern:
    return [[int(letter != "#") for letter in row] for row in rows]


def words_of(rows: list[str]) -> list[str]:
    return ["".join(rows[r][c] for r, c in squares) for squares in word_squares(pattern_of(rows))]


def _is_connected(
    words: list[list[tuple[int, int]]], holders: dict[tuple[int, int], list[int]]
) -> bool:
    reached = [0]
    for number in reached:
        reached += {other for square in words[number] for other in holders[square]} - {*reached}
    return len(reached) == len(words)
