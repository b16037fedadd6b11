"""Fills grids as a newspaper would: with familiar words, few short ones, and perhaps a theme."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from copy import copy
from itertools import chain, islice, permutations

import numpy as np

from fastpuzzle.cipher.codeword.setting._filler import MAX_SIZE, Filler, WordBank
from fastpuzzle.cipher.codeword.setting.lattice import (
    NEWSPAPER,
    Rng,
    make_pattern,
    pattern_of,
    slots_of,
    words_of,
)
from fastpuzzle.cipher.codeword.setting.word_source import (
    NO_LETTER,
    SMALLEST_WITH_EVERY_LETTER,
    plentiful_lengths,
    rows_of,
)
from fastpuzzle.cipher.codeword.solving.keys import KeyFinder
from fastpuzzle.errors import InputError, quoted
from fastpuzzle.runtime import options
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.runtime.caching import Lazy
from fastpuzzle.text.letters import normalize, without_accents, without_finals
from fastpuzzle.words._coded import CodedWords
from fastpuzzle.words.coding import letter_table
from fastpuzzle.words.entries import joined_phrases
from fastpuzzle.words.lexicon import Lexicon, offensive_words, unprintable_words
from fastpuzzle.words.respelling import unaccented

MAX_THEME = 1_000
_LONG_WORD = 5  # No two codewords of a book share a word of so many letters.
_RARE_LETTER = 0.03  # A letter is rare if a smaller share of the words have it.
_RARE_ENDING = 0.005  # An ending is rare if a smaller share of the words end in that letter.
_LONGEST_OVERUSED = 5  # A word with a rare letter is overused up to this length.
# The share of fills that may take overused words. With fewer, other words would recur instead.
_SHARE_WITH_OVERUSED = 0.35
_SHORTEST_STEM = 4
_USUAL_LETTER = 0.01  # A letter beyond a to z is used only if this share of the words have it.
_FEWEST_THEME_WORDS = 3
_PATTERNS_TO_TRY = 20_000
_FILLS_FOR_A_PATTERN = 30  # A good pattern takes longer to find than to fill.
_THEME_ROUNDS = 100
_PATTERNS_IN_A_ROUND = 10
_THEME_WORDS_TO_TRY = 60
_STEPS_FOR_A_WORD = 30
_EMPTY = bytes([NO_LETTER]) * MAX_SIZE**2

Slot = tuple[int, int, int]


class Newspaper:
    """`solving` judges whether a key is the only one, and `grading` has the familiar words."""

    most_fills = 2_000  # With fewer words to confuse, few fills make a hard puzzle.
    unprintable: frozenset[str] = frozenset()  # The familiar words have none to screen out.

    def __init__(self, familiar: Lexicon, every: Lexicon, needs_every_letter: bool) -> None:
        self.solving = KeyFinder(every)
        self.grading = self.solving if familiar is every else KeyFinder(familiar)
        self._needs_every_letter = needs_every_letter
        shares = familiar.frequencies
        order: Iterable[int] = range(len(familiar))
        if shares is not None:
            order = np.argsort(-shares, kind="stable").tolist()
        listed = without_finals("\n".join(familiar)).split()
        known = set(every)
        uses = Counter(chain.from_iterable(map(set, listed)))
        self.letters = "".join(
            letter
            for letter in self.grading.letters
            if letter.isascii() or uses[letter] >= _USUAL_LETTER * len(listed)
        )
        self._words = [listed[at] for at in order if not _is_s_form(listed[at], known)]
        self._is_by_frequency = shares is not None
        self.theme: list[str] = []
        self._used_patterns: frozenset[str] = frozenset()
        self._overused = _overused(self._words, uses)
        self._build_banks()

    def _build_banks(self) -> None:
        self._bank = self._bank_of(self._words)
        self._fresh_bank = self._bank_of(word for word in self._words if word not in self._overused)

    def _bank_of(self, words: Iterable[str]) -> WordBank:
        table = letter_table({letter: code for code, letter in enumerate(self.letters)})
        text = "".join(word + "\n" for word in words).encode()
        return WordBank(CodedWords(text, table), len(self.letters))

    def with_theme(self, theme: list[str]) -> "Newspaper":
        for word in theme:
            if odd := sorted(set(word).difference(self.letters)):
                if without_accents(odd[0]) != odd[0]:
                    advice = "Try ignore_accents=True (--ignore-accents)."
                else:
                    advice = "Give each word apart, in letters only."
                raise InputError(
                    f"The theme word {quoted(word)} has {quoted(odd[0])}, which is not among the "
                    f"list's usual letters. {advice}"
                )
        themed = copy(self)
        themed.solving = KeyFinder(self.solving.lexicon | theme)
        themed.grading = KeyFinder(self.grading.lexicon | theme)
        themed.theme = theme
        return themed

    def avoid(self, rows: list[str]) -> None:
        """Give the later puzzles of a book other patterns and other long words."""
        used = {word for word in words_of(rows) if len(word) >= _LONG_WORD}
        self._words = [word for word in self._words if word not in used]
        self._used_patterns |= {str(pattern_of(rows))}
        self._build_banks()

    def fills(self, size: int, rng: Rng, watch: Watch) -> Iterator[list[str]]:
        """Filled grids, with # for black."""
        lengths = plentiful_lengths(self._bank)
        theme = [word for word in self.theme if 2 < len(word) <= size]
        fewest = min(_FEWEST_THEME_WORDS, len(self.theme))
        if len(theme) < fewest:
            misfits = ", ".join(word for word in self.theme if word not in theme)
            raise InputError(f"To fit, a theme word needs 3 to {size} letters: {quoted(misfits)}.")
        needs_every_letter = self._needs_every_letter and size >= SMALLEST_WITH_EVERY_LETTER

        def fill(squares: bytes, slots: list[Slot]) -> list[str]:
            """The filled grid's rows, or none if this try fails."""
            allows_overused = bool(theme) or rng() < _SHARE_WITH_OVERUSED
            bank = self._bank if allows_overused else self._fresh_bank
            filler = Filler(bank, slots, int(rng() * 2**53), self._is_by_frequency)
            codes = filler.fill(needs_every_letter, _STEPS_FOR_A_WORD * len(slots), watch, squares)
            if codes is None:
                return []
            rows = rows_of(codes, self.letters, size)
            return [] if _repeats(words_of(rows), theme) else rows

        layouts = self._layouts(size, lengths, set(map(len, theme)), rng, watch)
        if not theme:
            for slots in layouts:
                for _ in range(_FILLS_FOR_A_PATTERN):
                    if rows := fill(_EMPTY, slots):
                        yield rows
            return
        for _ in range(_THEME_ROUNDS):
            some = islice(layouts, _PATTERNS_IN_A_ROUND)
            tried = (self._themed(theme, slots, fill, rng) for slots in some)
            placed, rows = max(tried, default=(0, []))
            if placed >= fewest:
                yield rows

    def _layouts(
        self,
        size: int,
        lengths: set[int],
        theme_lengths: set[int],
        rng: Rng,
        watch: Watch,
    ) -> Iterator[list[Slot]]:
        for _ in range(_PATTERNS_TO_TRY):
            watch.check()
            pattern = make_pattern(size, lengths, rng, NEWSPAPER, theme_lengths)
            if pattern and str(pattern) not in self._used_patterns:
                yield slots_of(pattern)

    def _themed(
        self,
        theme: list[str],
        slots: list[Slot],
        fill: Callable[[bytes, list[Slot]], list[str]],
        rng: Rng,
    ) -> tuple[int, list[str]]:
        """Place theme words one by one, keeping each if the rest of the grid can still be filled.

        Returns how many were placed, and the grid.
        """
        squares = _EMPTY
        open_slots = sorted(slots, key=lambda _: rng())
        rows: list[str] = []
        for word in sorted(theme, key=lambda _: rng())[:_THEME_WORDS_TO_TRY]:
            codes = bytes(map(self.letters.index, word))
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
        return len(slots) - len(open_slots), rows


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


