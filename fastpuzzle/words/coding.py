"""Chooses the letters of a word list, and gives each a code for the kernels."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from fastpuzzle.errors import InputError, counted, quoted, warn
from fastpuzzle.runtime._limits import MAX_LETTERS
from fastpuzzle.text.letters import HEBREW_FINALS, without_finals, without_marks
from fastpuzzle.words._coded import CodedWords
from fastpuzzle.words._packed import PackedWords

_MOST_LEFT_OUT = 0.02


def choose_letters(packed: PackedWords, fold: Mapping[str, str], can_fold: bool = False) -> str:
    """The different letters after a fold, in order. Past the limit, the rarest are left out.

    `can_fold` says that the caller has the option `ignore_accents`.
    """
    uses: Counter[str] = Counter()
    fold = {"ς": "σ", **fold}
    for character, count in packed.characters().items():
        uses[fold.get(character, character)] += count
    ranked = "".join(letter for letter, _ in uses.most_common())
    rare = ranked[MAX_LETTERS:]
    if rare:
        kept = {c: 0 for c in packed.characters() if fold.get(c, c) not in rare}
        left_out = np.flatnonzero(CodedWords(packed.text, letter_table(kept)).lengths == 0)
        problem = (
            f"The word list has {len(uses)} different letters, past the limit of {MAX_LETTERS}."
        )
        if len(left_out) >= _MOST_LEFT_OUT * len(packed):
            advice = f"Remove the words with foreign ones; the rarest are {quoted(rare)}."
            if can_fold and len(set(map(without_marks, uses))) <= MAX_LETTERS:
                advice = "They would fit with ignore_accents=True (--ignore-accents)."
            raise InputError(f"{problem} {advice}")
        warn(
            f"{problem} Left out {counted(len(left_out), 'word')} with the rarest, "
            f"{quoted(rare)}, such as {packed.word(left_out[0])!r}."
        )
    return "".join(sorted(ranked[:MAX_LETTERS]))


def letter_table(codes: Mapping[str, int]) -> bytearray:
    """The codes by code point, for a kernel, with 255 for other characters."""
    highest = max(map(ord, codes), default=0)
    table = bytearray(b"\xff") * max(256, highest + 1)
    for character, code in codes.items():
        table[ord(character)] = code
    if "σ" in codes:
        table[ord("ς")] = codes["σ"]
    return table


def plainly_spelt(packed: PackedWords) -> PackedWords:
    """The words without Hebrew final forms. Two that differ only in those become one."""
    if packed.text.isascii() or HEBREW_FINALS.keys().isdisjoint(packed.characters()):
        return packed
    return PackedWords(without_finals(packed.text.decode()).encode())
