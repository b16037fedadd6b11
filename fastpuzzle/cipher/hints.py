"""Hints, which give the letters of some symbols. Codewords and cryptograms share their rules."""

import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from fastpuzzle.errors import InputError, quoted
from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_LETTERS
from fastpuzzle.text.letters import is_letter, normalize, without_finals

Symbol = TypeVar("Symbol", int, str)

MAX_CIPHER_WORDS = 1_000
_CAPITAL_IS = {"I", "İ"}


def hint_letter(value: object) -> str:
    """The letter in lower case. I and İ stay, as only the word list can tell what they mean."""
    if not isinstance(value, str):
        raise TypeError(f"a hint's letter must be a str, not {type(value).__name__}")
    letter = unicodedata.normalize("NFC", value.strip())
    if letter not in _CAPITAL_IS:
        letter = normalize(letter)
    if len(letter) != 1 or not is_letter(letter):
        raise InputError(f"A hint needs one letter, not {quoted(value)}.")
    return letter


def hint_pairs(hints: Mapping[Any, Any] | None) -> Iterable[tuple[Any, Any]]:
    return () if hints is None else options.mapping("hints", hints).items()


def add_hint(hints: dict[Symbol, str], symbol: Symbol, value: object) -> None:
    """Add a hint, if the key stays one-to-one."""
    letter = hint_letter(value)
    hints.setdefault(symbol, letter)
    if not _are_alike(hints[symbol], letter):
        raise InputError(f"The hints make {symbol!r} both {hints[symbol]!r} and {letter!r}.")
    for other, its_letter in hints.items():
        if _are_alike(its_letter, letter) and other != symbol:
            raise InputError(f"The hints give {letter!r} to both {other!r} and {symbol!r}.")
    if len(hints) > MAX_LETTERS:
        raise InputError(f"The hints are past the limit of {MAX_LETTERS} different letters.")


def _are_alike(letter: str, other: str) -> bool:
    return normalize(letter) == normalize(other) and {letter, other} != _CAPITAL_IS


def small_hints(hints: Mapping[Symbol, str], turkic: bool = False) -> dict[Symbol, str]:
    """The hints in lower case. Hints that give both I and İ are always taken as Turkic."""
    turkic = turkic or _CAPITAL_IS.issubset(hints.values())
    return {symbol: normalize(letter, turkic) for symbol, letter in hints.items()}


def hints_for_list(hints: Mapping[Symbol, str], turkic: bool) -> dict[Symbol, str]:
    """The hints as the letters of a word list, which may or may not be Turkic."""
    if not turkic and "".join(hints.values()).isascii():
        return {symbol: letter.lower() for symbol, letter in hints.items()}
    settled: dict[Symbol, str] = {}
    for symbol, letter in small_hints(hints, turkic).items():
        add_hint(settled, symbol, without_finals(letter))
    return settled
