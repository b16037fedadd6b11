"""Fills grids as a newspaper would: with familiar words, few short ones, and perhaps a theme."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from copy import copy
from itertools import islice, permutations

import numpy as np

from fastpuzzle.cipher.codeword.setting._filler import MAX_SIZE, Filler, WordBank
from fastpuzzle.cipher.codeword.setting.lattice import (
    NEWSPAPER,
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
_RARE_LETTER, _RARE_ENDING = 0.03, 0.005  # as shares of the words
_LONGEST_OVERUSED = 5  # of the words with a rare letter
_SHARE_WITH_OVERUSED = 0.35  # of the tries at a fill; with fewer, other words would recur instead
_SHORTEST_STEM = 4
_USUAL_LETTER = 0.01  # the least share of the words that have it, unless it is one of a to z
_FEWEST_THEME_WORDS = 3
_PATTERNS_TO_TRY = 20_000
_FILLS_FOR_A_PATTERN = 30  # A good pattern takes longer to find than to fill.
_THEME_ROUNDS, _PATTERNS_IN_A_ROUND, _THEME_WORDS_TO_TRY = 100, 10, 60
_STEPS_FOR_A_WORD = 30
_EMPTY = bytes([NO_LETTER]) * MAX_SIZE**2

Slot = tuple[int, int, int]


class Newspaper:
    """`solving` judges whether a key is the only one, and `grading` has the familiar words."""

    most_fills = 2_000  # With fewer words to confuse, few fills make a hard puzzle.
    unprintable: frozenset[str] = frozenset()  # They are never among the familiar words.

    def __init__(self, familiar: Lexicon, every: Lexicon, needs_every_letter: bool) -> None:
        self.solving = KeyFinder(every)
        self.grading = self.solving if familiar is every else KeyFinder(familiar)
        self._needs_every_letter, shares = needs_every_letter, familiar.frequencies
        order = (
            range(len(familiar)) if shares is None else np.argsort(-shares, kind="stable").tolist()
        )
        listed = without_finals("\n".join(familiar)).split()
        known, uses = set(every), Counter(letter for word in listed for letter in set(word))
        self.letters = "".join(
            letter
            for letter in self.grading.letters
            if letter.isascii() or uses[letter] >= _USUAL_LETTER * len(listed)
        )
        self._words = [listed[at] for at in order if not _is_s_form(listed[at], known)]
        self._is_by_frequency, self.theme = shares is not None, list[str]()
        self._used_patterns: frozenset[str] = frozenset()
        self._overused = _overused(self._words, uses)
        self._build_banks()

    def _build_banks(self) -> None:
        table = letter_table({letter: code for code, letter in enumerate(self.letters)})
        fresh = (word for word in self._words if word not in self._overused)
        texts = ("".join(word + "\n" for word in words).encode() for words in (self._words, fresh))
        self._bank, self._fresh_bank = (
            WordBank(CodedWords(text, table), len(self.letters)) for text in texts
        )

    def with_theme(self, theme: list[str]) -> "Newspaper":
        for word in theme:
            if odd := sorted(set(word).difference(self.letters)):
                is_accented = without_accents(odd[0]) != odd[0]
                advice = "Try ignore_accents=True (--ignore-accents)." * is_accented
                raise InputError(
                    f"The theme word {quoted(word)} has {quoted(odd[0])}, which is not among the "
                    f"list's usual letters. {advice or 'Give each word apart, in letters only.'}"
                )
        themed = copy(self)
        themed.solving = KeyFinder(self.solving.lexicon | theme)
        themed.grading, themed.theme = KeyFinder(self.grading.lexicon | theme), theme
        return themed

    def avoid(self, rows: list[str]) -> None:
        """Give the later puzzles of a book other patterns and other long words."""
        used = {word for word in words_of(rows) if len(word) >= _LONG_WORD}
        self._words = [word for word in self._words if word not in used]
        self._used_patterns |= {str(pattern_of(rows))}
        self._build_banks()

    def fills(self, size: int, chance: Callable[[], float], watch: Watch) -> Iterator[list[str]]:
        """Filled grids, with # for black."""
        lengths = plentiful_lengths(self._bank)
        theme = [word for word in self.theme if 2 < len(word) <= size]
        fewest = min(_FEWEST_THEME_WORDS, len(self.theme))
        if len(theme) < fewest:
            misfits = ", ".join(word for word in self.theme if word not in theme)
            raise InputError(f"To fit, a theme word needs 3 to {size} letters: {quoted(misfits)}.")
        needs_every_letter = self._needs_every_letter and size >= SMALLEST_WITH_EVERY_LETTER

        def fill(squares: bytes, slots: list[Slot]) -> list[str]:
            bank = self._bank if theme or chance() < _SHARE_WITH_OVERUSED else self._fresh_bank
            filler = Filler(bank, slots, int(chance() * 2**53), self._is_by_frequency)
            codes = filler.fill(needs_every_letter, _STEPS_FOR_A_WORD * len(slots), watch, squares)
            rows = rows_of(codes or b"", self.letters, size)
            return rows if codes and not _repeats(words_of(rows), theme) else []

        layouts = self._layouts(size, lengths, set(map(len, theme)), chance, watch)
        if not theme:
            for slots in layouts:
                yield from filter(None, (fill(_EMPTY, slots) for _ in range(_FILLS_FOR_A_PATTERN)))
            return
        for _ in range(_THEME_ROUNDS):
            some = islice(layouts, _PATTERNS_IN_A_ROUND)
            tried = (self._themed(theme, slots, fill, chance) for slots in some)
            placed, rows = max(tried, default=(0, []))
            if placed >= fewest:
                yield rows

    def _layouts(
        self,
        size: int,
        lengths: set[int],
        theme_lengths: set[int],
        chance: Callable[[], float],
        watch: Watch,
    ) -> Iterator[list[Slot]]:
        for _ in range(_PATTERNS_TO_TRY):
            watch.check()
            pattern = make_pattern(size, lengths, chance, NEWSPAPER, theme_lengths)
            if pattern and str(pattern) not in self._used_patterns:
                yield slots_of(pattern)

    def _themed(
        self,
        theme: list[str],
        slots: list[Slot],
        fill: Callable[[bytes, list[Slot]], list[str]],
        chance: Callable[[], float],
    ) -> tuple[int, list[str]]:
        """How many words were placed, and the grid. Each stays if the rest can still be filled."""
        squares, open_slots, rows = _EMPTY, sorted(slots, key=lambda _: chance()), list[str]()
        for word in sorted(theme, key=lambda _: chance())[:_THEME_WORDS_TO_TRY]:
            codes = bytes(map(self.letters.index, word))
            for slot in open_slots:
                first, step, length = slot
                at, trial = slice(first, first + step * length, step), bytearray(squares)
                if length != len(word) or any(
                    old not in (NO_LETTER, new) for old, new in zip(trial[at], codes, strict=True)
                ):
                    continue
                trial[at], rest = codes, [other for other in open_slots if other != slot]
                if filled := fill(bytes(trial), rest):
                    squares, open_slots, rows = bytes(trial), rest, filled
                    break
        return len(slots) - len(open_slots), rows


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
        lexicon = unaccented(lexicon) if ignore_accents else lexicon
        paper = Newspaper(lexicon, lexicon, False)
    theme: dict[str, None] = {}
    for given in include:
        word = without_finals(
            normalize(options.instance("A theme word", given, str), paper.solving.turkic)
        )
        theme[joined_phrases(without_accents(word) if ignore_accents else word).strip()] = None
    return paper.with_theme(list(theme)) if theme else copy(paper)


def _overused(words: list[str], uses: Counter[str]) -> set[str]:
    """Those that few others can replace, as BAYOU and QUAD, and so would recur too often."""
    endings = Counter(word[-1] for word in words)
    rare = {letter for letter, count in uses.items() if count < _RARE_LETTER * len(words)}
    return {
        word
        for word in words
        if endings[word[-1]] < _RARE_ENDING * len(words)
        or (len(word) <= _LONGEST_OVERUSED and not rare.isdisjoint(word))
    }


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
