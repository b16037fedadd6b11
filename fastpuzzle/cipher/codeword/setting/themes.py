"""A theme: words that a grid is built around."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import NamedTuple

from fastpuzzle.cipher.codeword.setting._filler import MAX_SIZE
from fastpuzzle.cipher.codeword.setting.lattice import Rng, Slot
from fastpuzzle.errors import InputError, quoted
from fastpuzzle.runtime import options
from fastpuzzle.text.letters import normalize, without_accents, without_finals
from fastpuzzle.words.entries import joined_phrases

MAX_THEME = 1_000
FEWEST_IN_A_GRID = 3
NO_LETTER = 255
NO_SQUARES = bytes([NO_LETTER]) * MAX_SIZE**2
_WORDS_TO_TRY = 60

Fill = Callable[[bytes, list[Slot]], list[str]]
"""Fills some slots around the letters that squares have. It gives the rows, or none if it fails."""


class Theme(NamedTuple):
    words: tuple[str, ...] = ()
    quota: int | None = None
    """How many are enough for one grid, if not as many as fit."""
    delays: Mapping[str, float] = {}
    """Words are tried in the order of these, which are 0 by default. Each use in a book adds 1."""

    def fitting(self, size: int) -> list[str]:
        words = [word for word in self.words if 2 < len(word) <= size]
        if len(words) < self.fewest:
            misfits = ", ".join(word for word in self.words if word not in words)
            raise InputError(f"To fit, a theme word needs 3 to {size} letters: {quoted(misfits)}.")
        return words

    @property
    def fewest(self) -> int:
        return min(FEWEST_IN_A_GRID, len(self.words))

    def place(
        self, size: int, letters: str, slots: list[Slot], fill: Fill, rng: Rng
    ) -> tuple[int, list[str]]:
        """Place words one by one, keeping each if the rest of the grid can still be filled.

        Returns how many were placed, and the grid.
        """
        squares = NO_SQUARES
        open_slots = sorted(slots, key=lambda _: rng())
        rows: list[str] = []
        words = sorted(self.fitting(size), key=lambda word: self.delays.get(word, 0) + rng())
        for word in words[:_WORDS_TO_TRY]:
            codes = bytes(map(letters.index, word))
            for slot in open_slots:
                trial = _with_word(squares, slot, codes)
                if trial is None:
                    continue
                rest = [other for other in open_slots if other != slot]
                if filled := fill(trial, rest):
                    squares = trial
                    open_slots = rest
                    rows = filled
                    break
            if len(slots) - len(open_slots) == self.quota:
                break
        return len(slots) - len(open_slots), rows


NO_THEME = Theme()


def given_words(include: Iterable[str]) -> list[str]:
    if isinstance(include, str):
        raise TypeError("include must be many words, not one str. Put it in a list.")
    words = [options.instance("A theme word", w, str) for w in islice(include, MAX_THEME + 1)]
    if len(words) > MAX_THEME:
        raise InputError(f"The theme is past the limit of {MAX_THEME:,} words.")
    return words


def theme_of(given: list[str], letters: str, turkic: bool, ignore_accents: bool) -> Theme:
    words = []
    for word in given:
        word = without_finals(normalize(word, turkic))
        if ignore_accents:
            word = without_accents(word)
        word = joined_phrases(word).strip()
        _check_letters(word, letters)
        words.append(word)
    return Theme(tuple(dict.fromkeys(words)))


def _check_letters(word: str, letters: str) -> None:
    odd = sorted(set(word).difference(letters))
    if not odd:
        return
    advice = "Give each word apart, in letters only."
    if without_accents(odd[0]) != odd[0]:
        advice = "Try ignore_accents=True (--ignore-accents)."
    raise InputError(
        f"The theme word {quoted(word)} has {quoted(odd[0])}, which is not among the list's usual "
        f"letters. {advice}"
    )


def _with_word(squares: bytes, slot: Slot, codes: bytes) -> bytes | None:
    """The squares with a word written into a slot, or None if it does not fit there."""
    first, step, length = slot
    if length != len(codes):
        return None
    place = slice(first, first + step * length, step)
    for old, new in zip(squares[place], codes, strict=True):
        if old not in (NO_LETTER, new):
            return None
    written = bytearray(squares)
    written[place] = codes
    return bytes(written)
