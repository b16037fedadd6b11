"""Each kind of puzzle as a page: its rules, its picture and its answer."""

import argparse
import unicodedata
from collections import Counter
from collections.abc import Sequence

import fastpuzzle
from fastpuzzle.blocks.drawing import with_empty_grid
from fastpuzzle.cipher.codeword.puzzle import codeword_of
from fastpuzzle.cipher.codeword.setting.generator import Setting
from fastpuzzle.cipher.codeword.setting.lattice import words_of
from fastpuzzle.cipher.cryptogram.drawing import draw
from fastpuzzle.cli.blocks import with_question
from fastpuzzle.cli.book import Page
from fastpuzzle.cli.common.output import say
from fastpuzzle.cli.common.word_list import load_lexicon
from fastpuzzle.errors import InputError, quoted, warn
from fastpuzzle.text.decoding import read_text
from fastpuzzle.text.escaping import printable
from fastpuzzle.text.letters import without_accents

MAX_COUNT = 1_000
MAX_QUOTATION = 400  # characters, which fit a page
MAX_TITLE = 100
_CODEWORD_RULES = (
    "Each number stands for a different letter, the same all through the grid. "
    "Find them all, so that every span of squares is a word."
)
_CRYPTOGRAM_RULES = "Each letter stands for another, the same all through, and never for itself."
_BLOCK_RULES = (
    "A block can be turned by a quarter or a half turn, but stays in its place. "
    "Write your answer in the empty grid."
)


def check_title(title: str | None) -> None:
    if title is not None and len(title) > MAX_TITLE:
        raise InputError(f"--title is past the limit of {MAX_TITLE} characters.")


def lexicon_for_setting(
    options: argparse.Namespace, is_newspaper: bool
) -> fastpuzzle.Lexicon | None:
    """The word list to make codewords from, or None for the default one."""
    if not (options.dictionary or options.vocabulary):
        if not options.exclude and options.commonest is None:
            return None
        # Leaving out some of the default words must not bring in the full list's rare ones.
        options.vocabulary = "family" if is_newspaper else "common"
        options.no_offensive = True
    if is_newspaper and options.dictionary and options.frequency_column is None:
        say("Without --frequency-column, the list's rare words are as likely as its familiar ones.")
    return load_lexicon(options)


def report_theme(theme: Sequence[str], setting: Setting) -> None:
    placed = sorted(set(words_of(setting.rows)).intersection(theme))
    if len(placed) < len(theme):
        say(f"A grid has {len(placed)} of the {len(theme):,} theme words: {', '.join(placed)}.")


def codeword_page(
    setting: Setting, solver: fastpuzzle.CodewordSolver, grade: str | None, title: str | None
) -> Page:
    puzzle = codeword_of(setting.grid, setting.hints, setting.alphabet)
    solution = solver.solve(puzzle)
    rules = _CODEWORD_RULES
    if puzzle.hints:
        rules += " The shaded letters are given."
    files = {"ipuz": solution.to_ipuz(title=title), "jpz": solution.to_jpz(title=title)}
    return Page("Codeword", rules, str(puzzle), puzzle._draw(), solution._draw(), files, grade)


def cryptogram_page(plain: str, seed: int, starters: int, timeout: float | None) -> Page:
    # An accent would become a sign of its own, which no solver could guess.
    letters = "".join(map(_as_ascii_if_possible, plain))
    text = fastpuzzle.encipher(letters, seed=seed)
    given = _starter_letters(text, letters, starters)
    try:
        solver = fastpuzzle.CryptogramSolver()
        reading = solver.solve(
            text, hints=given, spaces=True, symbols="letters", timeout=timeout
        ).text
    except InputError:
        reading = ""
    if reading != letters:
        other = f"reads it as {quoted(reading)}" if reading else "cannot read it"
        warn(f"{quoted(plain)} may be unfair: the solver {other}.")
    written = printable(text)
    if given:
        written += "\nClues: " + ", ".join(f"{sign}={letter}" for sign, letter in given.items())
    return Page("Cryptogram", _CRYPTOGRAM_RULES, written, draw(text, given), plain, {})


def _as_ascii_if_possible(character: str) -> str:
    bare = without_accents(character)
    return bare if bare.isascii() else character


def _starter_letters(ciphertext: str, plain: str, count: int) -> dict[str, str]:
    """Some signs with their letters. Those of middling use help without giving it all away."""
    uses: Counter[tuple[str, str]] = Counter()
    for sign, letter in zip(ciphertext, plain, strict=True):
        if sign.isalpha():
            uses[sign.upper(), letter.upper()] += 1
    by_use = [pair for pair, _ in uses.most_common()]
    first = len(by_use) // 4
    return dict(by_use[first : first + count])


def read_quotations(path: str, count: int | None = None) -> list[str]:
    return checked_quotations(read_text(path, 1 << 24).split("\n"), count)


def checked_quotations(lines: list[str], count: int | None) -> list[str]:
    texts = (" ".join(line.split()) for line in lines if any(map(str.isalpha, line)))
    quotations = [unicodedata.normalize("NFC", text) for text in texts]
    wanted = count or len(quotations)
    if not 0 < wanted <= min(len(quotations), MAX_COUNT):
        raise InputError(
            f"There are {len(quotations):,} quotations. Give 1 to {MAX_COUNT:,}, and no fewer than "
            "any --count."
        )
    for quotation in quotations[:count]:
        if len(quotation) > MAX_QUOTATION:
            raise InputError(
                f"{quoted(quotation)} is past the limit of {MAX_QUOTATION} characters."
            )
    return quotations[:count]


def block_page(puzzle: fastpuzzle.BlockPuzzle) -> Page:
    answer = puzzle.solve()
    picture = with_empty_grid(puzzle._draw(), len(puzzle.grid), len(answer.turns))
    return Page("Block puzzle", _BLOCK_RULES, with_question(puzzle), picture, answer._draw(), {})
