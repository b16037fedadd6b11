"""Chooses the codewords of a book."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, islice

from fastpuzzle.books.pages import Page, codeword_page
from fastpuzzle.cipher.codeword.setting.generator import NoSuchPuzzle, Request, Setting, generate
from fastpuzzle.cipher.codeword.setting.setter import Setter
from fastpuzzle.cipher.codeword.solver import CodewordSolver
from fastpuzzle.errors import InputError
from fastpuzzle.runtime.options import seeded, watch_for

MAX_CODEWORDS = 100  # More would run out of long words with a Q, an X or a Z.
_SIZE = 13
# The numbers of hints to try in turn
_HINTS = {"easy": (3, 4, 5), "medium": (3, 2, 2, 1), "hard": (2, 2)}

OnTry = Callable[[], None]
"""A progress callback, for each grid that is filled."""


def separate_codewords(
    setter: Setter, request: Request, seeds: Iterable[int], timeout: float | None, on_try: OnTry
) -> Iterator[Page]:
    """Each is what `Codeword.generate` gives for its seed."""
    solver = CodewordSolver(setter.solving.lexicon)
    for seed in seeds:
        setting = generate(setter, request, seeded(seed), watch_for(timeout), on_try)
        yield codeword_page(setting, solver, request.grade, setter.theme.words)


def varied_codewords(
    setter: Setter,
    grades: Sequence[str],
    count: int,
    seeds: Iterator[int],
    timeout: float | None,
    on_try: OnTry,
) -> Iterator[Page]:
    """They take the grades in turn, share out the theme, and repeat no grid and no long word."""
    solver = CodewordSolver(setter.solving.lexicon)
    theme = setter.theme
    quota = max(theme.fewest, -(-len(theme.words) // max(count, 1)))
    setter = replace(setter, theme=theme._replace(quota=quota))
    for grade in islice(cycle(grades), count):
        setting = _of_grade(setter, grade, next(seeds), timeout, on_try)
        yield codeword_page(setting, solver, grade, theme.words)
        setter = setter.after(setting.rows)


def _of_grade(
    setter: Setter, grade: str, seed: int, timeout: float | None, on_try: OnTry
) -> Setting:
    rng = seeded(seed)
    watch = watch_for(timeout)
    for hints in _HINTS[grade]:
        with suppress(NoSuchPuzzle):
            return generate(setter, Request(_SIZE, hints, grade), rng, watch, on_try)
    raise InputError(f"Found no {grade} codeword with these words. Change --grade.")
