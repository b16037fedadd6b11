"""Setter: the words, the style and the theme of some codewords, and the grids that they fill."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, permutations

from fastpuzzle.cipher.codeword.engine.explaining import MOST_WORDS_IN_MIND
from fastpuzzle.cipher.codeword.engine.keys import KeyFinder
from fastpuzzle.cipher.codeword.setting._filler import Filler
from fastpuzzle.cipher.codeword.setting.filling_words import FillingWords
from fastpuzzle.cipher.codeword.setting.lattice import (
    Rng,
    Slot,
    make_pattern,
    pattern_of,
    slots_of,
    words_of,
)
from fastpuzzle.cipher.codeword.setting.styles import Style
from fastpuzzle.cipher.codeword.setting.themes import (
    NO_LETTER,
    NO_SQUARES,
    NO_THEME,
    Theme,
)
from fastpuzzle.runtime._watch import Watch

_SMALLEST_WITH_EVERY_LETTER = 11
_LONG_WORD = 5  # No two codewords of a book share a word of so many letters.
_SHORTEST_STEM = 4
# The share of fills that may take overused words. With fewer, other words would recur instead.
_SHARE_WITH_OVERUSED = 0.35
_THEME_ROUNDS = 100
_TAILORED_ROUNDS = 5
_DELAY_OF_A_GIVEAWAY = 1_000  # In a hard puzzle, such a theme word waits for all the others.
_HEAD_START = 0.5  # A theme word as long as the side has room only if a pattern is built for it.
_PATTERNS_IN_A_ROUND = 10
_PATTERNS_TO_FIND_ROOM = 300  # Some lengths of word fit only one pattern in a hundred.
_FAILURES_TO_GIVE_UP = 4_000  # patterns in a row that cannot be made, or fills before a first one
_PLENTY_OF_WORDS = 10_000  # Even these may take 10,000 fills for a small grid, so they go on.


@dataclass(frozen=True)
class Setter:
    """`solving` judges whether a key is the only one, and `grading` how hard it is to find."""

    style: Style
    words: FillingWords
    solving: KeyFinder
    grading: KeyFinder
    is_bundled: bool
    """Whether the words are from the bundled list, so that a grid can have every letter."""
    struck: frozenset[str]
    """A grid with one of these words is dropped, unless it is a theme word."""
    theme: Theme = NO_THEME
    used_patterns: frozenset[str] = frozenset()

    def is_printable(self, rows: list[str]) -> bool:
        return self.struck.isdisjoint(set(words_of(rows)).difference(self.theme.words))

    def after(self, rows: list[str]) -> "Setter":
        """For the later puzzles of a book: other patterns, long words and theme words."""
        used = words_of(rows)
        long_words = {word for word in used if len(word) >= _LONG_WORD}
        delays = Counter(self.theme.delays) + Counter(set(used).intersection(self.theme.words))
        return replace(
            self,
            words=self.words.only(lambda word: word not in long_words),
            theme=self.theme._replace(delays=delays),
            used_patterns=self.used_patterns | {str(pattern_of(rows))},
        )

    def for_hard_puzzles(self) -> "Setter":
        """A word whose pattern of letters is rare, such as BANANA, would give its letters away."""

        def keeps_its_secret(word: str) -> bool:
            return self.grading.look_alikes(word) > MOST_WORDS_IN_MIND

        # Taking words out of a user's own list would change what every seed gives with it.
        avoided = self.struck if self.is_bundled else frozenset()
        words = self.words.only(lambda word: keeps_its_secret(word) and word not in avoided)
        delays = dict(self.theme.delays)
        for word in self.theme.words:
            if not keeps_its_secret(word):
                delays[word] = delays.get(word, 0) + _DELAY_OF_A_GIVEAWAY
        return replace(self, words=words, theme=Theme(self.theme.words, self.theme.fewest, delays))

    def grids(self, size: int, rng: Rng, watch: Watch) -> Iterator[list[str]]:
        """Filled grids, with # for black."""
        return islice(_Filling(self, size, rng, watch).grids(), self.style.most_grids)


