"""Turns quotations into the cryptograms of a book, and checks that each is fair."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from fastpuzzle.books.pages import Page, cryptogram_page
from fastpuzzle.books.printing import MAX_PUZZLES
from fastpuzzle.cipher.cryptogram.setting import encipher
from fastpuzzle.cipher.cryptogram.solver import CryptogramSolver
from fastpuzzle.errors import InputError, quoted, warn
from fastpuzzle.text.decoding import read_text
from fastpuzzle.text.letters import without_accents
from fastpuzzle.words.lexicon import Lexicon, lexicon_or_english

MAX_QUOTATION = 400  # characters, which fit a page
_MAX_FILE = 1 << 24
_WORD = re.compile(r"[^\W\d_]+")


def cryptograms(
    quotations: Sequence[str],
    seeds: Iterable[int],
    starters: int,
    lexicon: Lexicon | None,
    timeout: float | None,
) -> Iterator[Page]:
    """`lexicon` is of the quotations' language, or None for English."""
    solver = CryptogramSolver(lexicon)
    for quotation, seed in zip(quotations, seeds, strict=False):
        plain = _as_listed(quotation, lexicon)
        text = encipher(plain, seed=seed)
        given = _starter_letters(text, plain, starters)
        try:
            reading = solver.solve(
                text, hints=given, spaces=True, symbols="letters", timeout=timeout
            ).text
        except InputError:
            reading = ""
        if reading != plain:
            other = f"reads it as {quoted(reading)}" if reading else "cannot read it"
            warn(f"{quoted(quotation)} may be unfair: the solver {other}.")
        yield cryptogram_page(text, given, quotation)


def _as_listed(quotation: str, lexicon: Lexicon | None) -> str:
    """An accent makes a sign of its own, so café becomes cafe if the list has only that."""
    if quotation.isascii():
        return quotation
    words = lexicon_or_english(lexicon)

    def respelt(word: re.Match[str]) -> str:
        plain = without_accents(word[0])
        return plain if plain in words and word[0] not in words else word[0]

    return _WORD.sub(respelt, quotation)


def _starter_letters(ciphertext: str, plain: str, count: int) -> dict[str, str]:
    """Some signs with their letters. Those of middling use help without giving it all away."""
    uses: Counter[tuple[str, str]] = Counter()
    for sign, letter in zip(ciphertext, plain, strict=True):
        if sign.isalpha():
            uses[sign.upper(), letter.upper()] += 1
    by_use = [pair for pair, _ in uses.most_common()]
    first = len(by_use) // 4
    commonest_last = by_use[first:] + by_use[:first]
    return dict(commonest_last[:count])


def read_quotations(path: str, count: int | None = None) -> list[str]:
    return checked_quotations(read_text(path, _MAX_FILE).split("\n"), count)


def checked_quotations(lines: list[str], count: int | None) -> list[str]:
    texts = (" ".join(line.split()) for line in lines if any(map(str.isalpha, line)))
    quotations = [unicodedata.normalize("NFC", text) for text in texts]
    wanted = count or len(quotations)
    if not 0 < wanted <= min(len(quotations), MAX_PUZZLES):
        raise InputError(
            f"There are {len(quotations):,} quotations. Give 1 to {MAX_PUZZLES:,}, and no fewer "
            "than any --count."
        )
    for quotation in quotations[:count]:
        if len(quotation) > MAX_QUOTATION:
            raise InputError(
                f"{quoted(quotation)} is past the limit of {MAX_QUOTATION} characters."
            )
    return quotations[:count]
