"""Adds a command and the flags that commands share."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable, Iterable
from typing import Any, Protocol

import fastpuzzle
from fastpuzzle.cli.common.output import say
from fastpuzzle.errors import InputError, quoted

WORD_LIST_GROUP = "word list"


class Commands(Protocol):
    """What `add_subparsers` returns."""

    def add_parser(self, *args: Any, **kwargs: Any) -> argparse.ArgumentParser: ...


class ParserOrGroup(Protocol):
    """A parser, or a group of its arguments."""

    def add_argument(self, *args: Any, **kwargs: Any) -> argparse.Action: ...


class _OneValue(argparse.Action):
    """Stores a flag's value as argparse would, but drops no earlier one in silence.

    A later number or choice overrides a script's own. A second file or pattern may mean both.
    """

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        value: Any,
        flag: str | None = None,
    ) -> None:
        given = vars(namespace).setdefault("given_flags", {})
        if flag and given.setdefault(self.dest, value) != value:
            values = " and ".join(quoted(str(each)) for each in (given[self.dest], value))
            if self.type is None and self.choices is None:
                parser.exit(2, f"fastpuzzle: {flag} takes one value, but is given {values}.\n")
            say(f"warning: {flag} is given {values}, and only the last counts.")
        setattr(namespace, self.dest, value)


class _ShortUsage(argparse.RawDescriptionHelpFormatter):
    """Of the many flags for the word list, a usage line has only -d."""

    def add_usage(
        self,
        usage: str | None,
        actions: Iterable[argparse.Action],
        groups: Iterable[Any],
        prefix: str | None = None,
    ) -> None:
        shown = []
        for action in actions:
            group = getattr(getattr(action, "container", None), "title", None)
            if action.dest == "dictionary":
                shown += [action, argparse.Action([f"{WORD_LIST_GROUP} options"], "", nargs=0)]
            elif group != WORD_LIST_GROUP:
                shown.append(action)
        whole = [group for group in groups if set(group._group_actions) <= set(shown)]  # noqa: SLF001
        super().add_usage(usage, shown, whole, prefix)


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
        formatter_class=_ShortUsage,
        # An abbreviation that works today would break when a later option shares it.
        allow_abbrev=False,
    )
    parser.register("action", None, _OneValue)
    parser.set_defaults(run=run, parser=parser)
    return parser


def note_unused(options: argparse.Namespace, names: Iterable[str], reason: str) -> None:
    """Warn of each of these flags that was given. `reason` is like "without --all"."""
    for name in names:
        is_set = getattr(options, name) != options.parser.get_default(name)
        if is_set or name in getattr(options, "given_flags", {}):
            say(f"warning: --{name.replace('_', '-')} has no effect {reason}.")


def add_answer_arguments(parser: argparse.ArgumentParser) -> None:
    add_format_argument(parser)
    add_timeout_argument(parser)


def add_format_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["text", "json"], default="text", help="default: text")


def add_workers_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workers", type=int, default=1, metavar="N", help="threads; -1 is all cores"
    )


def add_timeout_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="give up after so long")


def is_a_path(name: str) -> bool:
    """Whether a name is a file's, rather than that of something bundled."""
    return "." in name or os.sep in name


def tile_set_or_name(flag: str | None) -> fastpuzzle.TileSet | str | None:
    """A name stays one, since what it means may depend on the rules."""
    return fastpuzzle.TileSet.from_file(flag) if flag and is_a_path(flag) else flag


def each_hint(flags: Iterable[str]) -> list[str]:
    """A flag may hold several, as O=T,W=E does. A comma may also be the sign of one."""
    hints = []
    for flag in flags:
        pieces = flag.removesuffix(",").split(",")
        if all("=" in piece for piece in pieces):
            hints += pieces
        else:
            hints.append(flag)
    return hints


def split_hint(hint: str, example: str, flag: str = "--hint") -> tuple[str, str]:
    symbol, equals, letter = hint.rpartition("=")
    if not equals:
        raise InputError(f"{flag} {quoted(hint)} must be like {example}.")
    return symbol.strip(), letter


def add_seed_argument(parser: argparse.ArgumentParser, made: str = "puzzle") -> None:
    parser.add_argument(
        "--seed", type=int, metavar="N", help=f"the same seed gives the same {made}"
    )


def seed_of(options: argparse.Namespace) -> int:
    """The seed that was given, or a new one, which is reported once the command succeeds."""
    if options.seed is not None:
        return int(options.seed)
    seed = int.from_bytes(os.urandom(4)) % 1_000_000_000
    options.new_seed = seed
    return seed
