"""Adds a command, and the flags that every solver takes."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import Any, Protocol

from fastpuzzle.errors import InputError, quoted


class Commands(Protocol):
    """What `add_subparsers` returns."""

    def add_parser(self, *args: Any, **kwargs: Any) -> argparse.ArgumentParser: ...


def add_command(
    commands: Commands,
    name: str,
    run: Callable[[argparse.Namespace], None] | None,
    summary: str,
    examples: str,
) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        name,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=examples,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        # An abbreviation that works today would break when a later option shares it.
        allow_abbrev=False,
    )
    parser.set_defaults(run=run)
    return parser


def add_answer_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["text", "json"], default="text", help="default: text")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="give up after so long")


def split_hint(hint: str, example: str) -> tuple[str, str]:
    symbol, equals, letter = hint.partition("=")
    if not equals:
        raise InputError(f"--hint {quoted(hint)} must be like {example}.")
    return symbol.strip(), letter
