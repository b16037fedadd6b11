"""--all and --limit, for puzzles with several solutions."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from typing import TypeVar

from fastpuzzle.cli.common.output import say
from fastpuzzle.errors import InputError, counted

Item = TypeVar("Item")

USUAL_LIMIT = 1_000


def add_limit_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--limit",
        type=int,
        metavar="N",
        help=f"the most solutions to look for (default: {USUAL_LIMIT:,})",
    )


def checked_limit(limit: int | None) -> int | None:
    if limit is not None and limit < 1:
        raise InputError("--limit must be at least 1.")
    return limit


def take_all(solutions: Iterator[Item], limit: int | None) -> tuple[list[Item], bool]:
    """The solutions for --all, and whether they are all there are. Says so if they are not."""
    limit = checked_limit(limit) or USUAL_LIMIT
    taken: list[Item] = []
    for solution in solutions:
        if len(taken) == limit:
            say(f"Stopped at the limit of {counted(limit, 'solution')}; there are more (--limit).")
            return taken, False
        taken.append(solution)
    return taken, True


def solution_heading(number: int, total: int, complete: bool) -> str:
    gap = "\n" if number > 1 else ""
    or_more = "" if complete else " or more"
    return f"{gap}Solution {number} of {total}{or_more}\n"
