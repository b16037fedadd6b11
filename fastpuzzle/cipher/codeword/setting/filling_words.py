"""The words that may fill a grid, as the filler reads them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import chain

import numpy as np

from fastpuzzle.cipher.codeword.engine.keys import KeyFinder
from fastpuzzle.cipher.codeword.setting._filler import WordBank
from fastpuzzle.text.letters import without_finals
from fastpuzzle.words._coded import CodedWords
from fastpuzzle.words.coding import letter_table
from fastpuzzle.words.lexicon import Lexicon

_RARE_LETTER = 0.03  # A letter is rare if a smaller share of the words have it.
_RARE_ENDING = 0.005  # An ending is rare if a smaller share of the words end in that letter.
_LONGEST_OVERUSED = 5  # A word with a rare letter is overused up to this length.
_USUAL_LETTER = 0.01  # A letter beyond a to z is used only if this share of the words have it.


class FillingWords:
    """`text` has a word on each line. `fresh_bank` lacks the `overused` words."""

    def __init__(
        self, text: bytes, letters: str, is_by_frequency: bool, overused: Collection[str]
    ) -> None:
        self.letters = letters
        self.is_by_frequency = is_by_frequency
        self._text = text
        self._overused = overused
        self.bank = self._bank_of(text)
        self.fresh_bank = self.bank
        if overused:
            self.fresh_bank = self._bank_of(self._lines(lambda word: word not in overused))

    def only(self, is_wanted: Callable[[str], bool]) -> "FillingWords":
        text = self._lines(is_wanted)
        return FillingWords(text, self.letters, self.is_by_frequency, self._overused)

    def plentiful_lengths(self) -> set[int]:
        """The word lengths to use. One with very few words would only make dead ends."""
        counts = self.bank.counts
        plenty = max(counts) / 100
        return {length for length, count in enumerate(counts) if length > 2 and count > plenty}

    def _lines(self, is_wanted: Callable[[str], bool]) -> bytes:
        return _as_lines(filter(is_wanted, self._text.decode().split()))

    def _bank_of(self, text: bytes) -> WordBank:
        table = letter_table({letter: code for code, letter in enumerate(self.letters)})
        return WordBank(CodedWords(text, table), len(self.letters))


def all_words(finder: KeyFinder) -> FillingWords:
    return FillingWords(finder.packed.text, finder.letters, False, ())


def familiar_words(finder: KeyFinder, every: Lexicon) -> FillingWords:
    """The commonest first, in the usual letters, and with no plural of a word in `every`."""
    shares = finder.lexicon.frequencies
    order: Iterable[int] = range(len(finder.lexicon))
    if shares is not None:
        order = np.argsort(-shares, kind="stable").tolist()
    listed = without_finals("\n".join(finder.lexicon)).split()
    uses = Counter(chain.from_iterable(map(set, listed)))
    letters = "".join(
        letter
        for letter in finder.letters
        if letter.isascii() or uses[letter] >= _USUAL_LETTER * len(listed)
    )
    known = set(every)
    words = [listed[at] for at in order if not _is_s_form(listed[at], known)]
    return FillingWords(_as_lines(words), letters, shares is not None, _overused(words, uses))


def _as_lines(words: Iterable[str]) -> bytes:
    return "".join(word + "\n" for word in words).encode()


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


def _is_s_form(word: str, known: Collection[str]) -> bool:
    """Whether it looks like a plural, or a verb in -s."""
    if not word.endswith("s") or word.endswith("ss"):
        return False
    stems = word[:-1], word.removesuffix("es"), word.removesuffix("ies") + "y"
    return word.endswith("ves") or any(stem != word and stem in known for stem in stems)