class _Filling:
    """One search for grids."""

    def __init__(self, setter: Setter, size: int, rng: Rng, watch: Watch) -> None:
        self._setter = setter
        self._size = size
        self._rng = rng
        self._watch = watch
        self._theme_words = setter.theme.fitting(size)
        self._failed_fills = 0
        self._has_filled = False

    def grids(self) -> Iterator[list[str]]:
        if not self._theme_words:
            return self._without_a_theme()
        is_shared_out = self._setter.theme.quota is not None
        place = self._with_a_share_of_the_theme if is_shared_out else self._with_most_of_the_theme
        # An ordinary pattern seldom has room for long words, and never for one as long as the side.
        is_tailored = self._size in map(len, self._theme_words)
        return chain(place(self._layouts(is_tailored)), self._around_the_fewest_of_the_theme())

    def _without_a_theme(self) -> Iterator[list[str]]:
        for slots in self._layouts():
            for _ in range(self._setter.style.fills_for_a_pattern):
                if rows := self._fill(NO_SQUARES, slots):
                    yield rows

    def _with_most_of_the_theme(self, layouts: Iterator[list[Slot]]) -> Iterator[list[str]]:
        for _ in range(_THEME_ROUNDS):
            some = islice(layouts, _PATTERNS_IN_A_ROUND)
            tried = (self._place(self._setter.theme, slots) for slots in some)
            placed, rows = max(tried, default=(0, []))
            if placed >= self._setter.theme.fewest:
                yield rows

    def _with_a_share_of_the_theme(self, layouts: Iterator[list[Slot]]) -> Iterator[list[str]]:
        """The first patterns must have room for the word that has waited longest."""
        theme = self._setter.theme
        overdue = min(self._theme_words, key=lambda word: (theme.delays.get(word, 0), -len(word)))
        theme = theme._replace(delays={**theme.delays, overdue: -1})
        for count, slots in enumerate(layouts):
            has_room = any(length == len(overdue) for _, _, length in slots)
            if count < _PATTERNS_TO_FIND_ROOM and not has_room:
                continue
            for _ in range(self._setter.style.fills_for_a_pattern):
                placed, rows = self._place(theme, slots)
                if placed < theme.fewest:
                    break
                yield rows

    def _around_the_fewest_of_the_theme(self) -> Iterator[list[str]]:
        """The last resort: tailored patterns, each tried again for as long as it comes near."""
        theme = self._setter.theme
        for _ in range(_TAILORED_ROUNDS):
            for slots in self._layouts(is_tailored=True):
                for _ in range(self._setter.style.fills_for_a_pattern):
                    placed, rows = self._place(theme, slots)
                    if placed < max(theme.fewest - 1, 1):
                        break
                    if placed >= theme.fewest:
                        yield rows

    def _place(self, theme: Theme, slots: list[Slot]) -> tuple[int, list[str]]:
        letters = self._setter.words.letters
        return theme.place(self._size, letters, slots, self._fill, self._rng)

    def _layouts(self, is_tailored: bool = False) -> Iterator[list[Slot]]:
        """The slots of each new pattern, until it is plain that the words are too few.

        A tailored pattern is built around the lengths of some theme words.
        """
        setter = self._setter
        lengths = setter.words.plentiful_lengths()
        theme_lengths = set(map(len, self._theme_words)) - {self._size}  # or no line would be cut
        word_count = sum(setter.words.bank.counts) + len(self._theme_words)
        if word_count < self._size:
            return
        failures = 0
        for _ in range(setter.style.patterns_to_try):
            self._watch.check()
            is_hopeless = self._failed_fills >= _FAILURES_TO_GIVE_UP and not self._has_filled
            if (is_hopeless and word_count < _PLENTY_OF_WORDS) or failures == _FAILURES_TO_GIVE_UP:
                return
            rules = setter.style.pattern_rules
            if is_tailored:
                pattern = make_pattern(
                    self._size, lengths, self._rng, rules, (), self._some_lengths()
                )
            else:
                pattern = make_pattern(self._size, lengths, self._rng, rules, theme_lengths)
            failures = 0 if pattern else failures + 1
            if pattern and str(pattern) not in setter.used_patterns:
                yield slots_of(pattern)

    def _some_lengths(self) -> list[int]:
        """The lengths of enough theme words for a grid. Two of one length can be twins."""
        theme = self._setter.theme

        def turn(word: str) -> float:
            return theme.delays.get(word, 0) + self._rng() - _HEAD_START * (len(word) == self._size)

        uses = Counter(map(len, sorted(self._theme_words, key=turn)[: theme.fewest]))
        return [length for length, count in uses.items() for _ in range(0, count, 2)]

    def _fill(self, squares: bytes, slots: list[Slot]) -> list[str]:
        style = self._setter.style
        words = self._setter.words
        bank = words.bank
        if style.is_familiar and not self._theme_words and self._rng() >= _SHARE_WITH_OVERUSED:
            bank = words.fresh_bank
        filler = Filler(bank, slots, int(self._rng() * 2**53), words.is_by_frequency)
        every_letter = self._setter.is_bundled and self._size >= _SMALLEST_WITH_EVERY_LETTER
        codes = filler.fill(every_letter, style.steps_for_a_word * len(slots), self._watch, squares)
        if codes is None:
            self._failed_fills += 1
            return []
        self._has_filled = True
        rows = _rows_of(codes, words.letters, self._size)
        return [] if style.is_familiar and _repeats(words_of(rows), self._theme_words) else rows


def _rows_of(codes: bytes, letters: str, size: int) -> list[str]:
    text = "".join("#" if code == NO_LETTER else letters[code] for code in codes[: size * size])
    return [text[at : at + size] for at in range(0, size * size, size)]


def _repeats(words: list[str], theme: list[str]) -> bool:
    """Whether a word comes twice, or starts another as EDIT does EDITED. Theme words may."""
    for word, other in permutations(words, 2):
        stem = word.removesuffix("e")
        is_start = len(stem) >= _SHORTEST_STEM and other.startswith(stem)
        if word == other or (is_start and not (word in theme and other in theme)):
            return True
    return False
