"""Hints, which give the letters of some symbols. Codewords and cryptograms share their rules."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_LETTERS
from fastpuzzle.text.letters import is_letter, normalize

Symbol = TypeVar("Symbol", int, str)

MAX_CIPHER_WORDS = 1_000


def hint_letter(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"a hint's letter must be a str, not {type(value).__name__}")
    letter = normalize(value.strip())
    if len(letter) != 1 or not is_letter(letter):
        raise InputError(f"A hint needs one letter, not {quoted(value)}.")
    return letter


def hint_pairs(hints: Mapping[Any, Any] | None) -> Iterable[tuple[Any, Any]]:
    return () if hints is None else options.mapping("hints", hints).items()


def add_hint(hints: dict[Symbol, str], symbol: Symbol, value: object) -> None:
    """Add a hint, if the key stays one-to-one."""
    letter = hint_letter(value)
    if hints.setdefault(symbol, letter) != letter:
        raise InputError(f"The hints make {symbol!r} both {hints[symbol]!r} and {letter!r}.")
    for other, its_letter in hints.items():
        if its_letter == letter and other != symbol:
            raise InputError(f"The hints give {letter!r} to both {other!r} and {symbol!r}.")
    if len(hints) > MAX_LETTERS:
        raise InputError(f"The hints are past the limit of {MAX_LETTERS} different letters.")
