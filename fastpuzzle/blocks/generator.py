"""Makes puzzles that have just one solution with the fewest turned blocks."""

from collections.abc import Callable

import numpy as np

from fastpuzzle.blocks import solving
from fastpuzzle.blocks._latin import random_latin_square
from fastpuzzle.errors import InputError, counted
from fastpuzzle.runtime import options
from fastpuzzle.runtime._watch import Watch

_USUAL_SHARE = 0.64
_ATTEMPTS = 3_000
_ATTEMPTS_BEFORE_EASING = 100


def generate(
    side: int, block: int, rotated: int | None, seed: int | None, watch: Watch
) -> tuple[solving.Codes, int]:
    """The grid, and how many blocks its answer turns."""
    across = side // block
    most = across**2 - 1 if block > 1 else 0
    if rotated is not None and rotated > most:
        raise InputError(
            f"rotated must be at most {most} here. A puzzle that needs every block turned "
            "has a second answer that is as good: the first, with each block half-turned."
        )
    rng = options.seeded(seed)
    usual = min(round(_USUAL_SHARE * across**2), most)
    for attempt in range(_ATTEMPTS):
        watch.check()
        eased = max(usual - attempt // _ATTEMPTS_BEFORE_EASING, 0)
        wanted = eased if rotated is None else rotated
        turns = _random_turns(across**2, wanted, rng)
        square = random_latin_square(side, int(rng() * 2**53), watch)
        grid = solving.turned(square, turns.reshape(across, across))
        best = solving.fewest(grid, block, watch)
        is_fewest = best is not None and np.count_nonzero(best) == wanted
        if is_fewest and solving.count(grid, block, wanted, 2, watch) == 1:
            return grid, wanted
    raise InputError(
        f"Found no {side}x{side} puzzle whose one best answer turns {counted(wanted, 'block')}. "
        "Ask for fewer, or for a larger grid."
    )


def _random_turns(blocks: int, rotated: int, rng: Callable[[], float]) -> solving.Turns:
    """A turn for each block, of which `rotated` are not 0."""
    turns = np.zeros(blocks, np.int8)
    # Turning every block of the answer by a half must turn more blocks than the answer does.
    halves_left = blocks - rotated - 1
    shuffled = sorted(range(blocks), key=lambda _: rng())
    for position in shuffled[:rotated]:
        choices = (1, 3, 2) if halves_left else (1, 3)
        turn = choices[int(rng() * len(choices))]
        turns[position] = turn
        if turn == 2:
            halves_left -= 1
    return turns
