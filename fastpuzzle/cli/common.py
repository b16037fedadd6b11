"""Arguments, messages and output files that several commands share."""

from __future__ import annotations

import argparse
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, Protocol, TypeVar

import fastpuzzle
from fastpuzzle.errors import InputError, counted, quoted

Item = TypeVar("Item")

_LIMIT = 1_000
_HARMLESS = "\xa0\u2009\u200c\u200d\u202f\u3000"  # other spaces, and joiners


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


def add_word_list_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("word list")
    choice = group.add_mutually_exclusive_group()
    choice.add_argument(
        "-d", "--dictionary", metavar="FILE", help="a word on each line (default: bundled English)"
    )
    choice.add_argument(
        "--vocabulary", choices=["full", "standard", "common"], help="the bundled list's size"
    )
    group.add_argument(
        "--no-capitalized", action="store_true", help="skip entries like Paris, but not PARIS"
    )
    group.add_argument(
        "--encoding", metavar="NAME", help="of the word list, if not UTF-8, UTF-16 or cp1252"
    )


def load_lexicon(options: argparse.Namespace) -> fastpuzzle.Lexicon | None:
    """The word list that the arguments name, if they name one."""
    if options.dictionary is not None:
        return fastpuzzle.Lexicon.from_file(
            options.dictionary, encoding=options.encoding, capitalized=not options.no_capitalized
        )
    return fastpuzzle.Lexicon.english(options.vocabulary) if options.vocabulary else None


def printable(text: str) -> str:
    """Text that cannot steer a terminal or break a line."""
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() or c in _HARMLESS else c.encode("unicode_escape").decode()
        for c in text
    )


def say(message: str) -> None:
    print(f"fastpuzzle: {printable(message)}", file=sys.stderr)


@contextmanager
def output_file(path: str | None) -> Iterator[BinaryIO]:
    """Standard output, or a new file that takes the place of `path` only if all goes well."""
    if path is None or path == "-":
        yield sys.stdout.buffer
        return
    import secrets
    from pathlib import Path

    old = Path(path).stat() if Path(path).exists() else None
    if old and not stat.S_ISREG(old.st_mode):
        with Path(path).open("wb") as device:
            yield device
        return
    target = Path(path).resolve()
    draft = target.with_name(f".fastpuzzle-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            if old:
                draft.chmod(stat.S_IMODE(old.st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = path
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def add_answer_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["text", "json"], default="text", help="default: text")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="give up after so long")


def add_limit_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--limit", type=int, metavar="N", help=f"the most solutions for --all (default: {_LIMIT:,})"
    )


def checked_limit(limit: int | None) -> int | None:
    if limit is not None and limit < 1:
        raise InputError("--limit must be at least 1.")
    return limit


def take_all(solutions: Iterator[Item], limit: int | None) -> tuple[list[Item], bool]:
    """The solutions for --all, and whether they are all there are. Says so if they are not."""
    limit = checked_limit(limit) or _LIMIT
    taken = [solution for _, solution in zip(range(limit + 1), solutions, strict=False)]
    if len(taken) > limit:
        say(f"Stopped at the limit of {counted(limit, 'solution')}; there are more (--limit).")
    return taken[:limit], len(taken) <= limit


def solution_heading(number: int, total: int, complete: bool) -> str:
    gap = "\n" if number > 1 else ""
    return f"{gap}Solution {number} of {total}{'' if complete else ' or more'}\n"


def print_json(value: object) -> None:
    import json

    print(json.dumps(value, ensure_ascii=False))


def save_svg(path: str | None, draw: Callable[[], str]) -> None:
    if path is not None:
        picture = draw()
        with output_file(path) as file:
            file.write(picture.encode())


def split_hint(hint: str, example: str) -> tuple[str, str]:
    symbol, equals, letter = hint.partition("=")
    if not equals:
        raise InputError(f"--hint {quoted(hint)} must be like {example}.")
    return symbol.strip(), letter