_ENGLISH = Lazy(lambda: Newspaper(Lexicon.english("family"), Lexicon.english(), True))


def newspaper(
    lexicon: Lexicon | None, include: list[str], ignore_accents: bool, is_bundled: bool
) -> Newspaper:
    """`is_bundled` says that the lexicon is a part of the bundled English list."""
    if len(include) > MAX_THEME:
        raise InputError(f"The theme is past the limit of {MAX_THEME:,} words.")
    if lexicon is None:
        paper = _ENGLISH()
    elif is_bundled:
        printable = lexicon - unprintable_words() - offensive_words()
        paper = Newspaper(printable, Lexicon.english(), True)
    else:
        if ignore_accents:
            lexicon = unaccented(lexicon)
        paper = Newspaper(lexicon, lexicon, False)
    theme = []
    for given in include:
        word = options.instance("A theme word", given, str)
        word = without_finals(normalize(word, paper.solving.turkic))
        if ignore_accents:
            word = without_accents(word)
        theme.append(joined_phrases(word).strip())
    if not theme:
        return copy(paper)
    return paper.with_theme(list(dict.fromkeys(theme)))


def _overused(words: list[str], uses: Counter[str]) -> set[str]:
    """The words that would recur too often, as few others can replace them: BAYOU, QUAD."""
    endings = Counter(word[-1] for word in words)
    rare = {letter for letter, count in uses.items() if count < _RARE_LETTER * len(words)}
    overused = set()
    for word in words:
        has_rare_ending = endings[word[-1]] < _RARE_ENDING * len(words)
        if has_rare_ending or (len(word) <= _LONGEST_OVERUSED and not rare.isdisjoint(word)):
            overused.add(word)
    return overused


def _repeats(words: list[str], theme: list[str]) -> bool:
    """Whether a word comes twice, or starts another as EDIT does EDITED. Theme words may."""
    for word, other in permutations(words, 2):
        stem = word.removesuffix("e")
        is_start = len(stem) >= _SHORTEST_STEM and other.startswith(stem)
        if word == other or (is_start and not (word in theme and other in theme)):
            return True
    return False


def _is_s_form(word: str, known: Collection[str]) -> bool:
    """Whether it looks like a plural, or a verb in -s."""
    if not word.endswith("s") or word.endswith("ss"):
        return False
    stems = word[:-1], word.removesuffix("es"), word.removesuffix("ies") + "y"
    return word.endswith("ves") or any(stem != word and stem in known for stem in stems)
